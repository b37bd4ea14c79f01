//! Founding the worlds of one sweep point, from no more than a Python host must be told of it.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::graphs::Graphs;
use crate::error::Cancel;
use crate::model::engine::arena::Arena;
use crate::model::engine::{
    Adjacency, Census, Crowd, Habitat, Halt, Lattice, Rules, Script, Space, Stop, World,
};
use crate::model::process::UpdateSettings;
use crate::model::random::Seed;
use crate::model::strategy::informed::Informed;
use crate::model::strategy::informer::{Informer, ResponseTable};
use crate::model::strategy::learners::Learning;
use crate::model::strategy::machine::Machine;
use crate::model::strategy::machine_table::MachineTable;
use crate::model::strategy::machines::{HasMachines, Machines};
use crate::model::strategy::mixed::{Decider, Mixed, MixedContext, Tracer};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents};
use crate::model::strategy::with_learners::{LearnerTable, WithLearners};
use crate::model::trust::norm::Norm;
use crate::scenario::setup::{Member, Setup};
use crate::scenario::space::{Layout, SpaceSettings};

/// Does something with a newly founded world. With outside agents it may be asked to start again.
pub(crate) trait WorldDriver {
    type Output;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<Self::Output, Halt>;

    /// How `drive` plays the world, or None if that is no [`Itinerary`].
    fn itinerary(&self) -> Option<Itinerary>;
}

/// The ways to play a world that a Python host can be told of.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Itinerary {
    Duel { fights: u32 },
    LifeCycle(Stop),
    Process { stop: Stop, update: UpdateSettings, fight_rounds: u32 },
}

/// Hands a world over as an [`Arena`], which needs no code of its own for each sort of world.
pub(crate) struct InArena<'a, T>(
    pub &'a mut dyn FnMut(&mut dyn Arena) -> Result<T, Halt>,
    pub Option<Itinerary>,
);

impl<T> WorldDriver for InArena<'_, T> {
    type Output = T;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<T, Halt> {
        self.0(world)
    }

    fn itinerary(&self) -> Option<Itinerary> {
        self.1
    }
}

/// What the engine knows of a strategy. Code is neither a machine nor a learner.
#[derive(Serialize, Deserialize)]
pub(super) struct Lineage<'a> {
    pub machine: Option<Cow<'a, Machine>>,
    pub learning: Option<Learning>,
    cost: f64,
    norm: Option<Norm>,
    founders: u32,
}

/// All of a [`Setup`] that decides how its worlds play.
#[derive(Serialize, Deserialize)]
pub(super) struct Blueprint<'a> {
    pub rules: Rules,
    pub script: Arc<Script>,
    pub lineages: Vec<Lineage<'a>>,
    /// Whether there are ever signals or costs.
    is_informed: bool,
    /// Whether the census keeps its tally, which the costs of fights come from too.
    tallies: bool,
    space: Option<SpaceSettings>,
}

impl<'a> Blueprint<'a> {
    pub fn new(setup: &'a Setup, script: Arc<Script>) -> Blueprint<'a> {
        let lineage = |Member { strategy, count }: &'a Member| Lineage {
            machine: strategy.machine().map(Cow::Borrowed),
            learning: strategy.learning(),
            cost: strategy.cost,
            norm: strategy.norm,
            founders: *count,
        };
        let has_costs = setup.greatest_cost() > 0.0;
        Blueprint {
            rules: setup.rules,
            script,
            lineages: setup.population.iter().map(lineage).collect(),
            is_informed: has_costs || setup.ever_has(Rules::has_signals),
            tallies: has_costs || setup.record.behaviour,
            space: setup.space.clone(),
        }
    }
}

enum Neighbours {
    Listed(Graphs),
    Computed(Box<Lattice>),
}

impl Neighbours {
    fn of(space: &SpaceSettings) -> Neighbours {
        if let Layout::Lattice { width, height, neighbours } = space.layout
            && let Some(lattice) = Lattice::if_large(width, height, neighbours)
        {
            return Neighbours::Computed(lattice.into());
        }
        Neighbours::Listed(Graphs::new(space))
    }
}

/// Those who take part in a world that has code in it, or that is traced.
pub(super) struct Cast<'a> {
    pub deciders: &'a [Decider<'a>],
    pub outside_agents: Option<&'a mut dyn OutsideAgents>,
    pub tracer: Option<&'a mut Tracer<'a>>,
    pub on_fault: &'a mut dyn FnMut(u32, usize, Fault) -> Result<(), Halt>,
}

