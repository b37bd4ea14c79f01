//! What each strategy's agents die of, and how many of their births are blocked.

use std::ops::Range;

use plotters::style::RGBColor;

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{
    ACCENTS, Legend, LegendKey, NOTE, OTHERS, Panel, Panels, SOFT_INK, Scale, cut_rows, height_of_rows,
    rounded, sums,
};
use crate::error::Result;
use crate::order::Order;

/// Each part of a bar: its column, its name and its colour.
const PARTS: [(&str, &str, RGBColor); 6] = [
    ("deaths_points", "ran out of points", ACCENTS[1]),
    ("deaths_age", "old age", ACCENTS[0]),
    ("deaths_displaced", "displaced", RGBColor(0xc2, 0xa5, 0xcf)),
    ("deaths_fault", "fault", ACCENTS[2]),
    ("births", "born", SOFT_INK),
    ("births_blocked", "birth blocked", OTHERS),
];
const BARS: [(&str, Range<usize>); 2] = [("Deaths", 0..4), ("Births", 4..6)];

fn written(total: f64) -> String {
    if total < 100.0 { rounded(total, 3) } else { rounded(total.round(), 12) }
}

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let summary = data.by_strategy("summary", point, ["replicates"])?;
    let replicates = summary.first().map_or(1.0, |(_, [count])| count.max(1.0));
    let rows = data.by_strategy("behaviour", point, PARTS.map(|(column, ..)| column))?;
    let mut rows = data.roster().shown_rows(&rows, sums);
    for (_, counts) in &mut rows {
        *counts = counts.map(|count| count.max(0.0) / replicates);
    }
    rows.order_by_descending(|(_, means)| means.iter().sum());
    let note = cut_rows(&mut rows);
    let occurs = |part: &usize| rows.iter().any(|(_, means)| means[*part] > 0.0);
    let keys: Vec<LegendKey> =
        (0..PARTS.len()).filter(occurs).map(|part| LegendKey::new(PARTS[part].1, PARTS[part].2)).collect();
    if keys.is_empty() {
        return Ok(());
    }
    let names = Scale::names("", rows.iter().map(|(strategy, _)| data.palette.name(*strategy))).reversed();
    let totals = BARS.map(|(_, parts)| -> Vec<f64> {
        rows.iter().map(|(_, means)| means[parts.clone()].iter().sum()).collect()
    });
    let panels = BARS.iter().zip(&totals).map(|((title, _), totals)| {
        let x = Scale::counts("Mean number in a tournament", totals.clone()).padded(0.0, 0.28);
        Panel::new(*title, &x, &names)
    });
    let panels = Panels::new(panels.collect()).panel_height(height_of_rows(rows.len()));
    // The axis has room past the longest bar, but a narrow panel too little for its number.
    let widest = NOTE.widest(totals.concat().into_iter().map(written));
    let panels = panels.gutters(vec![(widest - 8.0).max(0.0)]);
    let caption = format!(
        "A displaced agent made room for a newborn. A birth is blocked each time an agent could spawn but finds \
             no room.{note}"
    );
    let figure = panels.figure("Deaths and births", &caption, Legend::Keys(keys));
    gallery.add_panels("deaths", figure, &panels, &|panel, plot| {
        for (row, (_, means)) in rows.iter().enumerate() {
            let (row, mut total) = (row as f64, 0.0);
            for part in BARS[panel].1.clone().filter(|part| means[*part] > 0.0) {
                plot.block([(total, row - 0.32), (total + means[part], row + 0.32)], PARTS[part].2);
                total += means[part];
            }
            let (x, y) = plot.spot((total, row));
            plot.canvas.text(&written(total), (x + 6.0, y), NOTE);
        }
    })
}
