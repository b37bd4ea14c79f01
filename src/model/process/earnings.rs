//! What each agent of a space earns, and the draws that depend on it.

use super::model::UpdateModel;
use super::neighbourhood::Neighbourhood;
use super::population::check;
use super::settings::{Fitness, Rule};
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::weighted;

/// A cache of recent exponentials by a hash of their argument. Neighbourhoods repeat, so few are ever needed.
struct Memo(Box<[(u64, f64); 1024]>);

impl Memo {
    #[inline(always)]
    fn get(&mut self, argument: f64, value: impl FnOnce() -> f64) -> f64 {
        let key = argument.to_bits();
        let entry = &mut self.0[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54) as usize];
        if entry.0 != key {
            *entry = (key, value());
        }
        entry.1
    }
}

pub(super) struct Earnings<'a, N> {
    pub model: &'a UpdateModel,
    pub space: N,
    /// What each cell's agent earns, in the units of the payoffs.
    earned: Vec<i64>,
    /// Chances of copying under [`Rule::Fermi`], and otherwise weights.
    memo: Memo,
    weights: Vec<f64>,
}

impl<'a, N: Neighbourhood> Earnings<'a, N> {
    pub fn new(model: &'a UpdateModel, space: N) -> Self {
        let memo = Memo(Box::new([(f64::NAN.to_bits(), f64::NAN); 1024]));
        Earnings { model, space, earned: Vec::new(), memo, weights: Vec::new() }
    }

    pub fn reckon(&mut self, cells: &[u8], cancel: &Cancel) -> Result<(), Halt> {
        self.earned.resize(cells.len(), 0);
        for cell in 0..cells.len() {
            check(cancel)?;
            self.earned[cell] = self.sum(cells, cell, self.space.around(cell as u32, &mut [0; 8]));
        }
        Ok(())
    }

    #[inline(always)]
    fn sum(&self, cells: &[u8], cell: usize, around: &[u32]) -> i64 {
        let units = self.model.payoffs.of(cells[cell].into());
        let each = around.iter().map(|&other| units[usize::from(cells[other as usize])]);
        each.sum::<i64>() + self.model.own_units(cells[cell].into())
    }

    /// Updates the earnings after `cell` has changed from the strategy `former`.
    #[inline(always)]
    pub fn follow(&mut self, cells: &[u8], cell: u32, former: u8) {
        let (spare, now) = (&mut [0; 8], cells[cell as usize]);
        let around = self.space.around(cell, spare);
        for &other in around {
            let units = self.model.payoffs.of(cells[other as usize].into());
            self.earned[other as usize] += units[usize::from(now)] - units[usize::from(former)];
        }
        self.earned[cell as usize] = self.sum(cells, cell as usize, around);
    }

    #[inline(always)]
    pub fn payoff(&self, cell: u32) -> f64 {
        self.model.payoff(self.earned[cell as usize], self.space.degree(cell))
    }

    pub fn mean_payoff(&self) -> f64 {
        // Cells in a row mostly have the same divisor, and then share one division.
        let (mut total, mut run, mut divisor) = (0.0, 0.0, 1);
        for (cell, &earned) in (0..).zip(&self.earned) {
            let own = self.model.divisor(self.space.degree(cell));
            if own != divisor {
                (total, run, divisor) = (total + run / f64::from(divisor), 0.0, own);
            }
            run += earned as f64;
        }
        (total + run / f64::from(divisor)) / self.earned.len() as f64 / self.model.payoffs.scale
    }

    /// Compares two agents' payoffs exactly.
    #[inline(always)]
    pub fn compare(&self, a: u32, b: u32) -> std::cmp::Ordering {
        let scaled = |cell: u32, other| {
            i128::from(self.earned[cell as usize]) * i128::from(self.model.divisor(self.space.degree(other)))
        };
        scaled(a, b).cmp(&scaled(b, a))
    }

    /// Whether `cell` copies `other`.
    #[inline(always)]
    pub fn copies(&mut self, cell: u32, other: u32, dice: &mut Dice) -> bool {
        debug_assert_eq!(self.model.settings.rule, Rule::Fermi);
        let lead = self.payoff(other) - self.payoff(cell);
        dice.fraction() < self.memo.get(lead, || self.model.settings.fermi(lead))
    }

    /// The strategy of one of the `candidates`, drawn in proportion to fitness.
    #[inline(always)]
    pub fn by_fitness(&mut self, cells: &[u8], candidates: &[u32], dice: &mut Dice) -> u8 {
        let first = cells[candidates[0] as usize];
        if candidates.iter().fold(true, |agree, &cell| agree & (cells[cell as usize] == first)) {
            return first;
        }
        self.weights.resize(candidates.len(), 0.0);
        let mut best = f64::MIN;
        for (place, &cell) in candidates.iter().enumerate() {
            self.weights[place] = self.payoff(cell);
            best = best.max(self.weights[place]);
        }
        for payoff in &mut self.weights {
            let weight = || self.model.settings.weight(*payoff, best);
            *payoff = match self.model.settings.fitness {
                Fitness::Exponential => self.memo.get(*payoff - best, weight),
                Fitness::Linear => weight(),
            };
        }
        cells[candidates[weighted(&self.weights, dice)] as usize]
    }

    /// The exponential fitness of this `payoff`, relative to that of the payoff `level`.
    #[inline(always)]
    pub fn exponential(&mut self, payoff: f64, level: f64) -> f64 {
        self.memo.get(payoff - level, || self.model.settings.weight(payoff, level))
    }
}
