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
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
    }

    /// NaN without values.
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

    /// Half the width of that interval, which without values is the whole range.
    pub fn cautious_margin(&self) -> f64 {
        let found = self.cautious_mean();
        if self.count == 0 { 0.5 } else { (found.high - found.low) / 2.0 }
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
