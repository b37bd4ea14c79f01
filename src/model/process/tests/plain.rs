//! The rules word for word, agent by agent.

use crate::error::Cancel;
use crate::model::engine::{Graph, Halt};
use crate::model::process::model::UpdateModel;
use crate::model::process::population::{Kernel, Population};
use crate::model::process::settings::Rule;
use crate::model::random::Dice;

pub(super) struct Plain<'a> {
    pub model: &'a UpdateModel,
    pub graph: &'a Graph,
    pub migration: f64,
}

impl Plain<'_> {
    fn payoff(&self, cells: &[u8], cell: u32) -> f64 {
        let (own, around) = (usize::from(cells[cell as usize]), self.graph.neighbours(cell));
        let units =
            around.iter().map(|&other| self.model.payoffs.of(own)[usize::from(cells[other as usize])]);
        self.model.payoff(units.sum::<i64>() + self.model.own_units(own), around.len() as u32)
    }

    pub fn mean(&self, cells: &[u8]) -> f64 {
        (0..self.graph.cells()).map(|cell| self.payoff(cells, cell)).sum::<f64>() / cells.len() as f64
    }

    fn best(&self, cells: &[u8], candidates: &[u32]) -> f64 {
        candidates.iter().map(|&cell| self.payoff(cells, cell)).fold(f64::MIN, f64::max)
    }

    fn by_fitness(&self, cells: &[u8], candidates: &[u32], dice: &mut Dice) -> u32 {
        let best = self.best(cells, candidates);
        let weight = |&cell: &u32| self.model.settings.weight(self.payoff(cells, cell), best);
        let mut left = dice.fraction() * candidates.iter().map(weight).sum::<f64>();
        let is_drawn = |cell: &&u32| {
            left -= weight(cell);
            left < 0.0
        };
        *candidates.iter().find(is_drawn).unwrap_or(&candidates[0])
    }

    fn neighbour(&self, cell: u32, dice: &mut Dice) -> Option<u32> {
        let around = self.graph.neighbours(cell);
        around.get(dice.below(around.len() as u32) as usize).copied()
    }

    fn mutated(&self, strategy: u8, dice: &mut Dice) -> u8 {
        match self.model.mutation > 0.0 && dice.fraction() < self.model.mutation {
            true => dice.below(self.model.payoffs.strategies as u32) as u8,
            false => strategy,
        }
    }

    /// The cell that an update replaces, and the cell whose strategy it takes.
    fn update(&self, cells: &[u8], dice: &mut Dice) -> Option<[u32; 2]> {
        if self.model.settings.rule == Rule::Moran {
            let parent = self.by_fitness(cells, &Vec::from_iter(0..self.graph.cells()), dice);
            return Some([self.neighbour(parent, dice)?, parent]);
        }
        let cell = dice.below(self.graph.cells());
        let other = self.neighbour(cell, dice)?;
        if self.model.settings.rule == Rule::DeathBirth {
            return Some([cell, self.by_fitness(cells, self.graph.neighbours(cell), dice)]);
        }
        let copies =
            dice.fraction() < self.model.settings.fermi(self.payoff(cells, other) - self.payoff(cells, cell));
        Some([cell, if copies { other } else { cell }])
    }

    fn successor(&self, cells: &[u8], cell: u32, dice: &mut Dice) -> u8 {
        let (own, mut candidates) = (cells[cell as usize], [&[cell], self.graph.neighbours(cell)].concat());
        if self.model.settings.rule == Rule::WrightFisher {
            return cells[self.by_fitness(cells, &candidates, dice) as usize];
        }
        let best = self.best(cells, &candidates);
        candidates.retain(|&other| self.payoff(cells, other) == best);
        let mut strategies: Vec<u8> = candidates.iter().map(|&other| cells[other as usize]).collect();
        strategies.sort_unstable();
        strategies.dedup();
        match strategies[..] {
            [only] => only,
            _ if strategies.contains(&own) => own,
            _ => strategies[dice.below(strategies.len() as u32) as usize],
        }
    }

    fn migrate(&self, cells: &mut [u8], dice: &mut Dice) {
        let mut agents = Vec::from_iter(0..cells.len());
        let mut order = agents.clone();
        dice.shuffle(&mut order);
        for agent in order {
            if dice.fraction() < self.migration / self.migration.ceil()
                && let Some(home) = agents.iter().position(|&other| other == agent)
                && let Some(target) = self.neighbour(home as u32, dice)
            {
                agents.swap(home, target as usize);
                cells.swap(home, target as usize);
            }
        }
    }
}

impl Kernel for Plain<'_> {
    fn play_round(&mut self, population: &mut Population, dice: &mut Dice, _: &Cancel) -> Result<(), Halt> {
        for _ in 0..self.migration.ceil() as u32 {
            self.migrate(&mut population.cells, dice);
        }
        let before = population.cells.clone();
        for cell in 0..self.graph.cells() {
            if !self.model.settings.rule.is_synchronous() {
                if let Some([replaced, parent]) = self.update(&population.cells, dice) {
                    population.set(replaced, self.mutated(population.cells[parent as usize], dice));
                }
            } else if !self.graph.neighbours(cell).is_empty() {
                population.set(cell, self.mutated(self.successor(&before, cell, dice), dice));
            }
        }
        Ok(())
    }
}
