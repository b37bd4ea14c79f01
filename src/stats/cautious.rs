//! Intervals for means between 0 and 1 that hold for rare events and small samples, at any level.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::beta::beta_reg;

use super::interval::Estimate;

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

fn beta_quantile(a: f64, b: f64, tail: f64) -> f64 {
    // Here the continued fraction of `beta_reg` is slow to settle, and Cornish and Fisher's expansion is good.
    if a.min(b) > 2000.0 {
        let (size, z) = (a + b, Normal::standard().inverse_cdf(tail));
        let deviation = (a * b / (size + 1.0)).sqrt() / size;
        return a / size + z * deviation + (z * z - 1.0) * (b - a) / (3.0 * size * (size + 2.0));
    }
    // The library's own inverse is too coarse for the chances of rare events.
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..44 {
        let middle = (low + high) / 2.0;
        *(if beta_reg(a, b, middle) < tail { &mut low } else { &mut high }) = middle;
    }
    low
}

/// `second` less `first`, with Zou and Donner's interval from those of two independent estimates.
pub(crate) fn difference(first: Estimate, second: Estimate) -> Estimate {
    let value = second.value - first.value;
    Estimate {
        value,
        low: value - (second.value - second.low).hypot(first.high - first.value),
        high: value + (second.high - second.value).hypot(first.value - first.low),
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;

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
        let rates = [0.0, 0.002, 0.02, 0.1, 0.3, 0.5, 0.9, 0.995];
        for (sizes, risk) in [[1, 1], [5, 5], [3, 200], [20, 30], [100, 100]]
            .into_iter()
            .flat_map(|sizes| [(sizes, RISK), (sizes, RISK / 20.0)])
        {
            let outcomes = |trials: u64, rate: f64| -> Vec<(f64, Estimate)> {
                let law = Binomial::new(rate, trials).unwrap();
                (0..=trials).map(|k| (law.pmf(k), Fractions::of_hits(k, trials).interval(risk))).collect()
            };
            let [firsts, seconds] = sizes.map(|trials| rates.map(|rate| (rate, outcomes(trials, rate))));
            for ((p, first), (q, second)) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                let pairs =
                    first.iter().flat_map(|a| second.iter().map(move |b| (a.0 * b.0, difference(a.1, b.1))));
                let misses = pairs.filter(|(_, found)| !(found.low..=found.high).contains(&(q - p)));
                let missed: f64 = misses.map(|(chance, _)| chance).sum();
                assert!(missed <= risk, "{sizes:?}, {p} and {q}: {missed}");
            }
        }
    }
}
