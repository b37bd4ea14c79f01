//! Why a tournament with Python classes is played again, and what the next attempt does differently.

use super::call::Call;
use crate::error::Error;
use crate::model::strategy::outside_agents::Fault;

/// Why a tournament cannot go on.
pub(in crate::bots) enum Abort {
    /// It must be played again, with what [`EarlierAttempts`] now holds.
    Again,
    Error(Error),
}

impl From<Error> for Abort {
    fn from(error: Error) -> Abort {
        Abort::Error(error)
    }
}

/// What earlier attempts at a tournament have shown.
#[derive(Default)]
pub(in crate::bots) struct EarlierAttempts {
    /// The calls that hung or ended a host, in order.
    pub(super) crashes: Vec<(Call, Fault)>,
    /// A fault that was noticed too late.
    pub(super) missed: Option<(Call, Fault)>,
    /// A fault came with output that may have been another strategy's.
    pub(super) had_mixed_output: bool,
}

impl EarlierAttempts {
    pub(super) fn allow_batches(&self) -> bool {
        self.missed.is_none() && !self.had_mixed_output
    }
}
