//! What a question says about its charts, and results together with that.

use super::data::{Data, Hints};
use super::gallery::Gallery;
use crate::error::Result;
use crate::results::Results;

/// The charts of one question.
pub(crate) struct ChartSet {
    /// Adds the charts that fit the results.
    pub draw: fn(&Data, &mut Gallery) -> Result<()>,
    /// The fields of [`PlotOptions`](crate::PlotOptions) that apply to these charts and not to those of every question.
    pub options: &'static [&'static str],
    pub hints: Hints,
}

impl ChartSet {
    pub const fn new(
        draw: fn(&Data, &mut Gallery) -> Result<()>,
        options: &'static [&'static str],
    ) -> ChartSet {
        ChartSet { draw, options, hints: Hints::NONE }
    }
}

/// Results that are ready to be drawn.
pub(crate) struct Drawable {
    pub results: Results,
    pub charts: &'static ChartSet,
    /// How much was played, as a caption says it.
    pub extent: String,
    /// Lists the questions that take an option, for the error if this one does not.
    pub takers: fn(&str) -> Vec<&'static str>,
}
