//! `theory` with reputations. What two strategies earn then depends on the crowd, so it is measured at every count.

use super::NAME;
use super::chain::{CrowdChain, MEASURED};
use super::measured_chain::{CountPayoffs, MeasuredChain};
use super::options::TheoryOptions;
use super::rows::{CrowdPayoffRow, MeasuredFixationRow, MeasuredGradientRow, StationaryRow};
use crate::error::{Error, Result, option};
use crate::model::engine::{Arena, Halt, Rules};
use crate::model::process::Aggregate;
use crate::results::fault_row::GameFaultRow;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink};
use crate::results::table::Table;
use crate::runner::executor::batches::{Games, Player};
use crate::runner::plan::{Needs, Plan};
use crate::runner::study::{Matchup, Study, checked_count};
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::life_cycle::{LifeCycle, Observers};
use crate::runner::tournament::rounds::Played;
use crate::runner::tournament::worker::Worker;
use crate::runner::tournament::worlds::InArena;
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::scenario::record::Record;
use crate::scenario::setup::Setup;
use crate::text::grouped;

/// The most mixtures of two strategies that are measured.
const MOST_MIXTURES: u64 = 1_000_000;
/// The rounds after which points are added up, and agents that faulted are born again.
const ROUNDS_AT_ONCE: u32 = 32;

const NOTE: &str = "With reputations, payoffs were measured in a well-mixed population, for every mixture of each pair of \
     strategies. The theory assumes that opinions settle much faster than strategies change.";

/// The plan's points are the mixtures: by pair of strategies, and then by the count of the first.
pub(super) struct MeasuredTheory {
    study: Study,
    chain: CrowdChain,
    pairs: Vec<[usize; 2]>,
    bouts: u32,
}

/// Plays a crowd of two strategies. Returns each one's points a fight from the round `first` to `last`.
fn measure(arena: &mut dyn Arena, first: u32, last: u32) -> Result<[f64; 2], Halt> {
    let (mut takings, mut sums, mut played) = (Vec::new(), [[0.0; 2]; 2], 0);
    arena.open()?;
    arena.next_round()?;
    while played < last {
        let is_in_window = played + 1 >= first;
        let rounds = (if is_in_window { last } else { first - 1 } - played).min(ROUNDS_AT_ONCE);
        arena.fight(rounds, &mut takings)?;
        played += rounds;
        for (slot, own) in (0..).zip(&takings) {
            if is_in_window {
                sums[own.kind] = [sums[own.kind][0] + own.points, sums[own.kind][1] + f64::from(own.fights)];
            }
            if own.has_faulted {
                arena.renew(slot, own.kind)?;
            }
        }
    }
    arena.close().map(|()| sums.map(|[points, fights]| points / fights.max(1.0)))
}

impl MeasuredTheory {
    pub fn new(study: Study, options: &TheoryOptions) -> Result<MeasuredTheory> {
        study.scenario.wrong_counts.clone().map_or(Ok(()), Err)?;
        let mut chain = CrowdChain::new(&study.setup, options)?.with_rare_mutation();
        chain.rule.update.self_play = false;
        let bouts = checked_count("fights", options.fights.unwrap_or(study.setup.rules.bouts), Rules::MOST)?;
        let pairs: Vec<_> = study.pairs().filter(|[own, foe]| own < foe).collect();
        let mixtures = pairs.len() as u64 * u64::from(chain.rule.agents - 1);
        if pairs.is_empty() {
            return Err(Error::input(
                "with [reputation], the theory needs two strategies in [population]; one may start at 0",
            ));
        }
        if mixtures > MOST_MIXTURES {
            let [mixtures, most] = [mixtures, MOST_MIXTURES].map(grouped);
            return Err(Error::input(format!(
                "with [reputation], the theory would measure {mixtures} mixtures, and the limit is {most}; use fewer \
                 strategies, or lower {}",
                option("agents")
            )));
        }
        let plan = MeasuredTheory { study, chain, pairs, bouts };
        let whole = plan.in_a_crowd(plan.study.setup.clone());
        whole
            .check_limits()
            .and_then(|()| whole.check_fights(plan.chain.rule.update, ROUNDS_AT_ONCE))
            .map(|()| plan)
    }

