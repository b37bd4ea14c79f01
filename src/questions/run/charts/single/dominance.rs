//! Mean shares over rounds, stacked.

use plotters::style::WHITE;

use super::layout::{Titled, events_of, hold_until, rounds_for};
use super::mixture::Mixture;
use crate::chart::canvas::{Rect, Spot};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{
    BLANK, ColourGroup, HEADING, INK, Legend, LegendKey, Note, Panels, Plot, Scale, Symbol, extent, write_on,
};
use crate::error::Result;
use crate::questions::run::charts::series::Series;

pub(super) fn draw(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let (titles, mut shares) = Series::read_each(data, "timeline", points, ["share_mean"])?;
    let Some(last) = shares.iter().map(Series::last_round).reduce(f64::max) else { return Ok(()) };
    let groups = data.palette.parts(shares.iter().flat_map(Series::strategies));
    let mut keys: Vec<LegendKey> = groups.iter().map(|group| group.key.clone()).collect();
    if shares.iter().flat_map(|shares| &shares.kept).any(|(_, rows)| total(rows, |_| true) < 0.999) {
        keys.push(LegendKey::new("nobody alive", BLANK));
    }
    let mixtures = Mixture::of_panels(data, points, &titles)?;
    let has_mixtures = mixtures.iter().any(|own| !own.0.is_empty());
    let note =
        has_mixtures.then(|| Note::on(Symbol::Bar, "rounds in which the mean is a mixture of takeovers"));
    let events = events_of(data, points, &titles)?;
    hold_until(&mut shares, &events);
    let panels = Panels::alike(
        titles.clone(),
        &rounds_for(&shares, &events),
        &Scale::percent("Mean share of the population").padded(0.0, if has_mixtures { 0.06 } else { 0.0 }),
    )
    .marking(events.clone());
    let caption = "Each strategy's share of the living agents, averaged over tournaments. A tournament that has \
                   ended keeps its last shares.";
    let figure = panels.figure("Dominance over time", caption, Legend::Keys(keys).noting(note));
    gallery.add_panels("dominance", figure, &panels, &|panel, plot| {
        let names = stack(plot, &groups, &shares[panel], events.of_panel(panel), last, data.palette.is_grey);
        // The bar runs above the shares. The shortest stretch is still as long as the bar is thick.
        for (_, rounds) in &mixtures[panel].0 {
            let [(left, y), (right, _)] =
                [rounds.start(), rounds.end()].map(|round| plot.spot((round.min(last), 1.035)));
            plot.canvas.block(Rect::between((left.min(right - 4.0), y - 2.0), (right, y + 2.0)), INK);
        }
        for (key, at) in names {
            write_on(plot.canvas, &key.name, at, HEADING, key.colour, false);
        }
    })
}

fn total(rows: &[(usize, [f64; 1])], counts: impl Fn(usize) -> bool) -> f64 {
    let counted = rows.iter().filter(|(strategy, [share])| counts(*strategy) && share.is_finite());
    counted.map(|(_, [share])| share).sum()
}

/// Paints each running total over the one before, which leaves no seams. The first group is on top.
/// Returns the places for the layers' names.
fn stack<'a>(
    plot: &mut Plot,
    groups: &'a [ColourGroup],
    shares: &Series<1>,
    events: &[f64],
    last: f64,
    is_grey: bool,
) -> Vec<(&'a LegendKey, Spot)> {
    let (first, last) = if last > 0.0 { (0.0, last) } else { (-0.5, 0.5) };
    let mut rounds: Vec<_> = shares.kept.iter().map(|(round, rows)| (*round as f64, rows)).collect();
    rounds.insert(0, (first, rounds[0].1));
    rounds.push((last, rounds[rounds.len() - 1].1));

    plot.block([(first, 1.0), (last, 0.0)], BLANK);
    let mut upper: Vec<(f64, f64)> =
        rounds.iter().map(|(round, rows)| (*round, total(rows, |_| true))).collect();
    let mut names = Vec::new();
    for group in groups {
        let share = |rows| total(rows, |strategy| group.members.contains(&strategy));
        let lower: Vec<(f64, f64)> =
            upper.iter().zip(&rounds).map(|((round, top), (_, rows))| (*round, top - share(rows))).collect();
        if lower != upper {
            plot.area(upper.clone(), group.key.colour);
            if is_grey {
                plot.line(&upper, WHITE, 0.8);
            }
            names.extend(place_name(plot, &group.key, [&upper, &lower], events).map(|at| (&group.key, at)));
        }
        upper = lower;
    }
    names
}

/// Places a name where its layer is thickest, if it fits between the lines of `events`, so the chart also reads in grey.
fn place_name(plot: &Plot, key: &LegendKey, edges: [&[(f64, f64)]; 2], events: &[f64]) -> Option<Spot> {
    const PLACES: u8 = 24;
    const NARROWEST_PANEL: f64 = 300.0;
    let style = HEADING;
    let reach = style.width(&key.name) / 2.0 + 12.0;
    if plot.rect.width < NARROWEST_PANEL.max(3.0 * reach) {
        return None;
    }
    let [upper, lower] = edges.map(|edge| edge.iter().map(|at| plot.spot(*at)).collect::<Vec<_>>());
    let room_at = |place: u8| {
        let x =
            plot.rect.left + reach + (plot.rect.width - 2.0 * reach) * f64::from(place) / f64::from(PLACES);
        let before = upper.partition_point(|spot| spot.0 <= x - reach).saturating_sub(1);
        let after = upper.partition_point(|spot| spot.0 < x + reach).min(upper.len() - 1);
        let [(_, top), (bottom, _)] =
            [&upper, &lower].map(|edge| extent(edge[before..=after].iter().map(|spot| spot.1)));
        (bottom - top, (x, (top + bottom) / 2.0))
    };
    // Any room past three lines is as good, so that the names of thick layers line up on the right.
    let comfort = |room: f64| room.min(3.0 * style.line_height());
    let is_clear = |x: f64| events.iter().all(|&round| (plot.spot((round, 0.0)).0 - x).abs() >= reach);
    let places = (0..=PLACES).map(room_at).filter(|(_, (x, _))| is_clear(*x));
    let best = places.max_by(|a, b| comfort(a.0).total_cmp(&comfort(b.0)));
    best.filter(|(room, _)| *room > style.line_height() + 4.0).map(|(_, at)| at)
}
