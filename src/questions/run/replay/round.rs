//! A replay round by round.

use serde::{Deserialize, Serialize};

use crate::runner::tournament::rounds::RoundState;

/// How a replay stands after a round. Strategies go by their place in
/// [`Replay::strategies`](crate::Replay::strategies).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// Round 0 has the founders.
    pub round: u32,
    /// Each strategy's agents.
    pub counts: Vec<u32>,
    /// Its births since round 0. In a standard process, those are the changes to it.
    pub births: Vec<u64>,
    /// The same for its deaths, or the changes from it.
    pub deaths: Vec<u64>,
}

impl Round {
    pub(super) fn of(round: u32, state: &impl RoundState) -> Round {
        let (births, deaths) = state.turnover().map(<(u64, u64)>::from).unzip();
        Round { round, counts: state.counts().collect(), births, deaths }
    }
}
