//! Heatmaps, with values in the cells where they fit.

use super::palette::ink_on;

use super::panels::Panels;
use super::plot::Plot;
use super::ramp::Ramp;
use super::scale::Scale;
use super::{BLANK, TICK};
use crate::chart::canvas::font::Type;
use crate::chart::canvas::{Bitmap, Rect};

const SMALLEST_TYPE: f64 = 10.5;

/// Cells smaller than this become one image, which keeps an SVG file small.
const SMALLEST_BLOCK: f64 = 5.0;

/// Cells smaller than this have no white line between them.
const SMALLEST_OUTLINED: f64 = 12.0;

/// One panel for a table of names against names, with the first row on top.
pub(in crate::chart) fn table_panel(columns: Scale, rows: Scale) -> Panels {
    let count = rows.slots().map_or(1, <[String]>::len) as f64;
    Panels::single(columns, rows.reversed()).panel_height(count * (420.0 / count).clamp(21.0, 90.0))
}

/// Fills a plot with equal cells, given row by row from the top. NaN leaves a cell blank.
pub(in crate::chart) fn draw_values(
    plot: &Plot,
    columns: usize,
    values: &[f64],
    ramp: &Ramp,
    write: impl Fn(f64) -> String,
) {
    let colour = |value: &f64| if value.is_finite() { ramp.colour(*value) } else { BLANK };
    let text = |cell: usize| if values[cell].is_finite() { write(values[cell]) } else { String::new() };
    draw_cells(plot, Bitmap { columns, cells: values.iter().map(colour).collect() }, text, |_, _| {});
}

/// Fills a plot with equal cells. They get their texts only if every one fits, and `mark` can draw on each
/// that is large enough to see.
pub(in crate::chart) fn draw_cells(
    plot: &Plot,
    bitmap: Bitmap,
    text: impl Fn(usize) -> String,
    mark: impl Fn(usize, Rect),
) {
    let (canvas, columns) = (plot.canvas, bitmap.columns);
    let (width, height) = (plot.rect.width / columns as f64, plot.rect.height / bitmap.rows() as f64);
    if width.min(height) < SMALLEST_BLOCK {
        return canvas.image(plot.rect, bitmap);
    }
    let texts: Vec<String> = (0..bitmap.cells.len()).map(text).collect();
    let size = (TICK.size * (width - 4.0) / TICK.widest(&texts)).min(height - 2.0).min(TICK.size + 1.5);
    let gap = if width.min(height) < SMALLEST_OUTLINED { 0.0 } else { 0.5 };
    for (cell, (colour, text)) in bitmap.cells.iter().zip(&texts).enumerate() {
        let left = plot.rect.left + (cell % columns) as f64 * width;
        let top = plot.rect.top + (cell / columns) as f64 * height;
        let rect = Rect::between((left + gap, top + gap), (left + width - gap, top + height - gap));
        canvas.block(rect, *colour);
        mark(cell, rect);
        if size >= SMALLEST_TYPE {
            canvas.text(text, rect.centre(), Type::new(size, ink_on(*colour)).centred());
        }
    }
}
