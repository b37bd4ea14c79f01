//! `theory`: what game theory expects of a scenario. It only approximates the engine.

use super::chain::CrowdChain;
use super::options::TheoryOptions;
use super::rows::{
    DistributionRow, FixationRow, GradientRow, ReplicatorRow, RestPointRow, StationaryRow, TournamentRow,
};
use super::{NAME, equilibria, replicator};
use crate::error::{Error, Result};
use crate::model::engine::{Halt, Rules, Stop};
use crate::model::theory::replicator::PayoffMatrix;
use crate::questions::matrix::options::MatrixOptions;
use crate::questions::matrix::plan::{DuelSide, Matrix, Sides};
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink, TableHeader};
use crate::results::table::Table;
use crate::runner::executor::{Games, Player};
use crate::runner::plan::{Needs, Plan};
use crate::runner::study::{Matchup, Study, checked_count};
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::rounds::{Driver, Played, RoundState, Tournament};
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::scenario::record::Sampling;
use crate::text::{excerpt, listed};

/// The most tournaments that are drawn over the simplex.
const MOST_TOURNAMENTS: u32 = 3;

const CAVEAT: &str = "The theory only approximates the simulation: it assumes a well-mixed population of fixed size, in \
     which an agent's payoff comes from duels between newborn agents.";

const OWN_CHAIN: &str = "The gradient, the fixation chances and the long-run shares come from the Markov chain of the \
     scenario's own rule. The replicator equation assumes an infinite population.";

/// Keeps a tournament's counts at the sampled rounds.
#[derive(Clone)]
struct Follower(Stop, Sampling);

type Course = Vec<(u32, Vec<u32>)>;

impl Driver for Follower {
    type Output = Course;

    fn stop(&self) -> Stop {
        self.0
    }

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Course, Halt> {
        let (mut samples, mut next) = (Vec::new(), 0);
        tournament.play(self.0, |round, state, end| {
            if round == next || end.is_some() {
                next = self.1.after(round);
                samples.push((round, state.counts().collect()));
            }
        })?;
        Ok(samples)
    }
}

/// The plan's points are the pairs of the matrix. With three strategies, one more has the scenario's first
/// tournaments, to draw over the simplex.
pub(super) struct Theory {
    matrix: Matrix,
    chain: CrowdChain,
}

impl Theory {
    pub fn new(study: Study, options: &TheoryOptions) -> Result<Theory> {
        study.scenario.wrong_counts.clone().map_or(Ok(()), Err)?;
        study.refuse_disguised_game(NAME)?;
        let chain = CrowdChain::new(&study.setup, options)?;
        let fights = checked_count("fights", options.fights.unwrap_or(study.setup.rules.bouts), Rules::MOST)?;
        let matrix = Matrix::new(study, &MatrixOptions { fights, ..MatrixOptions::default() })?.for_theory();
        Ok(Theory { matrix, chain })
    }

    fn study(&self) -> &Study {
        &self.matrix.study
    }

    fn has_simplex(&self) -> bool {
        self.study().setup.population.len() == 3
    }

    fn warn_of_estimates(&self, sides: &Sides) -> Option<String> {
        let advice = if self.study().setup.process.is_some() { "process.duels" } else { "replicates" };
        sides.0.iter().flatten().any(|side| side.replicates > 0 && side.margin != 0.0).then(|| {
            format!(
                "some payoffs are estimates (see matrix.csv). The intervals of the long-run shares allow for that, but \
                 the other results take them as exact; raise `{advice}` where strategies nearly tie"
            )
        })
    }

    fn warn_of_shared_memory(&self) -> Option<String> {
        let strategies = self.study().setup.population.iter().map(|member| &member.strategy);
        let names: Vec<_> =
            strategies.filter(|own| own.remembers_across_foes()).map(|own| excerpt(&own.name)).collect();
        (!names.is_empty()).then(|| {
            format!(
                "a duel has one foe, so these results leave out what {} would learn from others; tournaments \
 include it",
                listed(names.into_iter(), "and")
            )
        })
    }

    fn is_pair(&self, point: u32) -> bool {
        point < self.matrix.points()
    }

    fn tournament(&self) -> Matchup {
        Matchup { title: "a tournament".into(), legs: vec![self.study().setup.clone()] }
    }

    fn fold_tournaments(&self, chunks: Chunks, sink: &mut dyn Sink) -> Result<u64> {
        self.tournament().fold(chunks, sink, |replicate, games: &[Played<Course>], sink| {
            for &(round, ref counts) in &games[0].output {
                for (name, &count) in self.study().setup.names().zip(counts) {
                    sink.push(TournamentRow { replicate, round, strategy: name.into(), count });
                }
            }
        })
    }
}

impl Games for Theory {
    fn points(&self) -> u32 {
        self.matrix.points() + u32::from(self.has_simplex())
    }

