//! `[sample]`: a Latin hypercube, kept to the odds that a strategy can have.

use std::sync::Arc;

use super::dotted_key::{DottedKey, varying};
use super::factor::{Factor, FactorRows};
use super::machine::MOST_ODDS;
use super::range::{Domain, MOST_VALUES};
use super::shape::AxisSource;
use super::tree::Node;
use crate::error::Result;
use crate::model::random::{Dice, Seed};
use crate::order::Order;
use crate::text::grouped;

/// The most values in a sample. Each takes eight bytes.
const MOST_SAMPLED: u64 = 25_000_000;

/// The most times that one row's odds are drawn.
const MOST_DRAWS: u32 = 20_000;

/// Sampled odds that are parts of one whole, and could add up to more than is left of it.
struct Siblings {
    columns: Vec<usize>,
    /// The sum of the sibling odds that are not sampled.
    fixed: f64,
}

impl Siblings {
    fn fit(&self, value: impl Fn(usize) -> Option<f64>) -> bool {
        self.fixed + self.columns.iter().filter_map(|&column| value(column)).sum::<f64>() <= MOST_ODDS
    }
}

pub(super) struct Sample {
    rows: u32,
    pub keys: Vec<DottedKey>,
    domains: Arc<[Domain]>,
    siblings: Vec<Siblings>,
}

/// Whether the key is the odds of a move, of a promise or of a transition.
fn is_odds(key: &DottedKey) -> bool {
    let parts = key.path.len();
    key.part(0) == "strategies"
        && !key.is_parameter()
        && parts > 3
        && (["attack", "defend", "play", "promise"].contains(&key.part(parts - 2))
            || key.part(parts - 3) == "on")
}

impl Sample {
    /// Reads `[sample]`. `others` are the keys that the rest of the design varies.
    pub fn read(root: &Node, table: &Node, others: &[DottedKey]) -> Result<Sample> {
        let rows = table.needs(table.get("points"), "points")?.whole(1..=MOST_VALUES as u32)?;
        let (keys, nodes): (Vec<_>, Vec<_>) = varying(table)?.into_iter().unzip();
        if keys.is_empty() {
            return Err(table.error("has no key to sample"));
        }
        if u64::from(rows) * keys.len() as u64 > MOST_SAMPLED {
            let cause = format!("its points times its keys must not exceed {}", grouped(MOST_SAMPLED));
            return Err(table.error(cause));
        }
        let domains =
            keys.iter().zip(nodes).map(|(key, node)| Domain::read(root, key, node)).collect::<Result<_>>()?;
        let mut sample = Sample { rows, keys, domains, siblings: Vec::new() };
        sample.siblings = sample.find_siblings(root, others);
        Ok(sample)
    }

    fn find_siblings(&self, root: &Node, others: &[DottedKey]) -> Vec<Siblings> {
        let parent =
            |column: &usize| self.keys[*column].parts().split_last().map(|(_, parent)| parent.to_vec());
        // Odds above 1 are a mistake, which the strategy's reader names.
        let is_chance = |column: &usize| self.domains[*column].most().is_some_and(|most| most <= 1.0);
        let mut odds: Vec<usize> =
            (0..self.keys.len()).filter(|own| is_odds(&self.keys[*own])).filter(is_chance).collect();
        odds.order_by_key(parent);
        let siblings = odds.chunk_by(|a, b| parent(a) == parent(b)).map(|columns| {
            // Assigning one key brings in a built-in strategy's other odds.
            let (key, mut root) = (&self.keys[columns[0]], root.clone());
            key.assign(&mut root, &self.domains[columns[0]].at(0.0));
            let parts = key.path.len() - 1;
            let is_fixed = |entry: &&Node| {
                let own = DottedKey {
                    path: [&key.path[..parts], std::slice::from_ref(&entry.label)].concat(),
                    ..key.clone()
                };
                !self.keys.iter().chain(others).any(|varied| varied.overlaps(&own))
            };
            let entries =
                key.find_in(&root, parts).and_then(|table| table.entries().ok()).unwrap_or_default();
            let fixed = entries.iter().filter(is_fixed).filter_map(Node::number).sum();
            Siblings { columns: columns.into(), fixed }
        });
        siblings.filter(|siblings| !siblings.fit(|column| self.domains[column].most())).collect()
    }

    /// The columns in sets that are drawn independently of each other.
    pub fn independent_sets(&self) -> Vec<Vec<usize>> {
        let set = |column: usize| match self.siblings.iter().find(|own| own.columns.contains(&column)) {
            Some(Siblings { columns, .. }) => (columns[0] == column).then(|| columns.clone()),
            None => Some(vec![column]),
        };
        (0..self.keys.len()).filter_map(set).collect()
    }

    /// The rows, and how many of them had odds that were drawn again.
    ///
    /// A column has one value from each of equal strata, in an order that depends only on `seed` and its key.
    pub fn draw(&self, seed: Seed) -> Result<(Factor, u32)> {
        let mut fractions = vec![0.0; self.rows as usize * self.keys.len()];
        for (column, key) in self.keys.iter().enumerate() {
            let mut dice = seed.label("sample").label(key.folded()).dice();
            let mut strata: Vec<u32> = (0..self.rows).collect();
            dice.shuffle(&mut strata);
            for (row, stratum) in fractions.chunks_mut(self.keys.len()).zip(strata) {
                row[column] = (f64::from(stratum) + dice.fraction()) / f64::from(self.rows);
            }
        }
        let (mut dice, mut redrawn) = (seed.label("odds").dice(), 0);
        for row in fractions.chunks_mut(self.keys.len()) {
            let mut is_redrawn = false;
            for siblings in &self.siblings {
                is_redrawn |= self.redraw(siblings, row, &mut dice)?;
            }
            redrawn += u32::from(is_redrawn);
        }
        let keys = self.keys.iter().cloned().zip(self.domains.iter().map(Domain::is_log)).collect();
        let rows = FactorRows::Drawn { domains: self.domains.clone(), fractions };
        Ok((Factor { source: AxisSource::Sample, keys, rows }, redrawn))
    }

    /// Redraws until the odds fit, which makes them uniform over all that do. Returns whether it had to redraw.
    fn redraw(&self, siblings: &Siblings, row: &mut [f64], dice: &mut Dice) -> Result<bool> {
        for draws in 0..MOST_DRAWS {
            if siblings.fit(|column| self.domains[column].at(row[column]).number()) {
                return Ok(draws > 0);
            }
            siblings.columns.iter().for_each(|&column| row[column] = dice.fraction());
        }
        Err(self.keys[siblings.columns[0]].error(
            "together with the other probabilities, this key adds up to more than 1 nearly everywhere \
                 in these ranges; narrow them",
        ))
    }
}
