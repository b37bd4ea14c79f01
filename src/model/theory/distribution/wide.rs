//! Numbers from 0 up with the digits of an `f64` and a far wider range.

use std::iter::Sum;
use std::ops::{Add, Div, Mul};

/// 2^256. Any product or quotient of two numbers between its inverse and it fits an `f64`.
const BOUND: f64 = 1.157_920_892_373_162e77;
const STEP: f64 = BOUND * BOUND;

/// `digits` times [`STEP`] to the power of `steps`. Each number has one form, so the fields compare as the numbers do.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Wide {
    steps: i32,
    digits: f64,
}

impl Wide {
    pub const ZERO: Wide = Wide { steps: i32::MIN / 4, digits: 0.0 };

    /// Brings `digits` that are at most one step out of their bounds within them.
    #[inline(always)]
    fn new(digits: f64, steps: i32) -> Wide {
        match digits {
            BOUND.. => Wide { digits: digits / STEP, steps: steps + 1 },
            _ if digits >= 1.0 / BOUND => Wide { digits, steps },
            0.0 => Wide::ZERO,
            _ => Wide { digits: digits * STEP, steps: steps - 1 },
        }
    }
}

impl From<f64> for Wide {
    fn from(number: f64) -> Wide {
        let Wide { digits, steps } = Wide::new(number, 0);
        Wide::new(digits, steps)
    }
}

impl From<Wide> for f64 {
    fn from(Wide { digits, steps }: Wide) -> f64 {
        libm::ldexp(digits, 512 * steps.clamp(-4, 4))
    }
}

impl Add for Wide {
    type Output = Wide;

    #[inline(always)]
    fn add(self, other: Wide) -> Wide {
        let (large, small) = if self.steps >= other.steps { (self, other) } else { (other, self) };
        match large.steps - small.steps {
            0 => Wide::new(large.digits + small.digits, large.steps),
            1 => Wide::new(large.digits + small.digits / STEP, large.steps),
            _ => large,
        }
    }
}

impl Mul for Wide {
    type Output = Wide;

    #[inline(always)]
    fn mul(self, other: Wide) -> Wide {
        Wide::new(self.digits * other.digits, self.steps + other.steps)
    }
}

impl Div for Wide {
    type Output = Wide;

    #[inline(always)]
    fn div(self, other: Wide) -> Wide {
        Wide::new(self.digits / other.digits, self.steps - other.steps)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Wide>>(terms: I) -> Wide {
        terms.fold(Wide::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_goes_past_the_range_of_floats_and_comes_back_exactly() {
        assert_eq!(BOUND, 2f64.powi(256));
        for number in [5e-324, 1e-200, 0.3, 1e77, 1e200] {
            let (own, cube) = (Wide::from(number), Wide::from(number) * number.into() * number.into());
            assert_eq!(f64::from(own), number);
            assert!((f64::from((cube + cube + Wide::ZERO) / own / own / own) - 2.0).abs() < 1e-15);
            assert_eq!((cube < own, own * Wide::ZERO), (number < 1.0, Wide::ZERO));
        }
        assert_eq!(f64::from(Wide::from(1e77) + Wide::from(2e77)), 1e77 + 2e77);
    }
}
