//! Python classes, many to a process.

mod board;
mod call;
mod classes;
mod host;

pub(super) use classes::{Classes, Hindsight, Stop};
pub(super) use host::Host;
