//! The start of a round in a space: in shuffled order, each agent may swap with a random neighbour.

use super::neighbourhood::Neighbourhood;
use super::population::{check, shuffle};
use super::stirring::Stirring;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

const STAYS: u32 = u32::MAX;

pub(super) enum ProcessMigration {
    None,
    /// Migration of up to 1.
    OnePass(OnePass),
    Passes(Stirring),
}

impl ProcessMigration {
    pub fn new(migration: f64, cells: usize, dice: &mut Dice) -> ProcessMigration {
        if migration > 1.0 {
            ProcessMigration::Passes(Stirring::new(migration))
        } else if migration > 0.0 {
            ProcessMigration::OnePass(OnePass {
                moves: Trials::new(migration, dice),
                movers: Vec::new(),
                turns: vec![STAYS; cells],
            })
        } else {
            ProcessMigration::None
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, ProcessMigration::None)
    }

    /// Moves the strategies in `cells`.
    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        cells: &mut [u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        match self {
            ProcessMigration::None => Ok(()),
            ProcessMigration::OnePass(pass) => {
                pass.play(space, dice, cancel, |a, b| cells.swap(a as usize, b as usize))
            }
            ProcessMigration::Passes(stirring) => stirring.play(space, cells, dice, cancel),
        }
    }
}

/// A pass that first draws the agents that move, and shuffles only those.
pub(super) struct OnePass {
    moves: Trials,
    /// By turn, the cell where that agent is now.
    movers: Vec<u32>,
    /// By cell, the turn that its agent still waits for.
    turns: Vec<u32>,
}

impl OnePass {
    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        dice: &mut Dice,
        cancel: &Cancel,
        mut swap: impl FnMut(u32, u32),
    ) -> Result<(), Halt> {
        let OnePass { moves, movers, turns } = self;
        movers.clear();
        while let Some(cell) =
            moves.first(movers.last().map_or(0, |&last| last as usize + 1), turns.len(), dice)
        {
            check(cancel)?;
            movers.push(cell as u32);
        }
        shuffle(movers, dice, cancel)?;
        for (turn, &cell) in (0..).zip(&*movers) {
            check(cancel)?;
            turns[cell as usize] = turn;
        }
        for turn in 0..movers.len() {
            check(cancel)?;
            let home = movers[turn];
            turns[home as usize] = STAYS;
            if let Some(target) = space.pick(home, dice.bits()) {
                turns.swap(home as usize, target as usize);
                if let Some(displaced) = movers.get_mut(turns[home as usize] as usize) {
                    *displaced = home;
                }
                swap(home, target);
            }
        }
        Ok(())
    }
}
