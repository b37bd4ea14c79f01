//! The state of a tournament, and what changes it.

use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Population {
    /// The number of agents of each strategy.
    pub counts: Vec<u32>,
    /// By strategy, the changes to it and from it since round 0.
    pub births: Vec<u64>,
    pub deaths: Vec<u64>,
    /// Each cell's strategy, from 0, row by row on a lattice. A crowd has no cells.
    pub cells: Vec<u8>,
}

impl Population {
    pub(super) fn new(founders: &[u32]) -> Population {
        let none = vec![0; founders.len()];
        Population { counts: founders.to_vec(), births: none.clone(), deaths: none, cells: Vec::new() }
    }

    /// Gives each founder a random cell.
    pub(super) fn place(&mut self, dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
        self.cells.reserve_exact(self.counts.iter().sum::<u32>() as usize);
        for (strategy, &count) in self.counts.iter().enumerate() {
            self.cells.extend(std::iter::repeat_n(strategy as u8, count as usize));
        }
        shuffle(&mut self.cells, dice, cancel)
    }

    /// Counts that so many agents left a strategy for another.
    #[inline(always)]
    pub(super) fn change(&mut self, from: usize, to: usize, agents: u32) {
        self.counts[from] -= agents;
        self.counts[to] += agents;
        self.deaths[from] += u64::from(agents);
        self.births[to] += u64::from(agents);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cell: u32, strategy: u8) {
        let former = std::mem::replace(&mut self.cells[cell as usize], strategy);
        if former != strategy {
            self.change(former.into(), strategy.into(), 1);
        }
    }
}

/// One way to play the rounds of one tournament.
pub(super) trait Kernel {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt>;
}

/// A shuffle that can be cancelled, unlike `Dice::shuffle`: ten million items take a good part of a second.
pub(super) fn shuffle<T>(items: &mut [T], dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
    for last in 1..items.len() {
        check(cancel)?;
        items.swap(last, dice.below(last as u32 + 1) as usize);
    }
    Ok(())
}

#[inline(always)]
pub(super) fn check(cancel: &Cancel) -> Result<(), Halt> {
    if cancel.is_set() { Err(Halt) } else { Ok(()) }
}
