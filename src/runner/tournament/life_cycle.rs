//! Assembling the worlds of the life cycle, in which tournaments and duels are played.

use std::sync::Arc;

use super::graphs::Graphs;
use super::rounds::Played;
use super::worker::Worker;
use crate::bots::Wire;
use crate::bots::declaration::{Outline, OutsideStrategy};
use crate::error::{Cancel, Error, Result, option};
use crate::model::engine::arena::Arena;
use crate::model::engine::{Adjacency, Census, Crowd, Habitat, Halt, Lattice, Rules, Script, Space, World};
use crate::model::random::Seed;
use crate::model::strategy::informed::Informed;
use crate::model::strategy::informer::{Informer, ResponseTable};
use crate::model::strategy::machine_table::MachineTable;
use crate::model::strategy::machines::{HasMachines, Machines};
use crate::model::strategy::mixed::{Decider, Mixed, MixedContext, Tracer};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents};
use crate::model::strategy::with_learners::{LearnerTable, WithLearners};
use crate::results::record::FaultRecord;
use crate::scenario::play::Play;
use crate::scenario::setup::Setup;
use crate::scenario::space::{Layout, SpaceSettings};

/// Does something with a newly founded world. With outside agents it may be asked to start again.
pub(crate) trait WorldDriver {
    type Output;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<Self::Output, Halt>;
}

/// Hands a world over as an [`Arena`], which needs no code of its own for each sort of world.
pub(crate) struct InArena<'a, T>(pub &'a mut dyn FnMut(&mut dyn Arena) -> Result<T, Halt>);

impl<T> WorldDriver for InArena<'_, T> {
    type Output = T;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<T, Halt> {
        self.0(world)
    }
}

/// Ways to follow a tournament. None of them changes it.
#[derive(Default)]
pub(crate) struct Observers<'a> {
    pub tracer: Option<&'a mut Tracer<'a>>,
    pub wire: Option<Wire<'a>>,
}

pub(crate) struct LifeCycle {
    pub setup: Setup,
    seed: Seed,
    pub script: Arc<Script>,
    /// Whether the census keeps its tally, which the costs of fights come from too.
    tallies: bool,
    machine_table: MachineTable,
    learner_table: LearnerTable,
    /// The responses to signals, and the costs. A sweep point without either has none.
    response_table: Option<ResponseTable>,
    space: Option<Neighbours>,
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

impl LifeCycle {
    /// The replicates get their seeds from `seed`.
    pub fn new(setup: Setup, seed: Seed) -> LifeCycle {
        let strategies = setup.population.iter().map(|member| &member.strategy);
        let machines = strategies
            .clone()
            .map(|strategy| strategy.machine().or_else(|| strategy.learning()?.acquaintance()));
        let machine_table = MachineTable::new(machines.clone());
        let responses = machines.zip(strategies.clone()).map(|(machine, own)| (machine, own.cost, own.norm));
        let is_informed = setup.ever_has(Rules::has_signals) || setup.greatest_cost() > 0.0;
        let response_table = is_informed.then(|| ResponseTable::new(responses, &setup.rules));
        let learners = strategies.map(|strategy| strategy.learning());
        let learner_table = LearnerTable::new(learners, &machine_table, &setup.rules);
        let space = setup.space.as_ref().map(Neighbours::of);
        let (script, tallies) =
            (setup.script().into(), setup.record.behaviour || setup.greatest_cost() > 0.0);
        LifeCycle { setup, seed, script, tallies, machine_table, learner_table, response_table, space }
    }

