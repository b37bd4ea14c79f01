//! One tournament of one sweep point: assembled from a setup, played, and recorded.

mod accounts;
pub(crate) mod duel;
mod event_log;
mod graphs;
#[cfg(unix)]
pub(crate) mod leading;
pub(crate) mod life_cycle;
pub(crate) mod measured;
mod order;
pub(crate) mod payoffs;
pub(crate) mod prepared;
pub(crate) mod recorder;
pub(crate) mod rounds;
mod slips;
mod standard;
mod window;
pub(crate) mod worker;
pub(crate) mod worlds;
