//! Draws one of all agents of a space in proportion to fitness, in a time that grows with log N.

use super::earnings::Earnings;
use super::neighbourhood::Neighbourhood;
use super::population::check;
use super::settings::Fitness;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;

/// The greatest exponent that is left in a weight. Sums of such weights are far from overflow.
const SPAN: f64 = 256.0;

/// A total fitness, in units of the exponential fitness of the payoff `level`. All levels are 0 unless
/// selection is so strong that one unit cannot serve.
#[derive(Clone, Copy, Default)]
struct Total {
    level: f64,
    weight: f64,
}

/// Node `n` is the total of nodes `2n` and `2n + 1`. The second half are the cells.
pub(super) struct FitnessTree(Vec<Total>);

impl FitnessTree {
    pub fn new(
        earnings: &mut Earnings<impl Neighbourhood>,
        cells: usize,
        cancel: &Cancel,
    ) -> Result<FitnessTree, Halt> {
        let mut tree = FitnessTree(vec![Total::default(); 2 * cells]);
        for node in (1..2 * cells).rev() {
            check(cancel)?;
            tree.reckon(earnings, node);
        }
        Ok(tree)
    }

    /// The level of a node, and its children's weights at that level.
    #[inline(always)]
    fn halves(&self, earnings: &mut Earnings<impl Neighbourhood>, node: usize) -> (f64, [f64; 2]) {
        let halves = [self.0[2 * node], self.0[2 * node + 1]];
        if halves[0].level == halves[1].level {
            return (halves[0].level, [halves[0].weight, halves[1].weight]);
        }
        let level = halves[0].level.max(halves[1].level);
        (level, halves.map(|half| half.weight * earnings.exponential(half.level, level)))
    }

    #[inline(always)]
    fn reckon(&mut self, earnings: &mut Earnings<impl Neighbourhood>, node: usize) {
        let Some(cell) = node.checked_sub(self.0.len() / 2) else {
            let (level, [left, right]) = self.halves(earnings, node);
            self.0[node] = Total { level, weight: left + right };
            return;
        };
        let (model, payoff) = (earnings.model, earnings.payoff(cell as u32));
        self.0[node] = match model.settings.fitness {
            Fitness::Linear => Total { level: 0.0, weight: model.settings.linear_fitness(payoff).max(0.0) },
            Fitness::Exponential if model.settings.selection * payoff.abs() > SPAN => {
                Total { level: payoff, weight: 1.0 }
            }
            Fitness::Exponential => Total { level: 0.0, weight: earnings.exponential(payoff, 0.0) },
        };
    }

    /// Updates the tree after a change of `cell`, which moves its neighbours' payoffs too.
    pub fn follow(&mut self, earnings: &mut Earnings<impl Neighbourhood>, cell: u32, nodes: &mut Vec<u32>) {
        let (space, first_cell) = (earnings.space, self.0.len() as u32 / 2);
        nodes.clear();
        nodes.extend(space.around(cell, &mut [0; 8]).iter().chain([&cell]).map(|cell| first_cell + cell));
        // Paths soon join. Where they do, they are next to each other as a rule, and go on as one.
        while !nodes.is_empty() {
            nodes.iter().for_each(|&node| self.reckon(earnings, node as usize));
            let mut last = 0;
            nodes.retain_mut(|node| {
                *node /= 2;
                *node > 0 && std::mem::replace(&mut last, *node) != *node
            });
        }
    }

    #[inline(always)]
    pub fn draw(&self, earnings: &mut Earnings<impl Neighbourhood>, dice: &mut Dice) -> u32 {
        let (cells, mut node) = (self.0.len() / 2, 1);
        if self.0[1].weight == 0.0 {
            return dice.below(cells as u32);
        }
        while node < cells {
            let (_, [left, right]) = self.halves(earnings, node);
            node = 2 * node + usize::from((dice.fraction() * (left + right) >= left) & (right > 0.0));
        }
        (node - cells) as u32
    }
}
