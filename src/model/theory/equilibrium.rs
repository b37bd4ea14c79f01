//! The Nash equilibria of one fight, found exactly in whole numbers.
//!
//! A weight is a product of two points and an earning one of three, so 128 bits hold them all.

use std::cmp::Reverse;

use num_rational::Ratio;

use crate::model::game::{Move, Payoffs};
use crate::order::Order;

pub(crate) type Fraction = Ratio<i128>;

type Vector = [i128; 3];

/// A set of moves, one bit for each.
type Moves = u32;

/// One side's odds at a corner of the region in which the other side's best replies stay the same.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    weights: Vector,
    played: Moves,
    best_replies: Moves,
    /// What a best reply earns, times the sum of the weights.
    reply_points: i128,
}

/// An equilibrium that is no mixture of others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Equilibrium {
    /// The attacker's odds and the defender's.
    pub odds: [[Fraction; 3]; 2],
    /// What each side earns, in the units of the payoffs.
    pub units: [Fraction; 2],
    /// Equilibria have the same number if an unbroken path of equilibria joins them.
    pub component: usize,
}

pub(crate) struct Solution {
    /// The equilibria, at least one. Those that mix the most moves come first, then the most truthful and trusting.
    pub equilibria: Vec<Equilibrium>,
    /// Whether some odds have more best replies than moves. Only then can equilibria form a continuum.
    pub is_degenerate: bool,
}

/// Where the game `is_symmetric`, the equilibria in which both roles play alike come before all others.
pub(crate) fn solve(points: &Payoffs, is_symmetric: bool) -> Solution {
    // A move that does not exist earns less than any other, so no equilibrium has it.
    let score = |moves: [usize; 2], role: usize| match moves[role] < points.actions.into() {
        true => points.score(moves[0] as Move, moves[1] as Move)[role],
        false => i32::MIN / 2,
    };
    let mut attacks = corners(|attack, defence| score([attack, defence], 1));
    let mut defences = corners(|defence, attack| score([attack, defence], 0));
    for corners in [&mut attacks, &mut defences] {
        corners.retain(|corner| corner.played >> points.actions == 0);
    }
    let is_degenerate = (attacks.iter().chain(&defences))
        .any(|corner| corner.best_replies.count_ones() > corner.played.count_ones());
    let pairs = attacks.iter().flat_map(|attack| defences.iter().map(move |defence| [*attack, *defence]));
    let mut pairs: Vec<[Corner; 2]> =
        pairs.filter(|[a, d]| a.played & !d.best_replies == 0 && d.played & !a.best_replies == 0).collect();
    pairs.order_by_key(|[a, d]| {
        let (is_alike, moves) =
            (is_symmetric && a.odds() == d.odds(), a.played.count_ones() + d.played.count_ones());
        Reverse((is_alike, moves, a.odds(), d.odds()))
    });
    let equilibria = pairs.iter().zip(components(&pairs)).map(|([attack, defence], component)| Equilibrium {
        odds: [attack.odds(), defence.odds()],
        units: [defence, attack].map(|foe| foe.share(foe.reply_points)),
        component,
    });
    Solution { equilibria: equilibria.collect(), is_degenerate }
}

impl Corner {
    fn share(&self, amount: i128) -> Fraction {
        Fraction::new(amount, self.weights.iter().sum())
    }

    fn odds(&self) -> [Fraction; 3] {
        self.weights.map(|weight| self.share(weight))
    }
}

fn moves_where(holds: impl Fn(usize) -> bool) -> Moves {
    (0..3).map(|index| Moves::from(holds(index)) << index).sum()
}

