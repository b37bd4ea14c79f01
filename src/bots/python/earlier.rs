//! Giving up an attempt at a tournament, and what the next attempt keeps of it.

use crate::bots::call::{Call, Operation};
use crate::error::Error;
use crate::model::strategy::outside_agents::Fault;

/// Why a tournament cannot go on.
pub(in crate::bots) enum Abort {
    /// The tournament must be played again, with what [`EarlierAttempts`] now holds.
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
    pub(super) fn after_mixed_output(&mut self) -> Abort {
        self.had_mixed_output = true;
        Abort::Again
    }

    pub(super) fn after_crash(&mut self, call: Call, fault: Fault) -> Abort {
        if call.operation == Operation::Abandon {
            // None of an agent's code runs in this call, so leaving it out would not help.
            return Error::failed(format!("a Python host failed: {}", fault.detail)).into();
        }
        self.crashes.push((call, fault));
        Abort::Again
    }
}
