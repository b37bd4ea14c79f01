//! The state of a tournament, and what changes it.

use super::model::UpdateModel;
use crate::error::Cancel;
use crate::model::engine::{Halt, Intervention, Script};
use crate::model::random::Dice;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Population {
    /// The number of agents of each strategy.
    pub counts: Vec<u32>,
    /// By strategy, the changes to it and from it since round 0.
    pub births: Vec<u64>,
    pub deaths: Vec<u64>,
    /// Each cell's strategy, from 0, row by row on a lattice. A crowd has no cells.
    pub cells: Vec<u8>,
    /// By strategy, the agents that events have added and removed. It is empty before the first event.
    pub transfers: Vec<[u64; 2]>,
    /// The counts just after the latest event.
    pub after_events: Vec<u32>,
    /// The agents' mean payoff after each round of the window so far, added up.
    pub payoff_sum: f64,
}

impl Population {
    pub(super) fn new(founders: &[u32]) -> Population {
        let none = vec![0; founders.len()];
        Population {
            counts: founders.to_vec(),
            births: none.clone(),
            deaths: none,
            cells: Vec::new(),
            transfers: Vec::new(),
            after_events: Vec::new(),
            payoff_sum: 0.0,
        }
    }

    /// Gives each founder a random cell, unless the `script` has one for it.
    pub(super) fn place(&mut self, script: &Script, dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
        self.cells.reserve_exact(self.counts.iter().sum::<u32>() as usize);
        for (strategy, count) in script.unplaced(self.counts.iter().copied()).into_iter().enumerate() {
            self.cells.extend(std::iter::repeat_n(strategy as u8, count as usize));
        }
        shuffle(&mut self.cells, dice, cancel)?;
        script.insert_placed(&mut self.cells, |strategy| strategy);
        Ok(())
    }

    /// Lets the agents that an `event` adds displace as many of the others, at random.
    pub(super) fn admit(
        &mut self,
        event: &Intervention,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.transfers.resize(self.counts.len(), [0; 2]);
        let (newcomers, agents) = (event.newcomers(), self.counts.iter().sum::<u32>());
        let mut places = Vec::from_iter(0..if newcomers.is_empty() { 0 } else { self.cells.len() as u32 });
        let places = dice.choose(&mut places, newcomers.len());
        for (turn, &strategy) in (0..).zip(&newcomers) {
            check(cancel)?;
            let displaced = match places.get(turn as usize) {
                Some(&cell) => std::mem::replace(&mut self.cells[cell as usize], strategy).into(),
                None => self.strategy_of(dice.below(agents - turn)),
            };
            self.counts[displaced] -= 1;
            self.deaths[displaced] += 1;
        }
        for &(strategy, added) in &event.additions {
            self.counts[strategy] += added;
            self.transfers[strategy][0] += u64::from(added);
        }
        self.after_events.clone_from(&self.counts);
        Ok(())
    }

    /// The strategy of an `agent` of a crowd that is lined up by strategy.
    fn strategy_of(&self, agent: u32) -> usize {
        let mut passed = 0;
        self.counts
            .iter()
            .take_while(|&count| {
                passed += count;
                passed <= agent
            })
            .count()
    }

    /// Counts that so many agents left a strategy for another.
    #[inline(always)]
    pub(super) fn change(&mut self, from: usize, to: usize, agents: u32) {
        self.counts[from] -= agents;
        self.counts[to] += agents;
        self.deaths[from] += u64::from(agents);
        self.births[to] += u64::from(agents);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cell: u32, strategy: u8) {
        let former = std::mem::replace(&mut self.cells[cell as usize], strategy);
        if former != strategy {
            self.change(former.into(), strategy.into(), 1);
        }
    }
}

/// One way to play the rounds of one tournament.
pub(super) trait Kernel {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt>;

    /// The agents' mean payoff, as they are now. In a crowd it follows from the counts.
    fn mean_payoff(&mut self, model: &UpdateModel, population: &Population, _: &Cancel) -> Result<f64, Halt> {
        Ok(model.mean_in_crowd(&population.counts))
    }

    /// Whether the next round will find that payoff anyway. If so, that round adds it to [`Population::payoff_sum`].
    fn defers_payoff(&mut self) -> bool {
        false
    }
}

/// A shuffle that can be cancelled, unlike `Dice::shuffle`: ten million items take a good part of a second.
pub(super) fn shuffle<T>(items: &mut [T], dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
    for last in 1..items.len() {
        check(cancel)?;
        items.swap(last, dice.below(last as u32 + 1) as usize);
    }
    Ok(())
}

#[inline(always)]
pub(super) fn check(cancel: &Cancel) -> Result<(), Halt> {
    if cancel.is_set() { Err(Halt) } else { Ok(()) }
}
