//! The payoff matrix in whole units, so that sums tie exactly, in whatever order they are made.

use crate::order::Order;

/// The most units of a payoff: well below the 53 bits of an `f64`, so that the conversion drops rounding errors.
const MOST_UNITS: f64 = (1u64 << 40) as f64;
/// How far rounding may have moved a payoff, as a part of the largest.
const ROUNDING: f64 = 1e-14;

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
        let mut distinct = points.concat();
        distinct.order_by(f64::total_cmp);
        let largest = distinct.iter().fold(1e-3, |largest, payoff| payoff.abs().max(largest));
        distinct.dedup_by(|next, kept| *next - *kept <= ROUNDING * largest);
        let most_units = MOST_UNITS.min((1u64 << 61) as f64 / f64::from(most_terms));
        let scale = common_scale(&distinct, ROUNDING * largest, most_units / largest);
        let kept = |payoff: &f64| distinct[distinct.partition_point(|kept| kept <= payoff) - 1];
        let units = points.iter().flatten().map(|payoff| libm::round(kept(payoff) * scale) as i64).collect();
        PayoffUnits { strategies: points.len(), scale, units }
    }

    /// What `strategy` earns from each foe.
    #[inline(always)]
    pub fn of(&self, strategy: usize) -> &[i64] {
        &self.units[strategy * self.strategies..][..self.strategies]
    }
}

/// A scale of up to `most` that makes whole numbers of decimals, and of fractions such as a mean of 7 bouts.
fn common_scale(payoffs: &[f64], error: f64, most: f64) -> f64 {
    let mut denominators: Vec<u64> =
        payoffs.iter().filter_map(|payoff| denominator(1000.0 * payoff.abs(), 1000.0 * error)).collect();
    denominators.sort_unstable();
    let mut scale = 1;
    let fits = |scale: u64, factor: u64| scale as f64 * factor as f64 <= most;
    for denominator in [10, 100, 1000].into_iter().chain(denominators.iter().map(|found| 1000 * found)) {
        let factor = denominator / greatest_common_divisor(scale, denominator);
        scale *= if fits(scale, factor) { factor } else { 1 };
    }
    while fits(scale, 10) {
        scale *= 10;
    }
    scale as f64
}

/// The denominator of a simple fraction within `error` of `value`, by continued fractions.
fn denominator(value: f64, error: f64) -> Option<u64> {
    let (mut rest, mut earlier, mut denominator) = (value, 0.0, 1.0);
    while denominator <= 1e5 {
        if (value * denominator - libm::round(value * denominator)).abs() <= error * denominator {
            return Some(denominator as u64);
        }
        rest = 1.0 / (rest - libm::floor(rest));
        (earlier, denominator) = (denominator, libm::floor(rest) * denominator + earlier);
    }
    None
}

pub(super) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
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
    }
}
