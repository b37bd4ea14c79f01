//! Playing one tournament again, fight by fight or round by round.

mod csv;
mod fight;
mod player;
mod round;
mod rows;
mod spool;
mod table;
mod watcher;

pub use fight::{Fight, Fighter, Line};
pub use player::Replay;
pub use round::Round;
