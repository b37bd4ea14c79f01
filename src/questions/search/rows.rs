//! The tables of `search`.

use crate::results::row::table;

/// The file that declares the machine `champion`.
pub(super) const CHAMPION: &str = "champion.toml";

table! {
    /// The score of the champion, or of the best built-in in its place, on seeds that the search did not use.
    ChampionRow in "champion" {
        strategy: String,
        goal: String,
        mean: f64,
        low: f64,
        high: f64,
    }
}

table! {
    /// How the search stood after a generation.
    GenerationRow in "search" {
        generation: u32,
        leader: f64,
        leader_games: u64,
        leader_states: u32,
        offspring: Option<f64>,
    }
}
