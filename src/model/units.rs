//! Payoffs as whole numbers of a small unit, so that sums of them tie exactly.

/// How far rounding may have moved a payoff, as a part of the largest.
pub(crate) const ROUNDING: f64 = 1e-14;

/// A power of ten that brings the `largest` payoff into the range that [`common_scale`] can handle.
pub(crate) fn normaliser(largest: f64) -> f64 {
    match largest == 0.0 || (1e-7..=1e9).contains(&largest) {
        true => 1.0,
        false => libm::exp10(-libm::floor(libm::log10(largest))),
    }
}

/// A scale of up to `most` that makes whole numbers of decimals, and of fractions such as a mean of 7 bouts.
pub(crate) fn common_scale(payoffs: &[f64], error: f64, most: f64) -> f64 {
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

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
