//! Payoffs and fitness, as every kernel computes them.

use super::payoffs::PayoffUnits;
use super::settings::{Aggregate, UpdateSettings};
use crate::model::random::Dice;

#[derive(Clone, PartialEq)]
pub(super) struct UpdateModel {
    pub settings: UpdateSettings,
    pub payoffs: PayoffUnits,
    pub mutation: f64,
}

impl UpdateModel {
    /// The units that an agent earns from itself.
    #[inline(always)]
    pub fn own_units(&self, strategy: usize) -> i64 {
        if self.settings.self_play { self.payoffs.of(strategy)[strategy] } else { 0 }
    }

    /// What the units earned by an agent with so many neighbours are divided by.
    #[inline(always)]
    pub fn divisor(&self, neighbours: u32) -> u32 {
        match self.settings.payoff {
            Aggregate::Mean => (neighbours + u32::from(self.settings.self_play)).max(1),
            Aggregate::Sum => 1,
        }
    }

    /// The payoff of an agent that earned these units.
    #[inline(always)]
    pub fn payoff(&self, earned: i64, neighbours: u32) -> f64 {
        // Dividing twice gives equal means the same bits, whatever their numbers of terms.
        earned as f64 / f64::from(self.divisor(neighbours)) / self.payoffs.scale
    }

    /// The least payoff of an agent with so many neighbours.
    pub fn least_payoff(&self, strategy: usize, neighbours: u32) -> f64 {
        let least = self.payoffs.of(strategy).iter().min().unwrap_or(&0);
        self.payoff(least * i64::from(neighbours) + self.own_units(strategy), neighbours)
    }

    /// The units that an agent earns in a crowd with these counts, its own among them.
    pub fn earned_in_crowd(&self, strategy: usize, counts: &[u32]) -> i64 {
        let units = self.payoffs.of(strategy);
        let from_all: i64 = units.iter().zip(counts).map(|(units, &count)| units * i64::from(count)).sum();
        from_all - units[strategy] + self.own_units(strategy)
    }

    /// The mean payoff, given the units that all `agents` have `earned` and the number of `neighbours` of each.
    pub fn mean_payoff(&self, earned: i128, agents: u32, neighbours: u32) -> f64 {
        // Nearly every sum fits 64 bits, which convert many times as fast.
        let earned = i64::try_from(earned).map_or_else(|_| wide_to_float(earned), |small| small as f64);
        earned / (f64::from(agents) * f64::from(self.divisor(neighbours)) * self.payoffs.scale)
    }

    pub fn mean_in_crowd(&self, counts: &[u32]) -> f64 {
        let living = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        let earned =
            living.map(|(own, &count)| i128::from(count) * i128::from(self.earned_in_crowd(own, counts)));
        let agents = counts.iter().sum();
        self.mean_payoff(earned.sum(), agents, agents - 1)
    }

    /// Fills `weights` in proportion to the total fitness of each strategy's `candidates`.
    pub fn weigh_crowd(&self, payoffs: &[f64], candidates: impl Fn(usize) -> u32, weights: &mut [f64]) {
        let present = (0..payoffs.len()).filter(|&strategy| candidates(strategy) > 0);
        let best = present.clone().map(|strategy| payoffs[strategy]).fold(f64::MIN, f64::max);
        weights.fill(0.0);
        for strategy in present {
            weights[strategy] =
                f64::from(candidates(strategy)) * self.settings.weight(payoffs[strategy], best);
        }
    }

    #[inline(always)]
    pub fn mutant(&self, dice: &mut Dice) -> u8 {
        dice.below(self.payoffs.strategies as u32) as u8
    }
}

/// Converts a sum that exceeds 64 bits. If this were inlined, the compiler would do the slow conversion for every sum.
#[cold]
#[inline(never)]
fn wide_to_float(sum: i128) -> f64 {
    sum as f64
}
