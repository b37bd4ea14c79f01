//! The tables of `run`.

use crate::results::cell::Keys;
use crate::results::row::table;

table! {
    /// How a strategy ended one tournament.
    RunRow in "runs" {
        point: u32,
        keys: Keys,
        replicate: u32,
        strategy: String,
        initial: u32,
        final_count as "final": u32,
        share: f64,
        win: f64,
        births: u64,
        deaths: u64,
        extinct_round: Option<u32>,
        rounds_played: u32,
        fights: u64,
        end: String,
        dominance: Option<f64>,
        added: Option<u64>,
        removed: Option<u64>,
        last_round_alive: Option<u32>,
    }
}

table! {
    /// How a strategy ends, over a point's replicates.
    SummaryRow in "summary" {
        point: u32,
        keys: Keys,
        strategy: String,
        replicates: u32,
        win_rate: f64,
        win_low: f64,
        win_high: f64,
        share_mean: f64,
        share_low: f64,
        share_high: f64,
        survival: f64,
        share_sd: Option<f64>,
        win_sd: Option<f64>,
        dominance_mean: Option<f64>,
        dominance_low: Option<f64>,
        dominance_high: Option<f64>,
        initial: Option<u32>,
        final_mean: Option<f64>,
        collapsed: Option<u32>,
        frozen: Option<u32>,
    }
}

table! {
    /// A measure, over those of a point's replicates that have it.
    MeasureRow in "measures" {
        point: u32,
        keys: Keys,
        measure: String,
        replicates: u32,
        mean: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        sd: Option<f64>,
        least: Option<f64>,
        greatest: Option<f64>,
    }
}

table! {
    /// A strategy's count and share after a round, over a point's replicates.
    TimelineRow in "timeline" {
        point: u32,
        keys: Keys,
        round: u32,
        strategy: String,
        count_mean: f64,
        count_p10: f64,
        count_p90: f64,
        share_mean: f64,
        share_p10: f64,
        share_p90: f64,
    }
}

table! {
    /// A strategy after a round of one of the first tournaments.
    PopulationRow in "population" {
        point: u32,
        keys: Keys,
        replicate: u32,
        round: u32,
        strategy: String,
        count: u64,
        births: u64,
        deaths: u64,
        added: Option<u64>,
        removed: Option<u64>,
    }
}

table! {
    /// The chance that a strategy has not died out by a round.
    ExtinctionRow in "extinction" {
        point: u32,
        keys: Keys,
        round: u32,
        strategy: String,
        at_risk: u64,
        extinct: u64,
        censored: u64,
        survival: f64,
        survival_low: Option<f64>,
        survival_high: Option<f64>,
    }
}

table! {
    /// A fault of an outside agent in a tournament of `run`.
    FaultRow in "faults" {
        point: u32,
        keys: Keys,
        replicate: u32,
        round: u32,
        strategy: String,
        kind: String,
        detail: String,
    }
}

table! {
    /// How a strategy played, and how its agents were born and died.
    BehaviourRow in "behaviour" {
        point: u32,
        keys: Keys,
        strategy: String,
        attacks: u64,
        lies: u64,
        lie_rate: Option<f64>,
        lie_low: Option<f64>,
        lie_high: Option<f64>,
        defences: u64,
        trusts: u64,
        trust_rate: Option<f64>,
        trust_low: Option<f64>,
        trust_high: Option<f64>,
        births: u64,
        births_blocked: u64,
        deaths_points: u64,
        deaths_age: u64,
        deaths_displaced: u64,
        deaths_fault: u64,
        added: Option<u64>,
        removed: Option<u64>,
    }
}

table! {
    /// The points that a strategy made against a foe.
    ExchangeRow in "exchanges", is_exact = true {
        point: u32,
        keys: Keys,
        strategy: String,
        foe: String,
        fights: u64,
        points_gained: f64,
        points_lost: f64,
        points_net: f64,
    }
}

table! {
    /// A strategy's lies and trust in the rounds since the row before.
    HonestyRow in "honesty" {
        point: u32,
        keys: Keys,
        round: u32,
        strategy: String,
        attacks: u64,
        lies: u64,
        lie_rate: Option<f64>,
        defences: u64,
        trusts: u64,
        trust_rate: Option<f64>,
    }
}

table! {
    /// One row of a lattice after a round.
    SnapshotRow in "snapshots" {
        point: u32,
        keys: Keys,
        replicate: u32,
        round: u32,
        row: u32,
        cells: String,
    }
}

table! {
    /// The heritable odds of one move after a round.
    TraitRow in "traits" {
        point: u32,
        keys: Keys,
        round: u32,
        strategy: String,
        state: String,
        move_name as "move": String,
        replicates: u32,
        mean: Option<f64>,
        mean_low: Option<f64>,
        mean_high: Option<f64>,
        sd: Option<f64>,
    }
}

table! {
    /// The points a fight that a strategy earns from a neighbour in a standard process.
    PayoffRow in "payoffs" {
        point: u32,
        keys: Keys,
        strategy: String,
        foe: String,
        points: f64,
        exact: bool,
        from_round: Option<u32>,
    }
}

table! {
    /// The part of all opinions about a strategy's agents that are good, after a round.
    ReputationRow in "standing" {
        point: u32,
        keys: Keys,
        round: u32,
        strategy: String,
        replicates: u32,
        mean: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
    }
}

table! {
    /// The part of one strategy's private opinions about a foe's agents that are good, at the end of a tournament.
    OpinionRow in "opinions" {
        point: u32,
        keys: Keys,
        strategy: String,
        foe: String,
        replicates: u32,
        mean: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
    }
}

table! {
    /// The strategy on one node of a graph after a round. An empty node has none.
    NodeRow in "nodes" {
        point: u32,
        keys: Keys,
        replicate: u32,
        round: u32,
        node: String,
        strategy: Option<String>,
    }
}

table! {
    /// What an event of a sweep point does, just before its round is played.
    EventRow in "events" {
        point: u32,
        keys: Keys,
        event: String,
        round: u32,
        set: Option<String>,
        remove: Option<String>,
        add: Option<String>,
    }
}
