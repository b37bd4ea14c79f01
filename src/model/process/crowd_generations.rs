//! Updates of a whole crowd at once. Agents of one strategy have the same chances, so they are drawn together.

use super::model::UpdateModel;
use super::population::{Kernel, Population};
use super::settings::Rule;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::binomial;

pub(super) struct CrowdGenerations<'a> {
    model: &'a UpdateModel,
    before: Vec<u32>,
    earned: Vec<i64>,
    payoffs: Vec<f64>,
    /// By strategy, a weight in proportion to the chance of being taken by an agent that does not mutate.
    parents: Vec<f64>,
    /// By strategy, the chance of being taken, and the chance that it or any later strategy is taken.
    chances: Vec<[f64; 2]>,
}

impl CrowdGenerations<'_> {
    pub fn new(model: &UpdateModel) -> CrowdGenerations<'_> {
        let all = model.payoffs.strategies;
        let (before, earned, chances) = (vec![0; all], vec![0; all], vec![[0.0; 2]; all]);
        CrowdGenerations { model, before, earned, payoffs: vec![0.0; all], parents: vec![0.0; all], chances }
    }

    fn weigh_parents(&mut self) {
        let (model, counts) = (self.model, &self.before);
        let neighbours = counts.iter().sum::<u32>() - 1;
        for (strategy, &count) in counts.iter().enumerate() {
            self.earned[strategy] =
                if count > 0 { model.earned_in_crowd(strategy, counts) } else { i64::MIN };
            self.payoffs[strategy] = model.payoff(self.earned[strategy], neighbours);
        }
        if model.settings.rule == Rule::WrightFisher {
            return model.weigh_crowd(&self.payoffs, |strategy| counts[strategy], &mut self.parents);
        }
        let best = self.earned.iter().max();
        for (weight, earned) in self.parents.iter_mut().zip(&self.earned) {
            *weight = f64::from(Some(earned) == best);
        }
    }
}

impl Kernel for CrowdGenerations<'_> {
    fn play_round(&mut self, population: &mut Population, dice: &mut Dice, _: &Cancel) -> Result<(), Halt> {
        self.before.copy_from_slice(&population.counts);
        self.weigh_parents();
        let (mutation, total) = (self.model.mutation, self.parents.iter().sum::<f64>());
        for (from, mut agents) in self.before.iter().copied().enumerate().filter(|&(_, agents)| agents > 0) {
            let keeps = self.model.settings.rule == Rule::ImitateBest && self.parents[from] > 0.0;
            let mut later = 0.0;
            for (to, chances) in self.chances.iter_mut().enumerate().rev() {
                let inherits = if keeps { f64::from(to == from) } else { self.parents[to] / total };
                let chance = (1.0 - mutation) * inherits + mutation / self.parents.len() as f64;
                later += chance;
                *chances = [chance, later];
            }
            for (to, &[chance, later]) in
                self.chances.iter().enumerate().filter(|(_, chances)| chances[0] > 0.0)
            {
                let taking = binomial(agents, chance / later, dice);
                agents -= taking;
                if to != from {
                    population.change(from, to, taking);
                }
            }
        }
        Ok(())
    }
}
