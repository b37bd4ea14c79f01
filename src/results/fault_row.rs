//! The table of faults that most questions share.

use super::row::table;

table! {
    /// A fault of an outside agent in a game. Plain tournaments have a [`FaultRow`](crate::rows::FaultRow) instead.
    GameFaultRow in "faults" {
        game: String,
        replicate: u32,
        round: u32,
        strategy: String,
        kind: String,
        detail: String,
    }
}
