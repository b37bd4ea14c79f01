//! Heritable odds: each agent's own, for every state of its machine.

use super::machine::{CERTAIN, Odds};
use super::machine_table::MachineTable;
use crate::model::random::Dice;

/// The most agents times states that may have genes. They take 24 bytes each.
pub(crate) const MOST_GENES: u64 = 50_000_000;

pub(super) struct Genes {
    /// By slot and state: the odds as attacker and as defender.
    odds: Vec<[Odds; 2]>,
    /// The number of states for each slot, or 0 if nothing evolves.
    stride: usize,
    /// A separate random stream, so that a step of 0 plays exactly as fixed odds do.
    dice: Option<Dice>,
}

impl Genes {
    pub fn new(table: &MachineTable, dice: impl FnOnce() -> Dice) -> Genes {
        let evolving = table.machines.iter().filter(|machine| machine.step.is_some());
        let stride = evolving.map(|machine| machine.nodes.len()).max().unwrap_or(0);
        Genes { odds: Vec::new(), stride, dice: (stride > 0).then(dice) }
    }

    #[inline(always)]
    pub fn are_in_use(&self) -> bool {
        self.stride > 0
    }

    #[inline(always)]
    pub fn of(&self, slot: u32, state: usize) -> &[Odds; 2] {
        &self.odds[slot as usize * self.stride + state]
    }

    /// Gives `slot` its parent's odds with a small change, or else the declared ones.
    pub fn inherit(&mut self, table: &MachineTable, slot: u32, kind: usize, inherits: Option<u32>) {
        let machine = &table.machines[kind];
        let (Some(step), Some(dice)) = (machine.step, &mut self.dice) else { return };
        let first = slot as usize * self.stride;
        if self.odds.len() < first + self.stride {
            self.odds.resize(first + self.stride, [Odds::FIRST; 2]);
        }
        for (state, node) in table.nodes[machine.nodes.clone()].iter().enumerate() {
            self.odds[first + state] = match inherits {
                Some(parent) => self.odds[parent as usize * self.stride + state]
                    .map(|odds| vary(odds, step, machine.actions, dice)),
                None => node.odds,
            };
        }
    }
}

/// Moves up to `step` between each pair of moves, in random order, reflecting at the bounds.
///
/// Each transfer is as likely as its reverse, so without selection no odds are favoured. Clamping would
/// pile agents up on the bounds.
fn vary(Odds(mut odds): Odds, step: u32, actions: u8, dice: &mut Dice) -> Odds {
    let mut pairs = [[0, 1], [1, 2], [2, 0]];
    let pairs = &mut pairs[..if actions == 2 { 1 } else { 3 }];
    dice.shuffle(pairs);
    for &mut [a, b] in pairs {
        let pool = i64::from(odds[a] + odds[b]);
        let moved = i64::from(odds[a]) + i64::from(dice.below(2 * step + 1)) - i64::from(step);
        let folded = moved.rem_euclid(2 * pool + 2);
        odds[a] = folded.min(2 * pool + 1 - folded) as u32;
        odds[b] = pool as u32 - odds[a];
    }
    Odds(odds)
}

/// The mean and standard deviation of one move's odds over living agents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trait {
    agents: u128,
    sum: u128,
    squares: u128,
}

impl Trait {
    pub(super) fn add(&mut self, odds: u32) {
        self.agents += 1;
        self.sum += u128::from(odds);
        self.squares += u128::from(u64::from(odds).pow(2));
    }

    /// The mean and the deviation in parts of [`CERTAIN`], or None if nobody is alive.
    pub fn mean_and_deviation(&self) -> Option<[u32; 2]> {
        let mean = self.sum.checked_div(self.agents)?;
        let deviation = (self.agents * self.squares - self.sum.pow(2)).isqrt() / self.agents;
        debug_assert!(mean <= CERTAIN.into());
        Some([mean as u32, deviation as u32])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_selection_odds_stay_valid_and_wander_evenly() {
        let mut dice = Dice::new(1);
        let mut traits = [Trait::default(); 3];
        for _ in 0..4000 {
            let Odds(odds) = (0..150).fold(Odds::FIRST, |odds, _| vary(odds, CERTAIN / 5, 3, &mut dice));
            assert_eq!(odds.iter().sum::<u32>(), CERTAIN);
            traits.iter_mut().zip(odds).for_each(|(a_trait, odds)| a_trait.add(odds));
        }
        // Each coordinate of a uniform point on the simplex has mean 1/3 and variance 1/18.
        let deviation = (1.0f64 / 18.0).sqrt();
        for a_trait in traits {
            let [mean, found] = a_trait.mean_and_deviation().unwrap().map(|x| f64::from(x) / 1e9);
            let tolerance = 4.0 * deviation / 4000f64.sqrt();
            assert!((mean - 1.0 / 3.0).abs() < tolerance && (found - deviation).abs() < tolerance);
        }
    }
}
