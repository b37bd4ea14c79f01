//! Two strategies in a crowd under one update rule, and the chain of takeovers that rare mutation gives.
//!
//! Chances are kept as logarithms, so none underflows.

use super::replicator::PayoffMatrix;
use crate::error::{Cancel, Result};
use crate::model::process::{Aggregate, Fitness, Rule, UpdateSettings};

/// A term this far below the largest, in natural logarithms, adds nothing even ten million times over.
const NEGLIGIBLE: f64 = 55.0;

/// A crowd whose agents are updated one at a time: by `fermi`, `moran` or `death-birth`.
#[derive(Clone, Copy)]
pub(crate) struct CrowdRule {
    pub agents: u32,
    pub update: UpdateSettings,
}

/// What one strategy earns from itself and from a foe, and then what that foe earns from it and from itself.
type PairPayoffs = [[f64; 2]; 2];

fn pair_of(PayoffMatrix(points): &PayoffMatrix, [own, foe]: [usize; 2]) -> PairPayoffs {
    [own, foe].map(|side| [points[side][own], points[side][foe]])
}

fn log_add(a: f64, b: f64) -> f64 {
    if a.min(b) == f64::NEG_INFINITY { a.max(b) } else { a.max(b) + libm::log1p(libm::exp(-(a - b).abs())) }
}

fn log_sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    terms.into_iter().fold(f64::NEG_INFINITY, log_add)
}

impl CrowdRule {
    /// The payoffs of an agent of each of a pair's strategies, when `count` agents play the first.
    fn payoffs_at(self, [[a, b], [c, d]]: PairPayoffs, count: u32) -> [f64; 2] {
        let UpdateSettings { payoff, self_play, .. } = self.update;
        let (agents, own, itself) = (f64::from(self.agents), f64::from(count), f64::from(self_play));
        let foes = agents - own;
        let divisor = if payoff == Aggregate::Mean { agents - 1.0 + itself } else { 1.0 };
        [a * (own - 1.0 + itself) + b * foes, c * own + d * (foes - 1.0 + itself)].map(|sum| sum / divisor)
    }

    /// The logarithms of the chances that one update adds an agent to the `count` of the first of two strategies with these
    /// `payoffs`, and that it takes one away. Both strategies must have agents.
    fn log_steps(self, payoffs: [f64; 2], count: u32) -> [f64; 2] {
        let UpdateSettings { rule, selection, fitness, .. } = self.update;
        let (agents, own) = (f64::from(self.agents), f64::from(count));
        let foes = agents - own;
        // The logarithm of the first strategy's fitness over the other's.
        let lead = match fitness {
            Fitness::Exponential => selection * (payoffs[0] - payoffs[1]),
            Fitness::Linear => {
                let [own, foe] =
                    payoffs.map(|payoff| self.update.linear_fitness(payoff).max(f64::MIN_POSITIVE));
                libm::log(own) - libm::log(foe)
            }
        };
        // The chance that the parent is one of so many agents that have this `lead` over so many `others`.
        let picked = |lead: f64, agents: f64, others: f64| -log_add(0.0, libm::log(others / agents) - lead);
        [(lead, own, foes), (-lead, foes, own)].map(|(lead, gainers, losers)| match rule {
            Rule::Moran => picked(lead, gainers, losers) + libm::log(losers / (agents - 1.0)),
            Rule::DeathBirth => libm::log(losers / agents) + picked(lead, gainers, losers - 1.0),
            _ => libm::log(losers / agents * gainers / (agents - 1.0)) + picked(lead, 1.0, 1.0),
        })
    }

    /// The expected change in one update of the `count` of the `pair`'s first strategy, when the rest play its second.
    pub fn gradient(self, payoffs: &PayoffMatrix, pair: [usize; 2], count: u32) -> f64 {
        self.gradient_from(self.payoffs_at(pair_of(payoffs, pair), count), count)
    }