    fn replicates(&self, point: u32) -> u32 {
        match self.is_pair(point) {
            true => self.matrix.replicates(point),
            false => self.study().replicates().min(MOST_TOURNAMENTS),
        }
    }

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        let follower = Follower(self.study().setup.stop, self.study().setup.record.single);
        match self.is_pair(point) {
            true => self.matrix.player(point),
            false => Ok(self.tournament().tournaments(self.study(), follower)),
        }
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        match self.is_pair(point) {
            true => self.matrix.locate(point, error),
            false => error.within(self.tournament().title),
        }
    }
}

impl Plan for Theory {
    fn scenario(&self) -> &Scenario {
        self.matrix.scenario()
    }

    fn metadata(&self) -> Result<Metadata> {
        let (mut metadata, MatrixOptions { point, fights, .. }) =
            (self.study().metadata(NAME)?, self.matrix.options());
        self.chain.describe(point, fights, &mut metadata);
        metadata.set_finding("note", if self.chain.is_own { OWN_CHAIN } else { CAVEAT });

        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        if !self.has_simplex() {
            return self.matrix.needs();
        }
        Needs { memory: Memory::of(&self.study().setup), programs: self.scenario().survey.program_agents }
    }

    fn games_of_a_replicate(&self, point: u32) -> u64 {
        if self.is_pair(point) { self.matrix.games_of_a_replicate(point) } else { 0 }
    }

    fn bytes_in_memory(&self) -> f64 {
        let strategies = self.study().setup.population.len();
        let gradients = 4 * strategies * (strategies - 1) * self.chain.counts().count();
        let distribution = (strategies + 1) * self.chain.states(strategies).unwrap_or(0) as usize;
        let cells = gradients + distribution + 3 * strategies * replicator::SAMPLES as usize;
        self.matrix.bytes_in_memory() + (cells * Table::BYTES_OF_A_CELL) as f64
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        self.headers(is_shard, &[]).into_iter().map(|header| header.schema).collect()
    }

    fn headers(&self, is_shard: bool, _: &[String]) -> Vec<TableHeader> {
        let setup = &self.study().setup;
        let mut schemas = self.matrix.schemas(is_shard);
        schemas.extend(self.has_simplex().then_some(TournamentRow::SCHEMA));
        if !is_shard {
            schemas.extend([
                RestPointRow::SCHEMA,
                ReplicatorRow::SCHEMA,
                GradientRow::SCHEMA,
                FixationRow::SCHEMA,
                StationaryRow::SCHEMA,
            ]);
            schemas.extend(self.chain.states(setup.population.len()).map(|_| DistributionRow::SCHEMA));
        }
        let names: Vec<String> = setup.names().map(String::from).collect();
        let headers = schemas.into_iter().map(|schema| schema.header(&[], &names));
        headers.chain(equilibria::header(setup).filter(|_| !is_shard)).collect()
    }

    /// The dynamics start from the whole population, so a change to any of it makes another experiment.
    fn fingerprint(&self, point: u32) -> Result<String> {
        let setup = &self.study().setup;
        let duels = self.is_pair(point).then(|| self.matrix.fingerprint(point)).transpose()?;
        Ok(format!("{point} {} {duels:?} {:?}", setup.fingerprint(), setup.record.single))
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let (mut sides, mut faults, cancel) = (self.matrix.no_sides(), 0, &tabulator.executor.cancel);
        let fold = |point, chunks: Chunks, sink: &mut dyn Sink| match self.is_pair(point) {
            true => Ok((Some(self.matrix.fold(point, chunks, sink)?), 0)),
            false => Ok((None, self.fold_tournaments(chunks, sink)?)),
        };
        tabulator.by_point(fold, |(pair, more_faults)| {
            pair.into_iter().for_each(|pair| sides.add(pair));
            faults += more_faults;
        })?;
        tabulator.findings.set("faults", faults + sides.faults());
        let of_sides =
            |of: fn(&DuelSide) -> f64| sides.0.iter().map(|row| row.iter().map(of).collect()).collect();
        let (study, payoffs) = (self.study(), PayoffMatrix(of_sides(|side| side.points)));
        let margins: Vec<Vec<f64>> = of_sides(|side| if side.replicates > 0 { side.margin } else { 0.0 });
        tabulator.conclude(|sink, findings| {
            self.chain.check(&study.setup, &payoffs)?;
            self.matrix.write(&sides, sink);
            equilibria::write(&study.setup, sink, findings);
            replicator::write(study, &payoffs, cancel, sink, findings)?;
            findings.warnings.extend(self.warn_of_shared_memory());
            findings.warnings.extend(self.chain.warn_of_other_process(&study.setup));
            findings.warnings.extend(self.warn_of_estimates(&sides));
            findings.warnings.extend(self.matrix.warn_of_error(&sides));
            self.chain.write_long_run(study, (&payoffs, &margins), cancel, sink, findings)
        })?;
        // The gradients of many strategies have millions of rows, so they are written a strategy at a time.
        (0..payoffs.0.len()).try_for_each(|own| {
            cancel.check()?;
            tabulator.conclude(|sink, _| {
                self.chain.write_gradients(study, &payoffs, own, sink);
                Ok(())
            })
        })
    }
}
