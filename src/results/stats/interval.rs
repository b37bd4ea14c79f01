//! 95% intervals.

use std::cell::Cell;

use super::special::beta_quantile;

/// The normal distribution's 97.5th percentile.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// An estimate and its interval. NaN stands for "none".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn with_margin(value: f64, margin: f64) -> Estimate {
        Estimate { value, low: value - margin, high: value + margin }
    }

    pub fn without_interval(value: f64) -> Estimate {
        Estimate { value, low: f64::NAN, high: f64::NAN }
    }
}

/// Student's 97.5th percentile for a mean of `samples` values, or NaN for fewer than two.
pub(crate) fn student(samples: u64) -> f64 {
    thread_local! {
        // Finding the percentile is slow, and one sweep point's rows all ask for the same.
        static LAST: Cell<(u64, f64)> = const { Cell::new((0, f64::NAN)) };
    }
    if LAST.get().0 != samples {
        let freedom = samples as f64 - 1.0;
        let percentile = match samples {
            // Fisher's expansion is exact to nine decimals here, where the general search is not.
            2000.. => {
                Z + (Z.powi(3) + Z) / (4.0 * freedom)
                    + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom * freedom)
            }
            2.. => (freedom * (1.0 / beta_quantile(freedom / 2.0, 0.5, 0.05) - 1.0)).sqrt(),
            _ => f64::NAN,
        };
        LAST.set((samples, percentile));
    }
    LAST.get().1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_matches_the_tables() {
        for (samples, percentile) in
            [(2, 12.706_205), (11, 2.228_139), (1001, 1.962_339), (10_001, 1.960_201)]
        {
            assert!((student(samples) - percentile).abs() < 1e-6, "{samples}");
        }
        assert!(student(1).is_nan());
    }
}
