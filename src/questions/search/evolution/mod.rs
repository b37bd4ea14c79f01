//! Evolving a machine that does well against a field. The search asks for games, and a judge plays them.

pub(crate) mod contender;
pub(crate) mod coroutine;
pub(crate) mod effort;
pub(crate) mod judge;
mod mutation;
mod niches;
mod pruning;
pub(crate) mod search;
