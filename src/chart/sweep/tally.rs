//! One strategy's estimates, pooled over the points that fall in one cell of a chart.

use crate::stats::interval::{Estimate, student};

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub points: f64,
    pub sum: f64,
    squares: f64,
    /// The squared distances to the ends of the intervals.
    below: f64,
    above: f64,
}

impl Tally {
    pub fn add(&mut self, Estimate { value, low, high }: Estimate) {
        self.points += 1.0;
        self.sum += value;
        self.squares += value * value;
        self.below += (value - low).powi(2);
        self.above += (high - value).powi(2);
    }

    /// NaN without points.
    pub fn mean(self) -> f64 {
        self.sum / self.points
    }

    /// The points' own intervals combine in quadrature, unless the points are a sample or have
    /// none: then the scatter between them gives a t interval.
    pub fn estimate(self, is_sample: bool) -> Estimate {
        let (Tally { points, sum, squares, below, above }, value) = (self, self.mean());
        let [below, above] = if points > 1.0 && (is_sample || below.is_nan()) {
            let variance = (squares - sum * value).max(0.0) / (points - 1.0);
            [student(points as u64) * (variance / points).sqrt(); 2]
        } else {
            [below, above].map(|squares| squares.sqrt() / points)
        };
        Estimate { value, low: (value - below).clamp(0.0, 1.0), high: (value + above).clamp(0.0, 1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pooled(estimates: &[[f64; 3]], is_sample: bool) -> [f64; 3] {
        let mut tally = Tally::default();
        estimates.iter().for_each(|estimate| tally.add((*estimate).into()));
        let Estimate { value, low, high } = tally.estimate(is_sample);
        [value, low, high].map(|number| (number * 1e4).round() / 1e4)
    }

    #[test]
    fn one_point_keeps_its_interval_and_four_halve_it() {
        assert_eq!(pooled(&[[0.3, 0.2, 0.5]], true), [0.3, 0.2, 0.5]);
        assert_eq!(pooled(&[[0.3, 0.2, 0.5]; 4], false), [0.3, 0.25, 0.4]);
    }

    #[test]
    fn a_sample_gets_a_t_interval_from_its_scatter() {
        // The standard error is 0.1 / √3, and t with two degrees of freedom is 4.3027.
        let sample = [0.4, 0.5, 0.6].map(|value| [value, value - 0.01, value + 0.01]);
        assert_eq!(pooled(&sample, true), [0.5, 0.2516, 0.7484]);
    }
}
