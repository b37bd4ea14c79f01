//! Asynchronous updates in a crowd so small that the chances of all its states fit a table.

use std::cell::Cell;
use std::rc::Rc;

use super::crowd::Chances;
use super::model::UpdateModel;
use super::population::{Kernel, Population};
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Geometric;

/// The largest table: a megabyte, made in milliseconds. The limit picks the kernel, and so what a seed gives.
const MOST_CHANGES: u64 = 1 << 16;

thread_local! {
    /// The latest table. A sweep point's tournaments follow each other, and a table for each would fill memory.
    static LATEST: Cell<Option<Rc<ChangeTable>>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, Default)]
struct CountChange {
    /// The total probability of the changes that come before this one in its state.
    after: f64,
    state: u32,
    from: u8,
    to: u8,
}

struct ChangeTable {
    model: UpdateModel,
    agents: u32,
    /// By state, the updates that change nothing.
    gaps: Vec<Geometric>,
    /// By state, the agents' mean payoff.
    mean_payoffs: Vec<f64>,
    /// For each state, a change for each ordered pair of strategies.
    changes: Vec<CountChange>,
}

/// The binomial coefficient, or None if it is far too large for a table.
fn choose(all: u64, some: u64) -> Option<u64> {
    let Some(left) = all.checked_sub(some) else { return Some(0) };
    (0..some.min(left)).try_fold(1, |ways: u64, taken| Some(ways.checked_mul(all - taken)? / (taken + 1)))
}

/// Numbers the ways to divide a crowd from 0 without gaps, by the combinatorial number system.
fn state_of(counts: &[u32]) -> usize {
    let mut agents = 0;
    let terms = (1..).zip(&counts[..counts.len() - 1]).map(|(strategies, &count)| {
        agents += u64::from(count);
        choose(agents + strategies - 1, strategies).expect("a table has few states")
    });
    terms.sum::<u64>() as usize
}

impl ChangeTable {
    /// Adds every state that shares `agents` among the strategies after those of `counts`.
    fn add_states(&mut self, counts: &mut Vec<u32>, agents: u32) {
        let is_last = counts.len() + 1 == self.model.payoffs.strategies;
        for count in if is_last { agents } else { 0 }..=agents {
            counts.push(count);
            if is_last {
                self.add_state(counts)
            } else {
                self.add_states(counts, agents - count)
            }
            counts.pop();
        }
    }

    fn add_state(&mut self, counts: &mut [u32]) {
        let (state, strategies) = (state_of(counts), counts.len());
        let pairs = strategies * (strategies - 1);
        let (mut chances, changes) =
            (Chances::new(&self.model, counts), &mut self.changes[state * pairs..][..pairs]);
        let (mut total, mut possible) = (0.0, 0);
        for (from, to) in (0..strategies).flat_map(|from| (0..strategies).map(move |to| (from, to))) {
            let chance = if from == to { 0.0 } else { chances.of_change(from, to, counts) };
            if chance > 0.0 {
                (counts[from], counts[to]) = (counts[from] - 1, counts[to] + 1);
                changes[possible] = CountChange {
                    after: total,
                    state: state_of(counts) as u32,
                    from: from as u8,
                    to: to as u8,
                };
                (counts[from], counts[to]) = (counts[from] + 1, counts[to] - 1);
                (total, possible) = (total + chance, possible + 1);
            }
        }
        for (place, change) in changes.iter_mut().enumerate() {
            change.after = if place < possible { change.after / total } else { 1.0 };
        }
        self.gaps[state] = Geometric::new(total);
        self.mean_payoffs[state] = self.model.mean_in_crowd(counts);
    }
}

pub(super) struct TabledCrowd {
    table: Rc<ChangeTable>,
    state: usize,
    /// The updates before the next change, which may be rounds away.
    idle: u64,
}

impl TabledCrowd {
    /// Returns None if the table would be too large.
    pub fn new(model: &UpdateModel, counts: &[u32], dice: &mut Dice) -> Option<TabledCrowd> {
        let (agents, strategies) = (counts.iter().sum(), counts.len() as u64);
        let states = choose(u64::from(agents) + strategies - 1, strategies - 1)?;
        let changes = states.checked_mul(strategies * (strategies - 1)).filter(|&all| all <= MOST_CHANGES)?;
        let latest = LATEST.take().filter(|table| table.agents == agents && table.model == *model);
        let table = latest.unwrap_or_else(|| {
            let (gaps, changes) =
                (vec![Geometric::new(0.0); states as usize], vec![CountChange::default(); changes as usize]);
            let mut table = ChangeTable {
                model: model.clone(),
                agents,
                gaps,
                mean_payoffs: vec![0.0; states as usize],
                changes,
            };
            table.add_states(&mut Vec::new(), agents);
            Rc::new(table)
        });
        LATEST.set(Some(table.clone()));
        let state = state_of(counts);
        Some(TabledCrowd { idle: table.gaps[state].draw(dice), state, table })
    }
}

impl Kernel for TabledCrowd {
    fn play_round(&mut self, population: &mut Population, dice: &mut Dice, _: &Cancel) -> Result<(), Halt> {
        let ChangeTable { model, agents, gaps, changes, .. } = &*self.table;
        let pairs = model.payoffs.strategies * (model.payoffs.strategies - 1);
        let (mut updates, mut state, mut idle) = (u64::from(*agents), self.state, self.idle);
        while idle < updates {
            updates -= idle + 1;
            let (changes, drawn) = (&changes[state * pairs..][..pairs], dice.fraction());
            let change = changes[changes[1..].iter().filter(|change| change.after <= drawn).count()];
            population.change(change.from.into(), change.to.into(), 1);
            state = change.state as usize;
            idle = gaps[state].draw(dice);
        }
        (self.state, self.idle) = (state, idle - updates);
        Ok(())
    }

    fn mean_payoff(&mut self, _: &UpdateModel, _: &Population, _: &Cancel) -> Result<f64, Halt> {
        Ok(self.table.mean_payoffs[self.state])
    }
}
