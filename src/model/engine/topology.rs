//! What the life cycle asks of the place where agents live.

use super::Script;
use crate::model::random::Dice;

/// Who lives next to whom, and where a child goes. Agents are identified by their slots.
pub(crate) trait Topology {
    /// Whether agents have neighbours. They can then be hemmed in below capacity, be attacked as newborns,
    /// and attack someone else if the chosen neighbour is gone.
    const IS_SPATIAL: bool;

    /// Puts the `founders`' strategies in random slots, and those that the `script` places in theirs. Each slot that starts
    /// empty gets `None`.
    fn place_founders(&mut self, founders: &mut Vec<Option<u8>>, script: &Script, dice: &mut Dice);

    /// So many empty slots, at random, in an order in which they can be occupied. `new_slot` is the first that was never used.
    fn vacancies(&self, count: usize, new_slot: u32, dice: &mut Dice) -> Vec<u32>;

    fn set_migration(&mut self, _migration: f64) {}

    /// Whether each round has the same number of meetings, as long as the same agents, so many, are `alive`.
    fn has_steady_meetings(&self, _alive: u32) -> bool {
        true
    }

    /// A random living neighbour of `slot`.
    fn living_neighbour(&self, slot: u32, dice: &mut Dice) -> Option<u32>;

    /// Takes an empty slot for a child of `parent`, in a world below capacity. It may be `new_slot`,
    /// the first that was never used.
    fn take_vacancy(&mut self, parent: u32, new_slot: u32, dice: &mut Dice) -> Option<u32>;

    /// The agent that `parent` displaces when there is no vacancy.
    fn victim(&self, parent: u32, capacity: u32, dice: &mut Dice) -> u32;

    fn vacate(&mut self, slot: u32);

    /// Takes this empty slot, or the first that was never used.
    fn occupy(&mut self, slot: u32);

    /// Appends the slots of the cells next to `slot`'s. A crowd has no cells.
    fn list_neighbours(&self, slot: u32, slots: &mut Vec<u32>);

    /// The slot of each cell, where there are cells.
    fn cells(&self) -> impl Iterator<Item = u32>;
}
