//! The payoff matrix in whole units, so that sums tie exactly, in whatever order they are made.

use crate::model::units::{ROUNDING, common_scale, normaliser};
use crate::order::Order;

/// The most units of a payoff: well below the 53 bits of an `f64`, so that the conversion drops rounding errors.
const MOST_UNITS: f64 = (1u64 << 40) as f64;

#[derive(Clone, PartialEq)]
pub(super) struct PayoffUnits {
    pub strategies: usize,
    /// The units in a point.
    pub scale: f64,
    units: Vec<i64>,
}

impl PayoffUnits {
    /// Converts `points`, by strategy and foe, so that the difference of two sums of `most_terms` fits an `i64`.
    pub fn new(points: &[Vec<f64>], most_terms: u32) -> PayoffUnits {
        let normaliser =
            normaliser(points.iter().flatten().fold(0.0, |largest, payoff| payoff.abs().max(largest)));
        let payoffs = || points.iter().flatten().map(|payoff| payoff * normaliser);
        let mut distinct: Vec<f64> = payoffs().collect();
        distinct.order_by(f64::total_cmp);
        let largest = distinct.iter().fold(1e-3, |largest, payoff| payoff.abs().max(largest));
        distinct.dedup_by(|next, kept| *next - *kept <= ROUNDING * largest);
        let most_units = MOST_UNITS.min((1u64 << 61) as f64 / f64::from(most_terms));
        let scale = common_scale(&distinct, ROUNDING * largest, most_units / largest);
        let kept = |payoff: &f64| distinct[distinct.partition_point(|kept| kept <= payoff) - 1];
        let units = payoffs().map(|payoff| libm::round(kept(&payoff) * scale) as i64).collect();
        PayoffUnits { strategies: points.len(), scale: scale * normaliser, units }
    }

    /// What `strategy` earns from each foe.
    #[inline(always)]
    pub fn of(&self, strategy: usize) -> &[i64] {
        &self.units[strategy * self.strategies..][..self.strategies]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units<const N: usize>(row: [f64; N]) -> [i64; N] {
        PayoffUnits::new(&vec![row.to_vec(); N], 9).of(0).try_into().unwrap()
    }

    #[test]
    fn decimals_and_simple_fractions_tie_exactly() {
        let [a, b, sum, rounded_sum, temptation, one] = units([0.1, 0.2, 0.3, 0.1 + 0.2, 1.85, 1.0]);
        assert_eq!([a + b, rounded_sum, 20 * temptation], [sum, sum, 37 * one]);
        let [third, seventh, of_101, one, _] = units([1.0 / 3.0, -2.0 / 7.0, 5.0 / 101.0, 1.0, 2f64.sqrt()]);
        assert_eq!([3 * third, 7 * seventh, 101 * of_101], [one, -2 * one, 5 * one]);
    }

    #[test]
    fn close_payoffs_stay_apart() {
        let [large, less, least] = units([1e9, 1e9 - 0.001, 0.001]);
        assert!(least > 0 && large - less == least);
        let [one, more] = units([1.0, 1.0 + 1e-10]);
        assert!(one < more);
        for size in [1e-30, 1e30] {
            let [one, more] = units([size, 1.000_000_1 * size]);
            assert!(0 < one && one < more && more < 1 << 41);
        }
    }
}
