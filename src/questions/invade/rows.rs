//! The table of `invade`.

use crate::results::row::table;

table! {
    /// How often one invader takes over a population of residents.
    InvasionRow in "invasion" {
        resident: String,
        invader: String,
        replicates: u32,
        fixed: u32,
        lost: u32,
        unfinished: u32,
        probability: f64,
        low: f64,
        high: f64,
        drift_multiple: f64,
        verdict: String,
        extinct: Option<u32>,
    }
}
