//! Following a tournament that is played again.

use std::cell::RefCell;
use std::ops::ControlFlow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fight::Trace;
use super::round::Round;
use super::spool::Spool;
use crate::error::Result;
use crate::model::engine::Halt;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::rounds::{Driver, RoundState, Tournament};

/// For each strategy: final count, births, deaths, and the tournament's rounds and fights.
pub(super) type Ending = Vec<[u64; 5]>;

/// What has been seen of the attempt under way.
pub(super) struct Watcher<'a, T> {
    pub spool: Spool<'a, T>,
    pub trace: Trace,
    /// Why it was stopped: at the caller's wish, or by an error.
    pub stop: Option<Result<()>>,
}

impl<T> Watcher<'_, T> {
    pub fn attempt(
        &mut self,
        step: impl FnOnce(&mut Spool<T>) -> Result<ControlFlow<()>>,
    ) -> Result<(), Halt> {
        if self.stop.is_none() {
            self.stop = step(&mut self.spool).map(ControlFlow::break_value).transpose();
        }
        self.stop.as_ref().map_or(Ok(()), |_| Err(Halt))
    }
}

pub(super) struct Replayer<'a, 'b, T> {
    pub point: &'a PreparedPoint,
    pub watcher: &'a RefCell<Watcher<'b, T>>,
    pub each_round: Option<&'a dyn Fn(Round)>,
}

impl<T: Serialize + DeserializeOwned> Driver for Replayer<'_, '_, T> {
    type Output = Ending;

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Ending, Halt> {
        let (setup, mut ending) = (self.point.setup(), Ending::new());
        self.watcher.borrow_mut().trace = Trace::new(setup);
        self.watcher.borrow_mut().attempt(|spool| spool.restart().map(ControlFlow::Continue))?;
        tournament.play(setup.stop, |round, state, end| {
            if let Some(each_round) = self.each_round {
                each_round(Round::of(round, state));
            }
            if end.is_some() {
                let fights = state.census().map_or(0, |census| census.fights());
                let each = state.counts().zip(state.turnover());
                ending.extend(
                    each.map(|(count, [births, deaths])| {
                        [count.into(), births, deaths, round.into(), fights]
                    }),
                );
            }
        })?;
        Ok(ending)
    }
}
