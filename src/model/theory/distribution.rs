//! The exact stationary distribution of a crowd with mutation, over all the ways to divide it among the strategies.
//!
//! Selection can make one state 10^1000 times as likely as another, and a crowd can stay in one for as long. A solver
//! that subtracts, as LU does, then returns noise. Both solvers here only add, multiply and divide, in a fixed order.

mod elimination;
mod iteration;
mod wide;

use rustc_hash::FxHashMap;

use self::elimination::Transitions;
use self::wide::Wide;
use super::crowd_rule::CrowdRule;
use super::replicator::PayoffMatrix;
use crate::error::{Cancel, Result};
use crate::model::process::{Process, Structure};

pub(crate) const MOST_STATES: u64 = 25_000;

/// The most multiplications of an elimination, which take about a second. A chain that needs more has many
/// strategies and few agents, and is quicker to iterate.
const MOST_ELIMINATION: u64 = 2_000_000_000;

pub(crate) struct CountDistribution {
    /// The agents of each strategy in each state.
    pub states: Vec<Vec<u32>>,
    pub probabilities: Vec<f64>,
}

/// The number of ways to divide the `agents` among the `strategies`, unless it is over [`MOST_STATES`].
pub(crate) fn count_states(agents: u32, strategies: usize) -> Option<u64> {
    (1..strategies as u64).try_fold(1, |ways, bars| {
        Some(ways * (u64::from(agents) + bars) / bars).filter(|ways| *ways <= MOST_STATES)
    })
}

/// Adds every state that shares `agents` among the `strategies` that `counts` lacks, in lexicographic order.
fn add_states(counts: &mut Vec<u32>, agents: u32, strategies: usize, states: &mut Vec<Vec<u32>>) {
    if counts.len() + 1 == strategies {
        return states.push([counts, &[agents][..]].concat());
    }
    for count in 0..=agents {
        counts.push(count);
        add_states(counts, agents - count, strategies, states);
        counts.pop();
    }
}

impl CrowdRule {
    pub fn process(self, PayoffMatrix(points): &PayoffMatrix, mutation: f64) -> Process {
        Process::new(self.update, points, mutation, Structure::Crowd(self.agents), 0.0)
    }

    fn chain(
        self,
        payoffs: &PayoffMatrix,
        mutation: f64,
        cancel: &Cancel,
    ) -> Result<(Vec<Vec<u32>>, Transitions<f64>)> {
        let (process, mut states) = (self.process(payoffs, mutation), Vec::new());
        add_states(&mut Vec::new(), self.agents, payoffs.0.len(), &mut states);
        let numbers: FxHashMap<&[u32], u32> = states.iter().map(Vec::as_slice).zip(0..).collect();
        let onward = |counts: &Vec<u32>| {
            let mut next = counts.clone();
            let lead = |(from, to, chance): (usize, usize, f64)| {
                next.copy_from_slice(counts);
                (next[from], next[to]) = (next[from] - 1, next[to] + 1);
                // With mutation every change can happen, even one whose chance was rounded to 0.
                (numbers[&next[..]], chance.max(f64::MIN_POSITIVE))
            };
            cancel.check().map(|()| process.changes(counts).into_iter().map(lead).collect())
        };
        let transitions = states.iter().map(onward).collect::<Result<_>>()?;
        Ok((states, transitions))
    }

    /// The distribution at a `mutation` above 0, or None if the chain is too large to solve.
    pub fn distribution(
        self,
        payoffs: &PayoffMatrix,
        mutation: f64,
        cancel: &Cancel,
    ) -> Result<Option<CountDistribution>> {
        if count_states(self.agents, payoffs.0.len()).is_none() {
            return Ok(None);
        }
        let (states, transitions) = self.chain(payoffs, mutation, cancel)?;
        let weights = match elimination::work(&transitions) <= MOST_ELIMINATION {
            true => Some(elimination::solve(&transitions, cancel)?),
            false => iteration::solve(&transitions, cancel)?,
        };
        Ok(weights.map(|weights| CountDistribution { states, probabilities: probabilities(&weights) }))
    }
}

