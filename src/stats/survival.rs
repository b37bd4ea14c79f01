//! The Kaplan-Meier estimate of how long a strategy lasts.

use std::collections::BTreeMap;

use super::interval::{Estimate, Z, bounded};

/// How one tournament's watch on a strategy ended.
#[derive(Clone, Copy)]
pub(crate) enum Watch {
    Extinct(u32),
    /// It was alive when the tournament was stopped in this round.
    Censored(u32),
    /// It took over, so it stays at risk. Censoring winners would make the curve fall too far.
    TookOver,
}

#[derive(Clone, Default)]
pub(crate) struct Lifetimes {
    /// By round: how many died out, and how many were censored.
    endings: BTreeMap<u32, [u64; 2]>,
    watched: u64,
}

/// The curve after some round.
pub(crate) struct Survival {
    pub at_risk: u64,
    pub extinct: u64,
    pub censored: u64,
    pub estimate: Estimate,
}

impl Lifetimes {
    pub fn add(&mut self, watch: Watch) {
        self.watched += 1;
        match watch {
            Watch::Extinct(round) => self.endings.entry(round).or_default()[0] += 1,
            Watch::Censored(round) => self.endings.entry(round).or_default()[1] += 1,
            Watch::TookOver => {}
        }
    }

    /// The curve at each of `rounds`, which must rise.
    pub fn curve(&self, rounds: impl Iterator<Item = u32>) -> impl Iterator<Item = Survival> {
        let mut endings = self.endings.iter().peekable();
        let (mut extinct, mut censored, mut survival, mut greenwood) = (0, 0, 1.0, 0.0f64);
        rounds.map(move |round| {
            while let Some((_, [died, stopped])) = endings.next_if(|(ended, _)| **ended <= round) {
                let (at_risk, deaths) = ((self.watched - extinct - censored) as f64, *died as f64);
                survival *= 1.0 - deaths / at_risk;
                greenwood += deaths / (at_risk * (at_risk - deaths));
                extinct += died;
                censored += stopped;
            }
            let trials = if extinct == 0 { self.watched } else { self.watched - censored };
            let estimate = bounded(survival, Z * survival * greenwood.sqrt(), trials as f64);
            Survival { at_risk: self.watched - extinct - censored, extinct, censored, estimate }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_censored_leave_the_risk_set_and_winners_do_not() {
        let mut lifetimes = Lifetimes::default();
        for watch in
            [Watch::Extinct(2), Watch::Censored(2), Watch::Extinct(5), Watch::Censored(7), Watch::TookOver]
        {
            lifetimes.add(watch);
        }
        let curve: Vec<_> = lifetimes.curve([0, 2, 5, 9].into_iter()).collect();
        assert_eq!(curve.iter().map(|step| step.at_risk).collect::<Vec<_>>(), [5, 3, 2, 1]);
        for (step, expected) in curve.iter().zip([1.0, 0.8, 0.8 * 2.0 / 3.0, 0.8 * 2.0 / 3.0]) {
            assert!((step.estimate.value - expected).abs() < 1e-12);
        }
    }
}
