//! One measure's estimates, pooled over the sweep points that fall in one cell of a chart.

use super::readings::Reading;
use crate::chart::mixture::{LEAST_FIXATION, LEAST_MIXED_SHARE};
use crate::results::stats::cautious::Fractions;
use crate::results::stats::interval::Estimate;
use crate::scenario::measure::covering;

/// Beside a mixture of takeovers, a share with this standard deviation is a mixture too: it is 0 in the takeovers.
const LEAST_DEVIATION_BESIDE: f64 = 0.15;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub points: f64,
    /// The tournaments behind the sweep points' values.
    pub tournaments: f64,
    sum: f64,
    squares: f64,
    /// The squared distances to the ends of the intervals.
    below: f64,
    above: f64,
    /// The sum of the variances among the tournaments within each sweep point.
    variances: f64,
    /// The least and the greatest value that any of the tournaments can give.
    bounds: [f64; 2],
}

impl Tally {
    pub fn of(reading: &Reading) -> Tally {
        let mut tally = Tally::default();
        tally.add(reading);
        tally
    }

    pub fn add(&mut self, Reading { estimate, deviation, replicates, bounds, .. }: &Reading) {
        let Estimate { value, low, high } = *estimate;
        if value.is_nan() {
            return;
        }
        if deviation.is_finite() && *replicates > 1.0 {
            self.variances += deviation * deviation * (replicates - 1.0) / replicates;
        }
        self.bounds = if self.points == 0.0 { *bounds } else { covering(self.bounds, *bounds) };
        self.points += 1.0;
        self.tournaments += replicates;
        self.sum += value;
        self.squares += value * value;
        self.below += (value - low).powi(2);
        self.above += (high - value).powi(2);
    }

    /// The mean of the sweep points' values, or NaN if there are none.
    pub fn mean(self) -> f64 {
        self.sum / self.points
    }

    /// The variance among all the tournaments of all the sweep points.
    fn variance(self) -> f64 {
        (self.variances + self.squares) / self.points - self.mean().powi(2)
    }

    fn is_of_takeovers(self) -> bool {
        let mean = self.mean();
        mean.min(1.0 - mean) >= LEAST_MIXED_SHARE && self.variance() >= LEAST_FIXATION * mean * (1.0 - mean)
    }

    /// Whether this mean share is a mixture of takeovers, its own or those of the `others` in its tournaments.
    pub fn is_mixture(self, others: &[Tally]) -> bool {
        self.is_of_takeovers()
            || self.variance() >= LEAST_DEVIATION_BESIDE.powi(2)
                && others.iter().any(|own| own.is_of_takeovers())
    }

    /// The pooled estimate. The sweep points' intervals combine in quadrature, unless those are a sample or have
    /// no intervals: then their means get the cautious interval.
    pub fn estimate(self, is_sample: bool) -> Estimate {
        let (Tally { points, sum, squares, below, above, bounds: [least, most], .. }, value) =
            (self, self.mean());
        let span = most - least;
        if span > 0.0 && points > 1.0 && (is_sample || below.is_nan()) {
            let (mean, squares) =
                (((value - least) / span).clamp(0.0, 1.0), (squares - sum * value).max(0.0) / span / span);
            let Estimate { value, low, high } = Fractions { count: points, mean, squares }.measured();
            return [value, low, high].map(|part| least + span * part).into();
        }
        let [below, above] = [below, above].map(|squares| squares.sqrt() / points);
        Estimate { value, low: (value - below).clamp(least, most), high: (value + above).clamp(least, most) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::mixture::is_as_wide_as_a_mixture;
    use crate::results::stats::moments::Moments;
    use crate::scenario::measure::Quantity;

    fn reading(estimate: Estimate, replicates: f64, deviation: f64) -> Reading {
        Reading { quantity: Quantity::Share, subject: 0, replicates, estimate, deviation, bounds: [0.0, 1.0] }
    }

    /// Builds a tally from each sweep point's final shares.
    fn of_shares(points: &[&[f64]]) -> Tally {
        let mut tally = Tally::default();
        for shares in points {
            let mut moments = Moments::default();
            shares.iter().for_each(|share| moments.add(*share));
            tally.add(&reading(moments.cautious_mean(), shares.len() as f64, moments.deviation()));
        }
        tally
    }

    #[test]
    fn takeovers_make_a_mixture_within_a_point_and_between_points() {
        let is_mixture = |points: &[&[f64]]| of_shares(points).is_mixture(&[]);
        assert!(is_mixture(&[&[0.0, 0.0, 1.0]]) && is_mixture(&[&[0.02, 0.95, 0.0, 1.0]]));
        assert!(is_mixture(&[&[0.0, 0.0], &[0.0, 0.0], &[1.0, 1.0]]) && is_mixture(&[&[0.0], &[1.0]]));
        assert!(!is_mixture(&[&[0.3, 0.33, 0.36]]) && !is_mixture(&[&[0.1, 0.3, 0.5, 0.7, 0.9]]));
        assert!(!is_mixture(&[&[1.0, 1.0]]) && !is_mixture(&[&[0.5]]) && !is_mixture(&[]));
    }

    #[test]
    fn the_width_of_a_cautious_interval_tells_the_same_as_the_tournaments() {
        let mut found = [0; 2];
        for (count, step) in [6, 30, 500].into_iter().flat_map(|count| (0..25).map(move |step| (count, step)))
        {
            let gap = f64::from(step) / 100.0;
            let shares: Vec<f64> = (0..count).map(|own| if own % 3 == 0 { 1.0 - gap } else { gap }).collect();
            let mut moments = Moments::default();
            shares.iter().for_each(|share| moments.add(*share));
            let is_mixture = of_shares(&[&shares]).is_mixture(&[]);
            assert_eq!(
                is_as_wide_as_a_mixture(moments.cautious_mean(), count.into()),
                is_mixture,
                "{count} {gap}"
            );
            found[usize::from(is_mixture)] += 1;
        }
        assert!(found.iter().all(|count| *count > 10), "{found:?}");
    }

    #[test]
    fn a_partner_s_share_is_a_mixture_only_beside_takeovers() {
        let (partner, rival) = (of_shares(&[&[0.5, 0.5, 0.0]]), of_shares(&[&[0.0, 0.0, 1.0]]));
        assert!(partner.is_mixture(&[rival]) && !partner.is_mixture(&[partner]));
        assert!(!of_shares(&[&[0.01, 0.02, 0.0]]).is_mixture(&[rival]));
    }

    fn pooled(estimates: &[[f64; 3]], is_sample: bool) -> [f64; 3] {
        let mut tally = Tally::default();
        estimates.iter().for_each(|estimate| tally.add(&reading((*estimate).into(), 1.0, f64::NAN)));
        let Estimate { value, low, high } = tally.estimate(is_sample);
        [value, low, high].map(|number| (number * 1e4).round() / 1e4)
    }

    #[test]
    fn one_point_keeps_its_interval_and_four_halve_it() {
        assert_eq!(pooled(&[[0.3, 0.2, 0.5]], true), [0.3, 0.2, 0.5]);
        assert_eq!(pooled(&[[0.3, 0.2, 0.5]; 4], false), [0.3, 0.25, 0.4]);
    }

    #[test]
    fn a_sample_whose_points_all_agree_allows_for_one_that_does_not() {
        // Clopper and Pearson's interval for no hit in ten trials.
        assert_eq!(pooled(&[[0.0, 0.0, 0.01]; 10], true), [0.0, 0.0, 0.3085]);
    }
}
