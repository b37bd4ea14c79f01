//! The start of a round in a space: in shuffled order, each agent may swap with a random neighbour.

use super::neighbourhood::Neighbourhood;
use super::population::{check, shuffle};
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

const STAYS: u32 = u32::MAX;

/// Migration, which first draws the agents that move, and shuffles only those.
pub(super) struct ProcessMigration {
    moves: Trials,
    /// By turn, the cell where that agent is now.
    movers: Vec<u32>,
    /// By cell, the turn that its agent still waits for. Empty without migration.
    turns: Vec<u32>,
}

impl ProcessMigration {
    pub fn new(chance: f64, cells: usize, dice: &mut Dice) -> ProcessMigration {
        let turns = vec![STAYS; if chance > 0.0 { cells } else { 0 }];
        ProcessMigration { moves: Trials::new(chance, dice), movers: Vec::new(), turns }
    }

    pub fn play(
        &mut self,
        space: impl Neighbourhood,
        dice: &mut Dice,
        cancel: &Cancel,
        mut swap: impl FnMut(u32, u32),
    ) -> Result<(), Halt> {
        let ProcessMigration { moves, movers, turns } = self;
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
            if let Some(target) = space.any(home, dice) {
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
