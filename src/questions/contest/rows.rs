//! The tables of `contest`.

use crate::results::row::table;

table! {
    /// An entry's place in a contest.
    StandingRow in "standings" {
        rank: u32,
        entry: String,
        rank_low: u32,
        rank_high: u32,
        win_rate: Option<f64>,
        dominance: Option<f64>,
        faults: u64,
        status: String,
    }
}

table! {
    /// Why an entry was disqualified, or how its agents lived and died.
    EntryRow in "entries" {
        entry: String,
        file: String,
        page: String,
        reason: Option<String>,
        repeats: Option<bool>,
        dominance_low: Option<f64>,
        dominance_high: Option<f64>,
        lie_rate: Option<f64>,
        trust_rate: Option<f64>,
        died_out: Option<f64>,
        extinct_round: Option<f64>,
        births: Option<u64>,
        deaths: Option<u64>,
        deaths_points: Option<u64>,
        deaths_age: Option<u64>,
        deaths_displaced: Option<u64>,
        deaths_fault: Option<u64>,
    }
}

table! {
    /// How an entry did against another in a contest's tournaments.
    MeetingRow in "meetings" {
        entry: String,
        foe: String,
        fights: u64,
        points: Option<f64>,
        ahead: f64,
        behind: f64,
    }
}
