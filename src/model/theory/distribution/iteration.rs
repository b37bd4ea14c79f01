//! The stationary weights of a chain by Gauss-Seidel sweeps, with iterative aggregation and disaggregation.
//!
//! Sweeps soon settle the states around one peak of the distribution, but would take for ever to weigh two peaks against
//! each other. So between sweeps each peak's basin is taken as one state, and the chain of those is solved exactly.

use std::collections::BTreeMap;

use super::elimination::{Transitions, solve_wide};
use super::wide::Wide;
use crate::error::{Cancel, Result};

/// The sweeps in each direction between two aggregations.
const SWEEPS: usize = 4;

/// The weights are final once none changes by more than this part of itself.
const TOLERANCE: f64 = 1e-12;

/// The most multiplications, which take about half a minute.
const MOST_WORK: usize = 10_000_000_000;

/// A basin is not joined along a transition that has less than this part of the chance of its state's likeliest.
const UNLIKELY: f64 = 0.01;

/// Returns None if the weights do not settle.
pub(super) fn solve(transitions: &Transitions<f64>, cancel: &Cancel) -> Result<Option<Vec<Wide>>> {
    // For each state, those that lead to it, each with its chance over that of leaving the state.
    let mut inflows: Transitions<Wide> =
        transitions.iter().map(|onward| Vec::with_capacity(onward.len())).collect();
    let leaving: Vec<Wide> = transitions
        .iter()
        .map(|onward| onward.iter().map(|(_, chance)| chance).sum::<f64>().into())
        .collect();
    for (from, onward) in (0..).zip(transitions) {
        onward.iter().for_each(|&(to, chance)| {
            inflows[to as usize].push((from, Wide::from(chance) / leaving[to as usize]))
        });
    }
    let (states, entries) = (0..inflows.len(), inflows.iter().map(Vec::len).sum::<usize>());
    let mut weights = vec![Wide::from(1.0); inflows.len()];
    for _ in 0..MOST_WORK / (2 * SWEEPS * entries.max(100_000)) {
        cancel.check()?;
        let before = weights.clone();
        for state in (0..SWEEPS).flat_map(|_| states.clone().chain(states.clone().rev())) {
            weights[state] =
                inflows[state].iter().map(|&(from, chance)| weights[from as usize] * chance).sum();
        }
        weigh_basins(transitions, &mut weights, cancel)?;
        if weights.iter().zip(before).all(|(&now, before)| (f64::from(now / before) - 1.0).abs() <= TOLERANCE)
        {
            return Ok(Some(weights));
        }
    }
    Ok(None)
}

/// The basin of each state, and their number. A state is in the basin of its heaviest likely neighbour, if that is
/// heavier than itself.
fn basins(transitions: &Transitions<f64>, weights: &[Wide]) -> (Vec<u32>, usize) {
    let uphill = |(state, onward): (usize, &Vec<(u32, f64)>)| {
        let likeliest = onward.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
        let likely =
            onward.iter().filter(|(_, chance)| *chance >= UNLIKELY * likeliest).map(|(to, _)| *to as usize);
        likely.fold(
            state,
            |best, other| if (weights[other], other) > (weights[best], best) { other } else { best },
        )
    };
    let uphill: Vec<usize> = transitions.iter().enumerate().map(uphill).collect();
    let peaks: Vec<usize> = (0..uphill.len()).filter(|&state| uphill[state] == state).collect();
    let basin = |mut state: usize| {
        while uphill[state] != state {
            state = uphill[state];
        }
        peaks.partition_point(|&peak| peak < state) as u32
    };
    ((0..uphill.len()).map(basin).collect(), peaks.len())
}

/// Scales each basin's weights so that the flows between the basins balance, and all weights add up to 1.
fn weigh_basins(transitions: &Transitions<f64>, weights: &mut [Wide], cancel: &Cancel) -> Result<()> {
    let (basins, count) = basins(transitions, weights);
    let mut flows = vec![BTreeMap::<u32, Wide>::new(); count];
    for ((onward, &own), &weight) in transitions.iter().zip(&basins).zip(&*weights) {
        for &(to, chance) in onward.iter().filter(|(to, _)| basins[*to as usize] != own) {
            let flow = flows[own as usize].entry(basins[to as usize]).or_insert(Wide::ZERO);
            *flow = *flow + weight * chance.into();
        }
    }
    let factors = solve_wide(&flows.into_iter().map(Vec::from_iter).collect(), cancel)?;
    weights.iter_mut().zip(basins).for_each(|(weight, basin)| *weight = *weight * factors[basin as usize]);
    let total: Wide = weights.iter().copied().sum();
    weights.iter_mut().for_each(|weight| *weight = *weight / total);
    Ok(())
}
