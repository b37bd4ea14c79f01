//! What a tournament needs from agents that live in other processes.

use serde::{Deserialize, Serialize};

use super::custom::{Name, Report};
use crate::model::engine::Halt;
use crate::model::game::{Attack, Item};
use crate::model::trust::signals::{Cues, Signals};

/// An agent's identity. Any agent has a seat, not only an outside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seat {
    /// A small index that is used again after the agent has left.
    pub slot: u32,
    pub name: Name,
    /// The index of the agent's strategy in the population.
    pub kind: usize,
}

/// Why an agent was killed for misbehaving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fault {
    /// The `kind` column of `faults.csv`.
    pub kind: String,
    /// The `detail` column: bounded, and the same whenever the agent does the same.
    pub detail: String,
}

/// A fight as one outside agent is told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Debrief {
    /// The report, whose points are valid only where the game's are whole. Programs get those.
    pub report: Report,
    /// The agent's gain after its cost, and its points now, in a tournament's units. Classes get these.
    pub units: [i64; 2],
}

/// An agent's answer or its fault, unless the whole tournament must stop. The box keeps it quick to return.
pub(crate) type Reply<T> = Result<Result<T, Box<Fault>>, Halt>;

/// What the attacker and the defender are told, where they are outside agents.
pub(crate) type Debriefs = [Option<(Seat, Debrief)>; 2];

/// The outside agents of one tournament.
///
/// Whoever returns [`Halt`] keeps the reason: the engine only unwinds. Every agent that arrives
/// leaves exactly once, after a fault too, unless the tournament halts.
pub(crate) trait OutsideAgents {
    /// Starts a newborn agent. If it cannot start, that is the fault of its first call.
    fn arrive(&mut self, seat: Seat, points: i64) -> Result<(), Halt>;

    /// Asks for an attack. If it succeeds and the defender is an outside agent, `defend` is the very next call, with
    /// the promise returned here. So one round trip may fetch both answers.
    fn attack(&mut self, attacker: Seat, defender: Seat, signals: Signals) -> Reply<Attack>;

    fn defend(&mut self, defender: Seat, attacker: Seat, promise: Item, cues: Cues) -> Reply<Item>;

    /// Tells the attacker and the defender, where they are outside agents, and returns their faults.
    ///
    /// An agent that died in this fight leaves only after this. Children born of the fight arrive
    /// after that, so a slot is always free when it is given out again.
    fn report(&mut self, reports: &Debriefs) -> Result<[Option<Box<Fault>>; 2], Halt>;

    /// Ends an agent that died or was displaced, or whose tournament is over.
    fn leave(&mut self, seat: Seat) -> Result<(), Halt>;
}
