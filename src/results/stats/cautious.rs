//! Intervals for means between 0 and 1 that hold for rare events and small samples, at any level.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::interval::Estimate;
use super::special::{beta_quantile, normal_cdf, normal_quantile};

/// The chance that a 95% interval, or a family of them, misses.
pub(crate) const RISK: f64 = 0.05;

/// Values between 0 and 1, in summary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fractions {
    pub count: f64,
    pub mean: f64,
    /// The sum of squared distances from the mean.
    pub squares: f64,
}

impl Fractions {
    /// Values that are 1 for a hit and otherwise 0.
    pub fn of_hits(hits: u64, trials: u64) -> Fractions {
        let (count, mean) = (trials as f64, hits as f64 / trials as f64);
        Fractions { count, mean, squares: count * mean * (1.0 - mean) }
    }

    /// The 95% interval of a measure. It is NaN without values.
    pub fn measured(self) -> Estimate {
        thread_local! {
            // Finding an interval is slow, and a sweep's wins and survivals come to the same few counts repeatedly.
            static KNOWN: RefCell<FxHashMap<[u64; 3], Estimate>> = RefCell::default();
        }
        if self.count == 0.0 {
            return Estimate::without_interval(f64::NAN);
        }
        KNOWN.with_borrow_mut(|known| {
            if known.len() >= 3000 {
                known.clear();
            }
            *known.entry(self.bits()).or_insert_with(|| self.interval(RISK))
        })
    }

    /// Whether the true mean is above `level`. A yes is wrong with a chance of at most `risk`, on any processor alike.
    pub fn is_above(self, level: f64, risk: f64) -> bool {
        self.mean > level && self.lower_bound(risk) > level
    }

    fn bits(self) -> [u64; 3] {
        [self.count, self.mean, self.squares].map(f64::to_bits)
    }

    /// Gaffke's interval, which misses with a chance of `risk`. For hits it is Clopper and Pearson's.
    pub fn interval(self, risk: f64) -> Estimate {
        let mirrored = Fractions { mean: 1.0 - self.mean, ..self };
        let (low, high) = (self.lower_bound(risk / 2.0), 1.0 - mirrored.lower_bound(risk / 2.0));
        Estimate { value: self.mean, low: low.min(self.mean), high: high.max(self.mean) }
    }

    /// A quantile of the randomly weighted mean of the values and one more 0, taken to have a beta law.
    fn lower_bound(self, tail: f64) -> f64 {
        if self.mean <= 0.0 {
            return 0.0;
        }
        let count = self.count + 1.0;
        let mean = self.mean * self.count / count;
        let widest = mean * (1.0 - mean);
        let variance = ((self.squares + self.mean * mean) / count).min(widest) / (count + 1.0);
        let size = widest / variance - 1.0;
        beta_quantile(mean * size, (1.0 - mean) * size, tail)
    }
}

/// Intervals for differences between independent means, all at one risk.
///
/// The normal quantile of the risk is split between the two, as the sides of a right triangle, in the way that
/// makes the interval widest. Adding their whole margins in squares would miss too often near 0 and 1.
pub(crate) struct Differences {
    /// For the first side and the second, its risk in each split.
    risks: [[f64; 5]; 2],
    /// A sample's intervals are slow to find, and it may be set against hundreds of others.
    known: [FxHashMap<[u64; 3], [Estimate; 5]>; 2],
}

impl Differences {
    const MOST_KNOWN: usize = 50_000;

    pub fn new(risk: f64) -> Differences {
        let quantile = normal_quantile(risk / 2.0);
        let risk_of = |side: usize, step: usize| {
            let (sine, cosine) = libm::sincos(step as f64 * std::f64::consts::FRAC_PI_8);
            2.0 * normal_cdf(quantile * [cosine, sine][side])
        };
        Differences {
            risks: [0, 1].map(|side| std::array::from_fn(|step| risk_of(side, step))),
            known: Default::default(),
        }
    }

