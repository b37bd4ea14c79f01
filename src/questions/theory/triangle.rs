//! The triangle in which every population of three strategies is a spot.

use std::ops::RangeInclusive;

use crate::chart::arrow::distance;
use crate::chart::canvas::{Canvas, Rect, Spot};
use crate::chart::theme::{HEADING, Height, Need, Palette};

pub(super) type Shares = [f64; 3];

/// A triangle's height over its side.
const SLOPE: f64 = 0.866_025_403_784_438_6;

/// The room above and below the triangle, for a corner's mark and its name.
const NAME_ROOM: f64 = 14.0 + HEADING.line_height();

/// The room beside the triangle, for a corner's mark.
const MARK_ROOM: f64 = 10.0;

const SIDES: RangeInclusive<f64> = 130.0..=660.0;

pub(super) struct Triangle(pub [Spot; 3]);

impl Triangle {
    pub fn height() -> Height {
        Height::by_width(|width| {
            let (side, height) = (width - 2.0 * MARK_ROOM, |side: f64| side * SLOPE + 2.0 * NAME_ROOM);
            let least = if side < *SIDES.start() { f64::INFINITY } else { height(*SIDES.start()) };
            Need { least, wanted: height(side.min(*SIDES.end())) }
        })
    }

    /// The largest triangle that fits in `body` with names above and below. The first strategy is at the top.
    pub fn within(body: Rect) -> Triangle {
        let side = ((body.height - 2.0 * NAME_ROOM) / SLOPE).min(body.width - 2.0 * MARK_ROOM).max(1.0);
        let (x, top) = (body.centre().0, body.centre().1 - side * SLOPE / 2.0);
        Triangle([(x, top), (x + side / 2.0, top + side * SLOPE), (x - side / 2.0, top + side * SLOPE)])
    }

    pub fn side(&self) -> f64 {
        distance(self.0[0], self.0[1])
    }

    pub fn spot(&self, shares: &Shares) -> Spot {
        let corners = self.0.iter().zip(shares);
        corners.fold((0.0, 0.0), |(x, y), (corner, share)| (x + corner.0 * share, y + corner.1 * share))
    }

    pub fn path(&self, path: &[Shares]) -> Vec<Spot> {
        path.iter().map(|shares| self.spot(shares)).collect()
    }

    /// Writes the names of the three strategies beside their corners.
    pub fn name_corners(&self, canvas: &Canvas, body: Rect, palette: &Palette) {
        for (strategy, (x, y)) in self.0.into_iter().enumerate() {
            let (room, down) = if strategy == 0 { (body.width, -1.0) } else { (0.46 * body.width, 1.0) };
            let name = HEADING.shorten(palette.name(strategy), room);
            let reach = HEADING.width(&name) / 2.0;
            // A name stays within the body, and a lower one within its own half.
            let (left, middle, right) = (body.left, body.centre().0, body.right());
            let [from, to] =
                [[left, right], [middle + MARK_ROOM / 2.0, right], [left, middle - MARK_ROOM / 2.0]]
                    [strategy];
            let y = y + down * (NAME_ROOM - 2.0 - HEADING.line_height() / 2.0);
            let at = (x.max(from + reach).min(to - reach), y);
            canvas.text(&name, at, HEADING.centred().coloured(palette.colour(strategy)));
        }
    }
}
