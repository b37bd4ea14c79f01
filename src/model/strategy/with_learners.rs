//! The deciders of a population of machines and built-in learners.
//!
//! Who meets whom cannot be predicted. So where one side learns, both go through the same steps, without a branch.

use std::hint::select_unpredictable;

use hashbrown::HashTable;

use super::learners::{Chooser, Learning, MET_OFTEN, Regrets, after_one_fight, first_regrets};
use super::machine_table::{AFTER_ANY_MOVES, MachineTable};
use super::machines::{HasMachines, Machines, StatePair};
use super::memory::{FEW_FOES, MemoryEntry, StrategyState, hash, sweep_if_full};
use crate::model::engine::{
    AgentRecord, Deciders, Decision, Halt, Pairing, Rules, prefetch, rarely, reserve,
};
use crate::model::game::Move;
use crate::model::random::Dice;

/// What a state of the [`MachineTable`] means to a learner.
#[repr(align(32))]
struct Stance {
    chooser: Chooser,
    /// Whether the learner has one set of regrets for all foes.
    is_toward_all: bool,
    /// For a learner that keeps foes apart, the state of its acquaintance with this foe.
    acquaintance: u8,
}

/// What all tournaments of a sweep point share.
pub(crate) struct LearnerTable {
    /// The stance of each node.
    stances: Vec<Stance>,
    has_any_toward_all: bool,
    first_regrets: Box<[Regrets; 32]>,
}

impl LearnerTable {
    pub fn new(
        strategies: impl Iterator<Item = Option<Learning>>,
        machines: &MachineTable,
        rules: &Rules,
    ) -> LearnerTable {
        let mut stances = Vec::new();
        for (learning, machine) in strategies.zip(&machines.machines) {
            stances.extend((0..machine.nodes.len()).map(|state| Stance {
                chooser: Chooser::new(learning.map(|learning| learning.rule)),
                is_toward_all: learning.is_some_and(|learning| !learning.per_foe),
                acquaintance: learning.map_or(0, |_| state as u8),
            }));
        }
        let has_any_toward_all = stances.iter().any(|stance| stance.is_toward_all);
        LearnerTable { stances, has_any_toward_all, first_regrets: first_regrets(rules).into() }
    }
}

/// One learner's regrets toward the living foes that it has fought more than once.
#[derive(Default)]
struct OftenMet {
    /// The name of the table's agent. The slot's next agent uses the table again.
    owner: u64,
    regrets: HashTable<MemoryEntry<Regrets>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Meeting<'a> {
    pub(super) states: StatePair,
    has_learner: bool,
    /// The stances when the meeting began.
    stances: [&'a Stance; 2],
    /// Each side's place in `WithLearners::regrets`.
    rows: [usize; 2],
}

pub(crate) struct WithLearners<'a> {
    pub(super) machines: Machines<'a>,
    stances: &'a [Stance],
    has_any_toward_all: bool,
    first_regrets: Box<[Regrets; 32]>,
    /// Two rows for the sides of the current meeting. Then, if any learner has one set for all foes, one per slot.
    regrets: Vec<Regrets>,
    /// The regrets toward often met foes, by slot.
    often_met: Vec<OftenMet>,
}

impl<'a> WithLearners<'a> {
    pub fn new(machines: Machines<'a>, table: &'a LearnerTable) -> Self {
        let (regrets, often_met) = (vec![Regrets::default(); 2], Vec::new());
        let &LearnerTable { ref stances, has_any_toward_all, ref first_regrets } = table;
        WithLearners {
            machines,
            stances,
            has_any_toward_all,
            first_regrets: first_regrets.clone(),
            regrets,
            often_met,
        }
    }

    #[inline(always)]
    fn stance(&self, node: u16) -> &'a Stance {
        &self.stances[usize::from(node)]
    }

    /// The move of the side in `role` if it is a learner, and otherwise its machine's, which is in `pairing`.
    #[inline(always)]
    pub(super) fn choose(&self, meeting: &Meeting, role: usize, pairing: Pairing, dice: &mut Dice) -> Move {
        let regrets = self.regrets[meeting.rows[role]][role];
        meeting.stances[role].chooser.choose(regrets, pairing.moves()[role], dice)
    }

    /// Fetches the regrets that two agents that have fought before have toward each other.
    #[cold]
    #[inline(never)]
    fn recall(&mut self, attacker: &Stance, defender: &Stance, slots: [u32; 2]) {
        for (side, stance) in [attacker, defender].into_iter().enumerate() {
            self.regrets[side] = match usize::from(stance.acquaintance) {
                MET_OFTEN => *self.recall_often_met(slots[side], slots[1 - side]),
                state => self.first_regrets[state],
            };
        }
    }

    fn recall_often_met(&self, slot: u32, foe_slot: u32) -> &Regrets {
        let foe = self.machines.memory.name(foe_slot);
        let found = self.often_met[slot as usize].regrets.find(hash(foe), |entry| entry.foe == foe);
        &found.expect("regrets are kept for as long as the state is").value
    }

    #[inline(always)]
    fn keep(&mut self, agents: &[AgentRecord<StrategyState>], slots: [u32; 2], node: u16, row: usize) {
        if usize::from(self.stance(node).acquaintance) == MET_OFTEN {
            self.keep_often_met(agents, slots, row);
        }
    }

    #[inline(never)]
    fn keep_often_met(
        &mut self,
        agents: &[AgentRecord<StrategyState>],
        [slot, foe_slot]: [u32; 2],
        row: usize,
    ) {
        if self.often_met.len() <= slot as usize {
            self.often_met.resize_with(agents.len(), OftenMet::default);
        }
        let (memory, known) = (&self.machines.memory, &mut self.often_met[slot as usize]);
        if known.owner != memory.name(slot) {
            known.owner = memory.name(slot);
            known.regrets.clear();
            known.regrets.shrink_to(FEW_FOES, |entry| hash(entry.foe));
        }
        let (foe, value) = (memory.name(foe_slot), self.regrets[row]);
        if let Some(entry) = known.regrets.find_mut(hash(foe), |entry| entry.foe == foe) {
            entry.value = value;
            return;
        }
        sweep_if_full(&mut known.regrets, |slot, name| memory.lives(agents, slot, name));
        known
            .regrets
            .insert_unique(hash(foe), MemoryEntry { foe, slot: foe_slot, value }, |entry| hash(entry.foe));
    }

    #[inline(always)]
    fn add_regrets(&mut self, row: usize, role: usize, pairing: Pairing) {
        let more = self.first_regrets[after_one_fight(role, pairing.both_moves())][role];
        for (regret, more) in self.regrets[row][role].iter_mut().zip(more) {
            let overflows;
            (*regret, overflows) = regret.overflowing_add(more);
            if overflows {
                // `saturating_add` would work this out every time.
                rarely();
                *regret = if *regret < 0 { i64::MAX } else { i64::MIN };
            }
        }
    }
}

