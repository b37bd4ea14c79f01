//! The ends that the user gave an axis.

use std::cell::Cell;

#[derive(Clone, Copy)]
pub(crate) struct AxisLimit {
    pub number: f64,
    pub is_percentage: bool,
}

#[derive(Clone)]
pub(crate) struct Limits {
    /// The low end and the high end. The chart keeps its own end where one is `None`.
    pub ends: [Option<AxisLimit>; 2],
    /// The reason that the limits cannot be applied. Drawing an axis within them clears it.
    pub refusal: Cell<Option<&'static str>>,
}

impl Limits {
    pub const NO_AXIS: &str = "this axis has no numbers";

    pub fn new(ends: [Option<AxisLimit>; 2]) -> Limits {
        Limits { ends, refusal: Cell::new(Some(Limits::NO_AXIS)) }
    }
}
