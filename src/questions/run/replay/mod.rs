//! Playing one tournament again, fight by fight or round by round.

mod csv;
mod fight;
mod player;
mod rows;
mod spool;
mod table;

pub(crate) use fight::Trace;
pub use fight::{Fight, Fighter, Line, Round};
pub use player::Replay;
pub(crate) use table::table_of_fights;
