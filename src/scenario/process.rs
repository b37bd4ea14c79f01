//! `[process]`: a standard process in place of the life cycle.

use std::ops::RangeInclusive;

use super::layout::Layout;
use super::space::SpaceSettings;
use crate::model::engine::Rules;
use crate::model::process::{Fitness, Structure, UpdateSettings};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProcessSettings {
    pub update: UpdateSettings,
    /// The duels that each side opens where payoffs are measured, unless that is left to their cost.
    pub duels: Option<u32>,
}

impl ProcessSettings {
    pub fn has_linear_fitness(&self) -> bool {
        self.update.rule.uses_fitness() && self.update.fitness == Fitness::Linear
    }
}

pub(super) fn structure(space: Option<&SpaceSettings>, rules: &Rules) -> Structure {
    match space.map(|space| &space.layout) {
        None => Structure::Crowd(rules.capacity),
        Some(&Layout::Lattice { width, height, neighbours }) => {
            Structure::Lattice { width, height, neighbours }
        }
        Some(_) => Structure::Graph(rules.capacity),
    }
}

/// The fewest and the most neighbours, as far as that is known before a graph is generated.
pub(super) fn neighbours(space: Option<&SpaceSettings>, rules: &Rules) -> RangeInclusive<u32> {
    let everyone_has = match space.map(|space| &space.layout) {
        None => rules.capacity - 1,
        Some(Layout::Listed { graph, .. }) => return graph.degrees(),
        // On a torus less than three cells wide, some neighbours are the same cell.
        Some(&Layout::Lattice { width, height, neighbours }) => {
            return crate::model::engine::Graph::lattice(width.min(3), height.min(3), neighbours).degrees();
        }
        // Some agent has at least so many.
        Some(&Layout::SmallWorld { neighbours, .. } | &Layout::ScaleFree { links: neighbours, .. }) => {
            neighbours
        }
    };
    everyone_has..=everyone_has
}
