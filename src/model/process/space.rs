//! Asynchronous updates in a space. Payoffs are kept, and a change touches only the cell and its neighbours.

use super::earnings::Earnings;
use super::fitness_tree::FitnessTree;
use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::Neighbourhood;
use super::population::{Kernel, Population, check};
use super::settings::Rule;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

pub(super) struct SpaceProcess<'a, N> {
    standing: CellEarnings<'a, N>,
    mutation: Trials,
    migration: ProcessMigration,
}

/// All that follows from the cells' strategies.
struct CellEarnings<'a, N> {
    earnings: Earnings<'a, N>,
    /// The fitness of all agents, kept only under [`Rule::Moran`].
    tree: Option<FitnessTree>,
    nodes: Vec<u32>,
}

impl<N: Neighbourhood> CellEarnings<'_, N> {
    fn follow(&mut self, cells: &[u8], cell: u32, former: u8) {
        self.earnings.follow(cells, cell, former);
        if let Some(tree) = &mut self.tree {
            tree.follow(&mut self.earnings, cell, &mut self.nodes);
        }
    }
}

impl<'a, N: Neighbourhood> SpaceProcess<'a, N> {
    pub fn new(
        model: &'a UpdateModel,
        space: N,
        migration: ProcessMigration,
        cells: &[u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Self, Halt> {
        let mut earnings = Earnings::new(model, space);
        earnings.reckon(cells, cancel)?;
        let is_moran = model.settings.rule == Rule::Moran;
        let tree = is_moran.then(|| FitnessTree::new(&mut earnings, cells.len(), cancel)).transpose()?;
        let standing = CellEarnings { earnings, tree, nodes: Vec::new() };
        Ok(SpaceProcess { standing, mutation: Trials::new(model.mutation, dice), migration })
    }

    /// The cell that an update replaces, and its next strategy. Returns None if the cell is known not to change.
    #[inline(always)]
    fn update(&mut self, cells: &[u8], dice: &mut Dice) -> Option<(u32, u8)> {
        let CellEarnings { earnings, tree, .. } = &mut self.standing;
        let (model, space) = (earnings.model, earnings.space);
        let first = match tree {
            Some(tree) => tree.draw(earnings, dice),
            None => dice.below(cells.len() as u32),
        };
        let second = space.any(first, dice)?;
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
        let (standing, cells) = (&mut self.standing, &mut population.cells);
        self.migration.play(standing.earnings.space, dice, cancel, |home, target| {
            let [mover, displaced] = [home, target].map(|cell| cells[cell as usize]);
            if mover != displaced {
                for (cell, former, now) in [(home, mover, displaced), (target, displaced, mover)] {
                    cells[cell as usize] = now;
                    standing.follow(cells, cell, former);
                }
            }
        })?;
        for _ in 0..population.cells.len() {
            check(cancel)?;
            if let Some((cell, strategy)) = self.update(&population.cells, dice)
                && let former = population.cells[cell as usize]
                && former != strategy
            {
                population.set(cell, strategy);
                self.standing.follow(&population.cells, cell, former);
            }
        }
        Ok(())
    }
}
