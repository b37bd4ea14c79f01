//! Child processes and what they use of the operating system. Nothing here knows the game.

pub(super) mod limits;
pub(super) mod process;
mod terminal;
pub(super) mod warden;
