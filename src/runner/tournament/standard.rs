//! Assembling the tournaments of a standard process.

use std::cell::OnceCell;

use super::graphs::Graphs;
use super::payoffs::{PayoffCache, PayoffTable};
use super::rounds::{Driver, Played};
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::model::engine::{Halt, Script};
use crate::model::process::{Course, Process, Structure};
use crate::model::random::Seed;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;

pub(super) struct StandardProcess {
    pub setup: Setup,
    scenario_seed: u64,
    seed: Seed,
    founders: Vec<u32>,
    pub script: Script,
    /// The sweep point after each event that changes settings.
    later: Vec<Setup>,
    /// The tournaments' graphs. A crowd and a lattice need none.
    graphs: Option<Graphs>,
    cache: PayoffCache,
    /// The payoffs and the process. Finding them may take outside agents, so that waits for a worker.
    ready: OnceCell<Ready>,
}

struct Ready {
    /// The pilot of each phase.
    pilots: Vec<PayoffTable>,
    /// The processes of all tournaments, one for each phase, unless each tournament measures payoffs of its own.
    shared: Option<Vec<Process>>,
}

impl StandardProcess {
    pub fn new(setup: Setup, scenario_seed: u64, seed: Seed, cache: &PayoffCache) -> StandardProcess {
        let space = setup.space.as_ref().filter(|_| matches!(setup.structure(), Structure::Graph(_)));
        StandardProcess {
            scenario_seed,
            seed,
            founders: setup.population.iter().map(|member| member.count).collect(),
            script: setup.script(),
            later: setup.later_phases().map(|(_, phase)| phase).collect(),
            graphs: space.map(Graphs::new),
            cache: cache.clone(),
            ready: OnceCell::new(),
            setup,
        }
    }

    pub fn warm_up(&self, worker: &mut Worker) -> Result<()> {
        self.ready(worker).map(drop)
    }

    fn phases(&self) -> impl Iterator<Item = &Setup> {
        [&self.setup].into_iter().chain(&self.later)
    }

    /// The payoffs of each phase. `find` gets the number and the settings of those whose payoffs differ from the last.
    fn tables(&self, mut find: impl FnMut(usize, &Setup) -> Result<PayoffTable>) -> Result<Vec<PayoffTable>> {
        let mut tables = vec![find(0, &self.setup)?];
        for (earlier, (before, phase)) in self.phases().zip(&self.later).enumerate() {
            let same = phase
                .has_payoffs_of(before)
                .then(|| PayoffTable { payoffs: tables[earlier].payoffs.clone(), faults: Vec::new() });
            tables.push(same.map_or_else(|| find(earlier + 1, phase), Ok)?);
        }
        Ok(tables)
    }

    fn processes_on(&self, tables: &[PayoffTable]) -> Result<Vec<Process>> {
        let process = |(phase, table): (&Setup, &PayoffTable)| {
            let process = phase.process_on(&table.points()).expect("the point has a process");
            phase.check_fitness(&process, None).map(|()| process)
        };
        self.phases().zip(tables).map(process).collect()
    }

    fn ready(&self, worker: &mut Worker) -> Result<&Ready> {
        if let Some(ready) = self.ready.get() {
            return Ok(ready);
        }
        let pilots = self.tables(|_, phase| self.cache.table(phase, self.scenario_seed, worker))?;
        let is_shared = !pilots.iter().any(PayoffTable::has_measured)
            || self.setup.method_version == MethodVersion::First;
        let shared = Some(self.processes_on(&pilots)?).filter(|_| is_shared);
        Ok(self.ready.get_or_init(|| Ready { pilots, shared }))
    }

    pub fn play<D: Driver>(
        &self,
        replicate: u32,
        worker: &mut Worker,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        let (Ready { pilots, shared }, seed) = (self.ready(worker)?, self.seed.number(replicate.into()));
        let (own, mut faults, mut payoffs) = (&mut None, Vec::new(), Vec::new());
        for pilot in pilots.iter().filter(|_| replicate == 0) {
            faults.extend_from_slice(&pilot.faults);
            payoffs.extend(pilot.payoffs.concat());
        }
        let processes = match shared {
            Some(processes) => processes,
            None => {
                let mut tables = self.tables(|number, phase| {
                    pilots[number].measured_again(phase, seed.label("payoffs"), worker)
                })?;
                tables.iter_mut().for_each(|table| faults.append(&mut table.faults));
                own.insert(self.processes_on(&tables)?)
            }
        };
        let graph = self.graphs.as_ref().map(|graphs| graphs.of(seed));
        let (graph, cancel) = (graph.as_deref(), &worker.cancel);
        if let Some(graph) = graph.filter(|_| self.setup.process.is_some_and(|own| own.has_linear_fitness()))
        {
            processes
                .iter()
                .try_for_each(|process| self.setup.check_fitness(process, Some(graph.degrees())))?;
        }
        let (founders, script, measured_from) =
            (&self.founders, &self.script, self.setup.measuring.from_round);
        let mut course =
            Course { processes, founders, script, graph, measured_from, dice: seed.dice(), cancel };
        let output = driver.drive(&mut course).map_err(|Halt| Error::interrupted())?;
        Ok(Played { output, faults, payoffs })
    }
}
