//! `[record]`: which rounds and tournaments are kept.

use crate::model::engine::Rules;

/// The rounds at which a time series is sampled, besides the last.
///
/// Checkpoints hold samples by their place in this sequence, so the defaults are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    Every(u32),
    /// So many samples each time the round doubles, which keeps detail however early a tournament ends.
    PerDoubling(u32),
}

impl Sampling {
    pub fn after(self, round: u32) -> u32 {
        match self {
            Sampling::Every(step) => round + step,
            Sampling::PerDoubling(samples) => round + (1 << (round / samples).max(1).ilog2()),
        }
    }

    /// About how many rounds up to `last` are sampled.
    pub fn count(self, last: u32) -> u64 {
        u64::from(match self {
            Sampling::Every(step) => last / step + 1,
            Sampling::PerDoubling(samples) => {
                let doublings = (last / samples).max(1).ilog2();
                samples * doublings + (last >> doublings) + 1
            }
        })
    }

    /// Round 0, the sampled rounds before `last`, and `last`.
    pub fn up_to(self, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(0), move |&round| (round < last).then(|| self.after(round).min(last)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The sampling of the series that are pooled over replicates.
    pub pooled: Sampling,
    /// The sampling of `population.csv`.
    pub single: Sampling,
    /// How many replicates `population.csv` has.
    pub replicates: u32,
    pub behaviour: bool,
    /// The most snapshots of replicate 0's space.
    pub snapshots: u32,
}

impl Record {
    /// Records only the first round and the last.
    pub const NOTHING: Record = Record {
        pooled: Sampling::Every(Rules::MOST),
        single: Sampling::Every(Rules::MOST),
        replicates: 0,
        behaviour: false,
        snapshots: 0,
    };
}

/// A sweep of more points than this records less of each, by default.
pub(crate) const FEW_POINTS: u32 = 16;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_are_counted_without_listing_them() {
        for sampling in [Sampling::Every(7), Sampling::PerDoubling(4), Sampling::PerDoubling(32)] {
            for last in [1, 5, 64, 100, 1000, 12_345] {
                assert!((sampling.up_to(last).count() as u64).abs_diff(sampling.count(last)) <= 1);
            }
        }
    }

    #[test]
    fn the_first_and_last_rounds_are_always_sampled() {
        assert_eq!(Sampling::Every(3).up_to(10).collect::<Vec<_>>(), [0, 3, 6, 9, 10]);
        assert_eq!(Sampling::Every(5).up_to(10).collect::<Vec<_>>(), [0, 5, 10]);
        assert_eq!(
            Sampling::PerDoubling(2).up_to(27).collect::<Vec<_>>(),
            [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 27]
        );
    }
}