pub(super) struct Worlds {
    rules: Rules,
    pub script: Arc<Script>,
    founders: Vec<u32>,
    tallies: bool,
    machine_table: MachineTable,
    learner_table: LearnerTable,
    /// The responses to signals, and the costs. A sweep point without either has none.
    pub response_table: Option<ResponseTable>,
    /// The neighbours, and the migration among them.
    space: Option<(Neighbours, f64)>,
}

impl Worlds {
    pub fn new(Blueprint { rules, script, lineages, is_informed, tallies, space }: &Blueprint) -> Worlds {
        let machines =
            lineages.iter().map(|own| own.machine.as_deref().or_else(|| own.learning?.acquaintance()));
        let machine_table = MachineTable::new(machines.clone());
        let responses = machines.zip(lineages).map(|(machine, own)| (machine, own.cost, own.norm));
        Worlds {
            rules: *rules,
            script: script.clone(),
            founders: lineages.iter().map(|own| own.founders).collect(),
            tallies: *tallies,
            learner_table: LearnerTable::new(lineages.iter().map(|own| own.learning), &machine_table, rules),
            machine_table,
            response_table: is_informed.then(|| ResponseTable::new(responses, rules)),
            space: space.as_ref().map(|space| (Neighbours::of(space), space.migration)),
        }
    }

    fn machines(&self, seed: Seed) -> Machines<'_> {
        Machines::new(&self.machine_table, || seed.label("genes").dice())
    }

    fn informer(&self, seed: Seed) -> Option<Informer<'_>> {
        self.response_table
            .as_ref()
            .map(|table| Informer::new(table, &self.rules, seed.label("signals").dice()))
    }

    /// Plays a world that has only machines.
    pub fn play_machines<D: WorldDriver>(
        &self,
        seed: Seed,
        cancel: &Arc<Cancel>,
        driver: &mut D,
    ) -> Result<D::Output, Halt> {
        let machines = self.machines(seed);
        match self.informer(seed) {
            Some(informer) => self.found(seed, Informed { machines, informer }, cancel, driver),
            None => self.found(seed, machines, cancel, driver),
        }
    }

    /// Plays a world of machines and learners, which must have no `response_table`.
    pub fn play_learners<D: WorldDriver>(
        &self,
        seed: Seed,
        cancel: &Arc<Cancel>,
        driver: &mut D,
    ) -> Result<D::Output, Halt> {
        self.found(seed, WithLearners::new(self.machines(seed), &self.learner_table), cancel, driver)
    }

    /// Plays any world.
    pub fn play_mixed<D: WorldDriver>(
        &self,
        seed: Seed,
        Cast { deciders, outside_agents, tracer, on_fault }: Cast,
        cancel: &Arc<Cancel>,
        driver: &mut D,
    ) -> Result<D::Output, Halt> {
        let context = MixedContext {
            deciders,
            rules: self.rules,
            informer: self.informer(seed),
            outside_agents: outside_agents.map(|outside_agents| outside_agents as _),
            tracer: tracer.map(|tracer| (tracer as _, seed.label("items").dice())),
            on_fault,
            cancel,
        };
        let built_in = WithLearners::new(self.machines(seed), &self.learner_table);
        self.found(seed, Mixed::new(built_in, context), cancel, driver)
    }

    fn found<C: HasMachines, D: WorldDriver>(
        &self,
        seed: Seed,
        deciders: C,
        cancel: &Arc<Cancel>,
        driver: &mut D,
    ) -> Result<D::Output, Halt> {
        let Worlds { rules, script, .. } = self;
        let census = Census::new(self.founders.iter().copied(), self.tallies);
        let Some((neighbours, migration)) = &self.space else {
            let mut world =
                World::new(rules, script, census, deciders, Crowd::default(), seed.dice(), cancel);
            return driver.drive(&mut world);
        };
        let graph;
        let adjacency = match neighbours {
            Neighbours::Computed(lattice) => Adjacency::Computed(lattice),
            Neighbours::Listed(graphs) => {
                graph = graphs.of(seed);
                Adjacency::Listed(&graph)
            }
        };
        let habitat = Space::new(adjacency, *migration);
        driver.drive(&mut World::new(rules, script, census, deciders, habitat, seed.dice(), cancel))
    }
}
