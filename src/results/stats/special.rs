//! Special functions that give the same bits on every processor, so that they may decide how long an experiment goes on.

use libm::{exp, log, log1p};

fn ln_beta(a: f64, b: f64) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}

/// The chance that a beta variable is below `x`. It uses the continued fraction of Abramowitz and Stegun's 26.5.8, on the side where that settles quickly.
fn beta_cdf(a: f64, b: f64, x: f64) -> f64 {
    let lower_tail = |a: f64, b: f64, x: f64| {
        // The ratios of successive numerators and of successive denominators, which cannot overflow.
        let (mut fraction, mut numerators, mut denominators) = (1.0, 1.0, 0.0);
        for term in 1..2000_u32 {
            let m = f64::from(term / 2);
            let factor = if term % 2 == 0 { m * (b - m) } else { -(a + m) * (a + b + m) };
            let coefficient = factor * x / ((a + f64::from(term) - 1.0) * (a + f64::from(term)));
            (numerators, denominators) =
                (1.0 + coefficient / numerators, 1.0 / (1.0 + coefficient * denominators));
            fraction *= numerators * denominators;
            if term % 2 == 1 && (numerators * denominators - 1.0).abs() < 1e-14 {
                break;
            }
        }
        exp(a * log(x) + b * log1p(-x) - ln_beta(a, b)) / (a * fraction)
    };
    if x < (a + 1.0) / (a + b + 2.0) { lower_tail(a, b, x) } else { 1.0 - lower_tail(b, a, 1.0 - x) }
}

/// The chance that a standard normal variable is below `z`.
pub(super) fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z * std::f64::consts::FRAC_1_SQRT_2) / 2.0
}

pub(super) fn normal_quantile(chance: f64) -> f64 {
    bisect([-40.0, 40.0], |z| normal_cdf(z) > chance)
}

/// The place between two `ends` where `is_past` begins to hold, seen from the first.
pub(crate) fn bisect(mut ends: [f64; 2], is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..56 {
        let middle = (ends[0] + ends[1]) / 2.0;
        ends[usize::from(is_past(middle))] = middle;
    }
    ends[0]
}

pub(crate) fn beta_quantile(a: f64, b: f64, tail: f64) -> f64 {
    // Here the continued fraction is slow to settle, and Cornish and Fisher's expansion is good.
    if a.min(b) > 2000.0 {
        let (size, z) = (a + b, normal_quantile(tail));
        let deviation = (a * b / (size + 1.0)).sqrt() / size;
        return a / size + z * deviation + (z * z - 1.0) * (b - a) / (3.0 * size * (size + 2.0));
    }
    // Newton's method on logarithms, kept within a bracket.
    let (mut bracket, mut x, log_scale) = ([0.0, 1.0], a / (a + b), ln_beta(a, b));
    for _ in 0..100 {
        let below = beta_cdf(a, b, x);
        bracket[usize::from(below > tail)] = x;
        let slope = exp(a * log(x) + (b - 1.0) * log1p(-x) - log_scale) / below;
        let next = x * exp(log(tail / below) / slope);
        if (next - x).abs() < 1e-11 * x && slope.is_finite() {
            break;
        }
        x = if bracket[0] < next && next < bracket[1] { next } else { (bracket[0] + bracket[1]) / 2.0 };
    }
    x
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;

    #[test]
    fn the_portable_functions_agree_with_the_librarys() {
        let mut dice = crate::model::random::Dice::new(1);
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| 10f64.powf(4.5 * dice.fraction() - 1.5));
            let x = dice.fraction();
            let [own, theirs] = [beta_cdf(a, b, x), statrs::function::beta::beta_reg(a, b, x)];
            assert!((own - theirs).abs() < 1e-10, "{a}, {b}, {x}: {own} against {theirs}");
        }
        for chance in [1e-9, 0.025, 0.5, 0.9] {
            assert!((normal_quantile(chance) - Normal::standard().inverse_cdf(chance)).abs() < 1e-9);
        }
    }
}
