//! When a tournament ends.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Script;

/// Why a tournament ended. Checkpoints store the variant's position: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Extinct,
    Fixation,
    Stable,
    Rounds,
}

impl End {
    pub fn name(self) -> &'static str {
        ["extinct", "fixation", "stable", "rounds"][self as usize]
    }
}

/// The condition that no share has moved more than `within` over `rounds` rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stable {
    pub within: f64,
    pub rounds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub rounds: u32,
    pub fixation: bool,
    pub stable: Option<Stable>,
}

/// Applies a [`Stop`] to the strategies' counts in each round.
pub(crate) struct StopCheck {
    stop: Stop,
    /// The round of the last event, before which nothing ends.
    earliest: u32,
    /// For each strategy, the peaks of its share and of its negated share.
    peaks: Vec<[SlidingPeak; 2]>,
}

impl StopCheck {
    /// `counts` are the founders, and `mutation` is the chance at the start.
    pub fn new(
        mut stop: Stop,
        counts: impl Iterator<Item = u32> + Clone,
        mutation: f64,
        script: &Script,
    ) -> StopCheck {
        let last_mutation = script.events.iter().rev().find_map(|event| Some(event.regime?.rules.mutation));
        let additions = || script.events.iter().flat_map(|event| &event.additions);
        let ever_lives = |&(kind, count): &(usize, u32)| {
            count > 0 || additions().any(|&(own, added)| own == kind && added > 0)
        };
        stop.fixation &= last_mutation.unwrap_or(mutation) == 0.0
            && counts.clone().enumerate().filter(ever_lives).count() >= 2;
        let watched = if stop.stable.is_some() { counts.clone().count() } else { 0 };
        let mut stop_check =
            StopCheck { stop, earliest: script.last_round(), peaks: vec![Default::default(); watched] };
        stop_check.is_stable(0, counts);
        stop_check
    }

    /// The first round after this one in which a tournament whose counts stay as they are may end.
    pub fn next_look(&self, round: u32) -> u32 {
        if self.stop.stable.is_some() { round + 1 } else { self.stop.rounds }
    }

    pub fn end_after(&mut self, round: u32, counts: impl Iterator<Item = u32> + Clone) -> Option<End> {
        match counts.clone().filter(|&count| count > 0).count() {
            _ if round < self.earliest => None,
            0 => Some(End::Extinct),
            1 if self.stop.fixation => Some(End::Fixation),
            _ if self.is_stable(round, counts) => Some(End::Stable),
            _ => (round >= self.stop.rounds).then_some(End::Rounds),
        }
    }

    fn is_stable(&mut self, round: u32, counts: impl Iterator<Item = u32> + Clone) -> bool {
        // Shares are rounded, and a move of exactly `within` must not count as more.
        const ROUNDING: f64 = 1e-15;
        let Some(stable) = self.stop.stable else { return false };
        let total = f64::from(counts.clone().sum::<u32>());
        let oldest = round.saturating_sub(stable.rounds);
        let mut widest: f64 = 0.0;
        for ([high, low], count) in self.peaks.iter_mut().zip(counts) {
            let share = f64::from(count) / total;
            widest = widest.max(high.push(round, share, oldest) + low.push(round, -share, oldest));
        }
        round >= self.earliest + stable.rounds && widest <= stable.within + ROUNDING
    }
}

/// The greatest value in a moving window of rounds.
#[derive(Clone, Default)]
struct SlidingPeak(VecDeque<(u32, f64)>);

impl SlidingPeak {
    fn push(&mut self, round: u32, value: f64, oldest: u32) -> f64 {
        while self.0.back().is_some_and(|&(_, earlier)| earlier <= value) {
            self.0.pop_back();
        }
        self.0.push_back((round, value));
        while self.0[0].0 < oldest {
            self.0.pop_front();
        }
        self.0[0].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The round and manner in which a tournament with these counts of one strategy, out of 100, ends.
    fn ending(counts: &[u32], within: f64, rounds: u32) -> Option<(u32, End)> {
        let both = |count: u32| [count, 100 - count].into_iter();
        let stop = Stop { rounds: 1000, fixation: true, stable: Some(Stable { within, rounds }) };
        let mut stop_check = StopCheck::new(stop, both(counts[0]), 0.0, &Script::default());
        (1..).zip(&counts[1..]).find_map(|(round, &n)| Some((round, stop_check.end_after(round, both(n))?)))
    }

    #[test]
    fn stability_needs_a_whole_quiet_window() {
        assert_eq!(ending(&[50, 50, 50, 50], 0.05, 3), Some((3, End::Stable)));
        assert_eq!(ending(&[10, 50, 52, 55, 51, 50], 0.05, 3), Some((4, End::Stable)));
    }

    #[test]
    fn a_swing_that_comes_back_or_a_slow_drift_is_not_stable() {
        assert_eq!(ending(&[50, 60, 50, 50, 60, 50, 50], 0.05, 3), None);
        assert_eq!(ending(&[50, 52, 54, 56, 58, 60], 0.05, 3), None);
    }

    #[test]
    fn fixation_comes_before_stability() {
        assert_eq!(ending(&[99, 100], 0.05, 1), Some((1, End::Fixation)));
    }
}
