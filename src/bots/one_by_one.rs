//! Turning what a tournament asks of Python agents into single calls, none of which waits for a later one.

use super::call::{Call, Operation};
use super::protocol::{Answer, Request};
use crate::model::engine::Halt;
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Debrief, Fault, OutsideAgents, Reply, Seat};
use crate::model::trust::signals::{Cues, Signals};

/// Gets the answer to one call.
pub(super) trait Caller {
    fn make(&mut self, call: &Call) -> Reply<Answer>;
}

#[derive(Clone, Default)]
struct CalledAgent {
    calls: u64,
    /// The agent's fault, which is the answer to any later request.
    fault: Option<Box<Fault>>,
}

pub(super) struct OneByOne<C> {
    pub caller: C,
    by_slot: Vec<CalledAgent>,
}

impl<C: Caller> OneByOne<C> {
    pub fn new(caller: C) -> Self {
        OneByOne { caller, by_slot: Vec::new() }
    }

    #[inline(always)]
    fn ask(&mut self, seat: Seat, request: Request, points: i64) -> Reply<Answer> {
        let agent = &mut self.by_slot[seat.slot as usize];
        let mut call = Call { points, ..Call::new(seat, agent.calls, request) };
        agent.calls += 1;
        match (&agent.fault, request) {
            (None, _) => {}
            (Some(_), Request::Bye) => call.operation = Operation::Abandon,
            (Some(fault), _) => return Ok(Err(Fault::clone(fault))),
        }
        Ok(self.caller.make(&call)?.inspect_err(|fault| agent.fault = Some(fault.clone().into())))
    }
}

impl<C: Caller> OutsideAgents for OneByOne<C> {
    fn arrive(&mut self, seat: Seat, points: i64) -> Result<(), Halt> {
        let slot = seat.slot as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), CalledAgent::default());
        self.by_slot[slot] = CalledAgent::default();
        self.ask(seat, Request::Hi(seat.name), points).map(drop)
    }

    fn attack(&mut self, attacker: Seat, defender: Seat, signals: Signals) -> Reply<Attack> {
        Ok(self.ask(attacker, Request::Attack(defender.name, signals.cues(0, false)), 0)?.map(Answer::attack))
    }

    fn defend(&mut self, defender: Seat, attacker: Seat, promise: Item, cues: Cues) -> Reply<Item> {
        Ok(self.ask(defender, Request::Defend(attacker.name, promise, cues), 0)?.map(Answer::defence))
    }

    fn report(&mut self, reports: [Option<(Seat, Debrief)>; 2]) -> Result<[Option<Fault>; 2], Halt> {
        let mut faults = [None, None];
        for (fault, told) in faults.iter_mut().zip(&reports) {
            if let &Some((seat, debrief)) = told {
                *fault = self.ask(seat, Request::Results(debrief), 0)?.err();
            }
        }
        Ok(faults)
    }

    fn leave(&mut self, seat: Seat) -> Result<(), Halt> {
        self.ask(seat, Request::Bye, 0).map(drop)
    }
}
