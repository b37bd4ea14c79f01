//! Where the replicator equation stands still.

use super::replicator::PayoffMatrix;
use super::square_matrix::{growth_rates, solve};
use crate::error::{Cancel, Result};

/// The most sets of strategies that are searched: every set of up to 16 strategies.
const MOST_SETS: usize = 1 << 16;

/// A difference below this part of the payoffs' range is rounding.
const TINY: f64 = 1e-9;
/// A repeated eigenvalue is found only to about half of the digits.
const TINY_RATE: f64 = 1e-7;

/// A rest point that is no mixture of others.
pub(crate) struct RestPoint {
    /// The strategies that are present, with their shares.
    pub shares: Vec<(usize, f64)>,
    pub points: f64,
    pub stability: &'static str,
    /// Whether the rest point is the end of a line of rest points.
    pub ends_a_line: bool,
    /// For each strategy, whether it earns exactly the mean here.
    earns_the_mean: Vec<bool>,
}

pub(crate) struct RestPoints {
    pub found: Vec<RestPoint>,
    /// Mixtures of more strategies than this were not searched.
    pub largest_mixture: usize,
}

pub(crate) fn search(payoffs: &PayoffMatrix, cancel: &Cancel) -> Result<RestPoints> {
    let (count, range) = (payoffs.0.len(), payoffs.range());
    let (mut found, mut sets, mut searched, mut size) = (Vec::new(), vec![Vec::new()], 0, 0);
    while size < count {
        searched += sets.len() * (count - size) / (size + 1);
        if searched > MOST_SETS {
            break;
        }
        let grow = |set: Vec<usize>| {
            (set.last().map_or(0, |last| last + 1)..count).map(move |next| [&set[..], &[next]].concat())
        };
        (sets, size) = (sets.into_iter().flat_map(grow).collect(), size + 1);
        for set in &sets {
            cancel.check()?;
            found.extend(rest_point_among(set, payoffs, range));
        }
    }
    for index in 0..found.len() {
        cancel.check()?;
        let suits =
            |a: &RestPoint, b: &RestPoint| b.shares.iter().all(|(strategy, _)| a.earns_the_mean[*strategy]);
        let is_joined = |other: usize| {
            other != index && suits(&found[index], &found[other]) && suits(&found[other], &found[index])
        };
        let has_ties =
            found[index].earns_the_mean.iter().filter(|tied| **tied).count() > found[index].shares.len();
        found[index].ends_a_line = has_ties && (0..found.len()).any(is_joined);
    }
    Ok(RestPoints { found, largest_mixture: size })
}

/// The only mixture of all these strategies in which they earn the same, if there is just one.
fn rest_point_among(set: &[usize], payoffs: &PayoffMatrix, range: f64) -> Option<RestPoint> {
    let (size, last) = (set.len(), set.len() - 1);
    let entry = |own: usize, foe: usize| payoffs.0[set[own]][set[foe]] / range;
    let coefficient = |own, foe| if own == last { 1.0 } else { entry(own, foe) - entry(last, foe) };
    let equation = |own| (0..size).map(|foe| coefficient(own, foe)).chain([f64::from(own == last)]).collect();
    let mix =
        solve((0..size).map(equation).collect(), TINY).filter(|mix| mix.iter().all(|share| *share > TINY))?;
    let shares: Vec<(usize, f64)> = set.iter().copied().zip(mix.iter().copied()).collect();
    let mut everyone = vec![0.0; payoffs.0.len()];
    shares.iter().for_each(|&(strategy, share)| everyone[strategy] = share);
    let (advantages, points) = payoffs.advantages(&everyone);

    // How fast a nudge grows: toward an absent strategy, and among those present, at the last one's cost.
    let absent = advantages.iter().zip(&everyone).filter(|(_, share)| **share == 0.0);
    let mut rates: Vec<f64> = absent.map(|(advantage, _)| advantage / range).collect();
    let shift = |own: usize, foe: usize| entry(own, foe) - entry(own, last);
    let mean_shift = |foe: usize| (0..size).map(|own| mix[own] * shift(own, foe)).sum::<f64>();
    if last > 0 {
        let row = |own: usize| (0..last).map(|foe| mix[own] * (shift(own, foe) - mean_shift(foe))).collect();
        rates.extend(growth_rates(&Vec::from_iter((0..last).map(row))).unwrap_or(vec![0.0]));
    }
    let earns_the_mean = advantages.iter().map(|advantage| advantage.abs() < TINY * range).collect();
    Some(RestPoint { shares, points, stability: stability(&rates), ends_a_line: false, earns_the_mean })
}

fn stability(rates: &[f64]) -> &'static str {
    let shrinking = rates.iter().filter(|rate| **rate < -TINY_RATE).count();
    match rates.iter().any(|rate| *rate > TINY_RATE) {
        true if shrinking > 0 => "saddle",
        true => "unstable",
        false if shrinking == rates.len() => "stable",
        false => "neutral",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_spirals_in_when_a_win_is_worth_more_than_a_loss_costs() {
        for (win, expected) in [(2.0, "stable"), (1.0, "neutral"), (0.5, "unstable")] {
            let payoffs =
                PayoffMatrix(vec![vec![0.0, -1.0, win], vec![win, 0.0, -1.0], vec![-1.0, win, 0.0]]);
            let found = search(&payoffs, &Cancel::default()).unwrap().found;
            let kinds: Vec<_> = found.iter().map(|point| point.stability).collect();
            assert_eq!(kinds, ["saddle", "saddle", "saddle", expected]);
        }
    }
}
