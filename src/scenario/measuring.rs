//! `[measure]`, `[groups]` and `[precision]`: what is measured of each tournament, and how well.

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    /// Folded names. A point need not have them all.
    pub members: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Precision {
    /// Half the width of an interval.
    pub within: f64,
    /// As typed. A point need not have them all.
    pub(super) measures: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Measuring {
    /// The first round of the window, which ends at `rounds`.
    pub from_round: u32,
    pub groups: Vec<Group>,
    pub precision: Option<Precision>,
}
