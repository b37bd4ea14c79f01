//! The deciders of a population in which every strategy is a machine.

use super::custom::Name;
use super::genes::{Genes, Trait};
use super::machine::CERTAIN;
use super::machine_table::{CompiledMachine, DRAWS, MOVES_AT_RANDOM, MachineTable, PackedState};
use super::memory::{FoeMemory, StrategyState, filter_bit};
use crate::model::engine::{AgentRecord, Deciders, Decision, Halt, Pairing, rarely};
use crate::model::game::Item;
use crate::model::random::Dice;

/// What two states make of a fight in which the first attacks.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pairing: Pairing,
    /// A bit for each pair of moves that may change either's state.
    pub transition_mask: u32,
}

/// Two agents' states toward each other.
#[derive(Clone, Copy)]
pub(crate) struct StatePair {
    pub(super) nodes: [u16; 2],
    /// The nodes when the meeting began.
    first_nodes: [u16; 2],
    pub(super) now: Opening,
    /// The opening with the roles swapped.
    next: Opening,
}

impl StatePair {
    #[inline(always)]
    fn of(attacker: &PackedState, defender: &PackedState) -> StatePair {
        let opening = |attacker: &PackedState, defender: &PackedState| Opening {
            pairing: Pairing::new(&attacker.part, &defender.part),
            transition_mask: u32::from(attacker.transition_mask[0] | defender.transition_mask[1]),
        };
        StatePair {
            nodes: [attacker.node, defender.node],
            first_nodes: [attacker.node, defender.node],
            now: opening(attacker, defender),
            next: opening(defender, attacker),
        }
    }
}

pub(crate) struct Machines<'a> {
    table: &'a MachineTable,
    pub(super) memory: FoeMemory,
    genes: Genes,
}

/// Deciders whose machines can be looked at.
pub(crate) trait HasMachines: Deciders<StrategyState = StrategyState> {
    fn machines(&self) -> &Machines<'_>;
}

impl HasMachines for Machines<'_> {
    fn machines(&self) -> &Machines<'_> {
        self
    }
}

impl<'a> Machines<'a> {
    pub fn new(table: &'a MachineTable, gene_dice: impl FnOnce() -> Dice) -> Self {
        Machines { table, memory: FoeMemory::default(), genes: Genes::new(table, gene_dice) }
    }

    #[inline]
    pub(super) fn name(&self, slot: u32) -> Name {
        Name(self.memory.name(slot))
    }

    /// The state of the agent in `slot` toward the one in `foe`.
    #[inline(always)]
    fn state_toward<'b>(&'b self, state: &'b StrategyState, slot: u32, foe: u32) -> &'b PackedState {
        if state.filter & filter_bit(foe) == 0 {
            &state.toward_strangers
        } else {
            self.recall(state, slot, foe)
        }
    }

    /// Recalls both states, as references that fit registers. A `StatePair` would slow the common path too.
    #[cold]
    #[inline(never)]
    fn recall_both<'b>(
        &'b self,
        attacker: &'b StrategyState,
        defender: &'b StrategyState,
        attacker_slot: u32,
        defender_slot: u32,
    ) -> (&'b PackedState, &'b PackedState) {
        (
            self.state_toward(attacker, attacker_slot, defender_slot),
            self.state_toward(defender, defender_slot, attacker_slot),
        )
    }

    #[inline(always)]
    fn recall(&self, state: &StrategyState, slot: u32, foe: u32) -> &PackedState {
        &self.table.node(self.memory.recall(slot, foe).unwrap_or(state.toward_strangers.node)).packed
    }

    /// The moves that two states choose.
    #[inline(always)]
    pub(super) fn choose(&self, states: &StatePair, slots: [u32; 2], dice: &mut Dice) -> Pairing {
        if states.now.transition_mask & u32::from(DRAWS) == 0 {
            return states.now.pairing;
        }
        if states.now.transition_mask & u32::from(MOVES_AT_RANDOM) == 0 {
            // Where any state draws its moves, all do. Discarding a draw is nearly free.
            dice.bits();
            dice.bits();
            return states.now.pairing;
        }
        let mut pick = |role: usize| {
            let node = self.table.node(states.nodes[role]);
            let odds = node.gene.map_or(&node.odds, |gene| self.genes.of(slots[role], gene.into()));
            odds[role].pick(dice.below(CERTAIN))
        };
        states.now.pairing.with_moves(pick(0), pick(1))
    }

    #[inline]
    pub(super) fn promise(&self, state: u16, dice: &mut Dice) -> Item {
        Item::ALL[usize::from(self.table.node(state).promise.pick(dice.below(CERTAIN)))]
    }

    /// Writes back the state that a meeting has left the agent in `slot` in.
    #[inline(always)]
    fn keep_state(
        &mut self,
        agents: &mut [AgentRecord<StrategyState>],
        [slot, foe]: [u32; 2],
        node: u16,
        foe_died: bool,
    ) {
        let reached = self.table.node(node);
        if reached.shared {
            agents[slot as usize].state.toward_strangers = reached.packed;
        } else if !foe_died {
            self.memory.remember(agents, slot, foe, node);
        }
    }

    /// The living agents' traits, by evolving strategy, state, role and move.
    #[inline]
    pub fn traits(&self, agents: &[AgentRecord<StrategyState>]) -> Vec<Trait> {
        if self.genes.are_in_use() { self.gather_traits(agents) } else { Vec::new() }
    }

    #[inline(never)]
    fn gather_traits(&self, agents: &[AgentRecord<StrategyState>]) -> Vec<Trait> {
        let states = |machine: &CompiledMachine| machine.step.map_or(0, |_| machine.nodes.len());
        let mut traits: Vec<Vec<[Trait; 6]>> =
            self.table.machines.iter().map(|machine| vec![Default::default(); states(machine)]).collect();
        for (slot, agent) in (0..).zip(agents).filter(|(_, agent)| agent.is_alive()) {
            for (state, traits) in traits[Self::kind(&agent.state)].iter_mut().enumerate() {
                let odds = self.genes.of(slot, state).iter().flat_map(|odds| odds.0);
                traits.iter_mut().zip(odds).for_each(|(a_trait, odds)| a_trait.add(odds));
            }
        }
        traits.into_iter().flatten().flatten().collect()
    }
}