    /// The mean of the second less that of the first.
    pub fn between(&mut self, samples: [Fractions; 2]) -> Estimate {
        let [firsts, seconds] = [0, 1].map(|side| {
            let (sample, known) = (samples[side], &mut self.known[side]);
            if known.len() >= Differences::MOST_KNOWN {
                known.clear();
            }
            *known.entry(sample.bits()).or_insert_with(|| self.risks[side].map(|risk| sample.interval(risk)))
        });
        let value = samples[1].mean - samples[0].mean;
        let widen = |found: Estimate, (first, second): (Estimate, Estimate)| Estimate {
            value,
            low: found.low.min(second.low - first.high),
            high: found.high.max(second.high - first.low),
        };
        firsts.into_iter().zip(seconds).fold(Estimate { value, low: value, high: value }, widen)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;

    fn difference(first: Fractions, second: Fractions, risk: f64) -> Estimate {
        Differences::new(risk).between([first, second])
    }

    #[test]
    fn hits_get_clopper_and_pearsons_interval() {
        // From scipy.stats.beta.ppf.
        for (hits, trials, low, high) in [
            (0, 10, 0.0, 0.3084971),
            (1, 29, 0.0008726469, 0.1776443),
            (81, 263, 0.2527367, 0.3676219),
            (20, 20, 0.8315665, 1.0),
            (3, 1_000_000_000, 6.186721e-10, 8.767273e-09),
            (1_900, 1_000_000, 0.001815594, 0.001987312),
            (2_500, 10_000_000, 0.0002402964, 0.0002599948),
            (1_056_000, 2_000_000, 0.5273078, 0.5286921),
        ] {
            let found = Fractions::of_hits(hits, trials).interval(RISK);
            let slack = (high - low) * 1e-3;
            assert!((found.low - low).abs() < slack && (found.high - high).abs() < slack, "{found:?}");
        }
    }

    /// Sums over every pair of outcomes, so nothing here is left to chance.
    #[test]
    fn a_difference_of_rates_is_covered_however_small_and_unequal_the_samples() {
        let rates: Vec<f64> =
            (0..=20).map(|step| f64::from(step) / 20.0).chain([0.002, 0.02, 0.995]).collect();
        for sizes in [[1, 1], [2, 10], [5, 5], [3, 200], [10, 50], [40, 40]] {
            let chances = |trials: u64, rate: f64| {
                let law = Binomial::new(rate, trials).unwrap();
                (0..=trials).map(|hits| law.pmf(hits)).collect::<Vec<f64>>()
            };
            let [firsts, seconds] = sizes
                .map(|trials| rates.iter().map(|&rate| (rate, chances(trials, rate))).collect::<Vec<_>>());
            for risk in [RISK, RISK / 20.0, 1e-6] {
                let outcomes = (0..=sizes[0]).flat_map(|a| (0..=sizes[1]).map(move |b| (a, b)));
                let interval =
                    |a, b| difference(Fractions::of_hits(a, sizes[0]), Fractions::of_hits(b, sizes[1]), risk);
                let intervals: Vec<_> =
                    outcomes.map(|(a, b)| (a as usize, b as usize, interval(a, b))).collect();
                for ((p, first), (q, second)) in
                    firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)))
                {
                    let misses =
                        intervals.iter().filter(|(.., found)| !(found.low..=found.high).contains(&(q - p)));
                    let missed: f64 = misses.map(|&(a, b, _)| first[a] * second[b]).sum();
                    assert!(missed <= risk, "{sizes:?}, {p} and {q}: {missed}");
                }
            }
        }
    }

    #[test]
    fn a_difference_of_large_samples_has_the_usual_margin() {
        let found =
            difference(Fractions::of_hits(30_000, 100_000), Fractions::of_hits(40_000, 100_000), RISK);
        let usual = crate::results::stats::interval::Z * ((0.21 + 0.24) / 1e5f64).sqrt();
        for margin in [found.high - 0.1, 0.1 - found.low] {
            assert!((margin / usual - 1.0).abs() < 0.01, "{found:?}");
        }
    }
}
