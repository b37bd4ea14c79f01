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

/// The lengths of a line's dashes and gaps in turn. A solid line has none.
pub(crate) type Dashes = &'static [f64];

pub(super) enum DrawnShape {
    Line { path: Vec<Spot>, width: f64, colour: RGBAColor, dashes: Dashes },
    Polygon { path: Vec<Spot>, colour: RGBAColor },
    Block { rect: Rect, colour: RGBAColor },
    Dot { centre: Spot, radius: f64, colour: RGBAColor },
    Text { text: String, at: Spot, style: Type },
    Image { rect: Rect, bitmap: Bitmap },
}

/// The grey that is as bright as a colour.
pub(crate) fn grey_of(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let grey = (0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue)).round() as u8;
    RGBColor(grey, grey, grey)
}

impl DrawnShape {
    pub fn turn_grey(&mut self) {
        match self {
            DrawnShape::Line { colour, .. }
            | DrawnShape::Polygon { colour, .. }
            | DrawnShape::Block { colour, .. }
            | DrawnShape::Dot { colour, .. } => {
                let RGBColor(grey, ..) = grey_of(RGBColor(colour.0, colour.1, colour.2));
                *colour = RGBAColor(grey, grey, grey, colour.3);
            }
            DrawnShape::Text { style, .. } => style.colour = grey_of(style.colour),
            DrawnShape::Image { bitmap, .. } => {
                bitmap.cells.iter_mut().for_each(|cell| *cell = grey_of(*cell))
            }
        }
    }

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
