//! Diagonal lines over a coloured area. They mark it without making a new colour, as a tint would.

use plotters::style::RGBColor;

use super::colours::ink_on;
use crate::chart::canvas::font::Type;
use crate::chart::canvas::{Canvas, Rect, Spot};

/// The distance between two lines, measured along an edge.
pub(crate) const SPACING: f64 = 10.0;

const STEP: f64 = 0.5;

/// Hatches those spots of `rect` for which `under` gives the colour beneath.
pub(crate) fn hatch(canvas: &Canvas, rect: Rect, spacing: f64, under: &dyn Fn(Spot) -> Option<RGBColor>) {
    for line in 0..((rect.width + rect.height) / spacing).ceil() as usize {
        let reach = (line as f64 + 0.5) * spacing;
        let (first, last) = ((reach - rect.height).max(0.0), reach.min(rect.width));
        let inked: Vec<(Spot, Option<RGBColor>)> = (0..((last - first) / STEP) as usize)
            .map(|step| first + (step as f64 + 0.5) * STEP)
            .map(|x| (rect.left + x, rect.top + reach - x))
            .map(|spot| (spot, under(spot).map(ink_on)))
            .collect();
        for stretch in inked.chunk_by(|a, b| a.1 == b.1) {
            if let [(from, Some(ink)), .., (to, _)] = stretch {
                canvas.line([*from, *to], *ink, 0.7);
            }
        }
    }
}

/// Writes a text around `at` on an area of this colour, and first clears any hatching from behind it.
pub(crate) fn write_on(
    canvas: &Canvas,
    text: &str,
    at: Spot,
    style: Type,
    under: RGBColor,
    is_hatched: bool,
) {
    if is_hatched {
        canvas.block(Rect::around(at, style.width(text) / 2.0 + 2.0, 0.55 * style.size), under);
    }
    canvas.text(text, at, style.coloured(ink_on(under)).centred());
}