    /// The `setup` on the ring of the chain's crowd, with only the rules that affect its fights.
    fn in_a_crowd(&self, setup: Setup) -> Setup {
        let rules = Rules { capacity: self.chain.rule.agents, bouts: self.bouts, ..setup.rules.of_a_fight() };
        Setup { rules, space: None, process: None, record: Record::NOTHING, ..setup }
    }

    fn matchup(&self, point: u32) -> Matchup {
        let agents = self.chain.rule.agents;
        let ([own, foe], count) = (self.pairs[(point / (agents - 1)) as usize], point % (agents - 1) + 1);
        let title = format!(
            "{count} of {} with {} of {}",
            self.study.name(own),
            agents - count,
            self.study.name(foe)
        );
        Matchup {
            title,
            legs: vec![self.in_a_crowd(self.study.setup.narrowed(&[(own, count), (foe, agents - count)]))],
        }
    }

    fn fold(&self, point: u32, chunks: Chunks, sink: &mut dyn Sink) -> Result<(CountPayoffs, u64)> {
        let mut mixture = CountPayoffs::default();
        let faults = self
            .matchup(point)
            .fold(chunks, sink, |_, games: &[Played<[f64; 2]>], _| mixture.add(games[0].output))?;
        Ok((mixture, faults))
    }
}

impl Games for MeasuredTheory {
    fn points(&self) -> u32 {
        self.pairs.len() as u32 * (self.chain.rule.agents - 1)
    }

    fn replicates(&self, _: u32) -> u32 {
        self.study.replicates()
    }

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        Ok(self.matchup(point).player(&self.study, |setup, scenario_seed| {
            let (first, last, seed) =
                (setup.measuring.from_round, setup.stop.rounds, setup.seed(scenario_seed));
            let worlds = LifeCycle::new(setup, seed.label("crowd payoffs"));
            move |replicate, worker: &mut Worker| {
                worlds.play(
                    replicate,
                    worker,
                    Observers::default(),
                    &mut InArena(&mut |arena| measure(arena, first, last), None),
                )
            }
        }))
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        error.within(self.matchup(point).title)
    }
}

impl Plan for MeasuredTheory {
    fn scenario(&self) -> &Scenario {
        &self.study.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = self.study.metadata(NAME)?;
        self.chain.describe(self.study.stored_point(), self.bouts, &mut metadata);
        metadata.set_finding("note", NOTE);
        metadata.set_finding(MEASURED, true);
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let has_programs = self.scenario().survey.program_agents > 0;
        Needs {
            memory: Memory::of(&self.matchup(0).legs[0]),
            programs: self.chain.rule.agents * u32::from(has_programs),
        }
    }

    fn bytes_in_memory(&self) -> f64 {
        f64::from(self.points())
            * (18.0 * f64::from(self.study.replicates()) + 24.0 * Table::BYTES_OF_A_CELL as f64)
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        let whole = [
            StationaryRow::SCHEMA,
            MeasuredGradientRow::SCHEMA,
            MeasuredFixationRow::SCHEMA,
            CrowdPayoffRow::SCHEMA,
        ];
        whole.into_iter().filter(|_| !is_shard).chain([GameFaultRow::SCHEMA]).collect()
    }

    fn fingerprint(&self, point: u32) -> Result<String> {
        Ok(format!("crowd {}", self.matchup(point).legs[0].fingerprint()))
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let (mut mixtures, mut faults, cancel) = (Vec::new(), 0, &tabulator.executor.cancel);
        tabulator.by_point(
            |point, chunks, sink| self.fold(point, chunks, sink),
            |(mixture, more)| {
                mixtures.push(mixture);
                faults += more;
            },
        )?;
        tabulator.findings.set("faults", faults);
        tabulator.conclude(|sink, findings| {
            // On the ring, an agent has two meetings in a round.
            let scale = if self.chain.rule.update.payoff == Aggregate::Sum {
                2.0 * f64::from(self.bouts)
            } else {
                1.0
            };
            findings.warnings.extend(self.chain.warn_of_other_process(&self.study.setup));
            MeasuredChain {
                study: &self.study,
                chain: &self.chain,
                pairs: &self.pairs,
                mixtures: &mixtures,
                scale,
            }
            .write(cancel, sink)
        })
    }
}
