//! The shapes that a canvas records.

use plotters::style::{RGBAColor, RGBColor};

use super::font::Type;
use super::geometry::{Rect, Spot};

/// Coloured cells, row by row from the top.
pub(crate) struct Bitmap {
    pub columns: usize,
    pub cells: Vec<RGBColor>,
}

impl Bitmap {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub(super) fn rgb(&self) -> Vec<u8> {
        self.cells.iter().flat_map(|cell| [cell.0, cell.1, cell.2]).collect()
    }
}

pub(super) enum DrawnShape {
    Line { path: Vec<Spot>, width: f64, colour: RGBAColor },
    Polygon { path: Vec<Spot>, colour: RGBAColor },
    Block { rect: Rect, colour: RGBAColor },
    Dot { centre: Spot, radius: f64, colour: RGBAColor },
    Text { text: String, at: Spot, style: Type },
    Image { rect: Rect, bitmap: Bitmap },
}

impl DrawnShape {
    pub fn shift(&mut self, (right, down): Spot) {
        let shift = |spot: &mut Spot| *spot = (spot.0 + right, spot.1 + down);
        match self {
            DrawnShape::Line { path, .. } | DrawnShape::Polygon { path, .. } => {
                path.iter_mut().for_each(shift)
            }
            DrawnShape::Dot { centre: at, .. } | DrawnShape::Text { at, .. } => shift(at),
            DrawnShape::Block { rect, .. } | DrawnShape::Image { rect, .. } => {
                (rect.left, rect.top) = (rect.left + right, rect.top + down)
            }
        }
    }
}