fn probabilities(weights: &[Wide]) -> Vec<f64> {
    let total: Wide = weights.iter().copied().sum();
    weights.iter().map(|&weight| (weight / total).into()).collect()
}

impl CountDistribution {
    /// Each strategy's mean share of the agents.
    pub fn shares(&self) -> Vec<f64> {
        let agents = f64::from(self.states[0].iter().sum::<u32>());
        let mean = |own: usize| {
            self.states
                .iter()
                .zip(&self.probabilities)
                .map(|(counts, chance)| f64::from(counts[own]) * chance)
                .sum::<f64>()
        };
        (0..self.states[0].len()).map(|own| mean(own) / agents).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::process::{Aggregate, Fitness, Rule, UpdateSettings};
    use crate::model::random::Dice;

    fn crowd(rule: Rule, agents: u32, selection: f64) -> CrowdRule {
        let (fitness, payoff) = (Fitness::Exponential, Aggregate::Mean);
        CrowdRule { agents, update: UpdateSettings { rule, selection, fitness, payoff, self_play: false } }
    }

    #[test]
    fn iterating_agrees_with_eliminating_also_where_a_crowd_sticks_for_ages() {
        let (mut dice, cancel) = (Dice::new(1), Cancel::default());
        for case in 0..180 {
            let (strategies, agents) = [(4, 11), (5, 7), (7, 4), (12, 3)][case % 4];
            // A bonus on the diagonal holds a crowd at one strategy, and a penalty holds it at a mixture.
            let diagonal = [0.0, 2.0, -2.0][case / 4 % 3];
            let mut row =
                |own| (0..strategies).map(|foe| dice.fraction() + diagonal * f64::from(own == foe)).collect();
            let payoffs = PayoffMatrix((0..strategies).map(&mut row).collect());
            let rule = [Rule::Fermi, Rule::Moran, Rule::DeathBirth][dice.below(3) as usize];
            let (selection, mutation) =
                ([0.0, 1.0, 30.0][case / 12 % 3], [0.9, 0.05, 1e-3, 1e-7, 1e-14][case / 36]);
            let (_, transitions) = crowd(rule, agents, selection).chain(&payoffs, mutation, &cancel).unwrap();
            let iterated =
                iteration::solve(&transitions, &cancel).unwrap().unwrap_or_else(|| panic!("case {case}"));
            let eliminated = elimination::solve(&transitions, &cancel).unwrap();
            for (found, exact) in probabilities(&iterated).into_iter().zip(probabilities(&eliminated)) {
                assert!(
                    (found - exact).abs() <= 1e-8 * exact + 1e-300,
                    "case {case}: {found} against {exact}"
                );
            }
        }
    }

    /// The states between two that are all of one strategy are rarer than the least `f64`.
    #[test]
    fn strategies_that_are_alike_get_equal_shares_however_deep_the_valleys_between_them() {
        for (strategies, agents) in [(2, 20_000), (3, 90)] {
            let row = |own| (0..strategies).map(|foe| f64::from(own == foe)).collect();
            let payoffs = PayoffMatrix((0..strategies).map(row).collect());
            let found = crowd(Rule::Fermi, agents, 100.0)
                .distribution(&payoffs, 1e-12, &Cancel::default())
                .unwrap()
                .unwrap();
            assert!(found.probabilities.contains(&0.0));
            assert!(
                found.shares().iter().all(|share| (share * f64::from(strategies) - 1.0).abs() < 1e-8),
                "{:?}",
                found.shares()
            );
        }
    }

    #[test]
    fn states_are_counted_up_to_the_limit() {
        let counts = [(150, 3), (24_999, 2), (25_000, 2), (2, 200), (10_000_000, 250), (7, 1)];
        assert_eq!(
            counts.map(|(agents, strategies)| count_states(agents, strategies)),
            [Some(11_476), Some(25_000), None, Some(20_100), None, Some(1)]
        );
    }
}
