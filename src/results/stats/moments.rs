//! A running mean and variance.

use super::cautious::Fractions;
use super::interval::{Estimate, student};

/// Welford's method. Floating-point sums depend on their order, so add values in replicate order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub count: u64,
    mean: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let step = value - self.mean;
        // A signed number converts in one instruction.
        self.mean += step / self.count as i64 as f64;
        self.squares += step * (value - self.mean);
    }

    /// The mean, or NaN without values.
    pub fn mean(&self) -> f64 {
        if self.count == 0 { f64::NAN } else { self.mean }
    }

    /// The sum of squared distances from the mean.
    pub fn squares(&self) -> f64 {
        self.squares
    }

    /// The mean of values that lie between 0 and 1, with an interval that allows for an outcome not yet seen.
    pub fn cautious_mean(&self) -> Estimate {
        // Without their last bits, equal counts of hits come to the same sums in any order, and share an interval.
        let [mean, squares] =
            [self.mean.clamp(0.0, 1.0), self.squares].map(|sum| (sum * 1e12).round() / 1e12);
        let found = Fractions { count: self.count as f64, mean, squares }.measured();
        Estimate { value: self.mean(), ..found }
    }

    /// The same for values that lie between any two `bounds`.
    pub fn cautious_mean_within(&self, [least, most]: [f64; 2]) -> Estimate {
        let span = most - least;
        if span == 0.0 {
            return Estimate::with_margin(self.mean(), 0.0);
        }
        let Estimate { low, high, .. } =
            Moments { mean: (self.mean - least) / span, squares: self.squares / span / span, ..*self }
                .cautious_mean();
        Estimate { value: self.mean(), low: least + span * low, high: least + span * high }
    }

    /// Half the width of that interval, which without values is the whole range.
    pub fn cautious_margin(&self, bounds: [f64; 2]) -> f64 {
        let found = self.cautious_mean_within(bounds);
        if self.count == 0 { (bounds[1] - bounds[0]) / 2.0 } else { (found.high - found.low) / 2.0 }
    }

    /// The sample standard deviation, or NaN for fewer than two values.
    pub fn deviation(&self) -> f64 {
        (self.squares / self.count.saturating_sub(1) as f64).sqrt()
    }

    /// Half the width of Student's interval for the mean.
    pub fn margin(&self) -> f64 {
        student(self.count) * self.deviation() / (self.count as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::stats::cautious::RISK;

    #[test]
    fn a_share_is_covered_although_most_samples_miss_its_rare_takeovers() {
        let (mut dice, truth) = (crate::model::random::Dice::new(1), 0.03 + 0.97 * 0.05);
        for count in [5, 20, 100, 1000] {
            let covers = |_: &u32| {
                let mut shares = Moments::default();
                (0..count).for_each(|_| {
                    shares.add(if dice.fraction() < 0.03 { 1.0 } else { 0.1 * dice.fraction() })
                });
                let (count, mean) = (f64::from(count), shares.mean());
                let found = Fractions { count, mean, squares: shares.deviation().powi(2) * (count - 1.0) }
                    .interval(RISK);
                (found.low..=found.high).contains(&truth)
            };
            let covered = (0..2000).filter(covers).count();
            // Four standard errors below 95%.
            assert!(covered >= 1861, "{count}: {covered}");
        }
    }
}
