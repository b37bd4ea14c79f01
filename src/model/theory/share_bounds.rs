//! How far the error of sampled payoffs could move the long-run shares.

use super::replicator::PayoffMatrix;
use crate::error::Result;
use crate::model::random::Dice;

/// Gives the long-run shares for some payoffs, if they can be found.
pub(crate) type SharesOf<'a> = &'a dyn Fn(&PayoffMatrix) -> Result<Option<Vec<f64>>>;

/// A standard normal number, by Box and Muller's method.
pub(crate) fn normal(dice: &mut Dice) -> f64 {
    libm::sqrt(-2.0 * libm::log(1.0 - dice.fraction())) * libm::cos(std::f64::consts::TAU * dice.fraction())
}

/// Each strategy's 95% interval around its `shares`, from a parametric bootstrap of the payoffs.
///
/// `margins` are half the widths of the payoffs' own intervals. One that is unknown leaves any share possible. Where
/// a draw `is_slow`, there are only as many as a 95% interval needs.
pub(crate) fn share_bounds(
    shares_of: SharesOf,
    is_slow: bool,
    PayoffMatrix(points): &PayoffMatrix,
    margins: &[Vec<f64>],
    shares: &[f64],
    mut dice: Dice,
) -> Result<Vec<[f64; 2]>> {
    if margins.iter().flatten().all(|&margin| margin == 0.0) {
        return Ok(shares.iter().map(|&share| [share; 2]).collect());
    }
    if !margins.iter().flatten().all(|margin| margin.is_finite()) {
        return Ok(vec![[0.0, 1.0]; shares.len()]);
    }
    // The two sides of a pair share their duels, and one's luck is often the other's loss. Twice the variance covers
    // any such dependence.
    let deviation = |margin: f64| margin / 1.96 * std::f64::consts::SQRT_2;
    bootstrap(shares, is_slow, &mut || {
        let mut shake = |(row, margins): (&Vec<f64>, &Vec<f64>)| -> Vec<f64> {
            let moved = |(points, &margin): (&f64, &f64)| points + deviation(margin) * normal(&mut dice);
            row.iter().zip(margins).map(moved).collect()
        };
        shares_of(&PayoffMatrix(points.iter().zip(margins).map(&mut shake).collect()))
    })
}

/// The 95% intervals of some `fractions`, from values that `draw` gives them by chance. If a draw fails, any is possible.
pub(crate) fn bootstrap(
    fractions: &[f64],
    is_slow: bool,
    draw: &mut dyn FnMut() -> Result<Option<Vec<f64>>>,
) -> Result<Vec<[f64; 2]>> {
    let rank = if is_slow { 1 } else { 10 };
    let (mut drawn, draws) = (vec![Vec::new(); fractions.len()], 40 * rank - 1);
    for _ in 0..draws {
        let Some(found) = draw()? else { return Ok(vec![[0.0, 1.0]; fractions.len()]) };
        drawn.iter_mut().zip(found).for_each(|(drawn, fraction)| drawn.push(fraction));
    }
    let bounds = |(mut drawn, &fraction): (Vec<f64>, &f64)| {
        drawn.sort_unstable_by(f64::total_cmp);
        [drawn[rank - 1].min(fraction), drawn[draws - rank].max(fraction)]
    };
    Ok(drawn.into_iter().zip(fractions).map(bounds).collect())
}