    /// The same from the `payoffs` that an agent of each strategy has at that count.
    pub fn gradient_from(self, payoffs: [f64; 2], count: u32) -> f64 {
        if count == 0 || count == self.agents {
            return 0.0;
        }
        let [up, down] = self.log_steps(payoffs, count).map(libm::exp);
        // Chances that are equal differ by rounding.
        if (up - down).abs() <= 1e-14 * up { 0.0 } else { up - down }
    }

    /// By resident and invader, the logarithm of the chance that one invader takes over.
    pub(crate) fn log_fixations(self, payoffs: &PayoffMatrix, cancel: &Cancel) -> Result<Vec<Vec<f64>>> {
        let chance = |resident: usize, invader: usize| {
            cancel.check()?;
            let pair = pair_of(payoffs, [invader, resident]);
            Ok(match (self.update.rule, self.update.fitness) {
                (Rule::Fermi | Rule::Moran, Fitness::Exponential) => self.log_fixation(pair),
                _ => self.log_fixation_by_steps(&|count| self.payoffs_at(pair, count)),
            })
        };
        let row = |resident| (0..payoffs.0.len()).map(|invader| chance(resident, invader)).collect();
        (0..payoffs.0.len()).map(row).collect()
    }

    /// The log of the chance that one agent of the first of two strategies takes over, from their payoffs at every count.
    pub fn log_fixation_by_steps(self, payoffs_at: &dyn Fn(u32) -> [f64; 2]) -> f64 {
        let odds = (1..self.agents).scan(0.0, |odds, count| {
            let [up, down] = self.log_steps(payoffs_at(count), count);
            *odds += down - up;
            Some(*odds)
        });
        -log_sum(odds.chain([0.0]))
    }

    /// The same where the odds of a step down over a step up are exponential in the payoffs, which is far quicker.
    fn log_fixation(self, [[a, b], [c, d]]: PairPayoffs) -> f64 {
        let UpdateSettings { selection, payoff, self_play, .. } = self.update;
        let (agents, last) = (f64::from(self.agents), self.agents - 1);
        // For each other agent, j invaders each earn `lead + gain * j` more than a resident.
        let (lead, gain) = ((b - d) + (b - a) / (agents - 1.0), ((a - b) - (c - d)) / (agents - 1.0));
        let lead = if self_play { lead + (a - d) / (agents - 1.0) } else { lead };
        let selection = match payoff {
            Aggregate::Mean if self_play => selection * (agents - 1.0) / agents,
            Aggregate::Mean => selection,
            Aggregate::Sum => selection * (agents - 1.0),
        };
        let (lead, gain) = (selection * lead, selection * gain);
        if lead == 0.0 && gain == 0.0 {
            return -agents.ln();
        }
        let exponent = |k: u32| -f64::from(k) * (lead + gain * f64::from(k + 1) / 2.0);
        // The exponents lie on a parabola. Each side of its turn is summed from its high end, while that counts.
        let turn = ((-lead / gain) as u32).min(last - 1);
        let peak = [0, turn, turn + 1, last].map(exponent).into_iter().fold(f64::MIN, f64::max);
        let side = |(first, last): (u32, u32)| -> f64 {
            let falls = exponent(first) >= exponent(last);
            let terms = (0..=last - first)
                .map(|step| exponent(if falls { first + step } else { last - step }) - peak);
            terms.take_while(|term| *term > -NEGLIGIBLE).map(f64::exp).sum()
        };
        -peak - (side((0, turn)) + side((turn + 1, last))).ln()
    }
}

