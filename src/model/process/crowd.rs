//! Asynchronous updates in a crowd, on counts. Updates that can change nothing are skipped in one draw.

use super::model::UpdateModel;
use super::population::{Kernel, Population, check};
use super::settings::Rule;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::{Geometric, weighted};

/// What the next update may do to a crowd of two or more.
pub(super) struct Chances<'a> {
    model: &'a UpdateModel,
    agents: u32,
    /// By strategy, the units that one of its agents earns.
    earned: Vec<i64>,
    payoffs: Vec<f64>,
    /// By strategy, the chance that one of its agents faces a parent of another. Then the same for mutating.
    events: Vec<f64>,
    /// By strategy, a weight in proportion to the chance of being the parent.
    parents: Vec<f64>,
    other_parents: Vec<f64>,
}

impl<'a> Chances<'a> {
    pub fn new(model: &'a UpdateModel, counts: &[u32]) -> Chances<'a> {
        let zeros = |each: usize| vec![0.0; each * counts.len()];
        let mut chances = Chances {
            model,
            agents: counts.iter().sum(),
            earned: (0..counts.len()).map(|strategy| model.earned_in_crowd(strategy, counts)).collect(),
            payoffs: zeros(1),
            events: zeros(2),
            parents: zeros(1),
            other_parents: zeros(1),
        };
        chances.reckon(counts);
        chances
    }

    fn reckon(&mut self, counts: &[u32]) {
        let (model, agents) = (self.model, f64::from(self.agents));
        for (payoff, &earned) in self.payoffs.iter_mut().zip(&self.earned) {
            *payoff = model.payoff(earned, self.agents - 1);
        }
        if model.settings.rule == Rule::Fermi {
            self.parents.iter_mut().zip(counts).for_each(|(weight, &count)| *weight = count.into());
        } else {
            model.weigh_crowd(&self.payoffs, |strategy| counts[strategy], &mut self.parents);
        }
        let total: f64 = self.parents.iter().sum();
        for (strategy, (&count, &own)) in counts.iter().zip(&self.parents).enumerate() {
            let (count, others) = (f64::from(count), total - own);
            let [faces_other, is_replaced] = match model.settings.rule {
                _ if count == 0.0 => [0.0; 2],
                Rule::Moran => {
                    [count * others, count * total - own].map(|pairs| pairs / total / (agents - 1.0))
                }
                _ if count == 1.0 => [1.0 / agents; 2],
                _ => [count / agents * others / (total - own / count), count / agents],
            };
            self.events[strategy] = faces_other * (1.0 - model.mutation);
            self.events[counts.len() + strategy] = is_replaced * model.mutation;
        }
    }

    /// The weights of the parents that are not of the strategy `replaced`.
    fn other_parents(&mut self, replaced: usize, counts: &[u32]) -> &[f64] {
        if self.model.settings.rule == Rule::DeathBirth && counts[replaced] == 1 {
            // The dead agent is no candidate, and beside its fitness the others' may have come out as 0.
            let count = |strategy| if strategy == replaced { 0 } else { counts[strategy] };
            self.model.weigh_crowd(&self.payoffs, count, &mut self.other_parents);
        } else {
            self.other_parents.copy_from_slice(&self.parents);
            self.other_parents[replaced] = 0.0;
        }
        &self.other_parents
    }

    /// The chance that facing a parent of `to` changes an agent of `from`.
    fn adopts(&self, from: usize, to: usize) -> f64 {
        match self.model.settings.rule {
            Rule::Fermi => self.model.settings.fermi(self.payoffs[to] - self.payoffs[from]),
            _ => 1.0,
        }
    }

    /// The chance that the next update changes an agent of `from` into one of `to`.
    pub fn of_change(&mut self, from: usize, to: usize, counts: &[u32]) -> f64 {
        let (faces_other, mutates) =
            (self.events[from], self.events[counts.len() + from] / counts.len() as f64);
        if faces_other == 0.0 || counts[to] == 0 {
            return mutates;
        }
        let parents = self.other_parents(from, counts);
        mutates + faces_other * (parents[to] / parents.iter().sum::<f64>()) * self.adopts(from, to)
    }

    fn idle_updates(&self) -> Geometric {
        Geometric::new(self.events.iter().sum())
    }

    /// Plays an update that is not idle. Returns whether it changed a strategy.
    fn play_event(&mut self, population: &mut Population, dice: &mut Dice) -> bool {
        let (event, strategies) = (weighted(&self.events, dice), self.parents.len());
        let (from, to) = match event.checked_sub(strategies) {
            Some(mutant) => (mutant, dice.below(strategies as u32) as usize),
            None => (event, weighted(self.other_parents(event, &population.counts), dice)),
        };
        if from == to || (event < strategies && dice.fraction() >= self.adopts(from, to)) {
            return false;
        }
        population.change(from, to, 1);
        for (strategy, earned) in self.earned.iter_mut().enumerate() {
            let units = self.model.payoffs.of(strategy);
            *earned += units[to] - units[from];
        }
        self.reckon(&population.counts);
        true
    }
}

/// The kernel that recomputes the chances after each change.
pub(super) struct CrowdProcess<'a> {
    chances: Chances<'a>,
    gaps: Geometric,
    /// The idle updates before the next event, which may be rounds away.
    idle: u64,
}

impl<'a> CrowdProcess<'a> {
    pub fn new(model: &'a UpdateModel, counts: &[u32], dice: &mut Dice) -> CrowdProcess<'a> {
        let chances = Chances::new(model, counts);
        let gaps = chances.idle_updates();
        CrowdProcess { chances, gaps, idle: gaps.draw(dice) }
    }
}

impl Kernel for CrowdProcess<'_> {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        let mut updates = u64::from(self.chances.agents);
        while self.idle < updates {
            check(cancel)?;
            updates -= self.idle + 1;
            if self.chances.play_event(population, dice) {
                self.gaps = self.chances.idle_updates();
            }
            self.idle = self.gaps.draw(dice);
        }
        self.idle -= updates;
        Ok(())
    }
}
