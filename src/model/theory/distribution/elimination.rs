//! The stationary weights of a chain by Grassmann, Taksar and Heyman's elimination, on the band around the diagonal.

use std::iter::Sum;
use std::ops::{Add, Div, Mul};

use super::wide::Wide;
use crate::error::{Cancel, Result};

/// For each state, the other states that it may lead to, with their chances.
pub(super) type Transitions<T> = Vec<Vec<(u32, T)>>;

pub(super) trait Weight:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Sum
    + From<f64>
    + Into<Wide>
{
    /// The least product that keeps all its digits.
    const LEAST: f64;
}

impl Weight for f64 {
    const LEAST: f64 = 1e-290;
}

impl Weight for Wide {
    const LEAST: f64 = 0.0;
}

/// For each state, the first state of its band. No later state's band starts sooner, so nothing fills in outside it.
fn band_starts<T>(transitions: &Transitions<T>) -> Vec<usize> {
    let mut starts: Vec<usize> = (0..transitions.len()).collect();
    for (from, onward) in transitions.iter().enumerate() {
        for to in onward.iter().map(|(to, _)| *to as usize) {
            starts[from.max(to)] = starts[from.max(to)].min(from.min(to));
        }
    }
    (1..starts.len()).rev().for_each(|state| starts[state - 1] = starts[state - 1].min(starts[state]));
    starts
}

/// The multiplications that solving the chain takes.
pub(super) fn work(transitions: &Transitions<f64>) -> u64 {
    band_starts(transitions)
        .into_iter()
        .enumerate()
        .map(|(state, start)| ((state - start) as u64).pow(2))
        .sum()
}

/// Tries plain floats first, which are several times as fast.
pub(super) fn solve(transitions: &Transitions<f64>, cancel: &Cancel) -> Result<Vec<Wide>> {
    match eliminate::<f64, f64>(transitions, cancel)? {
        Some(weights) => Ok(weights),
        None => solve_wide(transitions, cancel),
    }
}

pub(super) fn solve_wide<T: Copy + Into<Wide>>(
    transitions: &Transitions<T>,
    cancel: &Cancel,
) -> Result<Vec<Wide>> {
    Ok(eliminate::<T, Wide>(transitions, cancel)?.expect("wide numbers do not underflow"))
}

/// Returns None as soon as a number of the type `W` could underflow.
fn eliminate<T: Copy + Into<W>, W: Weight>(
    transitions: &Transitions<T>,
    cancel: &Cancel,
) -> Result<Option<Vec<Wide>>> {
    let (starts, zero) = (band_starts(transitions), W::from(0.0));
    // A state's row has the columns from the start of its band to the last state whose band reaches it.
    let row = |(state, onward): (usize, &Vec<(u32, T)>)| {
        let mut row = vec![zero; starts.partition_point(|&start| start <= state) - starts[state]];
        onward.iter().for_each(|&(to, chance)| row[to as usize - starts[state]] = chance.into());
        row
    };
    let mut rows: Vec<Vec<W>> = transitions.iter().enumerate().map(row).collect();
    for last in (1..rows.len()).rev() {
        cancel.check()?;
        let (first, (kept, removed)) = (starts[last], rows.split_at_mut(last));
        let exits = &removed[0][..last - first];
        let leaving: W = exits.iter().copied().sum();
        let least =
            exits.iter().fold(leaving, |least, &exit| if zero < exit && exit < least { exit } else { least });
        // A way through the last state now leads straight to where that state leads.
        for (row, start) in kept[first..].iter_mut().zip(&starts[first..]) {
            let entering = row[last - start] / leaving;
            if entering == zero {
                continue;
            }
            if entering * least < W::from(W::LEAST) || leaving < W::from(W::LEAST) {
                return Ok(None);
            }
            row[last - start] = entering;
            row[first - start..]
                .iter_mut()
                .zip(exits)
                .for_each(|(chance, &exit)| *chance = *chance + entering * exit);
        }
    }
    let mut weights = vec![Wide::from(1.0)];
    for (state, &first) in starts.iter().enumerate().skip(1) {
        weights
            .push((first..state).map(|from| weights[from] * rows[from][state - starts[from]].into()).sum());
    }
    Ok(Some(weights))
}
