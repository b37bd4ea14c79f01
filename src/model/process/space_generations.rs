//! Updates of a whole space at once, cell by cell.

use super::earnings::Earnings;
use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::Neighbourhood;
use super::population::{Kernel, Population, check};
use super::settings::Rule;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

pub(super) struct SpaceGenerations<'a, N> {
    earnings: Earnings<'a, N>,
    mutation: Trials,
    migration: ProcessMigration,
    before: Vec<u8>,
    candidates: Vec<u32>,
    best_paid: Vec<u8>,
    /// Whether the next round is to add the payoff with which it starts to the sum.
    owes_payoff: bool,
}

impl<'a, N: Neighbourhood> SpaceGenerations<'a, N> {
    pub fn new(model: &'a UpdateModel, space: N, mutation: Trials, migration: ProcessMigration) -> Self {
        SpaceGenerations {
            earnings: Earnings::new(model, space),
            mutation,
            migration,
            before: Vec::new(),
            candidates: Vec::new(),
            best_paid: Vec::new(),
            owes_payoff: false,
        }
    }

    #[inline(always)]
    fn successor(&mut self, cell: u32, around: &[u32], dice: &mut Dice) -> u8 {
        let Self { earnings, before, candidates, best_paid, .. } = self;
        let own = before[cell as usize];
        if around.iter().all(|&other| before[other as usize] == own) {
            return own;
        }
        if earnings.model.settings.rule == Rule::WrightFisher {
            candidates.clear();
            candidates.extend(around.iter().chain([&cell]));
            return earnings.by_fitness(before, candidates, dice);
        }
        let best = around
            .iter()
            .fold(cell, |best, &other| if earnings.compare(other, best).is_gt() { other } else { best });
        let tied = around.iter().chain([&cell]).filter(|&&other| earnings.compare(other, best).is_eq());
        best_paid.clear();
        best_paid.extend(tied.map(|&other| before[other as usize]));
        if best_paid.contains(&own) {
            return own;
        }
        best_paid.sort_unstable();
        best_paid.dedup();
        best_paid[if best_paid.len() > 1 { dice.below(best_paid.len() as u32) as usize } else { 0 }]
    }
}

impl<N: Neighbourhood> Kernel for SpaceGenerations<'_, N> {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        let (model, space, spare) = (self.earnings.model, self.earnings.space, &mut [0; 8]);
        self.migration.play(space, &mut population.cells, dice, cancel)?;
        self.before.clone_from(&population.cells);
        self.earnings.reckon(&self.before, cancel)?;
        if std::mem::take(&mut self.owes_payoff) {
            population.payoff_sum += self.earnings.mean_payoff();
        }
        for cell in (0..self.before.len() as u32).filter(|&cell| space.degree(cell) > 0) {
            check(cancel)?;
            let strategy = match self.mutation.succeeds(dice) {
                true => model.mutant(dice),
                false => self.successor(cell, space.around(cell, spare), dice),
            };
            population.set(cell, strategy);
        }
        Ok(())
    }

    fn mean_payoff(
        &mut self,
        _: &UpdateModel,
        population: &Population,
        cancel: &Cancel,
    ) -> Result<f64, Halt> {
        self.earnings.reckon(&population.cells, cancel).map(|()| self.earnings.mean_payoff())
    }

    fn defers_payoff(&mut self) -> bool {
        self.owes_payoff = self.migration.is_none();
        self.owes_payoff
    }
}
