//! Ranks by a mean, with intervals that come from testing each pair.

use crate::results::stats::cautious::{Fractions, RISK};
use crate::results::stats::moments::Moments;

/// A place and its interval, where 1 is the best. Equals share the best of their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rank {
    pub place: u32,
    pub low: u32,
    pub high: u32,
}

/// Rivals that each get a value from 0 to 1 in every replicate. Within one, the values may depend on each other.
pub(crate) struct Ranking {
    pub means: Vec<Moments>,
    /// Each rival's lead over each other, mapped from between -1 and 1 to between 0 and 1.
    leads: Vec<Vec<Moments>>,
}

impl Ranking {
    pub fn new(rivals: usize) -> Ranking {
        let means = vec![Moments::default(); rivals];
        Ranking { leads: vec![means.clone(); rivals], means }
    }

    pub fn add(&mut self, values: &[f64]) {
        for ((mean, leads), own) in self.means.iter_mut().zip(&mut self.leads).zip(values) {
            mean.add(*own);
            leads.iter_mut().zip(values).for_each(|(lead, other)| lead.add((1.0 + own - other) / 2.0));
        }
    }

    /// A rival's rank. The interval holds the true rank, and all that it ties for, with a chance of at least 95%.
    pub fn rank(&self, own: usize) -> Rank {
        let others = || (0..self.means.len()).filter(move |other| *other != own);
        // Holm's method: each claim that is accepted leaves more of the risk to those still open.
        let mut open: Vec<[usize; 2]> = others().flat_map(|other| [[own, other], [other, own]]).collect();
        let (mut low, mut high) = (1, self.means.len() as u32);
        loop {
            let (before, risk) = (open.len(), RISK / open.len() as f64);
            for [better, _] in open.extract_if(.., |pair| self.is_better(*pair, risk)) {
                if better == own { high -= 1 } else { low += 1 }
            }
            if open.len() == before {
                break;
            }
        }
        // Means that a table shows as equal share a place.
        let level = |rival: usize| (self.means[rival].mean() * 1e9).round() as i64;
        Rank { place: 1 + others().filter(|other| level(*other) > level(own)).count() as u32, low, high }
    }

    fn is_better(&self, [first, second]: [usize; 2], risk: f64) -> bool {
        let lead = self.leads[first][second];
        Fractions { count: lead.count as f64, mean: lead.mean(), squares: lead.squares() }.is_above(0.5, risk)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Dice;

    fn ranks(replicates: u32, mut draw: impl FnMut() -> [f64; 4]) -> [Rank; 4] {
        let mut ranking = Ranking::new(4);
        (0..replicates).for_each(|_| ranking.add(&draw()));
        std::array::from_fn(|own| ranking.rank(own))
    }

    fn takeover(dice: &mut Dice, chances: [f64; 4]) -> [f64; 4] {
        let mut left = dice.fraction();
        chances.map(|chance| {
            left -= chance;
            f64::from((-chance..0.0).contains(&left))
        })
    }

    #[test]
    fn each_interval_holds_the_true_rank_among_ties_near_ties_and_rare_takeovers() {
        const TRIALS: u32 = 1000;
        type Law = fn(&mut Dice) -> [f64; 4];
        let laws: [(&str, Law, [[u32; 2]; 4]); 4] = [
            ("equal takeovers", |dice| takeover(dice, [0.25; 4]), [[1, 4]; 4]),
            ("a tied pair", |dice| takeover(dice, [0.5, 0.5, 0.0, 0.0]), [[1, 2], [1, 2], [3, 4], [3, 4]]),
            ("near ties", |dice| takeover(dice, [0.28, 0.26, 0.24, 0.22]), [[1, 1], [2, 2], [3, 3], [4, 4]]),
            // Most small samples never see why the second is ahead of the third. Student's test fails here.
            (
                "a rare takeover",
                |dice| if dice.fraction() < 0.04 { [0.0, 1.0, 0.0, 0.0] } else { [0.95, 0.0, 0.03, 0.02] },
                [[1, 1], [2, 2], [3, 3], [4, 4]],
            ),
        ];
        let mut dice = Dice::new(1);
        for (name, law, truths) in laws {
            for replicates in [5, 30, 100] {
                let mut covered = [0; 4];
                for _ in 0..TRIALS {
                    let found = ranks(replicates, || law(&mut dice));
                    for ((count, rank), [best, worst]) in covered.iter_mut().zip(found).zip(truths) {
                        assert!((rank.low..=rank.high).contains(&rank.place));
                        *count += u32::from(rank.low <= best && worst <= rank.high);
                    }
                }
                println!("{name}, {replicates} replicates: {covered:?} of {TRIALS}");
                // Four standard errors below 95%.
                assert!(covered.iter().all(|count| *count >= 923), "{name}, {replicates}: {covered:?}");
            }
        }
    }

    #[test]
    fn clear_differences_give_exact_ranks_and_equals_share_a_place() {
        let rank = |place, low, high| Rank { place, low, high };
        let found = ranks(100, || [0.3, 0.0, 0.7, 0.0]);
        assert_eq!(found, [rank(2, 2, 2), rank(3, 3, 4), rank(1, 1, 1), rank(3, 3, 4)]);
    }

    #[test]
    fn a_sweep_of_wins_counts_when_a_sign_test_would() {
        // The first of six claims needs a chance of under 0.05 / 6, which lies between those of 6 and 7 heads.
        let highs = [6, 7].map(|replicates| ranks(replicates, || [1.0, 0.0, 0.0, 0.0])[0].high);
        assert_eq!(highs, [4, 1]);
    }
}
