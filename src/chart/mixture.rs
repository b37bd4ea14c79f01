//! Telling a mean share that mixes takeovers from one that single tournaments come near.

use crate::results::stats::cautious::Fractions;
use crate::results::stats::interval::Estimate;

/// A share is a mixture of takeovers if it has this part of the variance that all-or-nothing ends would give it.
/// That part is Wright's fixation index.
pub(crate) const LEAST_FIXATION: f64 = 2.0 / 3.0;

/// A mean share that is nearer than this to 0 or 1 is typical of nearly every tournament.
pub(crate) const LEAST_MIXED_SHARE: f64 = 0.025;

/// Whether a mean share is a mixture of takeovers, where a table has only its cautious interval.
/// The more the tournaments vary, the wider that interval is.
pub(crate) fn is_as_wide_as_a_mixture(
    Estimate { value: mean, low, high }: Estimate,
    tournaments: f64,
) -> bool {
    tournaments > 1.0 && (LEAST_MIXED_SHARE..=1.0 - LEAST_MIXED_SHARE).contains(&mean) && {
        let squares = LEAST_FIXATION * tournaments * mean * (1.0 - mean);
        let least = Fractions { count: tournaments, mean, squares }.measured();
        high - low >= least.high - least.low
    }
}
