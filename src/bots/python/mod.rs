//! Python classes, many to a process.

mod classes;
mod earlier;
mod host;
mod launch;
mod mailbox;
mod notes;
mod packages;
mod setup;
mod tracker;
mod transcript;

pub(super) use classes::Classes;
pub(super) use earlier::{Abort, EarlierAttempts};
pub(super) use host::Host;
pub(super) use setup::HostSetup;
pub(super) use tracker::Tracker;
pub(crate) use transcript::lead;
