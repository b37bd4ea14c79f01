//! A rate pooled over tournaments, whose fights are not independent of each other.

use serde::{Deserialize, Serialize};

use super::cautious::Fractions;
use super::interval::Estimate;

/// Integer sums over tournaments, so that they merge to the same value in any order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ratio {
    pub hits: u64,
    pub tries: u64,
    /// The tournaments with at least one try.
    tournaments: u64,
    /// The sums of hits × hits, hits × tries and tries × tries.
    products: [u128; 3],
}

impl Ratio {
    /// The ratio of one tournament.
    #[inline]
    pub fn of(hits: u64, tries: u64) -> Ratio {
        let (wide_hits, wide_tries) = (u128::from(hits), u128::from(tries));
        let products = [wide_hits * wide_hits, wide_hits * wide_tries, wide_tries * wide_tries];
        Ratio { hits, tries, tournaments: u64::from(tries > 0), products }
    }

    #[inline]
    pub fn merge(&mut self, other: &Ratio) {
        self.hits += other.hits;
        self.tries += other.tries;
        self.tournaments += other.tournaments;
        self.products.iter_mut().zip(&other.products).for_each(|(sum, product)| *sum += product);
    }

    /// The mean tries of a tournament, summed over some `ratios` that come from the same tournaments.
    pub fn tries_of_a_tournament(ratios: impl Iterator<Item = Ratio>) -> f64 {
        let (tries, tournaments) = ratios
            .fold((0, 1), |(tries, tournaments), own| (tries + own.tries, own.tournaments.max(tournaments)));
        tries as f64 / tournaments as f64
    }

    /// The pooled rate, with the cautious interval of the tournaments' own rates, each weighted by its tries.
    ///
    /// That interval allows for one more tournament with a rate of 0 or 1. It gets the `unseen` number of tries, or
    /// if that is more, those of the tournament that the average try was in.
    pub fn estimate(&self, unseen: f64) -> Estimate {
        if self.tries == 0 {
            return Estimate::without_interval(f64::NAN);
        }
        let (tries, [hits_squared, crossed, tries_squared]) =
            (self.tries as f64, self.products.map(|sum| sum as f64));
        let (rate, unit) = (self.hits as f64 / tries, unseen.max(tries_squared / tries));
        let residuals = (hits_squared - 2.0 * rate * crossed + rate * rate * tries_squared).max(0.0);
        Fractions { count: tries / unit, mean: rate, squares: residuals / (unit * unit) }.measured()
    }

    /// The pooled rate of tries that all have the same chance, whatever else happens in their tournament.
    pub fn of_independent_tries(&self) -> Estimate {
        Fractions::of_hits(self.hits, self.tries).measured()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Dice;
    use crate::results::stats::moments::Moments;

    #[test]
    fn tournaments_of_equal_length_get_the_interval_of_their_mean_rate() {
        let (mut pooled, mut rates) = (Ratio::default(), Moments::default());
        for hits in [0, 10, 30, 35, 200] {
            pooled.merge(&Ratio::of(hits, 200));
            rates.add(hits as f64 / 200.0);
        }
        let (found, expected) = (pooled.estimate(200.0), rates.cautious_mean());
        assert!((found.low - expected.low).abs() + (found.high - expected.high).abs() < 1e-9, "{found:?}");
    }

    #[test]
    fn a_strategy_that_hardly_fought_could_have_any_rate() {
        for hits in [0, 1, 2] {
            let found = Ratio::of(hits, 2).estimate(1e9);
            assert!((0.0..0.01).contains(&found.low) && (0.99..=1.0).contains(&found.high), "{found:?}");
        }
    }

    #[test]
    fn a_rate_is_covered_although_most_samples_miss_the_tournaments_that_have_its_hits() {
        // In one tournament of 30 the strategy takes over, and has all of the 2,000 tries and a hit in each. In the
        // others it has 100 tries on average, and no hit.
        let (mut dice, truth) = (Dice::new(1), 2000.0 / (2000.0 + 29.0 * 100.0));
        for count in [2, 5, 20, 100, 500] {
            let covers = |_: &u32| {
                let mut pooled = Ratio::default();
                for _ in 0..count {
                    let (takes_over, tries) =
                        (dice.fraction() < 1.0 / 30.0, 1 + (199.0 * dice.fraction()) as u64);
                    pooled.merge(&if takes_over { Ratio::of(2000, 2000) } else { Ratio::of(0, tries) });
                }
                let found = pooled.estimate(2000.0);
                (found.low..=found.high).contains(&truth)
            };
            let covered = (0..2000).filter(covers).count();
            // Four standard errors below 95%.
            assert!(covered >= 1861, "{count}: {covered}");
        }
    }
}
