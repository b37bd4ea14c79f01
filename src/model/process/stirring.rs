//! Migration above 1: several passes over the cells' strategies, after which the payoffs are found once.
//!
//! A pass needs no shuffled order. It draws cells from a list, and moves the agent there if that has not had its turn, which
//! picks evenly among those who wait. The cells of a batch are drawn before any is moved, so that no move waits for memory.

use super::neighbourhood::{MarkedCell, Neighbourhood};
use super::population::check;
use crate::error::Cancel;
use crate::model::engine::{Halt, passes_of};
use crate::model::random::Dice;
use crate::model::samplers::binomial;

/// The bit beside a strategy that says that its agent waits for its turn.
const WAITS: u16 = 1 << 8;
const BATCH: usize = 256;

pub(super) struct Stirring {
    passes: u32,
    /// The chance that an agent moves in one pass.
    chance: f64,
    /// By cell, its agent's strategy and [`WAITS`].
    agents: Vec<u16>,
    /// Every cell whose agent waits, and at most about as many others. A move never adds a cell to those.
    listed: Vec<MarkedCell>,
}

impl Stirring {
    pub fn new(migration: f64) -> Stirring {
        let (passes, chance) = passes_of(migration);
        Stirring { passes, chance, agents: Vec::new(), listed: Vec::new() }
    }

    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        cells: &mut [u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.agents.clear();
        self.agents.extend(cells.iter().map(|&strategy| u16::from(strategy)));
        for _ in 0..self.passes {
            self.agents.iter_mut().for_each(|agent| *agent |= WAITS);
            space.list_marked(cells.len() as u32, &mut self.listed);
            let mut waiting = cells.len();
            let staying = waiting - binomial(waiting as u32, self.chance, dice) as usize;
            while waiting > staying {
                check(cancel)?;
                if 2 * waiting <= self.listed.len() {
                    self.shorten_list();
                }
                waiting -= self.try_moves(space, (waiting - staying).min(BATCH), dice);
            }
        }
        cells.iter_mut().zip(&self.agents).for_each(|(strategy, &agent)| *strategy = agent as u8);
        Ok(())
    }

    /// Draws so many listed cells, and moves each agent there that waits. Returns the number of those.
    #[inline(never)]
    fn try_moves(&mut self, space: impl Neighbourhood, tries: usize, dice: &mut Dice) -> usize {
        let (agents, listed, mut own_dice) = (&mut self.agents[..], &self.listed[..], dice.clone());
        let pairs = &mut [[0; 2]; BATCH][..tries];
        for pair in &mut *pairs {
            // The bits that are left over from choosing the cell choose its neighbour.
            let scaled = u128::from(own_dice.bits()) * listed.len() as u128;
            let home = listed[(scaled >> 64) as usize];
            *pair = [home.cell(), space.pick_beside(home, scaled as u64)];
        }
        *dice = own_dice;
        let mut moves = 0;
        for &[home, target] in &*pairs {
            let (mover, displaced) = (agents[home as usize], agents[target as usize]);
            // All ones if the agent waits, and else 0, since a branch on that could not be predicted.
            let swaps = (mover >> 8).wrapping_neg();
            let difference = (mover ^ displaced) & swaps;
            agents[home as usize] = mover ^ difference;
            agents[target as usize] = displaced ^ difference ^ (mover & WAITS);
            moves += usize::from(mover >> 8);
        }
        moves
    }

    /// Drops the cells whose agents do not wait.
    #[inline(never)]
    fn shorten_list(&mut self) {
        let (agents, listed, mut kept) = (&self.agents[..], &mut self.listed[..], 0);
        for place in 0..listed.len() {
            let own = listed[place];
            listed[kept] = own;
            kept += usize::from(agents[own.cell() as usize] >> 8);
        }
        self.listed.truncate(kept);
    }
}
