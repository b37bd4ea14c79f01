//! Imitation by the Fermi rule with rare mutation. Chances are kept as logarithms, so none underflows.

use super::replicator::PayoffMatrix;
use crate::error::{Cancel, Result};
use crate::model::process::Aggregate;

/// A term this far below the largest, in natural logarithms, adds nothing even ten million times over.
const NEGLIGIBLE: f64 = 55.0;

#[derive(Clone, Copy)]
pub(crate) struct Fermi {
    pub agents: u32,
    pub selection: f64,
    pub payoff: Aggregate,
    /// Whether an agent also earns from itself.
    pub self_play: bool,
}

fn log_add(a: f64, b: f64) -> f64 {
    if a.min(b) == f64::NEG_INFINITY { a.max(b) } else { a.max(b) + (-(a - b).abs()).exp().ln_1p() }
}

fn log_sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    terms.into_iter().fold(f64::NEG_INFINITY, log_add)
}

impl Fermi {
    /// By resident and invader, the logarithm of the chance that one invader takes over.
    pub(crate) fn log_fixations(
        self,
        PayoffMatrix(points): &PayoffMatrix,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f64>>> {
        let chance = |resident: usize, invader: usize| {
            cancel.check()?;
            let pair = [invader, resident].map(|own| [points[own][invader], points[own][resident]]);
            Ok(self.log_fixation(pair))
        };
        let row = |resident| (0..points.len()).map(|invader| chance(resident, invader)).collect();
        (0..points.len()).map(row).collect()
    }

    /// The log of the fixation chance, from the invader's and the resident's points against invader and resident.
    fn log_fixation(self, [[a, b], [c, d]]: [[f64; 2]; 2]) -> f64 {
        let (agents, last) = (f64::from(self.agents), self.agents - 1);
        // For each other agent, j invaders each earn `lead + gain * j` more than a resident.
        let (lead, gain) = ((b - d) + (b - a) / (agents - 1.0), ((a - b) - (c - d)) / (agents - 1.0));
        let lead = if self.self_play { lead + (a - d) / (agents - 1.0) } else { lead };
        let selection = match self.payoff {
            Aggregate::Mean if self.self_play => self.selection * (agents - 1.0) / agents,
            Aggregate::Mean => self.selection,
            Aggregate::Sum => self.selection * (agents - 1.0),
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
            let fermi = Fermi { agents, selection, payoff, self_play };
            let (agents, own, mut exponent) = (f64::from(agents), f64::from(self_play), 0.0);
            let exponents = (1..fermi.agents).map(f64::from).map(|j| {
                let lead = a * (j - 1.0 + own) + b * (agents - j) - c * j - d * (agents - j - 1.0 + own);
                exponent -= strength * lead / foes;
                exponent
            });
            let expected = -log_sum(exponents.chain([0.0]));
            assert!((fermi.log_fixation(points) - expected).abs() < 1e-8, "{points:?}, {agents}");
        }
    }
}
