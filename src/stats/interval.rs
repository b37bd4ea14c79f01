//! 95% intervals.

use std::cell::Cell;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal distribution's 97.5th percentile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// An estimate and its interval. NaN stands for "none".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn without_interval(value: f64) -> Estimate {
        Estimate { value, low: f64::NAN, high: f64::NAN }
    }
}

/// Student's 97.5th percentile for a mean of `samples` values, or NaN for fewer than two.
pub(crate) fn student(samples: u64) -> f64 {
    thread_local! {
        // Finding it is slow, and one point's rows all ask for the same.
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
            _ => StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(0.975)),
        };
        LAST.set((samples, percentile));
    }
    LAST.get().1
}

/// Wilson's score interval for a proportion seen in `trials` trials.
pub(crate) fn wilson(value: f64, trials: f64) -> Estimate {
    let pull = Z * Z / trials;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate { value, low: (centre - reach).clamp(0.0, value), high: (centre + reach).clamp(value, 1.0) }
}

/// Wilson's interval for any estimate between 0 and 1, on as many trials as would give its `margin` of
/// error (Korn and Graubard's effective sample size).
///
/// Unlike `value ± margin` it stays within bounds, and keeps its width when every sample is 0 or 1.
/// There, and where the margin is unknown, it falls back on `trials`.
pub(crate) fn bounded(value: f64, margin: f64, trials: f64) -> Estimate {
    let value = value.clamp(0.0, 1.0);
    let effective = value * (1.0 - value) * (Z / margin).powi(2);
    wilson(value, if effective > 0.0 { effective } else { trials })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_newcombes_worked_examples() {
        for (wins, trials, low, high) in
            [(81.0, 263.0, 0.2553, 0.3662), (0.0, 20.0, 0.0, 0.1611), (1.0, 29.0, 0.0061, 0.1718)]
        {
            let found = wilson(wins / trials, trials);
            assert!((found.low - low).abs() < 5e-5 && (found.high - high).abs() < 5e-5, "{found:?}");
        }
    }

    #[test]
    fn student_matches_the_tables() {
        for (samples, percentile) in
            [(2, 12.706_205), (11, 2.228_139), (1001, 1.962_339), (10_001, 1.960_201)]
        {
            assert!((student(samples) - percentile).abs() < 1e-6, "{samples}");
        }
        assert!(student(1).is_nan());
    }

    #[test]
    fn a_bounded_interval_is_never_falsely_exact_at_the_bounds() {
        assert_eq!(bounded(0.0, 0.0, 20.0), wilson(0.0, 20.0));
        assert_eq!(bounded(0.25, 0.0, 20.0), Estimate { value: 0.25, low: 0.25, high: 0.25 });
    }
}
