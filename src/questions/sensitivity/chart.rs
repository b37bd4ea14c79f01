//! The sampled keys, ranked by their Sobol indices.

use super::rows::SensitivityRow;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::Labels;
use crate::chart::labels::{detail, number};
use crate::chart::theme::{ACCENTS, Forest, ForestPanel, LegendKey, Scale, cut_rows, whole_percent};
use crate::error::Result;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let mut rows: Vec<SensitivityRow> = data.results.rows()?;
    let labels = Labels::new(data, gallery.options, rows.iter().map(|row| row.key.clone()))?;
    let caption = format!(
        "Each key's share of the variance of the mean over the sampled ranges: alone, and including its interactions \
         with other keys. Bars are 95% intervals. Noise between replicates is {} of the variance between single \
         tournaments, and is left out. An effect too small to tell from that noise is drawn at zero.{}",
        whole_percent(number(data, "noise_share")),
        cut_rows(&mut rows)
    );
    let measure = |title: &str, pick: fn(&SensitivityRow) -> [f64; 3]| {
        let estimates = rows.iter().map(|row| pick(row).into()).collect();
        let scale = Scale::linear("Sobol index", [0.0, 1.0]);
        ForestPanel::new(scale, estimates, |index| format!("{index:.2}")).titled(title)
    };
    let measures = vec![
        measure("Alone (first order)", |row| [row.first, row.first_low, row.first_high]),
        measure("With others (total)", |row| [row.total, row.total_low, row.total_high]),
    ];
    let names = rows.iter().map(|row| LegendKey::new(labels.of(&row.key), ACCENTS[0])).collect();
    gallery.source = format!("{} base points, each of {}", detail(data, "rows"), gallery.source);
    let title = format!("What moves {}", labels.measure);
    gallery.add_forest("sensitivity", &title, &caption, Forest::new(names, measures))
}
