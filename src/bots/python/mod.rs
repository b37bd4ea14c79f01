//! Python classes, many to a process.

mod call;
mod classes;
mod host;
mod launch;
mod mailbox;
mod notes;
mod packages;
mod setup;
mod tracker;

pub(super) use classes::{Abort, Classes, EarlierAttempts};
pub(super) use host::Host;
pub(super) use setup::HostSetup;
pub(super) use tracker::Tracker;
