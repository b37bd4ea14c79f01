//! What the engine asks of whoever decides the agents' moves, and what it tells them.

use crate::game::Move;
use crate::random::Dice;

/// Unwinds a tournament that must not go on. Whoever raised it keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halt;

/// An agent, in a slot that is used again after its death.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Body<Mind> {
    pub points: i64,
    /// Counts from 1 and is never used again.
    pub name: u64,
    /// Fights left before old age. Below 0 it is past `max_age`.
    pub(super) life: i32,
    /// The first round it may attack in, or `DEAD`.
    pub(super) since: u32,
    pub mind: Mind,
}

pub(super) const DEAD: u32 = u32::MAX;

impl<Mind> Body<Mind> {
    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        self.since != DEAD
    }
}

/// Why an agent died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Points,
    Age,
    Displaced,
    Fault,
}

impl Cause {
    pub const NAMES: [&str; 4] = ["points", "age", "displaced", "fault"];
}

/// Something that happened to an agent while a fight was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// Founders have no parent.
    Born {
        parent: Option<u64>,
    },
    Died(Cause),
    Blocked,
}

pub(crate) enum Decision<Context> {
    /// The attacker's and the defender's moves, before noise.
    Moves([Move; 2], Context),
    /// One side, 0 for the attacker, gave no valid answer.
    Void(usize),
}

/// A settled fight. Pairs are (attacker, defender).
pub(crate) struct Fight<Mind> {
    pub round: u32,
    pub slots: [u32; 2],
    /// As settled, even if the slot has since gone to a newborn.
    pub bodies: [Body<Mind>; 2],
    /// As played. A void fight has none.
    pub moves: Option<[Move; 2]>,
    pub gains: [i32; 2],
    pub spawned: [bool; 2],
}

/// The minds of a tournament's agents.
pub(crate) trait Cast {
    /// The part of a mind that is kept in the agent's body, for speed.
    type Mind: Copy;
    /// What `decide` worked out that `learn` needs again.
    type Context: Copy;

    /// Whether the engine calls the hooks below `learn`.
    const LISTENS: bool = false;

    /// The index of a mind's strategy in the population.
    fn kind(mind: &Self::Mind) -> usize;

    /// A mind with no memory for `slot`. `inherits` is the parent's slot, unless the agent is a founder or
    /// a mutant.
    fn conceive(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> Self::Mind;

    fn decide(
        &mut self,
        bodies: &[Body<Self::Mind>],
        slots: [u32; 2],
        dice: &mut Dice,
    ) -> Result<Decision<Self::Context>, Halt>;

    /// Hears the moves as played, before either side is settled.
    fn learn(
        &mut self,
        bodies: &mut [Body<Self::Mind>],
        slots: [u32; 2],
        moves: [Move; 2],
        context: Self::Context,
        dice: &mut Dice,
    );

    /// Whether the fight just decided is to be passed to `report` and `close`.
    fn follows_fight(&self) -> bool {
        false
    }

    fn note(&mut self, _slot: u32, _body: &Body<Self::Mind>, _event: Event) {}

    /// Tells both sides of a settled fight, and says which of them faulted on hearing it.
    fn report(&mut self, _fight: &Fight<Self::Mind>) -> Result<[bool; 2], Halt> {
        Ok([false; 2])
    }

    /// The fight is over, faults included.
    fn close(&mut self, _fight: &Fight<Self::Mind>) -> Result<(), Halt> {
        Ok(())
    }

    /// Acts on the events noted since the last call.
    fn catch_up(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    /// The tournament is over.
    fn dismiss(&mut self, _bodies: &[Body<Self::Mind>]) -> Result<(), Halt> {
        Ok(())
    }
}
