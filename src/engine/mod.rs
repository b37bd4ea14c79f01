//! The life cycle.

/// Unwinds a tournament that must not go on. Whoever raised it keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halt;
