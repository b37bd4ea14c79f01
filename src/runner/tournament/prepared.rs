//! A sweep point made ready to play, under the life cycle or a standard process.

use super::accounts::Tariff;
use super::life_cycle::{LifeCycle, Observers};
use super::payoffs::PayoffCache;
use super::rounds::{Driver, Played};
use super::standard::StandardProcess;
use super::worker::Worker;
use super::worlds::{InArena, Itinerary, WorldDriver};
use crate::error::Result;
use crate::model::engine::arena::Arena;
use crate::model::engine::{Habitat, Halt, Script, World};
use crate::model::process::FoughtProcess;
use crate::model::random::Seed;
use crate::model::strategy::machines::HasMachines;
use crate::scenario::setup::{ProcessSettings, Setup};

pub(crate) struct PreparedPoint {
    engine: Engine,
    pub(super) tariff: Tariff,
}

enum Engine {
    LifeCycle(Box<LifeCycle>),
    Standard(Box<StandardProcess>),
}

impl Engine {
    fn setup(&self) -> &Setup {
        match self {
            Engine::LifeCycle(life_cycle) => &life_cycle.setup,
            Engine::Standard(process) => &process.setup,
        }
    }

    fn script(&self) -> &Script {
        match self {
            Engine::LifeCycle(life_cycle) => life_cycle.script(),
            Engine::Standard(process) => &process.script,
        }
    }
}

/// A world is a tournament, so whatever drives tournaments drives worlds.
impl<D: Driver> WorldDriver for D {
    type Output = D::Output;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<D::Output, Halt> {
        Driver::drive(self, world)
    }

    fn itinerary(&self) -> Option<Itinerary> {
        Some(Itinerary::LifeCycle(self.stop()))
    }
}

impl PreparedPoint {
    pub fn new(setup: Setup, scenario_seed: u64, cache: &PayoffCache) -> PreparedPoint {
        let seed = setup.seed(scenario_seed);
        PreparedPoint::seeded(setup, scenario_seed, seed, cache)
    }

    /// A sweep point whose replicates get their seeds from `seed`, and not from its settings.
    pub fn seeded(setup: Setup, scenario_seed: u64, seed: Seed, cache: &PayoffCache) -> PreparedPoint {
        let engine = match setup.has_fights() {
            false => Engine::Standard(StandardProcess::new(setup, scenario_seed, seed, cache).into()),
            true => Engine::LifeCycle(LifeCycle::new(setup, seed).into()),
        };
        PreparedPoint { tariff: Tariff::new(engine.setup(), engine.script()), engine }
    }

    pub fn setup(&self) -> &Setup {
        self.engine.setup()
    }

    pub fn script(&self) -> &Script {
        self.engine.script()
    }

    /// Does the work that all replicates share, which the first to be played would otherwise do.
    pub fn warm_up(&self, worker: &mut Worker) -> Result<()> {
        match &self.engine {
            Engine::LifeCycle(_) => Ok(()),
            Engine::Standard(process) => process.warm_up(worker),
        }
    }

    /// Founds a replicate's tournament and hands it to `driver`. A process without fights has nothing for `observers` to see.
    pub fn play<D: Driver>(
        &self,
        replicate: u32,
        worker: &mut Worker,
        observers: Observers,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        match &self.engine {
            Engine::LifeCycle(worlds) => match worlds.setup.process {
                None => worlds.play(replicate, worker, observers, driver),
                Some(ProcessSettings { update, fight_rounds, .. }) => {
                    let itinerary = Itinerary::Process { stop: driver.stop(), update, fight_rounds };
                    let mut play = |arena: &mut dyn Arena| {
                        Driver::drive(
                            driver,
                            &mut FoughtProcess::new(
                                arena,
                                update,
                                fight_rounds,
                                worlds.setup.measuring.from_round,
                            ),
                        )
                    };
                    worlds.play(replicate, worker, observers, &mut InArena(&mut play, Some(itinerary)))
                }
            },
            Engine::Standard(process) => process.play(replicate, worker, driver),
        }
    }
}
