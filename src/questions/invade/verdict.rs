//! One invasion's verdict, as both of its charts show it.

use crate::chart::theme::rounded;

pub(super) const OPEN_NOTE: &str = " A question mark says that runs without a winner leave the verdict open.";

#[derive(Clone)]
pub(super) struct Invasion {
    /// The chance of taking over as a multiple of neutral drift, or NaN for a strategy and itself.
    pub multiple: f64,
    pub verdict: String,
}

impl Invasion {
    pub fn succeeds(&self) -> bool {
        self.verdict == "invades"
    }

    pub fn is_open(&self) -> bool {
        self.verdict == "open"
    }

    pub fn text(&self) -> String {
        rounded(self.multiple, 2 + usize::from(self.multiple >= 10.0)) + if self.is_open() { "?" } else { "" }
    }
}
