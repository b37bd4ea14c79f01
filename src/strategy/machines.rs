//! The cast in which every strategy is a machine.

use super::genes::{Genes, Trait};
use super::machine::CERTAIN;
use super::memory::{Memory, filter_bit};
use super::wiring::Wiring;
use crate::engine::{Body, Cast, Decision, Halt};
use crate::game::{Item, Move};
use crate::random::Dice;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mind {
    /// A bit for each foe it may have a note on.
    pub(super) filter: u32,
    /// Its state toward strangers.
    pub(super) node: u16,
    kind: u16,
}

pub(crate) struct Machines<'a> {
    wiring: &'a Wiring,
    memory: Memory,
    genes: Genes,
}

/// A cast whose machines can be looked at.
pub(crate) trait HasMachines: Cast<Mind = Mind> {
    fn machines(&self) -> &Machines<'_>;
}

impl HasMachines for Machines<'_> {
    fn machines(&self) -> &Machines<'_> {
        self
    }
}

impl Machines<'_> {
    pub fn new(wiring: &Wiring, gene_dice: impl FnOnce() -> Dice) -> Machines<'_> {
        Machines { wiring, memory: Memory::default(), genes: Genes::new(wiring, gene_dice) }
    }

    /// The attacker's and the defender's states toward each other.
    #[inline(always)]
    pub(super) fn states(&self, bodies: &[Body<Mind>], slots: [u32; 2]) -> [u16; 2] {
        let (attacker, defender) = (&bodies[slots[0] as usize], &bodies[slots[1] as usize]);
        let state = |slot, mind: Mind, foe| match mind.filter & filter_bit(foe) {
            0 => mind.node,
            _ => self.memory.recall(slot, foe).unwrap_or(mind.node),
        };
        [state(slots[0], attacker.mind, defender.name), state(slots[1], defender.mind, attacker.name)]
    }

    #[inline(always)]
    pub(super) fn moves(&self, slots: [u32; 2], states: [u16; 2], dice: &mut Dice) -> [Move; 2] {
        let nodes = [&self.wiring.nodes[usize::from(states[0])], &self.wiring.nodes[usize::from(states[1])]];
        if !self.wiring.is_chancy {
            return [nodes[0].certain[0], nodes[1].certain[1]];
        }
        let mut pick = |role: usize| {
            let odds = match nodes[role].gene {
                Some(gene) => self.genes.of(slots[role], gene.into()),
                None => &nodes[role].odds,
            };
            odds[role].pick(dice.below(CERTAIN))
        };
        [pick(0), pick(1)]
    }

    pub(super) fn promise(&self, state: u16, dice: &mut Dice) -> Item {
        Item::ALL[usize::from(self.wiring.nodes[usize::from(state)].promise.pick(dice.below(CERTAIN)))]
    }

    #[inline(never)]
    fn change_state(
        &mut self,
        bodies: &mut [Body<Mind>],
        slots: [u32; 2],
        role: usize,
        state: u16,
        moves: usize,
        dice: &mut Dice,
    ) {
        let next = self.wiring.next(state, role, moves, dice);
        if self.wiring.nodes[usize::from(state)].shared {
            bodies[slots[role] as usize].mind.node = next;
        } else if next != state {
            self.memory.remember(bodies, slots[role], slots[1 - role], next);
        }
    }

    /// The living agents' traits, by evolving strategy, state, role and move.
    pub fn traits(&self, bodies: &[Body<Mind>]) -> Vec<Trait> {
        if !self.genes.are_in_use() {
            return Vec::new();
        }
        let states = |kind: &super::wiring::Kind| kind.step.map_or(0, |_| kind.nodes.len());
        let mut traits: Vec<Vec<[Trait; 6]>> =
            self.wiring.kinds.iter().map(|kind| vec![Default::default(); states(kind)]).collect();
        for (slot, body) in (0..).zip(bodies).filter(|(_, body)| body.is_alive()) {
            for (state, traits) in traits[Self::kind(&body.mind)].iter_mut().enumerate() {
                let odds = self.genes.of(slot, state).iter().flat_map(|odds| odds.0);
                traits.iter_mut().zip(odds).for_each(|(a_trait, odds)| a_trait.add(odds));
            }
        }
        traits.into_iter().flatten().flatten().collect()
    }
}

impl Cast for Machines<'_> {
    type Mind = Mind;
    type Context = [u16; 2];

    #[inline(always)]
    fn kind(mind: &Mind) -> usize {
        mind.kind.into()
    }

    #[inline(always)]
    fn conceive(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> Mind {
        if self.genes.are_in_use() {
            self.genes.conceive(self.wiring, slot, kind, inherits);
        }
        Mind { filter: 0, node: self.wiring.kinds[kind].start, kind: kind as u16 }
    }

    #[inline(always)]
    fn decide(
        &mut self,
        bodies: &[Body<Mind>],
        slots: [u32; 2],
        dice: &mut Dice,
    ) -> Result<Decision<[u16; 2]>, Halt> {
        let states = self.states(bodies, slots);
        Ok(Decision::Moves(self.moves(slots, states, dice), states))
    }

    #[inline(always)]
    fn learn(
        &mut self,
        bodies: &mut [Body<Mind>],
        slots: [u32; 2],
        moves: [Move; 2],
        states: [u16; 2],
        dice: &mut Dice,
    ) {
        let moves = usize::from(moves[0] * 3 + moves[1]);
        let stirs = |role: usize| self.wiring.nodes[usize::from(states[role])].stirs[role] >> moves & 1 != 0;
        let stirred = [stirs(0), stirs(1)];
        if stirred[0] {
            self.change_state(bodies, slots, 0, states[0], moves, dice);
        }
        if stirred[1] {
            self.change_state(bodies, slots, 1, states[1], moves, dice);
        }
    }
}
