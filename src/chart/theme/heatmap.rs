//! Heatmaps, with values in the cells where they fit.

use plotters::style::RGBColor;

use super::colours::ink_on;
use super::hatching::{SPACING, hatch, write_on};
use super::notes::Symbol;
use super::plot::Plot;
use super::ramp::Ramp;
use super::{BLANK, TICK};
use crate::chart::canvas::{Bitmap, Rect};

/// Cells smaller than this become one image, which keeps an SVG file small.
const SMALLEST_BLOCK: f64 = 5.0;

/// Cells smaller than this have no white line between them.
const SMALLEST_OUTLINED: f64 = 12.0;

/// Equal cells, row by row from the top.
pub(crate) struct HeatmapCells {
    colours: Bitmap,
    texts: Vec<String>,
}

/// The mark of the mixtures on maps with so many columns and rows. Smaller cells have no room for rings.
pub(crate) fn mark_of_mixtures(columns: usize, rows: usize) -> Symbol {
    if columns.max(rows) <= 25 { Symbol::Ring } else { Symbol::Hatching }
}

impl HeatmapCells {
    pub fn new(columns: usize, cells: impl Iterator<Item = (RGBColor, String)>) -> HeatmapCells {
        let (cells, texts) = cells.unzip();
        HeatmapCells { colours: Bitmap { columns, cells }, texts }
    }

    /// NaN leaves a cell blank.
    pub fn of_values(columns: usize, values: &[f64], ramp: &Ramp, write: fn(f64) -> String) -> HeatmapCells {
        let cell = |value: &f64| match value.is_finite() {
            true => (ramp.colour(*value), write(*value)),
            false => (BLANK, String::new()),
        };
        HeatmapCells::new(columns, values.iter().map(cell))
    }

    /// Fills a plot with the cells, and puts the `symbol` on those that are `marked`. They get their texts only if every one fits.
    /// `widest` is the width of the widest text in the chart's other panels, so that all have texts or none.
    pub fn draw(self, plot: &Plot, widest: f64, marked: &[bool], symbol: Symbol) {
        let HeatmapCells { colours, texts } = self;
        let (canvas, Rect { left, top, .. }) = (plot.canvas, plot.rect);
        let (columns, rows) = (colours.columns, colours.rows());
        let (width, height) = (plot.rect.width / columns as f64, plot.rect.height / rows as f64);
        let gap = if width.min(height) < SMALLEST_OUTLINED { 0.0 } else { 0.5 };
        let rect = |cell: usize| {
            let (left, top) =
                (left + (cell % columns) as f64 * width, top + (cell / columns) as f64 * height);
            Rect::between((left + gap, top + gap), (left + width - gap, top + height - gap))
        };
        if width.min(height) < SMALLEST_BLOCK {
            canvas.image(plot.rect, Bitmap { columns, cells: colours.cells.clone() });
        } else {
            colours.cells.iter().enumerate().for_each(|(cell, colour)| canvas.block(rect(cell), *colour));
        }
        let has_texts = TICK.widest(&texts).max(widest) + 4.0 <= width && TICK.size + 2.0 <= height;
        let is_hatched = symbol == Symbol::Hatching;
        for cell in (0..marked.len()).filter(|cell| marked[*cell] && !is_hatched) {
            let (rect, under) = (rect(cell), colours.cells[cell]);
            // A ring keeps to a corner, clear of the cell's text.
            let radius = (width.min(height) * if has_texts { 0.13 } else { 0.27 }).min(4.0);
            let centre = if has_texts {
                (rect.right() - radius - 1.5, rect.top + radius + 1.5)
            } else {
                rect.centre()
            };
            canvas.discs(centre, &[(radius, ink_on(under)), (0.62 * radius, under)]);
        }
        if is_hatched && marked.contains(&true) {
            // A line crosses every cell whose sides add up to the spacing.
            hatch(canvas, plot.rect, (0.5 * (width + height)).clamp(SMALLEST_BLOCK, SPACING), &|(x, y)| {
                let (column, row) = (((x - left) / width) as usize, ((y - top) / height) as usize);
                let cell = row.min(rows - 1) * columns + column.min(columns - 1);
                marked[cell].then_some(colours.cells[cell])
            });
        }
        if !has_texts {
            return;
        }
        for (cell, (colour, text)) in colours.cells.iter().zip(&texts).enumerate() {
            write_on(
                canvas,
                text,
                rect(cell).centre(),
                TICK,
                *colour,
                is_hatched && marked.get(cell) == Some(&true),
            );
        }
    }
}
