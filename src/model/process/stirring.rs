//! Migration above 1: several passes over agents that are only numbers, after which their strategies follow once.

use std::ops::Range;

use super::neighbourhood::Neighbourhood;
use super::population::check;
use crate::model::engine::{Halt, passes_of};
use crate::model::samplers::binomial;
use crate::{Cancel, Dice};

/// Moves between two looks at the cancel flag.
const STRETCH: u32 = 1 << 16;

pub(super) struct Stirring {
    passes: u32,
    /// The chance that an agent moves in one pass.
    chance: f64,
    /// The agents, in any order. Each has the number of the cell where it began the round.
    order: Vec<u32>,
    /// By agent, its cell.
    homes: Vec<u32>,
    /// By cell, its agent.
    occupants: Vec<u32>,
    before: Vec<u8>,
}

impl Stirring {
    pub fn new(migration: f64, cells: usize) -> Stirring {
        let ((passes, chance), all) = (passes_of(migration), || (0..cells as u32).collect());
        Stirring { passes, chance, order: all(), homes: all(), occupants: all(), before: vec![0; cells] }
    }

    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        cells: &mut [u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        let agents = cells.len() as u32;
        for _ in 0..self.passes {
            let (staying, mut waiting) = (agents - binomial(agents, self.chance, dice), agents);
            while waiting > staying {
                check(cancel)?;
                let left = staying.max(waiting.saturating_sub(STRETCH));
                self.move_some(space, left..std::mem::replace(&mut waiting, left), dice);
            }
        }
        self.before.copy_from_slice(cells);
        for (cell, (strategy, occupant)) in (0..).zip(cells.iter_mut().zip(&mut self.occupants)) {
            *strategy = self.before[std::mem::replace(occupant, cell) as usize];
        }
        self.homes.copy_from_slice(&self.occupants);
        Ok(())
    }

    /// Fills these `places` of the order from the last one down, as a shuffle does, and moves each agent that is drawn.
    #[inline(never)]
    fn move_some(&mut self, space: impl Neighbourhood, places: Range<u32>, dice: &mut Dice) {
        let (order, homes, occupants) = (&mut self.order[..], &mut self.homes[..], &mut self.occupants[..]);
        let mut own_dice = dice.clone();
        for place in places.rev() {
            // The bits that are left over from choosing the agent choose its neighbour.
            let scaled = u128::from(own_dice.bits()) * u128::from(place + 1);
            order.swap((scaled >> 64) as usize, place as usize);
            let mover = order[place as usize];
            let home = homes[mover as usize];
            if let Some(target) = space.pick(home, scaled as u64) {
                let displaced = std::mem::replace(&mut occupants[target as usize], mover);
                (homes[mover as usize], homes[displaced as usize]) = (target, home);
                occupants[home as usize] = displaced;
            }
        }
        *dice = own_dice;
    }
}
