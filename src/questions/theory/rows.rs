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
    /// An equilibrium of one fight of a `[game]`: each action with the attacker's odds of it, and with the defender's.
    GameEquilibriumRow in "equilibria", is_exact = true {
        attack as "attack_": Vec<(String, f64)>,
        defend as "defend_": Vec<(String, f64)>,
        attacker_points: f64,
        defender_points: f64,
        component: u32,
    }
}

table! {
    /// The expected change in one update of a strategy's `count`, when all other agents play the `foe`.
    GradientRow in "gradient", is_exact = true {
        strategy: String,
        foe: String,
        count: u32,
        gradient: f64,
    }
}

table! {
    /// The part of the time that the crowd spends with these `counts` of the strategies.
    DistributionRow in "distribution", is_exact = true {
        counts as "count_": Vec<(String, u32)>,
        probability: f64,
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
    /// The chance that one invader takes over.
    FixationRow in "fixation", is_exact = true {
        resident: String,
        invader: String,
        probability: f64,
    }
}

table! {
    /// A strategy's mean share in the long run.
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

table! {
    /// With `[reputation]`: a strategy's points a fight, when `count` agents play it and the rest play the `foe`.
    CrowdPayoffRow in "crowd_payoffs" {
        strategy: String,
        foe: String,
        count: u32,
        points_mean: f64,
        points_low: Option<f64>,
        points_high: Option<f64>,
    }
}

table! {
    /// With `[reputation]`: a [`GradientRow`] and its interval.
    MeasuredGradientRow in "gradient", is_exact = true {
        strategy: String,
        foe: String,
        count: u32,
        gradient: f64,
        gradient_low: Option<f64>,
        gradient_high: Option<f64>,
    }
}

table! {
    /// With `[reputation]`: a [`FixationRow`] and its interval.
    MeasuredFixationRow in "fixation", is_exact = true {
        resident: String,
        invader: String,
        probability: f64,
        probability_low: Option<f64>,
        probability_high: Option<f64>,
    }
}
