//! How much memory a tournament takes, roughly.

use super::play::Play;
use super::setup::Setup;
use super::space::Layout;
use crate::model::engine::Schedule;
use crate::model::process::Process;

/// Bytes for each agent: its record, its place in the schedule's lists, and being founded.
const AGENT: u64 = 42;
/// Bytes for an agent's name, and for its memory of its first few foes.
const NOTES: u64 = 72;
/// Bytes for a learner or a Rust agent with a few foes.
const RUST_AGENT: u64 = 250;
const GENES_OF_A_STATE: u64 = 24;
/// Bytes for what a process keeps of the fights of each agent.
const TAKINGS: u64 = 44;
const CELL: u64 = 17;
/// Bytes for both directions of an edge. While a random graph is made, a set and a list of edges take more.
const EDGE: u64 = 8;
const RANDOM_EDGE: u64 = 44;

/// The bytes of one tournament.
#[derive(Clone, Copy, Default)]
pub(crate) struct Memory {
    /// The bytes before the population has grown.
    pub at_start: u64,
    pub at_capacity: u64,
}

impl Memory {
    pub fn max(self, other: Memory) -> Memory {
        Memory {
            at_start: self.at_start.max(other.at_start),
            at_capacity: self.at_capacity.max(other.at_capacity),
        }
    }

    pub fn of(setup: &Setup) -> Memory {
        let Some(process) = setup.process.filter(|_| !setup.has_fights()) else {
            return Memory::of_fights(setup);
        };
        let (space, cells) = (setup.space.as_ref(), u64::from(setup.rules.capacity));
        let graph = space.filter(|space| space.lattice_width().is_none());
        let migration = setup.phases().map(|phase| phase.migration()).fold(0.0, f64::max);
        let bytes = Process::memory(setup.structure(), process.update.rule, migration)
            + cells * graph.map_or(0, |space| edges_of_a_cell(&space.layout))
            + cells * u64::from(setup.record.snapshots)
// An event draws from a list of all cells.
+ cells * 5 * u64::from(space.is_some() && !setup.events.is_empty());
        Memory { at_start: bytes, at_capacity: bytes }
    }

    fn of_fights(setup: &Setup) -> Memory {
        let (mut notes, mut rust_agent, mut genes, mut founders) = (0, 0, 0, 0);
        for member in &setup.population {
            founders += u64::from(member.count);
            match &member.strategy.play {
                Play::Machine(machine) => {
                    let states = machine.states.len() as u64;
                    notes = notes.max(if states > 1 && !machine.shared { NOTES } else { 0 });
                    genes = genes.max(machine.step.map_or(0, |_| states * GENES_OF_A_STATE));
                }
                _ => rust_agent = RUST_AGENT,
            }
        }
        let opinions = |agents: u64| setup.rules.reputation.map_or(0, |own| own.memory(agents));
        let takings = if setup.process.is_some() { TAKINGS } else { 0 };
        let (each, capacity) =
            (AGENT + notes + rust_agent + genes + takings, u64::from(setup.rules.capacity));
        let Some(space) = &setup.space else {
            let pairs =
                |agents: u64| 4 * agents * agents * u64::from(setup.rules.schedule == Schedule::RoundRobin);
            let [at_start, at_capacity] =
                [founders, capacity].map(|agents| agents * each + pairs(agents) + opinions(agents));
            return Memory { at_start, at_capacity };
        };
        let bytes = capacity * (each + CELL + edges_of_a_cell(&space.layout)) + opinions(capacity);
        Memory { at_start: bytes, at_capacity: bytes }
    }
}

fn edges_of_a_cell(layout: &Layout) -> u64 {
    match *layout {
        Layout::Lattice { neighbours, .. } => EDGE * u64::from(neighbours / 2),
        Layout::SmallWorld { neighbours, .. } => RANDOM_EDGE * u64::from(neighbours / 2),
        Layout::ScaleFree { links, .. } => RANDOM_EDGE * u64::from(links),
        // All threads share the graph that was read.
        Layout::Listed { .. } => 0,
    }
}
