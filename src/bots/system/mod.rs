//! Child processes and what they use of the operating system. Nothing here knows the game.

pub(super) mod deadline;
pub(super) mod doubt;
pub(super) mod limits;
pub(super) mod process;
pub(super) mod reaper;
pub(super) mod sandbox;
pub(super) mod spinner;
mod stream;
