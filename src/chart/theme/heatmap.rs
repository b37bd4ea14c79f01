//! Heatmaps, with values in the cells where they fit.

use super::hatching::{SPACING, hatch, write_on};
use super::panels::Panels;
use super::plot::Plot;
use super::ramp::Ramp;
use super::scale::Scale;
use super::{BLANK, TICK};
use crate::chart::canvas::{Bitmap, Rect};

/// Cells smaller than this become one image, which keeps an SVG file small.
const SMALLEST_BLOCK: f64 = 5.0;

/// Cells smaller than this have no white line between them.
const SMALLEST_OUTLINED: f64 = 12.0;

/// One panel for a table of names against names, with the first row on top.
pub(crate) fn table_panel(columns: Scale, rows: Scale) -> Panels {
    let count = rows.slots().map_or(1, <[String]>::len) as f64;
    Panels::single(columns, rows.reversed()).panel_height(count * (420.0 / count).clamp(21.0, 90.0))
}

/// Panels of maps that have the same axes, with room for every name along them.
pub(crate) fn map_panels(titles: Vec<String>, x: &Scale, y: &Scale) -> Panels {
    let panels = Panels::alike(titles, x, y);
    let panels = if x.words() > 12 { panels.columns(1 + usize::from(x.words() <= 18)) } else { panels };
    match y.words() {
        rows @ 9.. => panels.of_cells().panel_height(rows as f64 * (TICK.line_height() + 2.0)),
        _ => panels.of_cells(),
    }
}

/// Equal cells, row by row from the top.
pub(crate) struct HeatmapCells {
    pub colours: Bitmap,
    pub texts: Vec<String>,
    /// The width of the widest text in the chart's other panels, so that all have texts or none.
    pub widest: f64,
}

impl HeatmapCells {
    /// NaN leaves a cell blank.
    pub fn of_values(
        columns: usize,
        values: &[f64],
        ramp: &Ramp,
        write: impl Fn(f64) -> String,
    ) -> HeatmapCells {
        let cell = |value: &f64| match value.is_finite() {
            true => (ramp.colour(*value), write(*value)),
            false => (BLANK, String::new()),
        };
        let (cells, texts) = values.iter().map(cell).unzip();
        HeatmapCells { colours: Bitmap { columns, cells }, texts, widest: 0.0 }
    }
}

pub(crate) fn draw_values(
    plot: &Plot,
    columns: usize,
    values: &[f64],
    ramp: &Ramp,
    write: impl Fn(f64) -> String,
) {
    draw_marked(plot, HeatmapCells::of_values(columns, values, ramp, write), &[]);
}

/// Fills a plot with cells, and hatches those that are `marked`. They get their texts only if every one fits.
pub(crate) fn draw_marked(
    plot: &Plot,
    HeatmapCells { colours, texts, widest }: HeatmapCells,
    marked: &[bool],
) {
    let (canvas, Rect { left, top, .. }, columns, rows) =
        (plot.canvas, plot.rect, colours.columns, colours.rows());
    let (width, height) = (plot.rect.width / columns as f64, plot.rect.height / rows as f64);
    let gap = if width.min(height) < SMALLEST_OUTLINED { 0.0 } else { 0.5 };
    let rect = |cell: usize| {
        let (left, top) = (left + (cell % columns) as f64 * width, top + (cell / columns) as f64 * height);
        Rect::between((left + gap, top + gap), (left + width - gap, top + height - gap))
    };
    if width.min(height) < SMALLEST_BLOCK {
        canvas.image(plot.rect, Bitmap { columns, cells: colours.cells.clone() });
    } else {
        colours.cells.iter().enumerate().for_each(|(cell, colour)| canvas.block(rect(cell), *colour));
    }
    if marked.contains(&true) {
        // A line crosses every cell whose sides add up to the spacing.
        hatch(canvas, plot.rect, (0.5 * (width + height)).clamp(SMALLEST_BLOCK, SPACING), |(x, y)| {
            let (column, row) = (((x - left) / width) as usize, ((y - top) / height) as usize);
            let cell = row.min(rows - 1) * columns + column.min(columns - 1);
            marked[cell].then_some(colours.cells[cell])
        });
    }
    if TICK.widest(&texts).max(widest) + 4.0 > width || TICK.size + 2.0 > height {
        return;
    }
    for (cell, (colour, text)) in colours.cells.iter().zip(&texts).enumerate() {
        write_on(canvas, text, rect(cell).centre(), TICK, *colour, marked.get(cell) == Some(&true));
    }
}
