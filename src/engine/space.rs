//! The habitat of cells: a lattice or any other graph.

use super::cast::{Cast, Halt};
use super::crowd::{STRETCH, prefetch};
use super::graph::Graph;
use super::world::{Habitat, World};
use crate::random::{Chance, Dice};

const EMPTY: u32 = u32::MAX;

/// Agents keep their slots when they move, since memory and outside processes hang on those.
pub(crate) struct Space<'a> {
    graph: &'a Graph,
    migration: Chance,
    /// The slot in each cell.
    occupants: Vec<u32>,
    /// The cell of each slot.
    homes: Vec<u32>,
    order: Vec<u32>,
}

impl Space<'_> {
    pub fn new(graph: &Graph, migration: f64) -> Space<'_> {
        let cells = graph.cells() as usize;
        let migration = Chance::new(migration);
        Space { graph, migration, occupants: vec![EMPTY; cells], homes: Vec::new(), order: Vec::new() }
    }

    #[inline(always)]
    fn around(&self, slot: u32) -> &[u32] {
        self.graph.neighbours(self.homes[slot as usize])
    }

    /// A uniform choice among the cells around `slot` that are empty, or among those that are not.
    #[inline(always)]
    fn pick_cell(&self, slot: u32, empty: bool, dice: &mut Dice) -> Option<u32> {
        let around = self.around(slot);
        let fits = |cell: &&u32| (self.occupants[**cell as usize] == EMPTY) == empty;
        // In a crowded space the first try nearly always finds a neighbour, and saves counting them.
        if !empty && let Some(&cell) = around.get(dice.below(around.len() as u32) as usize).filter(fits) {
            return Some(cell);
        }
        match around.iter().filter(fits).count() {
            0 => None,
            count => around.iter().filter(fits).nth(dice.below(count as u32) as usize).copied(),
        }
    }

    /// Each agent in `order` may swap with whatever is in a random neighbouring cell.
    fn migrate(&mut self, order: &[u32], dice: &mut Dice) {
        for &slot in order {
            if !dice.happens(self.migration) {
                continue;
            }
            let around = self.around(slot);
            let Some(&target) = around.get(dice.below(around.len() as u32) as usize) else { continue };
            let (home, other) = (self.vacate(slot), self.occupants[target as usize]);
            self.occupy(target, slot);
            if other != EMPTY {
                self.occupy(home, other);
            }
        }
    }
}

impl Habitat for Space<'_> {
    type Spot = u32;

    const FILLS_AS_ONE: bool = false;

    fn play_round<C: Cast>(world: &mut World<C, Self>) -> Result<(), Halt> {
        const LOOK_AHEAD: usize = 8;
        let mut order = std::mem::take(&mut world.habitat.order);
        world.list_living(&mut order);
        if !world.habitat.migration.is_zero() {
            world.dice.shuffle(&mut order);
            world.habitat.migrate(&order, &mut world.dice);
        }
        world.dice.shuffle(&mut order);
        for stretch in order.chunks(STRETCH) {
            world.check_cancel()?;
            for (i, &attacker) in stretch.iter().enumerate() {
                if let Some(&later) = stretch.get(i + LOOK_AHEAD) {
                    prefetch(&world.bodies, later);
                    prefetch(&world.habitat.homes, later);
                }
                if world.is_in_round(attacker)
                    && let Some(cell) = world.habitat.pick_cell(attacker, false, &mut world.dice)
                {
                    world.meet([attacker, world.habitat.occupants[cell as usize]], false)?;
                }
            }
        }
        world.habitat.order = order;
        Ok(())
    }

    fn settle_founders(&mut self, founders: u32, dice: &mut Dice) {
        // The cells beyond the founders' are only placeholders for later slots.
        self.homes = (0..self.graph.cells()).collect();
        dice.shuffle(&mut self.homes);
        for slot in 0..founders {
            self.occupy(self.homes[slot as usize], slot);
        }
    }

    #[inline(always)]
    fn vacancy(&self, parent: u32, is_full: bool, dice: &mut Dice) -> Option<u32> {
        if is_full { None } else { self.pick_cell(parent, true, dice) }
    }

    #[inline(always)]
    fn victim(&self, parent: u32, _: u32, dice: &mut Dice) -> u32 {
        // The parent has just fought, so it has neighbours, and none of their cells is empty.
        let around = self.around(parent);
        self.occupants[around[dice.below(around.len() as u32) as usize] as usize]
    }

    #[inline(always)]
    fn vacate(&mut self, slot: u32) -> u32 {
        let home = self.homes[slot as usize];
        self.occupants[home as usize] = EMPTY;
        home
    }

    #[inline(always)]
    fn occupy(&mut self, cell: u32, slot: u32) {
        self.occupants[cell as usize] = slot;
        self.homes[slot as usize] = cell;
    }

    fn cells(&self) -> impl Iterator<Item = Option<u32>> {
        self.occupants.iter().map(|&slot| (slot != EMPTY).then_some(slot))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migration_moves_agents_to_neighbouring_cells_and_loses_none() {
        let graph = Graph::lattice(8, 8, 4);
        let (mut space, mut dice) = (Space::new(&graph, 1.0), Dice::new(1));
        space.settle_founders(40, &mut dice);
        for slot in (0..40).cycle().take(400) {
            let home = space.homes[slot as usize];
            space.migrate(&[slot], &mut dice);
            assert!(graph.neighbours(home).contains(&space.homes[slot as usize]));
            assert_eq!(space.cells().flatten().count(), 40);
            assert!((0..40).all(|slot| space.occupants[space.homes[slot as usize] as usize] == slot));
        }
    }
}
