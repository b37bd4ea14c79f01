//! Assembling the tournaments of a standard process.

use std::cell::OnceCell;

use super::graphs::Graphs;
use super::payoffs::{PayoffCache, PayoffTable};
use super::rounds::{Driver, Played, Tournament};
use super::worker::Worker;
use crate::error::{Cancel, Error, Result};
use crate::model::engine::{End, Graph, Halt, Stop};
use crate::model::process::{Population, Process, Structure};
use crate::model::random::{Dice, Seed};
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;

pub(super) struct StandardProcess {
    pub setup: Setup,
    scenario_seed: u64,
    seed: Seed,
    founders: Vec<u32>,
    /// The tournaments' graphs. A crowd and a lattice need none.
    graphs: Option<Graphs>,
    cache: PayoffCache,
    /// The payoffs and the process. Finding them may take outside agents, so that waits for a worker.
    ready: OnceCell<Ready>,
}

struct Ready {
    pilot: PayoffTable,
    /// The process of all tournaments, unless each measures payoffs of its own.
    shared: Option<Process>,
}

struct Founded<'a> {
    process: &'a Process,
    founders: &'a [u32],
    graph: Option<&'a Graph>,
    dice: Dice,
    cancel: &'a Cancel,
}

impl Tournament for Founded<'_> {
    type State = Population;

    fn play(&mut self, stop: Stop, watch: impl FnMut(u32, &Population, Option<End>)) -> Result<End, Halt> {
        self.process.play(self.founders, self.graph, stop, self.dice.clone(), self.cancel, watch)
    }
}

impl StandardProcess {
    pub fn new(setup: Setup, scenario_seed: u64, seed: Seed, cache: &PayoffCache) -> StandardProcess {
        let space = setup.space.as_ref().filter(|_| matches!(setup.structure(), Structure::Graph(_)));
        StandardProcess {
            scenario_seed,
            seed,
            founders: setup.population.iter().map(|member| member.count).collect(),
            graphs: space.map(Graphs::new),
            cache: cache.clone(),
            ready: OnceCell::new(),
            setup,
        }
    }

    pub fn warm_up(&self, worker: &mut Worker) -> Result<()> {
        self.ready(worker).map(drop)
    }

    fn process_on(&self, table: &PayoffTable) -> Result<Process> {
        let process = self.setup.process_on(&table.points()).expect("the point has a process");
        self.setup.check_fitness(&process, None).map(|()| process)
    }

    fn ready(&self, worker: &mut Worker) -> Result<&Ready> {
        if let Some(ready) = self.ready.get() {
            return Ok(ready);
        }
        let pilot = self.cache.table(&self.setup, self.scenario_seed, worker)?;
        let is_shared = !pilot.has_measured() || self.setup.method_version == MethodVersion::First;
        let shared = Some(self.process_on(&pilot)?).filter(|_| is_shared);
        Ok(self.ready.get_or_init(|| Ready { pilot, shared }))
    }

    pub fn play<D: Driver>(
        &self,
        replicate: u32,
        worker: &mut Worker,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        let (Ready { pilot, shared }, seed) = (self.ready(worker)?, self.seed.number(replicate.into()));
        let once = (replicate == 0).then(|| (pilot.faults.clone(), pilot.payoffs.concat()));
        let (own, (mut faults, payoffs)) = (&mut None, once.unwrap_or_default());
        let process = match shared {
            Some(process) => process,
            None => {
                let mut table = pilot.measured_again(&self.setup, seed.label("payoffs"), worker)?;
                faults.append(&mut table.faults);
                own.insert(self.process_on(&table)?)
            }
        };
        let graph = self.graphs.as_ref().map(|graphs| graphs.of(seed));
        let (graph, cancel) = (graph.as_deref(), &worker.cancel);
        if let Some(graph) = graph.filter(|_| self.setup.process.is_some_and(|own| own.has_linear_fitness()))
        {
            self.setup.check_fitness(process, Some(graph.degrees()))?;
        }
        let mut tournament = Founded { process, founders: &self.founders, graph, dice: seed.dice(), cancel };
        let output = driver.drive(&mut tournament).map_err(|Halt| Error::interrupted())?;
        Ok(Played { output, faults, payoffs })
    }
}
