//! The points of every pair, and the ranking that they give.

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::{duels, key};
use crate::chart::pairs::{PairMap, read_numbers, read_rows};
use crate::chart::theme::{Forest, ForestPanel, Ramp, cut_rows, extent, rounded, signed, sums};
use crate::error::Result;
use crate::order::Order;

/// The points by strategy and foe. NaN stands for a pair that finished no fight.
pub(crate) fn read_points(data: &Data, column: &str) -> Result<Vec<Vec<f64>>> {
    read_numbers(data, "matrix", ["strategy", "foe"], column)
}

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let ranking = read_rows(data, "ranking", ["points_mean", "points_low", "points_high"])?;
    let mut ranking = data
        .roster()
        .shown_rows(&ranking, |members| [sums(members)[0] / members.len() as f64, f64::NAN, f64::NAN]);
    let mut duels = format!("{} with alternating roles", duels(data));
    if data.roster().has_groups() {
        ranking.order_by_descending(|(_, [mean, ..])| mean.max(f64::MIN));
        duels += ". A group has the mean of its members, and no interval";
    }
    draw_heatmap(data, ranking.iter().map(|(strategy, _)| *strategy).collect(), &duels, gallery)?;

    let bars =
        if ranking.iter().any(|(_, [_, low, high])| low < high) { " Bars are 95% intervals." } else { "" };
    let caption =
        format!("The mean over all foes, itself included, in {duels}.{bars}{}", cut_rows(&mut ranking));
    let measure = ForestPanel::points(ranking.iter().map(|(_, points)| (*points).into()).collect());
    let names = ranking.iter().map(|(strategy, _)| key(data, *strategy)).collect();
    gallery.add_forest("ranking", "Ranking in duels", &caption, Forest::new(names, vec![measure]))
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
    let (ramp, strategies) = (Ramp::signed("Points per fight", shown, data.palette.is_grey), order.len());
    // Narrow cells have room for one decimal, no plus sign and only a short minus.
    let write = |value| match strategies {
        ..=14 => signed(value, 2),
        _ => signed(value, 1).replace('+', "").replace('−', "-"),
    };
    let map = PairMap { title: "Points in duels", caption, labels: ["Strategy", "Foe"], ramp, order };
    map.draw("matrix", data, gallery, &|own, foe| (mean(own, foe), write(mean(own, foe))))
}
