//! The best machine so far for each way of opening, as in MAP-Elites.
//!
//! Probing a foe only pays once several changes are in place, so a search that kept just its leaders would miss it.

use std::collections::BTreeMap;

use super::contender::Contender;
use crate::model::random::Dice;
use crate::model::strategy::machine::Machine;

/// A machine's likeliest first moves against a foe that keeps to its first move: three where it attacks first, then two where it defends.
type FirstMoves = [usize; 5];

fn opening(machine: &Machine) -> FirstMoves {
    let mut state = machine.start;
    std::array::from_fn(|fight| {
        state = if fight == 3 { machine.start } else { state };
        let (own, role) = (&machine.states[usize::from(state)], fight % 2);
        let played = (0..3).max_by_key(|&played| own.moves[role].0[played]).unwrap_or(0);
        state = own.next[role][[3 * played, played][role]].first().map_or(state, |(target, _)| *target);
        played
    })
}

#[derive(Default)]
pub(super) struct Niches(BTreeMap<FirstMoves, Contender>);

impl Niches {
    pub fn offer(&mut self, contender: &Contender) {
        let held = self.0.entry(opening(contender.machine())).or_insert_with(|| contender.clone());
        // More games say more of the same machine, even if they lower its score.
        if contender.merit() >= held.merit() || contender.machine() == held.machine() {
            *held = contender.clone();
        }
    }

    /// The best machine of three random niches.
    pub fn draw(&self, dice: &mut Dice) -> Option<&Machine> {
        let few = (0..3).filter_map(|_| self.0.values().nth(dice.below(self.0.len().max(1) as u32) as usize));
        few.max_by(|a, b| a.merit().total_cmp(&b.merit())).map(Contender::machine)
    }
}