/// The long-run shares of a chain with these logarithmic rates, by Grassmann, Taksar and Heyman's method,
/// which never subtracts.
pub(crate) fn stationary(mut rates: Vec<Vec<f64>>) -> Vec<f64> {
    for last in (1..rates.len()).rev() {
        let (kept, removed) = rates.split_at_mut(last);
        let exits = &removed[0][..last];
        let leaving = log_sum(exits.iter().copied());
        for row in kept {
            let entering = row[last];
            row.iter_mut()
                .zip(exits)
                .for_each(|(rate, exit)| *rate = log_add(*rate, entering + (exit - leaving)));
            row[last] = entering - leaving;
        }
    }
    let mut weights = vec![0.0];
    for state in 1..rates.len() {
        weights.push(log_sum(weights.iter().zip(&rates).map(|(weight, row)| weight + row[state])));
    }
    let peak = weights.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = weights.iter().map(|weight| (weight - peak).exp()).sum();
    weights.into_iter().map(|weight| (weight - peak).exp() / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::process::{Process, Structure};
    use crate::model::random::Dice;

    #[test]
    fn the_shortened_sum_equals_the_textbook_one() {
        let mut dice = Dice::new(1);
        for case in 0..8000 {
            let points @ [[a, b], [c, d]] =
                [[0; 2]; 2].map(|row| row.map(|_| f64::from(dice.below(9)) - 4.0));
            let (agents, strength) = (2 + dice.below(300), dice.fraction().powi(4) * 10.0);
            let (payoff, self_play) = ([Aggregate::Mean, Aggregate::Sum][case % 2], case % 4 > 1);
            let foes = f64::from(agents - 1 + u32::from(self_play));
            let selection = if payoff == Aggregate::Sum { strength / foes } else { strength };
            let update = UpdateSettings {
                rule: Rule::Fermi,
                selection,
                fitness: Fitness::Exponential,
                payoff,
                self_play,
            };
            let fermi = CrowdRule { agents, update };
            let (agents, own, mut exponent) = (f64::from(agents), f64::from(self_play), 0.0);
            let exponents = (1..fermi.agents).map(f64::from).map(|j| {
                let lead = a * (j - 1.0 + own) + b * (agents - j) - c * j - d * (agents - j - 1.0 + own);
                exponent -= strength * lead / foes;
                exponent
            });
            let expected = -log_sum(exponents.chain([0.0]));
            assert!((fermi.log_fixation(points) - expected).abs() < 1e-8, "{points:?}, {agents}");
            for rule in [Rule::Fermi, Rule::Moran] {
                let by_steps = CrowdRule { update: UpdateSettings { rule, ..update }, ..fermi }
                    .log_fixation_by_steps(&|count| fermi.payoffs_at(points, count));
                assert!((by_steps - expected).abs() < 1e-8, "{rule:?}, {points:?}, {agents}");
            }
        }
    }

    #[test]
    fn the_steps_of_each_rule_are_those_that_tournaments_take() {
        let (mut dice, rules) = (Dice::new(1), [Rule::Fermi, Rule::Moran, Rule::DeathBirth]);
        for case in 0..2400 {
            let (rule, agents) = (rules[case % 3], 2 + dice.below(12));
            let update = UpdateSettings {
                rule,
                selection: dice.fraction() / 2.0,
                fitness: if rule != Rule::Fermi && case / 3 % 2 == 1 {
                    Fitness::Linear
                } else {
                    Fitness::Exponential
                },
                payoff: [Aggregate::Mean, Aggregate::Sum][case / 6 % 2],
                self_play: case / 12 % 2 == 1,
            };
            let pair = [[0; 2]; 2].map(|row| row.map(|_| dice.fraction()));
            let count = 1 + dice.below(agents - 1);
            let crowd = CrowdRule { agents, update };
            let steps = crowd.log_steps(crowd.payoffs_at(pair, count), count).map(f64::exp);
            let process = Process::new(update, &pair.map(Vec::from), 0.0, Structure::Crowd(agents), 0.0);
            for (_, to, chance) in process.changes(&[count, agents - count]) {
                assert!((chance - steps[to]).abs() < 1e-10, "{update:?}, {count} of {agents}");
            }
        }
    }
}
