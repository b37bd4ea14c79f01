//! Places on a canvas, and the units in which they are given.

/// A position in layout units, from the top left. A chart of the default size is 900 units wide.
pub(crate) type Spot = (f64, f64);

/// plotters rounds every position to a whole number, so it works in fractions of a layout unit.
pub(super) const STEPS_PER_UNIT: f64 = 64.0;

pub(crate) fn steps(length: f64) -> i32 {
    (length * STEPS_PER_UNIT).round() as i32
}

pub(crate) fn units(steps: i32) -> f64 {
    f64::from(steps) / STEPS_PER_UNIT
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn between(a: Spot, b: Spot) -> Rect {
        Rect { left: a.0.min(b.0), top: a.1.min(b.1), width: (a.0 - b.0).abs(), height: (a.1 - b.1).abs() }
    }

    /// The rectangle that reaches `across` and `down` to either side of a centre.
    pub fn around((x, y): Spot, across: f64, down: f64) -> Rect {
        Rect::between((x - across, y - down), (x + across, y + down))
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Spot {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub(super) fn corners(self) -> [Spot; 2] {
        [(self.left, self.top), (self.right(), self.bottom())]
    }

    /// The area that two rectangles have in common.
    pub fn overlap(self, other: Rect) -> Option<Rect> {
        let near = (self.left.max(other.left), self.top.max(other.top));
        let far = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        (near.0 < far.0 && near.1 < far.1).then(|| Rect::between(near, far))
    }
}
