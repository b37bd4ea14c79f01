//! What is drawn of a contest: its standings, and a page for each entry.

mod index;
mod page;
mod standings;
mod tables;

pub(super) use index::index;
pub(super) use standings::draw;
