//! The points of a long duel between large machines, from the resolvent Q = (I + s (I - P))⁻¹ of its matrix P.
//!
//! Q plays a random number of exchanges, s on average, so a few dozen solves span any duel. Large machines are
//! mostly counters: with their states in order, few pairs are ever stepped back to. Only those need a dense solve.

use super::chain::{DuelPoints, NEGLIGIBLE, plus};
use super::exchanges::Exchanges;
use crate::error::{Cancel, Result};
use crate::model::strategy::machine::Machine;
use crate::order::Order;

const MOST_RETURNS: usize = 2048;
/// A duel is so many applications of Q, and the series that takes the chance out of its length has so many terms.
const STAGES: usize = 16;
const TERMS: usize = 40;

/// Each state's place in a reverse postorder, in which a machine steps back only to close a cycle.
fn ranks(machine: &Machine) -> Vec<usize> {
    fn visit(machine: &Machine, state: usize, ranks: &mut [usize], unranked: &mut usize) {
        ranks[state] = 0;
        for &(target, _) in machine.states[state].next.as_flattened().iter().flatten() {
            if ranks[usize::from(target)] == usize::MAX {
                visit(machine, target.into(), ranks, unranked);
            }
        }
        *unranked -= 1;
        ranks[state] = *unranked;
    }
    let mut ranks = vec![usize::MAX; machine.states.len()];
    visit(machine, machine.start.into(), &mut ranks, &mut machine.states.len());
    ranks
}

/// The factorised resolvent. Pairs are in the order of their states' ranks, which puts the start first.
struct Resolvent {
    /// By pair, the weight of its own value and those of the others'. A step back leads past the last pair, to the
    /// place of its target among the `returns`.
    rows: Vec<(f64, Vec<(usize, f64)>)>,
    returns: Vec<usize>,
    /// The LU factors of the equations among the returns, with all signs positive.
    factors: Vec<Vec<f64>>,
}

impl Resolvent {
    /// Factorises the `matrix`, whose places `order` lists. Returns None if too many pairs are stepped back to.
    fn new(matrix: &Exchanges, order: &[usize], stage: f64, cancel: &Cancel) -> Result<Option<Resolvent>> {
        let (mut places, mut as_return) = (vec![0; order.len()], vec![None; order.len()]);
        order.iter().enumerate().for_each(|(place, &old)| places[old] = place);
        let mut own = Resolvent { rows: vec![], returns: vec![], factors: vec![] };
        for (place, &old) in order.iter().enumerate() {
            let others = matrix.onward[old].iter().filter(|(next, _)| *next != old);
            let total = 1.0 + stage * others.clone().map(|(_, chance)| chance).sum::<f64>();
            let mut target = |next: usize| match next > place {
                true => next,
                false => *as_return[next].get_or_insert_with(|| {
                    own.returns.push(next);
                    order.len() + own.returns.len() - 1
                }),
            };
            let weights = others.map(|&(next, chance)| (target(places[next]), stage * chance / total));
            own.rows.push((1.0 / total, weights.collect()));
        }
        if own.returns.len() > MOST_RETURNS {
            return Ok(None);
        }
        own.factors = own.factorise(cancel)?;
        Ok(Some(own))
    }

    /// Works back from the last pair, with the returns' values as they stand at the end of `found`.
    fn sweep<const N: usize>(&self, value: impl Fn(usize) -> [f64; N], found: &mut [[f64; N]]) {
        for (place, (own, others)) in self.rows.iter().enumerate().rev() {
            let mut sum = value(place).map(|value| own * value);
            for &(next, weight) in others {
                sum.iter_mut().zip(found[next]).for_each(|(sum, value)| *sum += weight * value);
            }
            found[place] = sum.map(|sum| if sum.abs() < NEGLIGIBLE { 0.0 } else { sum });
        }
    }

    /// Grassmann, Taksar and Heyman's elimination never subtracts, so even a tiny chance to stop keeps its digits.
    fn factorise(&self, cancel: &Cancel) -> Result<Vec<Vec<f64>>> {
        const AT_ONCE: usize = 16;
        let (pairs, count) = (self.rows.len(), self.returns.len());
        let (mut rows, mut found) = (vec![Vec::new(); count], vec![[0.0; AT_ONCE]; pairs + count]);
        // A column for each return, and a last for stopping before any.
        for first in (0..=count).step_by(AT_ONCE) {
            cancel.check()?;
            let unit = |column: usize| std::array::from_fn(|lane| f64::from(first + lane == column));
            found[pairs..].iter_mut().enumerate().for_each(|(column, values)| *values = unit(column));
            let stopping = unit(count);
            self.sweep(|_| stopping, &mut found);
            rows.iter_mut().zip(&self.returns).for_each(|(row, &place)| row.extend(found[place]));
        }
        for pivot in 0..count {
            cancel.check()?;
            let (above, below) = rows.split_at_mut(pivot + 1);
            let own = &mut above[pivot];
            own[pivot] = own[pivot + 1..].iter().sum();
            for row in below.iter_mut().filter(|row| row[pivot] > NEGLIGIBLE) {
                let factor = row[pivot] / own[pivot];
                row[pivot + 1..]
                    .iter_mut()
                    .zip(&own[pivot + 1..])
                    .for_each(|(sum, more)| *sum += factor * more);
                row[pivot] = factor;
            }
        }
        Ok(rows)
    }

