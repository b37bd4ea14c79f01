//! The Kaplan-Meier estimate of how long a strategy lasts.

use std::collections::BTreeMap;

use super::cautious::Fractions;
use super::interval::Estimate;

/// How one tournament's watch on a strategy ended.
#[derive(Clone, Copy)]
pub(crate) enum Watch {
    Extinct(u32),
    /// The strategy was alive when the tournament was stopped in this round.
    Censored(u32),
    /// The strategy took over, so it stays at risk. Censoring winners would make the curve fall too far.
    TookOver,
}

#[derive(Clone, Default)]
pub(crate) struct Lifetimes {
    /// The numbers of extinctions and of censored tournaments, by round.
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
    ///
    /// Until a tournament is censored, the interval is that of the plain share of survivals.
    pub fn curve(&self, rounds: impl Iterator<Item = u32>) -> impl Iterator<Item = Survival> {
        let mut endings = self.endings.iter().peekable();
        let (mut extinct, mut censored, mut survival) = (0, 0, 1.0);
        // The effective sample size is Peto's: the tournaments still followed, over the survival. Censoring lowers
        // it, but the curve cannot rise, so the upper end keeps the size that it had at the latest death.
        let mut size_at_death = self.watched as f64;
        rounds.map(move |round| {
            let mut censored_now = 0;
            while let Some((ended, [died, stopped])) = endings.next_if(|(ended, _)| **ended <= round) {
                if *died > 0 {
                    let at_risk = (self.watched - extinct - censored) as f64;
                    size_at_death = at_risk / survival;
                    survival *= 1.0 - *died as f64 / at_risk;
                }
                extinct += died;
                censored += stopped;
                censored_now = if *ended == round { *stopped } else { 0 };
            }
            let at_risk = self.watched - extinct - censored;
            let low = match at_risk + censored_now {
                0 => 0.0,
                followed => clopper_pearson(survival, followed as f64 / survival).low,
            };
            let estimate =
                Estimate { value: survival, low, high: clopper_pearson(survival, size_at_death).high };
            Survival { at_risk, extinct, censored, estimate }
        })
    }
}

/// Clopper and Pearson's interval for a `share` of `size` trials, which need not be a whole number.
fn clopper_pearson(share: f64, size: f64) -> Estimate {
    // Without their last bits, equal counts share an interval that has been found before.
    let [hits, count] = [share * size, size].map(|number| (number * 1e6).round() / 1e6);
    Fractions { count, mean: hits / count, squares: hits * (1.0 - hits / count) }.measured()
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

    #[test]
    fn the_interval_is_as_wide_as_the_tournaments_still_followed_make_it() {
        let mut lifetimes = Lifetimes::default();
        (0..100).for_each(|own| lifetimes.add(Watch::Censored(if own < 95 { 10 } else { 1000 })));
        let lows: Vec<f64> = lifetimes.curve([10, 500].into_iter()).map(|step| step.estimate.low).collect();
        // With no failure in n trials, the lower end is 0.025 to the power of 1 / n.
        for (low, trials) in lows.into_iter().zip([100.0, 5.0]) {
            assert!((low - 0.025_f64.powf(1.0 / trials)).abs() < 1e-6, "{low}");
        }
    }
}
