//! A running mean and variance.

use super::interval::{Estimate, bounded, student};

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

    /// The sample standard deviation, or NaN for fewer than two values.
    pub fn deviation(&self) -> f64 {
        (self.squares / self.count.saturating_sub(1) as f64).sqrt()
    }

    /// Half the width of Student's interval for the mean.
    pub fn margin(&self) -> f64 {
        student(self.count) * self.deviation() / (self.count as f64).sqrt()
    }

    /// The mean of values that lie between 0 and 1.
    pub fn bounded_mean(&self) -> Estimate {
        match self.count {
            0 => Estimate::without_interval(f64::NAN),
            count => bounded(self.mean, self.margin(), count as f64),
        }
    }
}
