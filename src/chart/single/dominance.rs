//! Mean shares over rounds, stacked.

use super::rounds_up_to;
use crate::chart::gallery::Gallery;
use crate::chart::results::Results;
use crate::chart::series::Series;
use crate::chart::theme::BLANK;
use crate::chart::theme::figure::Figure;
use crate::chart::theme::legend::{Key, Legend};
use crate::chart::theme::palette::Group;
use crate::chart::theme::panels::Panels;
use crate::chart::theme::plot::Plot;
use crate::chart::theme::scale::Scale;
use crate::error::Result;

pub(super) fn draw(results: &Results, point: u32, gallery: &mut Gallery) -> Result<()> {
    draw_panels(results, &[(point, String::new())], "dominance", gallery)
}

/// A panel for each of these points, under its title.
pub(in crate::chart) fn draw_panels(
    results: &Results,
    points: &[(u32, String)],
    stem: &'static str,
    gallery: &mut Gallery,
) -> Result<()> {
    let (titles, shares) = Series::read_each(results, "timeline.csv", points, ["share_mean"])?;
    let Some(last) = shares.iter().map(Series::last_round).reduce(f64::max) else { return Ok(()) };
    let groups = results.palette.groups(shares.iter().flat_map(Series::strategies));
    let mut keys: Vec<Key> = groups.iter().map(|group| group.key.clone()).collect();
    let mut totals = shares.iter().flat_map(|shares| &shares.kept).map(|(_, rows)| total(rows, |_| true));
    if totals.any(|total| total < 0.999) {
        keys.push(Key::new("nobody alive", BLANK));
    }
    let panels = Panels::alike(titles, &rounds_up_to(last), &Scale::percent("Mean share of the population"));
    let figure = Figure {
        title: "Dominance over time".into(),
        caption:
            "Each strategy's share of the living agents, averaged over tournaments. A tournament that has \
                  ended keeps its last shares."
                .into(),
        legend: Legend::Keys(keys),
        height: panels.height(),
    };
    gallery.add(stem, figure, |canvas, body| {
        panels.draw(canvas, body, |panel, plot| stack(plot, &groups, &shares[panel], last));
    })
}

fn total(rows: &[(usize, [f64; 1])], counts: impl Fn(usize) -> bool) -> f64 {
    rows.iter()
        .filter(|(strategy, [share])| counts(*strategy) && share.is_finite())
        .map(|(_, [share])| share)
        .sum()
}

/// Paints each running total over the one before, which leaves no seams. The first group is on top.
fn stack(plot: &mut Plot, groups: &[Group], shares: &Series<1>, last: f64) {
    let (first, last) = if last > 0.0 { (0.0, last) } else { (-0.5, 0.5) };
    plot.block([(first, 1.0), (last, 0.0)], BLANK);
    let mut tops: Vec<(f64, f64)> =
        shares.kept.iter().map(|(round, rows)| (*round as f64, total(rows, |_| true))).collect();
    for group in groups {
        let ends = [(first, tops[0].1), (last, tops[tops.len() - 1].1)];
        let outline = [&ends[..1], &tops, &ends[1..]].concat();
        let mut is_present = false;
        for ((_, top), (_, rows)) in tops.iter_mut().zip(&shares.kept) {
            let share = total(rows, |strategy| group.members.contains(&strategy));
            is_present |= share > 0.0;
            *top -= share;
        }
        if is_present {
            plot.area(outline, group.key.colour);
        }
    }
}
