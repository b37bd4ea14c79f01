//! Asynchronous updates in a space. Payoffs are kept, and a change touches only the cell and its neighbours.

use super::earnings::Earnings;
use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::Neighbourhood;
use super::population::{Kernel, Population, check};
use super::settings::Rule;
use super::standings::{CellEarnings, Standings};
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

pub(super) struct SpaceProcess<'a, N> {
    pub standings: Standings<'a, N>,
    pub mutation: Trials,
    pub migration: ProcessMigration,
}

impl<N: Neighbourhood> SpaceProcess<'_, N> {
    fn migrate(&mut self, cells: &mut [u8], dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
        let Earnings { model, space, .. } = self.standings.current().earnings;
        match &mut self.migration {
            ProcessMigration::None => Ok(()),
            ProcessMigration::OnePass(pass) => pass.play(space, dice, cancel, |home, target| {
                let [mover, displaced] = [home, target].map(|cell| cells[cell as usize]);
                if mover != displaced {
                    for (cell, former, now) in [(home, mover, displaced), (target, displaced, mover)] {
                        cells[cell as usize] = now;
                        self.standings.follow(cells, cell, former);
                    }
                }
            }),
            ProcessMigration::Passes(stirring) => {
                stirring.play(space, cells, dice, cancel)?;
                self.standings.find(model, space, cells, cancel)
            }
        }
    }

    /// The cell that an update replaces, and its next strategy. Returns None if the cell is known not to change.
    #[inline(always)]
    fn update(&mut self, cells: &[u8], dice: &mut Dice) -> Option<(u32, u8)> {
        let CellEarnings { earnings, tree } = self.standings.current();
        let (model, space) = (earnings.model, earnings.space);
        let first = match tree {
            Some(tree) => tree.draw(earnings, dice),
            None => dice.below(cells.len() as u32),
        };
        let second = space.pick(first, dice.bits())?;
        let [cell, other] = if tree.is_some() { [second, first] } else { [first, second] };
        if self.mutation.succeeds(dice) {
            return Some((cell, model.mutant(dice)));
        }
        let theirs = cells[other as usize];
        match model.settings.rule {
            Rule::Fermi => (theirs != cells[cell as usize] && earnings.copies(cell, other, dice))
                .then_some((cell, theirs)),
            Rule::DeathBirth => {
                Some((cell, earnings.by_fitness(cells, space.around(cell, &mut [0; 8]), dice)))
            }
            _ => Some((cell, theirs)),
        }
    }
}

impl<N: Neighbourhood> Kernel for SpaceProcess<'_, N> {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.migrate(&mut population.cells, dice, cancel)?;
        for _ in 0..population.cells.len() {
            check(cancel)?;
            if let Some((cell, strategy)) = self.update(&population.cells, dice)
                && let former = population.cells[cell as usize]
                && former != strategy
            {
                population.set(cell, strategy);
                self.standings.follow(&mut population.cells, cell, former);
            }
        }
        Ok(())
    }

    fn mean_payoff(&mut self, _: &UpdateModel, _: &Population, _: &Cancel) -> Result<f64, Halt> {
        Ok(self.standings.current().earnings.mean_payoff())
    }
}