impl Deciders for Machines<'_> {
    type StrategyState = StrategyState;
    type Meeting = StatePair;

    const MAY_BE_CERTAIN: bool = true;

    #[inline(always)]
    fn kind(state: &StrategyState) -> usize {
        state.toward_strangers.part.kind()
    }

    #[inline(always)]
    fn newborn_state(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> StrategyState {
        if self.genes.are_in_use() {
            self.genes.inherit(self.table, slot, kind, inherits);
        }
        self.memory.assign_name(slot);
        StrategyState { filter: 0, toward_strangers: self.table.machines[kind].start }
    }

    fn is_certain(&self) -> bool {
        !self.table.has_random_moves
    }

    #[inline(always)]
    fn at_first_sight(states: [&StrategyState; 2], slots: [u32; 2]) -> Option<Pairing> {
        for side in 0..2 {
            if states[side].filter & filter_bit(slots[1 - side]) != 0 {
                rarely();
                return None;
            }
        }
        let opening = StatePair::of(&states[0].toward_strangers, &states[1].toward_strangers).now;
        if opening.transition_mask >> opening.pairing.both_moves() & 1 != 0 {
            rarely();
            return None;
        }
        Some(opening.pairing)
    }

    #[inline(always)]
    fn prefetch(&self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) {
        let states = [&agents[0].state, &agents[1].state];
        let moves =
            Pairing::new(&states[0].toward_strangers.part, &states[1].toward_strangers.part).both_moves();
        for role in 0..2 {
            let may_learn = states[role].toward_strangers.transition_mask[role] >> moves & 1 != 0;
            let is_needed = may_learn | (states[role].filter & filter_bit(slots[1 - role]) != 0);
            // Asking for slot 0 again and again costs nothing, unlike a branch.
            let [slot, foe] = [role, 1 - role].map(|side| slots[side] * u32::from(is_needed));
            self.memory.prefetch(slot, foe);
        }
    }

    #[inline(always)]
    fn begin_meeting(&mut self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) -> StatePair {
        let (attacker, defender) = (&agents[0].state, &agents[1].state);
        let may_have_met =
            attacker.filter & filter_bit(slots[1]) != 0 || defender.filter & filter_bit(slots[0]) != 0;
        if !may_have_met {
            return StatePair::of(&attacker.toward_strangers, &defender.toward_strangers);
        }
        let (attacker, defender) = self.recall_both(attacker, defender, slots[0], slots[1]);
        StatePair::of(attacker, defender)
    }

    #[inline(always)]
    fn decide(
        &mut self,
        states: &StatePair,
        slots: [u32; 2],
        are_certain: bool,
        dice: &mut Dice,
    ) -> Result<Decision, Halt> {
        let pairing = if are_certain { states.now.pairing } else { self.choose(states, slots, dice) };
        Ok(Decision::Moves { pairing, transition_mask: states.now.transition_mask })
    }

    #[inline(always)]
    fn learn(&mut self, states: &mut StatePair, pairing: Pairing, dice: &mut Dice) {
        let attacker = self.table.next(states.nodes[0], 0, pairing.both_moves(), dice);
        let defender = self.table.next(states.nodes[1], 1, pairing.both_moves(), dice);
        let reached = StatePair::of(&self.table.node(attacker).packed, &self.table.node(defender).packed);
        *states = StatePair { first_nodes: states.first_nodes, ..reached };
    }

    #[inline(always)]
    fn swap_roles(&mut self, StatePair { nodes, first_nodes, now, next }: &mut StatePair) {
        *first_nodes = [first_nodes[1], first_nodes[0]];
        (*nodes, *now, *next) = ([nodes[1], nodes[0]], *next, *now);
    }

    #[inline(always)]
    fn end_meeting(
        &mut self,
        states: &StatePair,
        agents: &mut [AgentRecord<StrategyState>],
        slots: [u32; 2],
        died: [bool; 2],
    ) {
        if !died[0] && states.nodes[0] != states.first_nodes[0] {
            self.keep_state(agents, slots, states.nodes[0], died[1]);
        }
        if !died[1] && states.nodes[1] != states.first_nodes[1] {
            self.keep_state(agents, [slots[1], slots[0]], states.nodes[1], died[0]);
        }
    }
}
