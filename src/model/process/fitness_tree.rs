//! Draws one of all agents of a space in proportion to fitness, in a time that grows with log N.

use super::earnings::Earnings;
use super::neighbourhood::Neighbourhood;
use super::population::check;
use super::settings::Fitness;
use crate::error::Cancel;
use crate::model::engine::{Halt, prefetch, reserve};
use crate::model::random::Dice;

/// The greatest exponent that is left in a weight. Sums of such weights are far from overflow.
const SPAN: f64 = 256.0;

/// Up to so many paths to the root are quicker to walk whole than to join.
const FEW_PATHS: usize = 5;

/// Node `n` is the total of nodes `2n` and `2n + 1`. The second half are the cells.
pub(super) struct FitnessTree {
    /// Each node's total fitness, in units of the exponential fitness of the payoff that is its level.
    weights: Vec<f64>,
    /// Empty while all levels are 0, as they are unless selection is so strong that one unit cannot serve.
    levels: Vec<f64>,
    /// The nodes that are still to be brought up to date.
    stale: Vec<u32>,
}

impl FitnessTree {
    pub fn new(
        earnings: &mut Earnings<impl Neighbourhood>,
        cells: usize,
        cancel: &Cancel,
    ) -> Result<FitnessTree, Halt> {
        let mut tree = FitnessTree { weights: Vec::new(), levels: Vec::new(), stale: Vec::new() };
        reserve(&mut tree.weights, 2 * cells);
        tree.weights.resize(2 * cells, 0.0);
        for node in (1..2 * cells).rev() {
            check(cancel)?;
            if node < cells { tree.add_up(earnings, node) } else { tree.weigh(earnings, node) }
        }
        Ok(tree)
    }

    /// Makes the tree keep levels, which changes none of its draws.
    pub fn keep_levels(&mut self) {
        self.levels.resize(self.weights.len(), 0.0);
    }

    /// The level of a node, and its children's weights at that level.
    #[inline(always)]
    fn halves(&self, earnings: &mut Earnings<impl Neighbourhood>, node: usize) -> (f64, [f64; 2]) {
        let weights = [self.weights[2 * node], self.weights[2 * node + 1]];
        match self.levels.get(2 * node..2 * node + 2) {
            Some(&[left, right]) if left != right => {
                let level = left.max(right);
                (
                    level,
                    [
                        weights[0] * earnings.exponential(left, level),
                        weights[1] * earnings.exponential(right, level),
                    ],
                )
            }
            Some(&[level, _]) => (level, weights),
            _ => (0.0, weights),
        }
    }

    #[inline(always)]
    fn set(&mut self, node: usize, level: f64, weight: f64) {
        self.weights[node] = weight;
        self.levels.get_mut(node).into_iter().for_each(|own| *own = level);
    }

    #[inline(always)]
    fn add_up(&mut self, earnings: &mut Earnings<impl Neighbourhood>, node: usize) {
        let (level, [left, right]) = self.halves(earnings, node);
        self.set(node, level, left + right);
    }

    /// Finds the fitness of the cell whose `node` this is.
    #[inline(always)]
    fn weigh(&mut self, earnings: &mut Earnings<impl Neighbourhood>, node: usize) {
        let (settings, payoff) =
            (&earnings.model.settings, earnings.payoff((node - self.weights.len() / 2) as u32));
        let (level, weight) = match settings.fitness {
            Fitness::Linear => (0.0, settings.linear_fitness(payoff).max(0.0)),
            Fitness::Exponential if settings.selection * payoff.abs() > SPAN => (payoff, 1.0),
            Fitness::Exponential => (0.0, earnings.exponential(payoff, 0.0)),
        };
        // The quick descent needs every fraction of a weight to be less than that weight, which rounding can undo here.
        if level != 0.0 || (weight > 0.0 && weight <= 4.0 * f64::MIN_POSITIVE) {
            self.keep_levels();
        }
        self.set(node, level, weight);
    }

    /// Updates the tree after a change of `cell`, which moves its neighbours' payoffs too.
    pub fn follow(&mut self, earnings: &mut Earnings<impl Neighbourhood>, cell: u32) {
        let (space, first_cell, mut stale) =
            (earnings.space, self.weights.len() as u32 / 2, std::mem::take(&mut self.stale));
        stale.clear();
        stale.extend(space.around(cell, &mut [0; 8]).iter().chain([&cell]).map(|cell| first_cell + cell));
        stale.iter().for_each(|&node| self.weigh(earnings, node as usize));
        if self.levels.is_empty() && stale.len() <= FEW_PATHS {
            stale.iter().for_each(|&node| self.add_up_from(node as usize));
            stale.clear();
        }
        // Paths soon join. Where they do, they are next to each other as a rule, and go on as one.
        while !stale.is_empty() {
            let mut last = 0;
            stale.retain_mut(|node| {
                *node /= 2;
                *node > 0 && std::mem::replace(&mut last, *node) != *node
            });
            stale.iter().for_each(|&node| self.add_up(earnings, node as usize));
        }
        self.stale = stale;
    }

    /// Adds up the whole path from `node` to the root, in a tree without levels.
    #[inline(always)]
    fn add_up_from(&mut self, mut node: usize) {
        let mut total = self.weights[node];
        while node > 1 {
            total += self.weights[node ^ 1];
            node /= 2;
            self.weights[node] = total;
        }
    }

    #[inline(always)]
    pub fn draw(&self, earnings: &mut Earnings<impl Neighbourhood>, dice: &mut Dice) -> u32 {
        let (weights, cells, mut node) = (&self.weights[..], self.weights.len() / 2, 1);
        if weights[1] == 0.0 {
            return dice.below(cells as u32);
        }
        // Without levels, two steps are taken at once: the second is decided for both halves while the first is.
        while self.levels.is_empty() && 2 * node + 1 < cells {
            prefetch(weights, 16 * node as u32);
            prefetch(weights, 16 * node as u32 + 8);
            let (first, second) = (dice.fraction(), dice.fraction());
            let (halves, quarters) = (&weights[2 * node..][..2], &weights[4 * node..][..4]);
            let [left, right] =
                [0, 1].map(|half| 2 * half + usize::from(second * halves[half] >= quarters[2 * half]));
            node =
                4 * node + std::hint::select_unpredictable(first * weights[node] >= halves[0], right, left);
        }
        while node < cells {
            let (_, [left, right]) = self.halves(earnings, node);
            node = 2 * node + usize::from((dice.fraction() * (left + right) >= left) & (right > 0.0));
        }
        (node - cells) as u32
    }
}
