//! The points of every pair, and the ranking that they give.

use super::pairs::{PairMap, read_rows, read_square};
use super::{detail, key};
use crate::chart::gallery::Gallery;
use crate::chart::results::Results;
use crate::chart::theme::figure::Figure;
use crate::chart::theme::forest::{Forest, Measure, cut_rows};
use crate::chart::theme::legend::Legend;
use crate::chart::theme::number::{rounded, signed};
use crate::chart::theme::ramp::Ramp;
use crate::chart::theme::scale::{Scale, extent};
use crate::error::Result;
use crate::store::table::Table;

/// By strategy and foe. NaN stands for a pair that finished no fight.
pub(super) fn read_points(results: &Results, column: &str) -> Result<Vec<Vec<f64>>> {
    let table = Table::open(results.path, "matrix.csv")?;
    let column = table.column(column)?;
    read_square(results, table, ["strategy", "foe"], f64::NAN, |table| {
        Ok(table.optional(column)?.unwrap_or(f64::NAN))
    })
}

pub(in crate::chart) fn draw(results: &Results, gallery: &mut Gallery) -> Result<()> {
    let mut ranking = read_rows(results, "ranking.csv", ["points_mean", "points_low", "points_high"])?;
    let duels = format!("duels of {} fights with alternating roles", detail(results, "--fights"));
    draw_heatmap(results, ranking.iter().map(|(strategy, _)| *strategy).collect(), &duels, gallery)?;

    let caption = format!(
        "The mean over all foes, itself included, in {duels}. Bars are 95% intervals.{}",
        cut_rows(&mut ranking)
    );
    let ends = ranking.iter().flat_map(|(_, points)| *points).chain([0.0]);
    let measure = Measure {
        title: String::new(),
        scale: Scale::linear("Points a fight", ends),
        estimates: ranking.iter().map(|(_, points)| (*points).into()).collect(),
        reference: Some(0.0),
        write: |points| signed(points, 2),
    };
    let forest =
        Forest::new(ranking.iter().map(|(strategy, _)| key(results, *strategy)).collect(), vec![measure]);
    let figure =
        Figure { title: "Ranking in duels".into(), caption, legend: Legend::NONE, height: forest.height() };
    gallery.add("ranking", figure, |canvas, body| forest.draw(canvas, body))
}

fn draw_heatmap(results: &Results, order: Vec<usize>, duels: &str, gallery: &mut Gallery) -> Result<()> {
    let (points, highs) = (read_points(results, "points_mean")?, read_points(results, "points_high")?);
    let mut caption =
        format!("What the row's agent makes against the column's, in {duels}. Both are in order of rank.");
    let widest =
        extent(highs.iter().flatten().zip(points.iter().flatten()).map(|(high, mean)| high - mean)).1;
    if widest > 0.0 {
        caption += &format!(" The widest 95% interval is ±{}.", rounded(widest, 2));
    }
    if points.iter().flatten().any(|value| value.is_nan()) {
        caption += " Pairs in empty cells finished no fight.";
    }
    let (ramp, strategies) = (Ramp::signed("Points a fight", points.concat()), order.len());
    // Narrow cells have room for one decimal, no plus sign and only a short minus.
    let write = |value| {
        if strategies <= 14 {
            signed(value, 2)
        } else {
            signed(value, 1).replace('+', "").replace('−', "-")
        }
    };
    let map = PairMap {
        stem: "matrix",
        title: "Points in duels",
        caption,
        labels: ["Strategy", "Foe"],
        ramp,
        order,
    };
    map.draw(results, gallery, |own, foe| (points[own][foe], write(points[own][foe])))
}