    fn apply(&self, values: &[DuelPoints]) -> Vec<DuelPoints> {
        let weigh = |sum: DuelPoints, weights: &[f64], values: &[DuelPoints]| {
            weights.iter().zip(values).fold(sum, |sum, (&weight, &value)| plus(sum, value, weight))
        };
        let mut found = vec![[0.0; 2]; values.len() + self.returns.len()];
        self.sweep(|place| values[place], &mut found);
        let (pairs, returns) = found.split_at_mut(values.len());
        for (at, row) in self.factors.iter().enumerate() {
            returns[at] = weigh(pairs[self.returns[at]], row, &returns[..at]);
        }
        for (at, row) in self.factors.iter().enumerate().rev() {
            returns[at] = weigh(returns[at], &row[at + 1..], &returns[at + 1..]).map(|sum| sum / row[at]);
        }
        self.sweep(|place| values[place], &mut found);
        found.truncate(values.len());
        found
    }

    /// Applies I - Q, which keeps only what changes within a stage.
    fn difference(&self, values: &[DuelPoints]) -> Vec<DuelPoints> {
        values.iter().zip(self.apply(values)).map(|(&value, later)| plus(value, later, -1.0)).collect()
    }
}

/// The d in P^T = Q^STAGES (d₀ + d₁ (I - Q) + d₂ (I - Q)² + …), from the series of its logarithm.
fn coefficients(stage: f64) -> Vec<f64> {
    let stages = STAGES as f64;
    let growth = std::iter::successors(Some(stages), |last| Some(last * (1.0 + 1.0 / stage) + stages));
    let logarithm: Vec<f64> = growth.take(TERMS).map(|growth| stages - growth).collect();
    let mut series = vec![1.0];
    for power in 1..=TERMS {
        series
            .push(logarithm.iter().zip(series.iter().rev()).map(|(a, b)| a * b).sum::<f64>() / power as f64);
    }
    series
}

/// The points of so many `exchanges`, and a bound on their error. Returns None if the machines often step back.
pub(super) fn total(
    matrix: &Exchanges,
    machines: [&Machine; 2],
    exchanges: u32,
    cancel: &Cancel,
) -> Result<Option<(DuelPoints, f64)>> {
    let ([own, foe], stage) = (machines.map(ranks), f64::from(exchanges) / STAGES as f64);
    let mut order: Vec<usize> = (0..matrix.pairs.len()).collect();
    order.order_by_key(|&place| (own[matrix.pairs[place] / foe.len()], foe[matrix.pairs[place] % foe.len()]));
    let Some(resolvent) = Resolvent::new(matrix, &order, stage, cancel)? else { return Ok(None) };
    let points: Vec<DuelPoints> = order.iter().map(|&place| matrix.points[place]).collect();
    let (mut values, mut sum, mut last_terms) = (resolvent.apply(&points), [0.0; 2], 0.0);
    for _ in 0..STAGES {
        cancel.check()?;
        (sum, values) = (plus(sum, values[0], 1.0), resolvent.apply(&values));
    }
    for (power, coefficient) in coefficients(stage).into_iter().enumerate().skip(2) {
        cancel.check()?;
        values = resolvent.difference(&values);
        sum = plus(sum, values[0], -coefficient);
        if power > TERMS - 8 {
            last_terms += (coefficient * values[0][0]).abs() + (coefficient * values[0][1]).abs();
        }
    }
    // The series cannot tell where in a quick cycle the duel ends. That is worth at most what one pair of states
    // has over another in quickly changing points.
    let quick = resolvent.apply(&(0..4).fold(points, |values, _| resolvent.difference(&values)));
    let quick = || quick.as_flattened().iter().copied();
    let cycles = match resolvent.returns.is_empty() {
        true => 0.0,
        false => quick().fold(f64::MIN, f64::max) - quick().fold(f64::MAX, f64::min),
    };
    Ok(Some((sum.map(|sum| stage * sum), stage * (last_terms + cycles))))
}
