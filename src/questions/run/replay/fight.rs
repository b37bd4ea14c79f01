//! What a replay shows.

use serde::{Deserialize, Serialize};

use crate::model::engine::{Cause, Event};
use crate::model::game::{Item, Outcome};
use crate::model::strategy::custom::Name;
use crate::model::strategy::mixed::FightTrace;
use crate::model::trust::signals::Cues;
use crate::runner::tournament::rounds::RoundState;
use crate::scenario::move_names::MoveNames;
use crate::scenario::setup::Setup;

/// One side of a [`Fight`]. Strategies go by their place in [`Replay::strategies`](crate::Replay::strategies).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fighter {
    /// The agent.
    pub name: Name,
    /// The agent's strategy.
    pub strategy: usize,
    /// The item that the agent played, after noise, unless a fault made the fight void.
    pub item: Option<Item>,
    /// The agent's points from the fight, after its cost.
    pub change: f64,
    /// The agent's points once the fight was settled.
    pub points: f64,
    /// The strategy of the agent's child, if it had one.
    pub child: Option<usize>,
    /// The strategy of the agent that the child displaced.
    pub displaces: Option<usize>,
    /// Whether the birth of the agent's child was blocked.
    pub blocked: bool,
    /// What the agent knew of both standings before the fight, and whether it was warned.
    pub cues: Cues,
    /// Whether the agent's foe holds it good after the fight. With public opinions everyone does the same.
    pub is_held_good: bool,
    death: Option<u8>,
}

impl Fighter {
    /// Why the agent died, if it did: `points`, `age`, `displaced` or `fault`.
    pub fn death(&self) -> Option<&'static str> {
        Cause::NAMES.get(usize::from(self.death?)).copied()
    }
}

/// One fight of a replay, and all that came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fight {
    /// The fight's round.
    pub round: u32,
    /// The fight's number, counted from 1. A void fight has none.
    pub number: Option<u64>,
    /// The attacker's promise, unless the fight was void.
    pub promise: Option<Item>,
    /// The side that promised.
    pub attacker: Fighter,
    /// The side that heard the promise.
    pub defender: Fighter,
    /// Each strategy's agents afterwards.
    pub counts: Vec<u32>,
    outcome: Option<Outcome>,
}

impl Fight {
    /// The outcome for the attacker, unless the fight was void. In a `[game]`, the side that earns more has won.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The attacker's move and the defender's after noise, unless the fight was void. Each is its place among a
    /// `[game]`'s actions, or else among truth, stab and trap, or trust, counter and parry.
    pub fn moves(&self) -> Option<[usize; 2]> {
        let (promise, items) = (self.promise?, [self.attacker.item?, self.defender.item?]);
        Some(items.map(|item| item.relative_to(promise).into()))
    }
}

/// A line to or from an outside agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// The agent.
    pub agent: Name,
    /// Whether the line went to the agent, and did not come from it.
    pub is_request: bool,
    /// The line, with control characters escaped and without its ending.
    pub text: String,
}

/// Follows a tournament's fights.
pub(super) struct Trace {
    fights: u64,
    units_in_a_point: f64,
    /// The names of the moves in each phase, with its first round. Payoffs decide who wins in a `[game]`.
    moves: Vec<(u32, MoveNames)>,
}

impl Trace {
    pub fn new(setup: &Setup) -> Trace {
        let later = setup.later_phases().map(|(round, phase)| (round, phase.move_names()));
        let moves = [(0, setup.move_names())].into_iter().chain(later).collect();
        Trace { fights: 0, units_in_a_point: setup.rules.units_in_a_point(), moves }
    }

    pub fn follow(
        &mut self,
        &FightTrace { fight, seats, promise, events, counts, cues, is_held_good, .. }: &FightTrace,
    ) -> Fight {
        let mut sides = [0, 1].map(|side| Fighter {
            name: seats[side].name,
            strategy: seats[side].kind,
            item: fight.moves.map(|moves| promise.after(moves[side])),
            change: fight.gains[side] as f64 / self.units_in_a_point,
            points: fight.points[side] as f64 / self.units_in_a_point,
            child: None,
            displaces: None,
            blocked: false,
            cues: cues[side],
            is_held_good: if fight.moves.is_some() { is_held_good[side] } else { cues[1 - side].foe_is_good },
            death: None,
        });
        let mut victim = None;
        for &(seat, event) in events {
            match (event, seats.iter().position(|own| own.name == seat.name)) {
                (Event::Born { parent }, _) => {
                    if let Some(side) = seats.iter().position(|seat| Some(seat.slot) == parent) {
                        (sides[side].child, sides[side].displaces) = (Some(seat.kind), victim.take());
                    }
                }
                (Event::Died(cause), side) => {
                    victim = (cause == Cause::Displaced).then_some(seat.kind);
                    side.into_iter().for_each(|side| sides[side].death = Some(cause as u8));
                }
                (Event::Blocked, side) => side.into_iter().for_each(|side| sides[side].blocked = true),
            }
        }
        self.fights += u64::from(fight.moves.is_some());
        let ([attacker, defender], counts) = (sides, counts.to_vec());
        let (number, promise) = fight.moves.map(|_| (self.fights, promise)).unzip();
        let (_, names) = &self.moves[self.moves.partition_point(|(round, _)| *round <= fight.round) - 1];
        let outcome = fight.moves.map(|moves| names.outcome(moves));
        Fight { round: fight.round, number, promise, attacker, defender, counts, outcome }
    }
}

/// How a replay stands after a round. Strategies go by their place in
/// [`Replay::strategies`](crate::Replay::strategies).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// Round 0 has the founders.
    pub round: u32,
    /// Each strategy's agents.
    pub counts: Vec<u32>,
    /// Each strategy's births since round 0. In a standard process, those are the changes to it.
    pub births: Vec<u64>,
    /// Each strategy's deaths since round 0. In a standard process, those are the changes from it.
    pub deaths: Vec<u64>,
    /// Each strategy's agents that events have added so far.
    pub added: Vec<u64>,
    /// Each strategy's agents that events have removed so far.
    pub removed: Vec<u64>,
}

impl Round {
    pub(super) fn of(round: u32, state: &impl RoundState) -> Round {
        let (births, deaths) = state.turnover().map(<(u64, u64)>::from).unzip();
        let counts: Vec<u32> = state.counts().collect();
        let [added, removed] = [0, 1].map(|way| {
            (0..counts.len()).map(|kind| state.transfers().get(kind).map_or(0, |both| both[way])).collect()
        });
        Round { round, counts, births, deaths, added, removed }
    }
}
