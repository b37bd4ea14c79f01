//! What the theory expects: shares over time, and in the long run.

use super::{distribution_chart, gradient_chart, simplex, wording};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::invasion_graph::{self, Invasion};
use crate::chart::labels::{detail, duels, key, number, remark_if};
use crate::chart::pairs::{read_numbers, read_rows};
use crate::chart::theme::{
    Curve, Curves, Estimate, Forest, ForestPanel, Marks, Scale, cut_rows, extent, percent, sums,
};
use crate::error::Result;
use crate::order::Order;
use crate::questions::matrix::chart;

const MOST_CURVES: usize = 6;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    if wording::is_measured(data.results) {
        return [draw_stationary, gradient_chart::draw, draw_invasions]
            .iter()
            .try_for_each(|chart| chart(data, gallery));
    }
    if data.shape().strategies.len() == 3 && (0..3).all(|own| data.roster().shows_alone(own)) {
        simplex::draw(data, gallery)?;
    }
    [
        draw_dynamics,
        draw_stationary,
        distribution_chart::draw,
        gradient_chart::draw,
        draw_invasions,
        chart::draw,
    ]
    .iter()
    .try_for_each(|chart| chart(data, gallery))
}

fn draw_dynamics(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let rows = read_rows(data, "replicator", ["time", "share"])?;
    let moments = rows.chunk_by(|(_, [a, _]), (_, [b, _])| a == b);
    let rows: Vec<_> = moments
        .flat_map(|rows| data.roster().shown_rows(rows, |members| [members[0][0], sums(members)[1]]))
        .collect();
    let timed = rows.iter().filter(|(_, [time, _])| time.is_finite());
    let mut curves =
        Curve::by_strategy(timed.map(|&(own, [time, share])| (own, time, Estimate::without_interval(share))));
    let cut =
        remark_if(curves.len() > MOST_CURVES, format!(" The {MOST_CURVES} that rise highest are shown."));
    curves.order_by_descending(|curve| extent(curve.path.iter().map(|(_, share)| share.value)).1);
    curves.truncate(MOST_CURVES);
    let time = Scale::linear(
        "Time (a lead of one point a fight multiplies a share by e in one unit)",
        rows.iter().map(|(_, [time, _])| *time),
    );
    let shares = Scale::percent_covering("Share", rows.iter().map(|(_, [_, share])| *share));
    let curves = Curves::alike(&data.palette, [("", curves)], &time, &shares, Marks::Line);
    let caption = format!(
        "An infinite, well-mixed population that starts as the scenario's does, with the points of {}. The theory only approximates the simulation.{cut}",
        duels(data)
    );
    gallery.add_curves("replicator", curves.figure("Replicator dynamics", &caption, ""), &curves)
}

fn draw_stationary(data: &Data, gallery: &mut Gallery) -> Result<()> {
    // Folders of earlier formats have no intervals.
    let has_intervals = data.needed_table("stationary")?.column("share_low").is_ok();
    let columns = if has_intervals { ["share", "share_low", "share_high"] } else { ["share"; 3] };
    let rows = read_rows(data, "stationary", columns)?;
    // Without selection a group would have a part for each member, so no one line would do.
    let neutral = (!data.roster().has_groups()).then(|| 1.0 / rows.len().max(1) as f64);
    let line = if neutral.is_some() { " The line is the share without selection." } else { "" };
    let mut rows = data.roster().shown_rows(&rows, sums);
    rows.order_by_descending(|(_, [share, ..])| *share);
    let is_sampled = rows.iter().any(|(_, [_, low, high])| low < high);
    let bars = if is_sampled { " Bars are 95% intervals, for the error of sampled payoffs." } else { "" };
    let caption = format!(
        "Each strategy's mean share over time under {}, at {}.{bars}{line}{}{}",
        wording::crowd(data.results),
        wording::mutation(data.results),
        wording::caveat(data.results),
        cut_rows(&mut rows)
    );
    let estimate = |[share, low, high]: [f64; 3]| match is_sampled {
        true => Estimate::from([share, low, high.min(1.0)]),
        false => Estimate::without_interval(share),
    };
    let (names, shares): (_, Vec<Estimate>) =
        rows.into_iter().map(|(strategy, share)| (key(data, strategy), estimate(share))).unzip();
    let scale = Scale::percent_covering("Stationary share", shares.iter().map(|own| own.value.max(own.high)));
    let measure = ForestPanel::new(scale, shares, percent).with_reference(neutral);
    gallery.add_forest("stationary", "Long-run shares", &caption, Forest::new(names, vec![measure]))
}

fn draw_invasions(data: &Data, gallery: &mut Gallery) -> Result<()> {
    /// A chance that is this close to that of drift differs from it by rounding.
    const NEUTRAL: f64 = 1e-9;
    if data.shape().strategies.len() < 2 || data.roster().has_groups() {
        return Ok(());
    }
    let invasion = |chance: f64| {
        let multiple = chance * number(data, "agents");
        let verdict = match multiple - 1.0 {
            lead if lead > NEUTRAL => "invades",
            lead if lead < -NEUTRAL => "repelled",
            _ => "neutral",
        };
        Invasion { multiple, verdict: verdict.into() }
    };
    let chances = read_numbers(data, "fixation", ["resident", "invader"], "probability")?;
    let invasions: Vec<Vec<Invasion>> =
        chances.into_iter().map(|row| row.into_iter().map(invasion).collect()).collect();
    let shown = (0..invasions.len()).filter(|own| data.roster().shows(*own)).collect();
    let unit = format!(
        "under {} in multiples of neutral drift (1 in {})",
        wording::rule(data.results),
        detail(data, "agents")
    );
    invasion_graph::draw(data, &invasions, shown, &unit, true, gallery)
}
