//! The table of faults that most questions share.

use super::row::table;

table! {
    /// A fault of an outside agent in a game of any command but `run`.
    GameFaultRow in "faults" {
        game: String,
        replicate: u32,
        round: u32,
        strategy: String,
        kind: String,
        detail: String,
    }
}
