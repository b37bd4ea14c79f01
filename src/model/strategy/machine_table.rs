//! A population's machines compiled into one table of states.

use super::machine::{CERTAIN, Machine, Odds, Transition};
use crate::model::engine::PairingSide;
use crate::model::random::Dice;

/// What every fight needs to know about a state, small enough to be kept in the agent's record.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PackedState {
    /// The state's strategy and moves. The moves count only if they are certain.
    pub part: PairingSide,
    /// By role, a bit for each pair of moves after which the state may change, and the two marks below.
    pub transition_mask: [u16; 2],
    pub node: u16,
}

/// The `transition_mask` of a state that any fight may change.
pub(super) const AFTER_ANY_MOVES: u32 = (1 << 9) - 1;
/// Marks a state whose moves take a draw to tell.
pub(super) const MOVES_AT_RANDOM: u16 = 1 << 15;
/// Marks every state of a table that has such a state.
pub(super) const DRAWS: u16 = 1 << 14;

/// The placeholder for a next state that takes a draw.
const DRAWN: u16 = u16::MAX;

/// A compiled state in full.
#[derive(Clone, Copy, Debug)]
#[repr(align(128))]
pub(super) struct MachineNode {
    pub packed: PackedState,
    /// The next node by role and pair of moves. Sixteen places need no bounds check.
    next: [[u16; 16]; 2],
    pub shared: bool,
    /// The state's index in the agent's genes, if its odds are heritable.
    pub gene: Option<u8>,
    pub odds: [Odds; 2],
    pub promise: Odds,
}

/// The states of all machines. They are numbered across machines, and the most that there can be fit a `u16`.
pub(crate) struct MachineTable {
    pub(super) nodes: Vec<MachineNode>,
    /// The transitions by node, role and pair of moves.
    transitions: Vec<[[Transition; 9]; 2]>,
    pub(super) machines: Vec<CompiledMachine>,
    /// Whether any move takes a draw.
    pub(super) has_random_moves: bool,
}

/// One strategy's part of the table.
#[derive(Clone, Debug)]
pub(super) struct CompiledMachine {
    pub nodes: std::ops::Range<usize>,
    pub start: PackedState,
    pub step: Option<u32>,
    pub actions: u8,
}

impl MachineTable {
    /// Compiles the machines.  Any other strategy gets an idle one.
    pub fn new<'a>(machines: impl ExactSizeIterator<Item = Option<&'a Machine>>) -> MachineTable {
        let mut table =
            MachineTable { nodes: vec![], transitions: vec![], machines: vec![], has_random_moves: false };
        let idle = Machine::idle();
        let strategies = machines.len();
        machines.for_each(|machine| table.add(machine.unwrap_or(&idle), strategies));
        if table.has_random_moves {
            let starts = table.machines.iter_mut().map(|machine| &mut machine.start);
            let states = table.nodes.iter_mut().map(|node| &mut node.packed).chain(starts);
            states.for_each(|state| state.transition_mask[0] |= DRAWS);
        }
        table
    }

    fn add(&mut self, machine: &Machine, strategies: usize) {
        let first = self.nodes.len();
        for (index, state) in machine.states.iter().enumerate() {
            let mut next = state.next.clone();
            let mut transition_mask = [0; 2];
            for (mask, transitions) in transition_mask.iter_mut().zip(&mut next) {
                for (moves, transition) in transitions.iter_mut().enumerate() {
                    transition.retain(|&(target, odds)| usize::from(target) != index && odds > 0);
                    transition.iter_mut().for_each(|(target, _)| *target += first as u16);
                    *mask |= u16::from(!transition.is_empty()) << moves;
                }
            }
            if machine.step.is_some() || state.moves.iter().any(|odds| odds.certain().is_none()) {
                (self.has_random_moves, transition_mask) =
                    (true, transition_mask.map(|mask| mask | MOVES_AT_RANDOM));
            }
            let node = self.nodes.len() as u16;
            let target = |transition: Option<&Transition>| match transition.map_or(&[][..], Vec::as_slice) {
                [] => node,
                &[(target, CERTAIN)] => target,
                _ => DRAWN,
            };
            let targets = [0, 1].map(|role| std::array::from_fn(|moves| target(next[role].get(moves))));
            self.transitions.push(next);
            let part = PairingSide::new(
                self.machines.len(),
                strategies,
                state.moves.map(|odds| odds.certain().unwrap_or(0)),
            );
            self.nodes.push(MachineNode {
                packed: PackedState { part, transition_mask, node },
                next: targets,
                shared: machine.shared,
                gene: machine.step.map(|_| index as u8),
                odds: state.moves,
                promise: state.promise,
            });
        }
        let start = self.nodes[first + usize::from(machine.start)].packed;
        let Machine { step, actions, .. } = *machine;
        self.machines.push(CompiledMachine { nodes: first..self.nodes.len(), start, step, actions });
    }

    #[inline(always)]
    pub(super) fn node(&self, node: u16) -> &MachineNode {
        &self.nodes[usize::from(node)]
    }

    /// The state after `node`, given the role it had and the moves played.
    #[inline(always)]
    pub(super) fn next(&self, node: u16, role: usize, moves: usize, dice: &mut Dice) -> u16 {
        match self.node(node).next[role][moves] {
            DRAWN => self.drawn(node, role, moves, dice.below(CERTAIN)),
            next => next,
        }
    }

    #[inline(always)]
    fn drawn(&self, node: u16, role: usize, moves: usize, roll: u32) -> u16 {
        match &self.transitions[usize::from(node)][role][moves][..] {
            &[(target, odds)] => std::hint::select_unpredictable(roll < odds, target, node),
            targets => among_several(targets, roll).unwrap_or(node),
        }
    }
}

#[inline(always)]
fn among_several(targets: &[(u16, u32)], mut roll: u32) -> Option<u16> {
    for &(target, odds) in targets {
        if roll < odds {
            return Some(target);
        }
        roll -= odds;
    }
    None
}
