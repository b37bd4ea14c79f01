//! Sobol indices of a mean that is seen only through noisy replicates.
//!
//! The estimators are those of Saltelli and others (2010) for the first order and of Jansen (1999) for the total. Every
//! product in them is taken between two different replicates, whose noise is independent, so none of it is counted.

use crate::results::stats::interval::Estimate;
use crate::results::stats::special::{beta_quantile, bisect};

/// A factor whose total is not so many of noise's standard deviations above 0 has shown no effect.
const CLEAR: f64 = 3.0;

/// The sums over one base point's replicates. `a` and `b` are its values in the two samples, and each `change` is
/// from `a` to the value with one factor taken from the second sample.
#[derive(Clone, Default)]
pub(crate) struct BasePoint {
    replicates: f64,
    /// The sums of the values and of their squares, for `a` and for `b`.
    samples: [[f64; 2]; 2],
    /// For each factor: the changes, their squares, and their products with `b`.
    changes: Vec<[f64; 3]>,
}

impl BasePoint {
    pub const BYTES_OF_A_FACTOR: usize = size_of::<[f64; 3]>();

    /// Adds one replicate's values: `a`, `b`, and then one for each factor.
    pub fn add(&mut self, values: &[f64]) {
        self.replicates += 1.0;
        for (sums, value) in self.samples.iter_mut().zip(values) {
            *sums = [sums[0] + value, sums[1] + value * value];
        }
        self.changes.resize(values.len() - 2, [0.0; 3]);
        for (sums, change) in self.changes.iter_mut().zip(values[2..].iter().map(|mixed| mixed - values[0])) {
            *sums = [sums[0] + change, sums[1] + change * change, sums[2] + change * values[1]];
        }
    }

    pub fn has_two_replicates(&self) -> bool {
        self.replicates >= 2.0
    }

    /// The mean product of two series over all pairs of different replicates, from their sums and that of their products.
    fn across(&self, first: f64, second: f64, products: f64) -> f64 {
        (first * second - products) / (self.replicates * (self.replicates - 1.0))
    }
}

pub(crate) struct Indices {
    pub mean: f64,
    /// The variance of the mean over the factors' ranges.
    pub variance: f64,
    /// The average variance between the replicates of one base point.
    pub noise: f64,
    /// For each factor, the first-order index and the total one.
    pub factors: Vec<[Estimate; 2]>,
}

fn mean_of(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The standard deviation that noise alone gives the sum of a factor's parts of the total.
fn noise_of_total(points: &[BasePoint], factor: usize) -> f64 {
    let variance = |point: &BasePoint| {
        let ([change, squares, _], count) = (point.changes[factor], point.replicates);
        let within = squares / count - point.across(change, change, squares);
        within * within / (2.0 * count * (count + 1.0))
    };
    points.iter().map(variance).sum::<f64>().sqrt()
}

/// Estimates the indices. There must be two base points or more, each with two replicates or more.
pub(crate) fn indices(points: &[BasePoint]) -> Indices {
    let of_samples = |point: &BasePoint, term: &dyn Fn(f64, f64) -> f64| {
        point.samples.iter().map(|&[sum, squares]| term(sum, squares)).sum::<f64>() / 2.0
    };
    let mean = mean_of(points.iter().map(|point| of_samples(point, &|sum, _| sum / point.replicates)));
    let spread = |point: &BasePoint| {
        of_samples(point, &|sum, squares| {
            point.across(sum, sum, squares) - 2.0 * mean * sum / point.replicates + mean * mean
        })
    };
    let noise = |point: &BasePoint| {
        of_samples(point, &|sum, squares| squares / point.replicates - point.across(sum, sum, squares))
    };
    let (spreads, freedom): (Vec<f64>, _) = (points.iter().map(spread).collect(), points.len() as f64 - 1.0);
    let student = (freedom * (1.0 / beta_quantile(freedom / 2.0, 0.5, 0.05) - 1.0)).sqrt();
    let variance = mean_of(spreads.iter().copied()).max(0.0);
    let of_factor = |factor: usize| {
        let terms = |point: &BasePoint| {
            let [change, squares, with_b] = point.changes[factor];
            [
                point.across(point.samples[1][0], change, with_b) - mean * change / point.replicates,
                point.across(change, change, squares) / 2.0,
            ]
        };
        let parts = [0, 1].map(|order| points.iter().map(|point| terms(point)[order]).collect::<Vec<_>>());
        // A row's part of the first order can be the square of its change, which is twice its part of the total.
        let largest = 2.0 * parts[1].iter().copied().fold(variance, f64::max);
        let is_clear =
            variance > 1e-12 && parts[1].iter().sum::<f64>() > CLEAR * noise_of_total(points, factor) + 1e-12;
        let found = parts.map(|parts| ratio(&parts, &spreads, largest, student));
        if is_clear { found } else { found.map(|own| Estimate { value: 0.0, low: 0.0, ..own }) }
    };
    Indices {
        mean,
        variance,
        noise: mean_of(points.iter().map(noise)).max(0.0),
        factors: (0..points[0].changes.len()).map(of_factor).collect(),
    }
}

/// The ratio of two means, between 0 and 1, with Fieller's interval: the ratios that a t test does not reject.
///
/// A sample may have missed a rare outcome. So each test gets one more row, of the `largest` size, that speaks for
/// the ratio under test.
fn ratio(parts: &[f64], wholes: &[f64], largest: f64, student: f64) -> Estimate {
    let count = parts.len() as f64 + 1.0;
    let whole = mean_of(wholes.iter().copied());
    if whole <= 1e-12 {
        return Estimate { value: 0.0, low: 0.0, high: 1.0 };
    }
    let found = mean_of(parts.iter().copied()) / whole;
    let is_rejected = |ratio: f64| {
        let unseen = largest * (f64::from(ratio > found) - ratio / 2.0);
        let residuals =
            || parts.iter().zip(wholes).map(move |(part, whole)| part - ratio * whole).chain([unseen]);
        let mean = residuals().sum::<f64>() / count;
        let variance = residuals().map(|own| (own - mean) * (own - mean)).sum::<f64>() / (count - 1.0);
        (found - ratio).signum() * mean > student * (variance / count).sqrt()
    };
    let [low, high] =
        [0.0, 1.0].map(|end| if is_rejected(end) { bisect([found, end], is_rejected) } else { end });
    // An estimate beyond a bound says nothing for the bound itself, so it keeps the reach that it would have there.
    let value = found.clamp(0.0, 1.0);
    let reach = |direction: f64| {
        let far = found + direction;
        (if is_rejected(far) { bisect([found, far], is_rejected) } else { far }) + value - found
    };
    let (low, high) =
        (if found > 1.0 { reach(-1.0) } else { low }, if found < 0.0 { reach(1.0) } else { high });
    Estimate { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
}
