//! The tables of `matrix`.

use crate::results::Results;
use crate::results::row::table;

table! {
    /// A strategy's points a fight in duels with a foe.
    MatrixRow in "matrix" {
        strategy: String,
        foe: String,
        points_mean: Option<f64>,
        points_low: Option<f64>,
        points_high: Option<f64>,
        replicates: u32,
    }
}

table! {
    /// A strategy's mean over all foes. The best comes first.
    RankingRow in "ranking" {
        rank: u32,
        strategy: String,
        points_mean: Option<f64>,
        points_low: Option<f64>,
        points_high: Option<f64>,
        faults: Option<u64>,
    }
}

/// The most replicates behind any payoff in the table `matrix`. It is 0 if all payoffs were worked out.
pub(crate) fn sampled_payoffs(results: &Results) -> u32 {
    results.iter::<MatrixRow>().into_iter().flatten().flatten().map(|row| row.replicates).max().unwrap_or(0)
}
