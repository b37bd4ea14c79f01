//! The ends that the user gave an axis.

use std::cell::Cell;

#[derive(Clone, Copy)]
pub(crate) struct AxisLimit {
    pub number: f64,
    pub is_percentage: bool,
}

#[derive(Clone)]
pub(crate) struct Limits {
    /// The low one and the high one. The chart keeps its own where there is none.
    pub ends: [Option<AxisLimit>; 2],
    /// Why they do not hold, until a chart has drawn an axis within them.
    pub refusal: Cell<Option<&'static str>>,
}

impl Limits {
    pub const NO_AXIS: &str = "this axis has no numbers";

    pub fn new(ends: [Option<AxisLimit>; 2]) -> Limits {
        Limits { ends, refusal: Cell::new(Some(Limits::NO_AXIS)) }
    }
}
