//! The expected points of a duel between two machines, without sampling.
//!
//! The chances of the pairs of states are followed fight by fight, until the duel ends or they repeat. A chain that
//! is slow to repeat has its matrix squared if that is small, and is otherwise solved by its resolvent, or by
//! balancing where the machines often step back. Only sums, products and quotients in a fixed order are used, so
//! every processor gives the same bits.

mod balance;
mod chain;
mod exchanges;
mod reply;
mod resolvent;

use balance::Positions;
use chain::{Chain, DuelPoints, plus};
use exchanges::Exchanges;

use crate::error::{Cancel, Result};
use crate::model::game::Payoffs;
use crate::model::strategy::machine::Machine;
use crate::model::trust::settings::Detection;

/// The work that a duel gets before its matrix is made, before that is solved, and in all. The last takes seconds.
const LITTLE_WORK: u64 = 100_000;
const SOME_WORK: u64 = 30_000_000;
const MOST_WORK: u64 = 2_000_000_000;
/// The most pairs of states whose matrix is squared.
const MOST_SQUARED: u64 = 1024;
/// The fewest fights for balancing, whose error bound shrinks with the length of the duel.
const FEWEST_BALANCED: u32 = 100_000;
/// A large chain that takes more fights than this to settle is not worth following.
const SLOW: f64 = 1000.0;
/// As parts of the range of the points: the error that skipping repeats may cause, the bound under which a solved
/// chain counts as exact, and the bound over which sampling would do as well.
const TOLERANCE: f64 = 1e-12;
const EXACT: f64 = 1e-6;
const USEFUL: f64 = 1e-3;
/// How far rounding alone moves the chances in one exchange.
const ROUNDING: f64 = 4e-16;

/// The rules that affect a duel.
#[derive(Clone, Copy)]
pub(crate) struct ExactDuel {
    pub points: Payoffs,
    pub noise: f64,
    pub detection: Detection,
    pub fights: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected {
    /// Each machine's points a fight.
    pub points: DuelPoints,
    /// How far the points may be off, unless they are exact.
    pub error: Option<f64>,
}

impl ExactDuel {
    /// The expected points, averaged over who opens. Only a long duel with over a thousand pairs of states can be
    /// inexact, or have no answer.
    pub fn expected(&self, [own, foe]: [&Machine; 2], cancel: &Cancel) -> Result<Option<Expected>> {
        let Some(first) = self.opened_by([own, foe], cancel)? else { return Ok(None) };
        let second = if own == foe { Some(first) } else { self.opened_by([foe, own], cancel)? };
        Ok(second.map(|Expected { points: [foe, own], error }| Expected {
            points: [(first.points[0] + own) / 2.0, (first.points[1] + foe) / 2.0],
            error: first.error.into_iter().chain(error).reduce(f64::max),
        }))
    }

    /// The expected points when the first machine opens.
    fn opened_by(&self, machines: [&Machine; 2], cancel: &Cancel) -> Result<Option<Expected>> {
        let chain = || Chain::new(machines, &self.points, self.noise, self.detection);
        let exact = |total: DuelPoints| Expected {
            points: total.map(|sum| sum / f64::from(self.fights)),
            error: None,
        };
        let followed = |most_work| Ok(follow(chain(), self.fights, most_work, cancel)?.map(exact));
        if let Some(found) = followed(LITTLE_WORK)? {
            return Ok(Some(found));
        }
        let mut solved = None;
        if let Some(matrix) = Exchanges::of(chain(), SOME_WORK, cancel)? {
            let pairs = matrix.pairs.len() as u64;
            // A step of squaring costs about a sixteenth of one of following.
            if let Some(found) = followed((pairs.pow(3) / 2).min(SOME_WORK))? {
                return Ok(Some(found));
            }
            if pairs <= MOST_SQUARED {
                return Ok(Some(exact(matrix.total_by_squaring(self.fights, cancel)?)));
            }
            solved = self.solve(&matrix, machines, cancel)?;
            // Following is exact, where it may get to the end.
            if solved
                .is_some_and(|own| own.error.is_none() || pairs * u64::from(self.fights) >= 100 * MOST_WORK)
            {
                return Ok(solved);
            }
        }
        if solved.is_none() && self.fights >= FEWEST_BALANCED {
            if let Some(found) = followed(MOST_WORK / 10)? {
                return Ok(Some(found));
            }
            solved = self.balance(chain(), cancel)?;
            // The error of all fights together tells how long the chain takes to settle.
            let is_slow = |error: f64| error * f64::from(self.fights) > SLOW * self.points.range();
            if solved.is_some_and(|own| own.error.is_none_or(is_slow)) {
                return Ok(solved);
            }
        }
        Ok(followed(MOST_WORK)?.or(solved))
    }

    /// The `points` with their `error`, or None if that is too large to be of use.
    fn within(&self, points: DuelPoints, error: f64) -> Option<Expected> {
        (error <= USEFUL * self.points.range())
            .then(|| Expected { points, error: (error > EXACT * self.points.range()).then_some(error) })
    }

    fn balance(&self, chain: Chain, cancel: &Cancel) -> Result<Option<Expected>> {
        let Some(positions) = Positions::of(chain, SOME_WORK, cancel)? else { return Ok(None) };
        let (points, error) = positions.expected(self.fights, cancel)?;
        Ok(self.within(points, error))
    }

    fn solve(
        &self,
        matrix: &Exchanges,
        machines: [&Machine; 2],
        cancel: &Cancel,
    ) -> Result<Option<Expected>> {
        let (exchanges, is_odd) = ((self.fights / 2).max(1), self.fights % 2 == 1);
        let Some((total, error)) = resolvent::total(matrix, machines, exchanges, cancel)? else {
            return Ok(None);
        };
        // An odd last fight is taken for an average one.
        let fights = f64::from(2 * exchanges);
        let error = (error + self.points.range() * f64::from(is_odd)) / fights;
        Ok(self.within(total.map(|sum| sum / fights), error))
    }
}

/// Plays the chain's fights in turn, unless that takes more than `most_work`.
///
/// As in Brent's search for a cycle, the chances are compared with those at a mark that moves on ever more
/// rarely. A chain never widens a difference, so a stretch that moved them by d can be repeated n times with an
/// error below n d in any later fight.
fn follow(mut chain: Chain, fights: u32, most_work: u64, cancel: &Cancel) -> Result<Option<DuelPoints>> {
    let (mut left, mut total) = (fights / 2, [0.0; 2]);
    let (mut mark, mut stretch, mut since_mark, mut longest) = (chain.now.clone(), 0, [0.0; 2], 1);
    while left > 0 {
        cancel.check()?;
        if chain.work > most_work {
            return Ok(None);
        }
        (since_mark, stretch, left) = (plus(since_mark, chain.exchange(), 1.0), stretch + 1, left - 1);
        let (repeats, moved) = (left / stretch, chain.now.distance(&mark));
        let has_repeated = moved * f64::from(repeats) <= TOLERANCE || moved <= ROUNDING * f64::from(stretch);
        if has_repeated && repeats > 0 {
            (total, left) = (plus(total, since_mark, repeats.into()), left % stretch);
        }
        if stretch == longest {
            (total, mark) = (plus(total, since_mark, 1.0), chain.now.clone());
            (stretch, since_mark, longest) = (0, [0.0; 2], 2 * longest);
        }
    }
    Ok(Some(plus(plus(total, since_mark, 1.0), chain.fight(0), (fights % 2).into())))
}

#[cfg(test)]
mod tests;
