//! The tables of `theory`.

use crate::results::row::table;

table! {
    /// An equilibrium of one fight: the attacker's odds and the defender's.
    EquilibriumRow in "equilibria", is_exact = true {
        truth: f64,
        stab: f64,
        trap: f64,
        trust: f64,
        counter: f64,
        parry: f64,
        attacker_points: f64,
        defender_points: f64,
        component: u32,
    }
}

table! {
    /// A strategy that is present in a rest point of the replicator equation.
    RestPointRow in "rest_points" {
        rest_point: u32,
        strategy: String,
        share: f64,
        points: f64,
        stability: String,
        ends_a_line: bool,
    }
}

table! {
    /// A strategy's share under the replicator equation.
    ReplicatorRow in "replicator" {
        time: f64,
        strategy: String,
        share: f64,
    }
}

table! {
    /// The chance that one invader takes over under the Fermi rule.
    FixationRow in "fixation", is_exact = true {
        resident: String,
        invader: String,
        probability: f64,
    }
}

table! {
    /// A strategy's long-run share under the Fermi rule with rare mutation.
    StationaryRow in "stationary" {
        strategy: String,
        share: f64,
        share_low: Option<f64>,
        share_high: Option<f64>,
    }
}

table! {
    /// A strategy's count in one of the tournaments that `theory` draws over the simplex.
    TournamentRow in "tournaments" {
        replicate: u32,
        round: u32,
        strategy: String,
        count: u32,
    }
}
