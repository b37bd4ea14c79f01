//! Arrowheads, and the geometry of placing them.

use plotters::prelude::*;

use super::canvas::{Canvas, Spot};

pub(crate) fn distance(a: Spot, b: Spot) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The spot `ahead` of `from` on the way to `to`, and `aside` to the right of that way.
pub(crate) fn toward(from: Spot, to: Spot, ahead: f64, aside: f64) -> Spot {
    let length = distance(from, to).max(1e-9);
    let (x, y) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    (from.0 + x * ahead - y * aside, from.1 + y * ahead + x * aside)
}

/// An arrowhead at `tip`, pointing away from `from`.
pub(crate) fn head(canvas: &Canvas, from: Spot, tip: Spot, length: f64, colour: RGBColor) {
    let barb = |side: f64| toward(tip, from, length, side * 0.38 * length);
    canvas.polygon([tip, barb(1.0), barb(-1.0)], colour);
}
