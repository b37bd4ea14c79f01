//! Strategies.

pub(crate) mod custom;
pub(crate) mod guests;
