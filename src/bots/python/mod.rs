//! Python classes, many to a process.

mod call;
mod classes;
mod confined;
mod host;
mod launch;
mod mailbox;
mod notes;
mod packages;
mod retry;
mod setup;
mod tracker;

pub(super) use classes::Classes;
pub(super) use host::Host;
pub(super) use retry::{Abort, EarlierAttempts};
pub(super) use setup::HostSetup;
pub(super) use tracker::Tracker;
