//! The habitat of cells: a lattice or any other graph.

use super::Script;
use super::cells::{Adjacency, Cells};
use super::deciders::{Deciders, Halt};
use super::habitat::Habitat;
use super::loops::Loop;
use super::meeting::STRETCH;
use super::topology::Topology;
use super::world::World;
use crate::model::random::{Chance, Dice};

/// A spatial habitat. Every cell has a slot, whose record is marked dead while the cell is empty.
pub(crate) struct Space<'a> {
    cells: Cells<'a>,
    /// Without migration, a cell's slot has the cell's own number.
    migration: Option<Migration>,
    /// The slots of the living, in any order, while `is_listed`.
    order: Vec<u32>,
    is_listed: bool,
    /// The passes of migration with which the next round of meetings begins.
    passes_due: u32,
}

/// Agents take their slots along when they move, since memory and outside processes depend on the slot.
struct Migration {
    /// The passes at the start of each round, and the chance that an agent moves in one.
    passes: u32,
    chance: Chance,
    slots: Vec<u32>,
    cells: Vec<u32>,
}

/// The passes that make up so much `migration`, and the chance that an agent moves in each.
pub(crate) fn passes_of(migration: f64) -> (u32, f64) {
    let passes = migration.ceil();
    (passes as u32, migration / passes.max(1.0))
}

impl Space<'_> {
    pub fn new(adjacency: Adjacency<'_>, migration: f64) -> Space<'_> {
        let mut space = Space {
            cells: Cells::new(adjacency),
            migration: None,
            order: Vec::new(),
            is_listed: false,
            passes_due: 0,
        };
        space.set_migration(migration);
        space
    }

    #[inline(always)]
    fn slot_of(&self, cell: u32) -> u32 {
        self.migration.as_ref().map_or(cell, |migration| migration.slots[cell as usize])
    }

    #[inline(always)]
    fn cell_of(&self, slot: u32) -> u32 {
        self.migration.as_ref().map_or(slot, |migration| migration.cells[slot as usize])
    }

    /// A neighbouring cell, empty or not, picked by `bits`. A cell with none gives itself.
    #[inline(always)]
    fn any_neighbour(&self, cell: u32, bits: u64) -> u32 {
        let around = self.cells.around(cell);
        around.get(Dice::scale(bits, around.count())).unwrap_or(cell)
    }

    /// A uniform choice among the cells next to `slot`'s that are `empty`, or among those that are not.
    #[inline(always)]
    fn pick_cell(&self, slot: u32, empty: bool, dice: &mut Dice) -> Option<u32> {
        let home = self.cell_of(slot);
        let empties = self.cells.empty_around(home);
        let fitting = if empty { empties } else { self.cells.around(home).count() - empties };
        if fitting == 0 {
            return None;
        }
        // Counting down by arithmetic avoids a branch for each cell that could not be predicted.
        let (mut to_pass, mut chosen) = (i64::from(dice.below(fitting)), home);
        for cell in self.cells.around(home).iter() {
            chosen = std::hint::select_unpredictable(to_pass >= 0, cell, chosen);
            to_pass -= i64::from(self.cells.is_empty(cell) == empty);
        }
        Some(chosen)
    }

    #[inline(always)]
    fn flip(&mut self, cell: u32) {
        self.is_listed = false;
        self.cells.flip(cell);
    }

    /// Each agent in `order` may swap with whatever is in a random neighbouring cell.
    fn migrate(&mut self, order: &[u32], dice: &mut Dice) {
        for &slot in order {
            let Some(Migration { chance, slots, cells, .. }) = &mut self.migration else { return };
            let home = cells[slot as usize];
            let around = self.cells.around(home);
            if dice.happens(*chance)
                && let Some(target) = around.get(dice.below(around.count()))
            {
                cells.swap(slot as usize, slots[target as usize] as usize);
                slots.swap(home as usize, target as usize);
                if self.cells.is_empty(target) {
                    self.flip(home);
                    self.flip(target);
                }
            }
        }
    }

    #[inline(never)]
    fn draw_defenders(&self, attackers: &[u32], defenders: &mut [u32], dice: &mut Dice) {
        // In passes of their own, slots and cells are told apart only if there is migration.
        let mut own_dice = dice.clone();
        defenders.iter_mut().zip(attackers).for_each(|(cell, &attacker)| *cell = self.cell_of(attacker));
        defenders.iter_mut().for_each(|cell| *cell = self.any_neighbour(*cell, own_dice.bits()));
        defenders.iter_mut().for_each(|cell| *cell = self.slot_of(*cell));
        *dice = own_dice;
    }
}