impl HasMachines for WithLearners<'_> {
    fn machines(&self) -> &Machines<'_> {
        &self.machines
    }
}

impl<'a> Deciders for WithLearners<'a> {
    type StrategyState = StrategyState;
    type Meeting = Meeting<'a>;

    #[inline(always)]
    fn kind(state: &StrategyState) -> usize {
        Machines::kind(state)
    }

    #[inline(always)]
    fn newborn_state(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> StrategyState {
        if self.has_any_toward_all {
            let row = slot as usize + 2;
            if self.regrets.len() <= row {
                reserve(&mut self.regrets, row + 1);
                self.regrets.resize(row + 1, Regrets::default());
            }
            self.regrets[row] = Regrets::default();
        }
        self.machines.newborn_state(slot, kind, inherits)
    }

    fn adopt(&mut self, rules: &Rules) {
        *self.first_regrets = first_regrets(rules);
    }

    #[inline(always)]
    fn prefetch(&self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) {
        self.machines.prefetch(agents, slots);
        slots.into_iter().for_each(|slot| prefetch(&self.regrets, slot + 2));
    }

    #[inline(always)]
    fn begin_meeting(&mut self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) -> Meeting<'a> {
        let mut states = self.machines.begin_meeting(agents, slots);
        let stances @ [attacker, defender] = [self.stance(states.nodes[0]), self.stance(states.nodes[1])];
        if attacker.acquaintance | defender.acquaintance == 0 {
            self.regrets[..2].fill(Regrets::default());
        } else {
            self.recall(attacker, defender, slots);
            // Even if no state changes, the regrets must be written back.
            states.now.transition_mask |= AFTER_ANY_MOVES;
        }
        let row =
            |side: usize| select_unpredictable(stances[side].is_toward_all, slots[side] as usize + 2, side);
        let has_learner = attacker.chooser.is_learner | defender.chooser.is_learner;
        Meeting { states, has_learner, stances, rows: [row(0), row(1)] }
    }

    #[inline(always)]
    fn decide(
        &mut self,
        meeting: &Meeting,
        slots: [u32; 2],
        _: bool,
        dice: &mut Dice,
    ) -> Result<Decision, Halt> {
        let mut pairing = self.machines.choose(&meeting.states, slots, dice);
        if meeting.has_learner {
            // This draw is the promise. Nobody here looks at it, but a replay of this fight would.
            dice.bits();
            pairing = pairing
                .with_moves(self.choose(meeting, 0, pairing, dice), self.choose(meeting, 1, pairing, dice));
        }
        Ok(Decision::Moves { pairing, transition_mask: meeting.states.now.transition_mask })
    }

    #[inline(always)]
    fn observe(&mut self, meeting: &Meeting, pairing: Pairing) {
        if meeting.has_learner {
            self.add_regrets(meeting.rows[0], 0, pairing);
            self.add_regrets(meeting.rows[1], 1, pairing);
        }
    }

    #[inline(always)]
    fn learn(&mut self, meeting: &mut Meeting, pairing: Pairing, dice: &mut Dice) {
        self.machines.learn(&mut meeting.states, pairing, dice);
    }

    #[inline(always)]
    fn swap_roles(&mut self, Meeting { states, stances, rows, .. }: &mut Meeting) {
        self.machines.swap_roles(states);
        (*stances, *rows) = ([stances[1], stances[0]], [rows[1], rows[0]]);
    }

    #[inline(always)]
    fn end_meeting(
        &mut self,
        meeting: &Meeting,
        agents: &mut [AgentRecord<StrategyState>],
        slots: [u32; 2],
        died: [bool; 2],
    ) {
        self.machines.end_meeting(&meeting.states, agents, slots, died);
        if meeting.has_learner && died == [false; 2] {
            self.keep(agents, slots, meeting.states.nodes[0], meeting.rows[0]);
            self.keep(agents, [slots[1], slots[0]], meeting.states.nodes[1], meeting.rows[1]);
        }
    }
}
