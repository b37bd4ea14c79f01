//! What the engine asks of whoever decides the agents' moves, and what it tells them.

use super::Rules;
use super::pairing::Pairing;
use crate::model::game::Move;
use crate::model::random::Dice;
use crate::model::trust::audience::Audience;

/// Unwinds a tournament that must not go on. Whoever raised it keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halt;

/// An agent, in a slot that is used again after its death.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct AgentRecord<State> {
    /// The agent's points less one, which is below 0 just when it has none. That saves each fight two steps.
    pub(super) surplus: i64,
    /// Fights left before old age. Below 0 the agent is past `max_age`.
    pub(super) life: i32,
    /// The first round that the agent may attack in, or `DEAD`.
    pub(super) since: u32,
    pub state: State,
}

pub(super) const DEAD: u32 = u32::MAX;

/// The record of an empty slot.
impl<State: Default> Default for AgentRecord<State> {
    fn default() -> Self {
        AgentRecord { surplus: 0, life: 0, since: DEAD, state: State::default() }
    }
}

impl<State> AgentRecord<State> {
    #[inline(always)]
    pub fn points(&self) -> i64 {
        self.surplus + 1
    }

    /// Whether the agent was alive when `round` began, and still is.
    #[inline(always)]
    pub(super) fn is_in(&self, round: u32) -> bool {
        self.since <= round
    }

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
    /// A birth, with the parent's slot unless the agent is a founder.
    Born {
        parent: Option<u32>,
    },
    Died(Cause),
    Blocked,
}

pub(crate) enum Decision {
    /// The moves before noise, and a bit for each `Pairing::both_moves` after which `learn` may have work.
    Moves { pairing: Pairing, transition_mask: u32 },
    /// One side, 0 for the attacker, gave no valid answer. Only deciders that listen may say so.
    Void(usize),
}

/// A settled fight. Pairs are (attacker, defender).
pub(crate) struct SettledFight {
    pub round: u32,
    /// Each side's points after settling, even if its slot has since gone to a newborn.
    pub points: [i64; 2],
    /// The moves after noise. A void fight has none.
    pub moves: Option<[Move; 2]>,
    /// What each side got, after its cost.
    pub gains: [i64; 2],
    pub spawned: [bool; 2],
}

/// The strategies of a tournament's agents, with all that they remember.
pub(crate) trait Deciders {
    /// The part of an agent's state that is kept in its record, for speed.
    type StrategyState: 'static + Copy + Default;

    /// What two agents know of each other while they meet. It is looked up once, and written back once.
    type Meeting: Copy;

    /// Whether `is_certain` can be true, so that the loops for that are worth compiling.
    const MAY_BE_CERTAIN: bool = false;

    /// Whether the engine calls the hooks below `end_meeting`.
    const LISTENS: bool = false;

    /// The index of an agent's strategy in the population.
    fn kind(state: &Self::StrategyState) -> usize;

    /// The state of a newborn in `slot`, with no memory. `inherits` is the parent's slot, unless the agent
    /// is a founder or a mutant.
    fn newborn_state(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> Self::StrategyState;

    /// Takes note that the agent in `slot` has died, and that nobody has taken its place.
    #[inline(always)]
    fn forget(&mut self, _slot: u32) {}

    /// Takes on the `rules` that an event has set.
    fn adopt(&mut self, _rules: &Rules) {}

    fn audience(&self) -> Option<&Audience<'_>> {
        None
    }

    /// Whether `decide` can do without dice.
    fn is_certain(&self) -> bool {
        false
    }

    /// The moves of two sure strangers, if those change neither's state. It is called only if `is_certain`.
    #[inline(always)]
    fn at_first_sight(_states: [&Self::StrategyState; 2], _slots: [u32; 2]) -> Option<Pairing> {
        None
    }

    /// Prefetches the memory of two agents that will soon meet.
    fn prefetch(&self, _agents: [&AgentRecord<Self::StrategyState>; 2], _slots: [u32; 2]) {}

    /// Starts a meeting. Here and below, pairs are the attacker and the defender of the current fight.
    fn begin_meeting(
        &mut self,
        agents: [&AgentRecord<Self::StrategyState>; 2],
        slots: [u32; 2],
    ) -> Self::Meeting;

    /// Chooses a fight's moves. `are_certain` is a constant, and true only if the engine has asked `is_certain`.
    fn decide(
        &mut self,
        meeting: &Self::Meeting,
        slots: [u32; 2],
        are_certain: bool,
        dice: &mut Dice,
    ) -> Result<Decision, Halt>;

    /// What each side of the fight just decided loses by its strategy's cost.
    #[inline(always)]
    fn costs(&self) -> [i64; 2] {
        [0; 2]
    }

    /// Sees the moves of every fight as played, before either side is settled.
    #[inline(always)]
    fn observe(&mut self, _meeting: &Self::Meeting, _pairing: Pairing) {}

    /// Changes states after `observe`, if the `transition_mask` asks. A single fight's meeting is ended only then.
    fn learn(&mut self, meeting: &mut Self::Meeting, pairing: Pairing, dice: &mut Dice);

    /// Swaps attacker and defender before each further fight of a meeting.
    fn swap_roles(&mut self, meeting: &mut Self::Meeting);

    /// Writes back what a meeting changed. The slot of a side that `died` may already be a newborn's.
    fn end_meeting(
        &mut self,
        meeting: &Self::Meeting,
        agents: &mut [AgentRecord<Self::StrategyState>],
        slots: [u32; 2],
        died: [bool; 2],
    );

    /// Whether the fight just decided is to be passed to `report` and `end_fight`.
    fn follows_fight(&self) -> bool {
        false
    }

    /// Records an event, while the agent is still in its slot.
    fn record_event(&mut self, _slot: u32, _agent: &AgentRecord<Self::StrategyState>, _event: Event) {}

    /// Tells both sides of a settled fight, and says which of them faulted on hearing it.
    fn report(&mut self, _fight: &SettledFight) -> Result<[bool; 2], Halt> {
        Ok([false; 2])
    }

    /// Called when a fight is over, faults included.
    fn end_fight(&mut self, _fight: &SettledFight) -> Result<(), Halt> {
        Ok(())
    }

    /// Acts on the events recorded since the last call.
    fn flush_events(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    /// Called when the tournament is over.
    fn end_tournament(&mut self, _agents: &[AgentRecord<Self::StrategyState>]) -> Result<(), Halt> {
        Ok(())
    }
}
