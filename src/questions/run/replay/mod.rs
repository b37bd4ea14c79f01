//! Playing one tournament again, fight by fight or round by round.

mod csv;
mod fight;
mod player;
mod rows;
mod single_duel;
mod spool;
mod table;

pub use fight::{Fight, Fighter, Line, Round};
pub use player::Replay;
pub use single_duel::{Duellist, SingleDuel};
