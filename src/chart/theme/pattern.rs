//! The dashes and the marker of a line, which tell it from others without its colour.

use std::f64::consts::TAU;

use plotters::style::{RGBColor, WHITE};

use crate::chart::canvas::{Canvas, Dashes, Spot};

const DASHES: [Dashes; 5] = [&[], &[9.5, 5.0], &[0.6, 4.5], &[8.0, 4.5, 0.6, 4.5], &[3.5, 5.5]];

/// Each marker after the circle: its corners, the turn to its first corner from the top, and its reach as a multiple of
/// the circle's radius. Every second corner of the star is drawn in.
const POLYGONS: [(u8, f64, f64); 5] =
    [(4, 0.125, 1.25), (3, 0.0, 1.5), (4, 0.0, 1.35), (3, 0.5, 1.5), (10, 0.0, 1.65)];

/// The pattern of the line at this place in a legend. The first is solid with circles, and the first 30 all differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pattern(pub usize);

impl Pattern {
    pub fn dashes(self) -> Dashes {
        DASHES[self.0 % DASHES.len()]
    }

    /// Draws the marker, about as large as a circle of this `radius`.
    pub fn mark(self, canvas: &Canvas, (x, y): Spot, radius: f64, colour: RGBColor) {
        let Some(&(corners, turn, reach)) = POLYGONS.get((self.0 % (POLYGONS.len() + 1)).wrapping_sub(1))
        else {
            return canvas.dot((x, y), radius, colour);
        };
        let corner = |number: u8| {
            let reach = radius * reach * if corners == 10 && number % 2 == 1 { 0.5 } else { 1.0 };
            let (sine, cosine) = libm::sincos(TAU * (turn + f64::from(number) / f64::from(corners)));
            (x + reach * sine, y - reach * cosine)
        };
        canvas.polygon((0..corners).map(corner), colour);
    }

    /// Draws the marker hollow, as for a mixture of takeovers.
    pub fn mark_hollow(self, canvas: &Canvas, centre: Spot, radius: f64, colour: RGBColor) {
        self.mark(canvas, centre, radius + 0.8, colour);
        self.mark(canvas, centre, 0.62 * (radius + 0.8), WHITE);
    }
}
