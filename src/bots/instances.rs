//! Python objects that play in the caller's own process, beside any agents in other processes.

use super::call::Call;
use super::hosted::{DirectCaller, HostedClasses};
use super::one_by_one::{Caller, OneByOne};
use super::protocol::Answer;
use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Debriefs, Fault, OutsideAgents, Reply, Seat};
use crate::model::trust::signals::{Cues, Signals};

/// An exception halts the play, so that the caller can raise it again.
impl Caller for DirectCaller<'_, dyn HostedClasses + '_> {
    fn make(&mut self, call: Call) -> Option<Answer> {
        DirectCaller::make(self, call).ok()
    }

    fn failure(&mut self) -> Result<Fault, Halt> {
        Err(Halt)
    }
}

pub(crate) struct WithInstances<'a, 'b> {
    instances: OneByOne<DirectCaller<'a, dyn HostedClasses + 'b>>,
    /// By kind, whether an instance plays it.
    is_instance: &'a [bool],
    others: Option<&'a mut dyn OutsideAgents>,
}

impl<'a, 'b> WithInstances<'a, 'b> {
    pub fn new(
        instances: &'a mut (dyn HostedClasses + 'b),
        is_instance: &'a [bool],
        rules: &Rules,
        others: Option<&'a mut dyn OutsideAgents>,
    ) -> Self {
        WithInstances { instances: OneByOne::new(DirectCaller::new(instances, rules)), is_instance, others }
    }

    fn of(&mut self, seat: Seat) -> &mut dyn OutsideAgents {
        match &mut self.others {
            Some(others) if !self.is_instance[seat.kind] => *others,
            _ => &mut self.instances,
        }
    }
}

impl OutsideAgents for WithInstances<'_, '_> {
    fn arrive(&mut self, seat: Seat, points: i64) -> Result<(), Halt> {
        self.of(seat).arrive(seat, points)
    }

    fn attack(&mut self, attacker: Seat, defender: Seat, signals: Signals) -> Reply<Attack> {
        self.of(attacker).attack(attacker, defender, signals)
    }

    fn defend(&mut self, defender: Seat, attacker: Seat, promise: Item, cues: Cues) -> Reply<Item> {
        self.of(defender).defend(defender, attacker, promise, cues)
    }

    fn report(&mut self, reports: &Debriefs) -> Result<[Option<Box<Fault>>; 2], Halt> {
        let mut faults = [None, None];
        for (fault, &told) in faults.iter_mut().zip(reports) {
            if let Some((seat, _)) = told {
                [*fault, _] = self.of(seat).report(&[told, None])?;
            }
        }
        Ok(faults)
    }

    fn leave(&mut self, seat: Seat) -> Result<(), Halt> {
        self.of(seat).leave(seat)
    }
}