/// Finds the corners. Each meets two conditions of the form "this move is not played" or "two replies are best".
fn corners(reply_points: impl Fn(usize, usize) -> i32) -> Vec<Corner> {
    let replies: [Vector; 3] = [0, 1, 2].map(|reply| [0, 1, 2].map(|own| reply_points(own, reply).into()));
    let unplayed = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|normal: Vector| (normal, 0));
    let tied = [(0, 1), (0, 2), (1, 2)]
        .map(|(a, b)| ([0, 1, 2].map(|own| replies[a][own] - replies[b][own]), 1 << a | 1 << b));
    let conditions: Vec<(Vector, Moves)> = [unplayed, tied].concat();
    let mut corners: Vec<Corner> = Vec::new();
    for (index, (a, best_in_a)) in conditions.iter().enumerate() {
        for (b, best_in_b) in &conditions[..index] {
            let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
            let sign = cross.iter().sum::<i128>().signum();
            let weights = cross.map(|weight| weight * sign);
            if sign == 0 || weights.iter().any(|&weight| weight < 0) {
                continue;
            }
            let earned = replies.map(|reply| reply.iter().zip(weights).map(|(a, b)| a * b).sum::<i128>());
            let reply_points = earned[0].max(earned[1]).max(earned[2]);
            let played = moves_where(|own| weights[own] > 0);
            let best_replies = moves_where(|reply| earned[reply] == reply_points);
            let is_known = corners.iter().any(|old| (old.played, old.best_replies) == (played, best_replies));
            if (best_in_a | best_in_b) & !best_replies == 0 && !is_known {
                corners.push(Corner { weights, played, best_replies, reply_points });
            }
        }
    }
    corners
}

/// Numbers the components. Two equilibria in which one side plays the same are joined by all their mixtures.
fn components(pairs: &[[Corner; 2]]) -> Vec<usize> {
    let (mut numbers, mut count) = (vec![None; pairs.len()], 0);
    while let Some(first) = numbers.iter().position(Option::is_none) {
        let mut reached = vec![first];
        while let Some(index) = reached.pop() {
            numbers[index] = Some(count);
            let touches = |other: usize| (0..2).any(|side| pairs[index][side] == pairs[other][side]);
            reached.extend((0..pairs.len()).filter(|&other| numbers[other].is_none() && touches(other)));
        }
        count += 1;
    }
    numbers.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Dice;

    fn random_table(dice: &mut Dice, reach: u32) -> Payoffs {
        Payoffs::from_thousandths(
            [[0; 2]; 9].map(|pair| pair.map(|_| dice.below(2 * reach + 1) as i32 - reach as i32)),
        )
    }

    #[test]
    fn no_move_beats_an_equilibrium_and_a_plain_table_has_an_odd_number() {
        let mut dice = Dice::new(1);
        for reach in [1, 3, 100, 1_000_000_000] {
            for _ in 0..500 {
                let points = random_table(&mut dice, reach);
                let Solution { equilibria, is_degenerate } = solve(&points, false);
                assert!(!equilibria.is_empty() && (is_degenerate || equilibria.len() % 2 == 1), "{points:?}");
                for (found, side) in equilibria.iter().flat_map(|found| [(found, 0), (found, 1)]) {
                    for own in 0..3 {
                        let gain = |foe| match side {
                            0 => points.score(own, foe)[0],
                            _ => points.score(foe, own)[1],
                        };
                        let against = (0..3).zip(found.odds[1 - side]);
                        let earned: Fraction = against.map(|(foe, odds)| odds * i128::from(gain(foe))).sum();

                        let is_played = found.odds[side][usize::from(own)] > 0.into();
                        assert!(earned == found.units[side] || (earned < found.units[side] && !is_played));
                    }
                }
            }
        }
    }

    #[test]
    fn a_table_that_pays_only_for_ties_has_seven_apart() {
        let Solution { equilibria, is_degenerate } =
            solve(&Payoffs::whole([[1, 1], [0, 0], [0, 0], [1, 1], [0, 0], [0, 0]]), false);
        assert!(!is_degenerate);
        assert!(equilibria.iter().map(|found| found.component).eq(0..7));
        assert_eq!(equilibria[0].odds, [[Fraction::new(1, 3); 3]; 2]);
    }
}
