//! The charts of `run`: of one sweep point, and of a sweep.

mod readings;
mod series;
mod single;
mod sweep;
mod tally;
mod tournaments;

pub(super) use sweep::draw;
