//! Migration above 1: several passes over the cells' strategies, after which the payoffs are found once.
//!
//! A pass needs no shuffled order. It draws cells from a list, and moves the agent there if that has not had its turn, which
//! picks evenly among those who wait. Its speed is set by the cache, so each agent is one byte.

use std::hint::assert_unchecked;

use super::neighbourhood::{MarkedCell, Neighbourhood};
use super::population::check;
use crate::error::Cancel;
use crate::model::engine::{Halt, passes_of};
use crate::model::random::Dice;
use crate::model::samplers::binomial;

/// The bit beside a strategy that says that its agent waits for its turn.
const WAITS: u8 = 1 << 7;
/// The most cells that are drawn before any is moved, so that no move waits for memory.
const STRETCH: usize = 256;

pub(super) struct Stirring {
    passes: u32,
    /// The chance that an agent moves in one pass.
    chance: f64,
    /// Every cell whose agent waits, and at most about as many others. A move never adds a cell to those.
    listed: Vec<MarkedCell>,
}

impl Stirring {
    pub fn new(migration: f64) -> Stirring {
        let (passes, chance) = passes_of(migration);
        Stirring { passes, chance, listed: Vec::new() }
    }

    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        cells: &mut [u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        if cells.iter().fold(0, |bits, strategy| bits | strategy) < WAITS {
            return self.stir(space, cells, dice, cancel);
        }
        // Some strategies need the top bit themselves. Moves do not depend on strategies, so the same dice stir that bit apart.
        let mut top_bits: Vec<u8> = cells.iter().map(|strategy| strategy / WAITS).collect();
        self.stir(space, &mut top_bits, &mut dice.clone(), cancel)?;
        self.stir(space, cells, dice, cancel)?;
        cells.iter_mut().zip(top_bits).for_each(|(strategy, top)| *strategy |= top * WAITS);
        Ok(())
    }

    /// Moves the low seven bits of the `agents`, and clears the top one.
    fn stir(
        &mut self,
        space: impl Neighbourhood,
        agents: &mut [u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        assert_eq!(agents.len(), space.cells() as usize);
        for _ in 0..self.passes {
            agents.iter_mut().for_each(|agent| *agent |= WAITS);
            space.list_marked(&mut self.listed);
            let mut waiting = agents.len();
            let staying = waiting - binomial(waiting as u32, self.chance, dice) as usize;
            while waiting > staying {
                check(cancel)?;
                if 2 * waiting <= self.listed.len() {
                    self.shorten_list(agents);
                }
                waiting -= self.try_moves(space, agents, (waiting - staying).min(STRETCH), dice);
            }
        }
        agents.iter_mut().for_each(|agent| *agent &= !WAITS);
        Ok(())
    }

    /// Draws so many listed cells, and moves each agent there that waits. Returns the number of those.
    #[inline(never)]
    fn try_moves(
        &self,
        space: impl Neighbourhood,
        agents: &mut [u8],
        tries: usize,
        dice: &mut Dice,
    ) -> usize {
        let (listed, mut own_dice, mut moves) = (&self.listed[..], dice.clone(), 0);
        let pairs = &mut [[0; 2]; STRETCH][..tries];
        for pair in &mut *pairs {
            // The bits that are left over from choosing the cell choose its neighbour.
            let scaled = u128::from(own_dice.bits()) * listed.len() as u128;
            let drawn = listed[(scaled >> 64) as usize];
            *pair = [drawn.cell(), space.pick_beside(drawn, scaled as u64)];
        }
        for pair in pairs {
            let [home, target] = pair.map(|cell| cell as usize);
            // SAFETY: both are cells of the space, and `stir` checks that each of those has an agent.
            unsafe { assert_unchecked(home < agents.len() && target < agents.len()) };
            let (mover, displaced) = (agents[home], agents[target]);
            // All ones if the agent waits, and else 0, since a branch on that could not be predicted.
            let swaps = (mover.cast_signed() >> 7).cast_unsigned();
            let difference = (mover ^ displaced) & swaps;
            agents[home] = mover ^ difference;
            agents[target] = displaced ^ difference ^ (mover & WAITS);
            moves += usize::from(mover / WAITS);
        }
        *dice = own_dice;
        moves
    }

    /// Drops the cells whose agents do not wait.
    #[inline(never)]
    fn shorten_list(&mut self, agents: &[u8]) {
        let (listed, mut kept) = (&mut self.listed[..], 0);
        for place in 0..listed.len() {
            let own = listed[place];
            // SAFETY: `kept` rises by at most 1 with `place`, and `stir` checks that each cell has an agent.
            unsafe { assert_unchecked(kept <= place && (own.cell() as usize) < agents.len()) };
            listed[kept] = own;
            kept += usize::from(agents[own.cell() as usize] / WAITS);
        }
        self.listed.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::super::neighbourhood::Torus;
    use super::*;

    #[test]
    fn strategies_past_the_seventh_bit_move_as_the_others_do() {
        let stirred = |strategy_of: fn(u8) -> u8| {
            let mut cells: Vec<u8> = (0..120).map(strategy_of).collect();
            Stirring::new(2.5)
                .play(&Torus::new(12, 10, 8), &mut cells, &mut Dice::new(1), &Cancel::default())
                .unwrap();
            cells
        };
        let origins = stirred(|cell| cell);
        assert!(!origins.is_sorted());
        assert_eq!(stirred(|cell| 2 * cell + 1), origins.iter().map(|cell| 2 * cell + 1).collect::<Vec<_>>());
    }
}
