//! The chain as a matrix, and the points of a long duel by squaring it.

use super::chain::{Chain, DuelPoints, NEGLIGIBLE, plus};
use crate::error::{Cancel, Result};

const MOST_ENTRIES: usize = 2_000_000;

/// What one exchange does from each pair of states that a duel can reach. The first is its start.
pub(super) struct Exchanges {
    /// The chain's number for each pair.
    pub pairs: Vec<usize>,
    /// The pairs that each pair may lead to, with their chances.
    pub onward: Vec<Vec<(usize, f64)>>,
    pub points: Vec<DuelPoints>,
    /// The points of each exchange's first fight alone.
    first_points: Vec<DuelPoints>,
}

impl Exchanges {
    /// Builds the matrix. Returns None if it would be too large.
    pub fn of(mut chain: Chain, most_work: u64, cancel: &Cancel) -> Result<Option<Exchanges>> {
        let mut found =
            Exchanges { pairs: vec![chain.start], onward: vec![], points: vec![], first_points: vec![] };
        let (mut places, mut entries) = (vec![None; chain.now.chances.len()], 0);
        places[chain.start] = Some(0);
        while let Some(&pair) = found.pairs.get(found.onward.len()) {
            cancel.check()?;
            chain.restart_from(pair);
            let first = chain.fight(0);
            found.first_points.push(first);
            found.points.push(plus(first, chain.fight(1), 1.0));
            entries += chain.now.support.len();
            if entries > MOST_ENTRIES || chain.work > most_work {
                return Ok(None);
            }
            let mut place = |next: usize| {
                *places[next].get_or_insert_with(|| {
                    found.pairs.push(next);
                    found.pairs.len() - 1
                })
            };
            found.onward.push(chain.now.drain().map(|(next, chance)| (place(next), chance)).collect());
        }
        Ok(Some(found))
    }

    /// The points of a whole duel. It costs the cube of the pairs, for each doubling of the fights.
    pub fn total_by_squaring(&self, fights: u32, cancel: &Cancel) -> Result<DuelPoints> {
        let spread = |entries: &[(usize, f64)]| {
            let mut chances = vec![0.0; self.pairs.len()];
            entries.iter().for_each(|&(place, chance)| chances[place] = chance);
            chances
        };
        let add_expected = |sum: DuelPoints, chances: &[f64], points: &[DuelPoints]| {
            chances.iter().zip(points).fold(sum, |sum, (&chance, &points)| plus(sum, points, chance))
        };
        let (mut matrix, mut points): (Vec<_>, _) =
            (self.onward.iter().map(|entries| spread(entries)).collect(), self.points.clone());
        let (mut now, mut total, mut left) = (spread(&[(0, 1.0)]), [0.0; 2], fights / 2);
        let mut has_settled = false;
        while left > 0 {
            if left % 2 == 1 {
                (total, now) = (add_expected(total, &now, &points), after(&now, &matrix));
            }
            left /= 2;
            points = matrix.iter().zip(&points).map(|(row, &own)| add_expected(own, row, &points)).collect();
            if left > 0 && !has_settled {
                let square = matrix.iter().map(|row| cancel.check().map(|()| after(row, &matrix)));
                let square: Vec<_> = square.collect::<Result<_>>()?;
                // Entries are compared by ratio, since a tiny chance that still doubles will not stay tiny.
                let mut entries = square.iter().flatten().zip(matrix.iter().flatten());
                has_settled = entries.all(|(new, old)| (new - old).abs() <= 1e-13 * old);
                matrix = square;
            }
        }
        Ok(if fights % 2 == 1 { add_expected(total, &now, &self.first_points) } else { total })
    }
}

fn after(before: &[f64], matrix: &[Vec<f64>]) -> Vec<f64> {
    let mut after = vec![0.0; before.len()];
    for (&chance, row) in before.iter().zip(matrix).filter(|(chance, _)| **chance > 0.0) {
        after.iter_mut().zip(row).for_each(|(sum, onward)| *sum += chance * onward);
    }
    // An error in the total would double with each squaring.
    let total: f64 = after.iter().sum();
    after.into_iter().map(|chance| if chance < NEGLIGIBLE { 0.0 } else { chance / total }).collect()
}
