//! The one scheduler: batches of replicates onto threads, and work whose results must be taken in order.

pub(crate) mod batches;
mod queue;
pub(crate) mod resources;
pub(crate) mod shard;
mod threads;

pub(crate) use batches::{Games, Player, Saver};
pub(crate) use threads::{Executor, catch_panic};
