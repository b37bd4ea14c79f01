//! Turning what a tournament asks of Python agents into single calls, none of which waits for a later one.

use super::call::{Call, Operation};
use super::protocol::{Answer, Request};
use crate::model::engine::Halt;
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Debriefs, Fault, OutsideAgents, Reply, Seat};
use crate::model::trust::signals::{Cues, Signals};

/// Gets the answer to one call.
pub(super) trait Caller {
    /// Returns None if the call has no answer, and [`Caller::failure`] then says why. This much fits a register.
    fn make(&mut self, call: Call) -> Option<Answer>;

    fn failure(&mut self) -> Result<Fault, Halt>;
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
    fn ask(&mut self, seat: Seat, request: Request, points: i64) -> Option<Answer> {
        let agent = &mut self.by_slot[seat.slot as usize];
        let mut call = Call { points, ..Call::new(seat, agent.calls, request) };
        agent.calls += 1;
        match (&agent.fault, request) {
            (None, _) => {}
            (Some(_), Request::Bye) => call.operation = Operation::Abandon,
            (Some(_), _) => return None,
        }
        self.caller.make(call)
    }

    /// Why the latest request to the agent in this `slot` had no answer.
    #[cold]
    fn fault(&mut self, slot: u32) -> Result<Box<Fault>, Halt> {
        match &mut self.by_slot[slot as usize].fault {
            Some(fault) => Ok(fault.clone()),
            none => Ok(none.insert(self.caller.failure()?.into()).clone()),
        }
    }
}

impl<C: Caller> OutsideAgents for OneByOne<C> {
    fn arrive(&mut self, seat: Seat, points: i64) -> Result<(), Halt> {
        let slot = seat.slot as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), CalledAgent::default());
        self.by_slot[slot] = CalledAgent::default();
        match self.ask(seat, Request::Hi(seat.name), points) {
            Some(_) => Ok(()),
            None => self.fault(seat.slot).map(drop),
        }
    }

    fn attack(&mut self, attacker: Seat, defender: Seat, signals: Signals) -> Reply<Attack> {
        match self.ask(attacker, Request::Attack(defender.name, signals.cues(0, false)), 0) {
            Some(answer) => Ok(Ok(answer.attack())),
            None => self.fault(attacker.slot).map(Err),
        }
    }

    fn defend(&mut self, defender: Seat, attacker: Seat, promise: Item, cues: Cues) -> Reply<Item> {
        match self.ask(defender, Request::Defend(attacker.name, promise, cues), 0) {
            Some(answer) => Ok(Ok(answer.defence())),
            None => self.fault(defender.slot).map(Err),
        }
    }

    fn report(&mut self, reports: &Debriefs) -> Result<[Option<Box<Fault>>; 2], Halt> {
        let mut tell = |told: &Option<(Seat, _)>| match *told {
            Some((seat, debrief)) if self.ask(seat, Request::Results(debrief), 0).is_none() => {
                self.fault(seat.slot).map(Some)
            }
            _ => Ok(None),
        };
        Ok([tell(&reports[0])?, tell(&reports[1])?])
    }

    fn leave(&mut self, seat: Seat) -> Result<(), Halt> {
        match self.ask(seat, Request::Bye, 0) {
            Some(_) => Ok(()),
            None => self.caller.failure().map(drop),
        }
    }
}
