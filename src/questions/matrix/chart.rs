//! The points of every pair, and the ranking that they give.

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::{duels, key};
use crate::chart::pairs::{PairMap, read_rows, read_square};
use crate::chart::theme::figure::Figure;
use crate::chart::theme::forest::{Forest, ForestPanel, cut_rows};
use crate::chart::theme::legend::Legend;
use crate::chart::theme::number::{rounded, signed};
use crate::chart::theme::ramp::Ramp;
use crate::chart::theme::roster::sums;
use crate::chart::theme::scale::{Scale, extent};
use crate::error::Result;
use crate::order::Order;

/// By strategy and foe. NaN stands for a pair that finished no fight.
pub(crate) fn read_points(data: &Data, column: &str) -> Result<Vec<Vec<f64>>> {
    let table = data.needed_table("matrix")?;
    let column = table.column(column)?;
    read_square(data, table, ["strategy", "foe"], f64::NAN, |table| {
        Ok(table.optional(column)?.unwrap_or(f64::NAN))
    })
}

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let ranking = read_rows(data, "ranking", ["points_mean", "points_low", "points_high"])?;
    let mut ranking = data
        .roster()
        .shown_rows(&ranking, |members| [sums(members)[0] / members.len() as f64, f64::NAN, f64::NAN]);
    let mut duels = format!("{} with alternating roles", duels(data));
    if data.roster().has_groups() {
        ranking.order_by(|(_, a), (_, b)| b[0].max(f64::MIN).total_cmp(&a[0].max(f64::MIN)));
        duels += ". A group has the mean of its members, and no interval";
    }
    draw_heatmap(data, ranking.iter().map(|(strategy, _)| *strategy).collect(), &duels, gallery)?;

    let bars =
        if ranking.iter().any(|(_, [_, low, high])| low < high) { " Bars are 95% intervals." } else { "" };
    let caption =
        format!("The mean over all foes, itself included, in {duels}.{bars}{}", cut_rows(&mut ranking));
    let ends = ranking.iter().flat_map(|(_, points)| *points).chain([0.0]);
    let measure = ForestPanel {
        title: String::new(),
        scale: Scale::linear("Points a fight", ends),
        estimates: ranking.iter().map(|(_, points)| (*points).into()).collect(),
        reference: Some(0.0),
        write: |points| signed(points, 2),
    };
    let forest =
        Forest::new(ranking.iter().map(|(strategy, _)| key(data, *strategy)).collect(), vec![measure]);
    let figure =
        Figure { title: "Ranking in duels".into(), caption, legend: Legend::NONE, height: forest.height() };
    gallery.add("ranking", figure, |canvas, body| forest.draw(canvas, body))
}

fn draw_heatmap(data: &Data, order: Vec<usize>, duels: &str, gallery: &mut Gallery) -> Result<()> {
    let (points, highs) = (read_points(data, "points_mean")?, read_points(data, "points_high")?);
    let members =
        |subject: usize| (0..points.len()).filter(move |own| data.roster().drawn_as(*own) == subject);
    let pairs = |own, foe| members(own).flat_map(move |own| members(foe).map(move |foe| (own, foe)));
    let mean = |own, foe| {
        pairs(own, foe).map(|(own, foe)| points[own][foe]).sum::<f64>() / pairs(own, foe).count() as f64
    };
    let cells = || order.iter().flat_map(|own| order.iter().map(move |foe| (*own, *foe)));
    let shown: Vec<f64> = cells().map(|(own, foe)| mean(own, foe)).collect();
    let mut caption =
        format!("What the row's agent makes against the column's, in {duels}. Both are in order of rank.");
    let margins = cells().filter_map(|(own, foe)| Some(highs.get(own)?.get(foe)? - points[own][foe]));
    let widest = extent(margins).1;
    if widest > 0.0 {
        caption += &format!(" The widest 95% interval is ±{}.", rounded(widest, 2));
    }
    if shown.iter().any(|value| value.is_nan()) {
        caption += " Pairs in empty cells finished no fight.";
    }
    let (ramp, strategies) = (Ramp::signed("Points a fight", shown), order.len());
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
    map.draw(data, gallery, |own, foe| (mean(own, foe), write(mean(own, foe))))
}