impl Habitat for Space<'_> {
    fn begin_round(&mut self) {
        self.passes_due = self.migration.as_ref().map_or(0, |migration| migration.passes);
    }

    /// Plays a round. Neighbours are drawn ahead, a stretch at a time. If that cell is empty when the turn comes,
    /// another is drawn from the living neighbours; together that is a uniform choice among those.
    #[inline(never)]
    fn play_round<D: Deciders, L: Loop>(world: &mut World<D, Self>) -> Result<(), Halt> {
        let (mut order, mut defenders) = (std::mem::take(&mut world.habitat.order), [0; STRETCH]);
        if !std::mem::replace(&mut world.habitat.is_listed, true) {
            world.list_living(&mut order);
        }
        for _ in 0..std::mem::take(&mut world.habitat.passes_due) {
            world.check_cancel()?;
            world.dice.shuffle(&mut order);
            world.habitat.migrate(&order, &mut world.dice);
        }
        world.dice.shuffle(&mut order);
        for attackers in order.chunks(STRETCH) {
            let defenders = &mut defenders[..attackers.len()];
            world.habitat.draw_defenders(attackers, defenders, &mut world.dice);
            world.meet_stretch::<L>(attackers, defenders)?;
        }
        world.habitat.order = order;
        Ok(())
    }
}

impl Topology for Space<'_> {
    const IS_SPATIAL: bool = true;

    fn set_migration(&mut self, migration: f64) {
        let ((passes, chance), all) = (passes_of(migration), || (0..self.cells.count).collect());
        let chance = Chance::new(chance);
        let passes = if chance.is_zero() { 0 } else { passes };
        self.migration = match self.migration.take() {
            Some(earlier) => Some(Migration { passes, chance, ..earlier }),
            None => (passes > 0).then(|| Migration { passes, chance, slots: all(), cells: all() }),
        };
    }

    fn has_steady_meetings(&self, alive: u32) -> bool {
        self.migration.is_none() || alive == self.cells.count
    }

    fn vacancies(&self, count: usize, _: u32, dice: &mut Dice) -> Vec<u32> {
        let mut empty: Vec<u32> = (0..self.cells.count).filter(|&cell| self.cells.is_empty(cell)).collect();
        dice.choose(&mut empty, count).iter().map(|&cell| self.slot_of(cell)).collect()
    }

    fn place_founders(&mut self, founders: &mut Vec<Option<u8>>, script: &Script, dice: &mut Dice) {
        founders.resize(self.cells.count as usize - script.places.len(), None);
        dice.shuffle(founders);
        script.insert_placed(founders, Some);
        (0..).zip(founders).filter(|(_, founder)| founder.is_none()).for_each(|(cell, _)| self.flip(cell));
    }

    #[inline(always)]
    fn living_neighbour(&self, slot: u32, dice: &mut Dice) -> Option<u32> {
        self.pick_cell(slot, false, dice).map(|cell| self.slot_of(cell))
    }

    #[inline(always)]
    fn take_vacancy(&mut self, parent: u32, _: u32, dice: &mut Dice) -> Option<u32> {
        let cell = self.pick_cell(parent, true, dice)?;
        self.flip(cell);
        Some(self.slot_of(cell))
    }

    #[inline(always)]
    fn victim(&self, parent: u32, _: u32, dice: &mut Dice) -> u32 {
        // The parent has just fought, so it has neighbours, and none of their cells is empty.
        self.slot_of(self.any_neighbour(self.cell_of(parent), dice.bits()))
    }

    #[inline(always)]
    fn vacate(&mut self, slot: u32) {
        self.flip(self.cell_of(slot));
    }

    fn occupy(&mut self, slot: u32) {
        self.flip(self.cell_of(slot));
    }

    fn list_neighbours(&self, slot: u32, slots: &mut Vec<u32>) {
        slots.extend(self.cells.around(self.cell_of(slot)).iter().map(|cell| self.slot_of(cell)));
    }

    fn cells(&self) -> impl Iterator<Item = u32> {
        (0..self.cells.count).map(|cell| self.slot_of(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::engine::Graph;

    #[test]
    fn migration_swaps_an_agent_with_a_neighbour() {
        let graph = Graph::lattice(8, 8, 4);
        let (mut space, mut dice) = (Space::new(Adjacency::Listed(&graph), 1.0), Dice::new(1));
        for slot in (0..64).cycle().take(400) {
            let (before, around) = (space.cells().collect::<Vec<_>>(), graph.neighbours(space.cell_of(slot)));
            space.migrate(&[slot], &mut dice);
            let (mut expected, home) =
                (before.clone(), before.iter().position(|&other| other == slot).unwrap());
            expected.swap(home, *around.iter().find(|&&cell| space.slot_of(cell) == slot).unwrap() as usize);
            assert_eq!(space.cells().collect::<Vec<_>>(), expected);
        }
    }
}
