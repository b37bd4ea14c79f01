//! Playing tournaments on every core: resuming, cancelling, sharding, merging and replaying.

pub(crate) mod arena;
pub(crate) mod forecast;
pub(crate) mod merge;
pub(crate) mod plot;
pub(crate) mod pool;
mod queue;
mod recorder;
pub(crate) mod replay;
pub(crate) mod run;
mod share;
mod trace;
