//! Samplers that stand for many draws. Any change to what they return needs a new `ENGINE_VERSION`.

use crate::model::random::Dice;

/// The number of failures before a success.
#[derive(Clone, Copy)]
pub(crate) struct Geometric(f64);

impl Geometric {
    pub fn new(chance: f64) -> Geometric {
        Geometric(if chance > 0.0 { -1.0 / libm::log1p(-chance.min(1.0)) } else { f64::INFINITY })
    }

    #[inline(always)]
    pub fn draw(self, dice: &mut Dice) -> u64 {
        // The draw is never 0 or 1, so that a chance of 0 always gives the largest number.
        let uniform = ((dice.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64;
        (-libm::log(uniform) * self.0) as u64
    }
}

/// Trials with one chance, at the cost of a draw for each success.
pub(crate) struct Trials {
    gaps: Geometric,
    failures: u64,
}

impl Trials {
    pub fn new(chance: f64, dice: &mut Dice) -> Trials {
        let gaps = Geometric::new(chance);
        Trials { gaps, failures: if chance > 0.0 { gaps.draw(dice) } else { u64::MAX } }
    }

    /// The first success among the trials numbered `from..to`. Uses up the trials until there.
    #[inline(always)]
    pub fn first(&mut self, from: usize, to: usize, dice: &mut Dice) -> Option<usize> {
        if let Some(left) = self.failures.checked_sub((to - from) as u64) {
            self.failures = left;
            return None;
        }
        Some(from + std::mem::replace(&mut self.failures, self.gaps.draw(dice)) as usize)
    }

    /// Uses up the failures before the next success, but no more than `most`. Returns their number.
    pub fn pass(&mut self, most: u32) -> u32 {
        let passed = self.failures.min(most.into());
        self.failures -= passed;
        passed as u32
    }

    #[inline(always)]
    pub fn succeeds(&mut self, dice: &mut Dice) -> bool {
        self.first(0, 1, dice).is_some()
    }
}

/// Draws an index in proportion to its weight, and never one whose weight is 0. Some weight must be above 0.
#[inline(always)]
pub(crate) fn weighted(weights: &[f64], dice: &mut Dice) -> usize {
    weighted_at(weights, dice.fraction())
}

/// The index that [`weighted`] gives if it draws this `fraction`.
#[inline(always)]
pub(crate) fn weighted_at(weights: &[f64], fraction: f64) -> usize {
    let drawn = fraction * weights.iter().sum::<f64>();
    let (mut sum, mut chosen) = (0.0, 0);
    for (place, &weight) in weights.iter().enumerate() {
        chosen = std::hint::select_unpredictable((sum <= drawn) & (weight > 0.0), place, chosen);
        sum += weight;
    }
    chosen
}

/// The number of successes, at a cost that does not grow with the trials.
pub(crate) fn binomial(trials: u32, chance: f64, dice: &mut Dice) -> u32 {
    if chance > 0.5 {
        return trials - binomial(trials, 1.0 - chance, dice);
    }
    if trials == 0 || chance <= 0.0 {
        return 0;
    }
    let (n, odds) = (f64::from(trials), chance / (1.0 - chance));
    if n * chance >= 10.0 {
        return binomial_by_rejection(n, chance, dice);
    }
    let (mut left, mut mass, mut successes) = (dice.fraction(), libm::exp(n * libm::log1p(-chance)), 0);
    while left >= mass && mass > 0.0 && successes < trials {
        left -= mass;
        mass *= odds * f64::from(trials - successes) / f64::from(successes + 1);
        successes += 1;
    }
    successes
}

/// Hörmann's transformed rejection with squeeze (1993), in his notation. It needs a mean of at least 10.
fn binomial_by_rejection(n: f64, p: f64, dice: &mut Dice) -> u32 {
    let deviation = libm::sqrt(n * p * (1.0 - p));
    let b = 1.15 + 2.53 * deviation;
    let a = -0.0873 + 0.0248 * b + 0.01 * p;
    let log_mass = |k: f64| k * libm::log(p / (1.0 - p)) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    loop {
        let (u, v) = (dice.fraction() - 0.5, dice.fraction());
        let edge = 0.5 - u.abs();
        let k = libm::floor((2.0 * a / edge + b) * u + n * p + 0.5);
        if !(0.0..=n).contains(&k) {
            continue;
        }
        let height = v * (2.83 + 5.1 / b) * deviation / (a / (edge * edge) + b);
        if (edge >= 0.07 && v <= 0.92 - 4.2 / b)
            || libm::log(height) <= log_mass(k) - log_mass(libm::floor((n + 1.0) * p))
        {
            return k as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binomial_draws_have_the_binomial_distribution() {
        let mut dice = Dice::new(1);
        for (trials, chance) in
            [(7, 0.3), (20, 0.5), (100, 0.89), (5000, 0.4), (10_000_000, 3e-7), (10_000_000, 1e-4)]
        {
            let (n, mut seen) = (f64::from(trials), [0.0; 5001]);
            (0..200_000).for_each(|_| seen[binomial(trials, chance, &mut dice) as usize] += 1.0);
            let terms = (0..=trials.min(5000)).filter_map(|k| {
                let (found, k) = (seen[k as usize], f64::from(k));
                let ways = libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
                let expected = 200_000.0 * (ways + k * chance.ln() + (n - k) * (-chance).ln_1p()).exp();
                (expected > 10.0).then(|| (found - expected).powi(2) / expected)
            });
            let (classes, chi_square) = (terms.clone().count() as f64, terms.sum::<f64>());
            assert!(chi_square < classes + 4.0 * (2.0 * classes).sqrt(), "{trials} × {chance}: {chi_square}");
        }
    }

    #[test]
    fn chances_of_zero_and_one_are_exact() {
        let dice = &mut Dice::new(1);
        for _ in 0..1000 {
            assert_eq!([0.0, 1.0].map(|chance| Geometric::new(chance).draw(dice)), [u64::MAX, 0]);
            assert_eq!([0.0, 1.0].map(|chance| binomial(50, chance, dice)), [0, 50]);
            assert_eq!(weighted(&[0.0, 5e-324, 0.0], dice), 1);
        }
    }
}