    /// Founds a replicate's world and hands it to `driver`.
    pub fn play<D: WorldDriver>(
        &self,
        replicate: u32,
        worker: &mut Worker,
        observers: Observers,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        let seed = self.seed.number(replicate.into());
        let Worker { hosts, cancel, strict, .. } = worker;
        let machines = || Machines::new(&self.machine_table, || seed.label("genes").dice());
        let strategies = self.setup.population.iter().map(|member| &member.strategy);
        let with_learners = || WithLearners::new(machines(), &self.learner_table);
        let informer_of = |table| Informer::new(table, &self.setup.rules, seed.label("signals").dice());
        let are_machines = strategies.clone().all(|strategy| strategy.machine().is_some());
        let are_built_in =
            strategies.clone().all(|strategy| matches!(strategy.play, Play::Machine(_) | Play::Learner(_)));
        if observers.tracer.is_none() && (are_machines || are_built_in && self.response_table.is_none()) {
            let output = match &self.response_table {
                Some(table) => self.found(
                    seed,
                    Informed { machines: machines(), informer: informer_of(table) },
                    cancel,
                    driver,
                ),
                None if are_machines => self.found(seed, machines(), cancel, driver),
                None => self.found(seed, with_learners(), cancel, driver),
            };
            let output = output.map_err(|Halt| Error::interrupted())?;
            return Ok(Played { output, faults: Vec::new(), payoffs: Vec::new() });
        }

        let deciders = strategies.clone().map(|strategy| match &strategy.play {
            Play::Machine(_) => Decider::Machine,
            Play::Mixed(_) => unreachable!("a game of many actions has no fights"),
            Play::Learner(_) => Decider::Learner,
            Play::Rust(strategy) => Decider::Rust(strategy.as_ref()),
            Play::Outside(_) => Decider::Outside,
        });
        let deciders: Vec<Decider> = deciders.collect();
        let outside: Vec<Option<&OutsideStrategy>> = strategies.map(|strategy| strategy.outside()).collect();
        let (Observers { mut tracer, wire }, mut faults) = (observers, Vec::new());
        let mut attempt = |outside_agents: Option<&mut dyn OutsideAgents>| {
            faults.clear();
            let mut on_fault = |round, kind, fault: Fault| {
                faults.push(FaultRecord { round, kind, fault });
                if *strict { Err(Halt) } else { Ok(()) }
            };
            let context = MixedContext {
                deciders: &deciders,
                rules: self.setup.rules,
                informer: self.response_table.as_ref().map(informer_of),
                outside_agents: outside_agents.map(|outside_agents| outside_agents as _),
                tracer: tracer.as_deref_mut().map(|tracer| (tracer as _, seed.label("items").dice())),
                on_fault: &mut on_fault,
                cancel,
            };
            self.found(seed, Mixed::new(with_learners(), context), cancel, driver)
        };
        let output = if outside.iter().any(Option::is_some) {
            let counts = self.setup.population.iter().map(|member| member.count).collect();
            hosts.set_outline(Outline { rounds: self.setup.stop.rounds, counts });
            let seed = seed.label("guests");
            hosts.play(&outside, &self.setup.rules, seed, wire, &mut |agents| attempt(Some(agents)))
        } else {
            attempt(None).map_err(|Halt| Error::interrupted())
        };
        match faults.first().filter(|_| *strict) {
            None => Ok(Played { output: output?, faults, payoffs: Vec::new() }),
            Some(FaultRecord { round, kind, fault }) => Err(Error::failed(format!(
                "an agent of {} faulted in round {round} of replicate {replicate} ({}): {}\n\
                 Mend the agent, or pass {} to let each fault kill its agent and play on.",
                self.setup.population[*kind].strategy.name,
                fault.kind,
                fault.detail,
                option("strict=false")
            ))
            .at_key("strict")),
        }
    }

    fn found<C: HasMachines, D: WorldDriver>(
        &self,
        seed: Seed,
        deciders: C,
        cancel: &Arc<Cancel>,
        driver: &mut D,
    ) -> Result<D::Output, Halt> {
        let Setup { rules, space, population, .. } = &self.setup;
        let census = Census::new(population.iter().map(|member| member.count), self.tallies);
        let Some((space, neighbours)) = space.as_ref().zip(self.space.as_ref()) else {
            let mut world =
                World::new(rules, &self.script, census, deciders, Crowd::default(), seed.dice(), cancel);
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
        let habitat = Space::new(adjacency, space.migration);
        driver.drive(&mut World::new(rules, &self.script, census, deciders, habitat, seed.dice(), cancel))
    }
}
