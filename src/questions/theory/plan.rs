//! `theory`: what game theory expects of a scenario. It only approximates the engine.

use super::NAME;
use super::options::TheoryOptions;
use super::rows::{EquilibriumRow, FixationRow, ReplicatorRow, RestPointRow, StationaryRow, TournamentRow};
use crate::error::{Cancel, Error, Result, option};
use crate::model::engine::{Halt, Rules, Stop};
use crate::model::process::{Aggregate, Rule};
use crate::model::random::Seed;
use crate::model::theory::equilibrium::{Fraction, solve};
use crate::model::theory::fermi::{Fermi, stationary};
use crate::model::theory::replicator::PayoffMatrix;
use crate::model::theory::rest_points;
use crate::model::theory::share_bounds::share_bounds;
use crate::questions::matrix::options::MatrixOptions;
use crate::questions::matrix::plan::{DuelSide, Matrix, Sides};
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink};
use crate::runner::executor::{Games, Player};
use crate::runner::plan::{Needs, Plan};
use crate::runner::study::{Matchup, Study, checked_count};
use crate::runner::tabulator::{Chunks, Findings, Tabulator};
use crate::runner::tournament::rounds::{Driver, Played, RoundState, Tournament};
use crate::scenario::Scenario;
use crate::scenario::keys::process::SELECTION;
use crate::scenario::memory::Memory;
use crate::scenario::record::Sampling;
use crate::text::{excerpt, grouped, listed};

/// The most tournaments that are drawn over the simplex.
const MOST_TOURNAMENTS: u32 = 3;
const STRONGEST_SELECTION: u32 = 1_000_000;

const CAVEAT: &str = "The theory only approximates the engine: it has a well-mixed population of fixed size, in \
                      which an agent's payoff comes from duels between newborn agents.";

/// Keeps a tournament's counts at the sampled rounds.
#[derive(Clone)]
struct Follower(Stop, Sampling);

type Course = Vec<(u32, Vec<u32>)>;

impl Driver for Follower {
    type Output = Course;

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

/// The plan's points are the pairs of the matrix. With three strategies, one more has the first tournaments of `run`,
/// to draw over the simplex.
pub(super) struct Theory {
    matrix: Matrix,
    fermi: Fermi,
}

impl Theory {
    pub fn new(scenario: &Scenario, options: &TheoryOptions) -> Result<Theory> {
        let &TheoryOptions { point, fights, agents, selection } = options;
        scenario.wrong_counts.clone().map_or(Ok(()), Err)?;
        let setup = Study::new(scenario, point)?.setup;
        let usual_selection = setup.process.map_or(SELECTION, |process| process.update.selection);
        if selection.is_none() && usual_selection > STRONGEST_SELECTION.into() {
            return Err(Error::input(format!(
                "process.selection is {usual_selection:e}, but the theory takes at most {}; give it less with {}",
                grouped(STRONGEST_SELECTION),
                option("selection")
            )));
        }
        let fights = checked_count("fights", fights.unwrap_or(setup.rules.bouts), Rules::MOST)?;
        let selection = selection.unwrap_or(usual_selection);
        let matrix = Matrix::new(scenario, &MatrixOptions { point, fights, exact: false })?.for_theory();
        let agents = agents.unwrap_or(matrix.study.setup.rules.capacity.max(2));
        if !(2..=Rules::MOST_AGENTS).contains(&agents) {
            let cause = format!("expected 2 to {}, found {agents}", grouped(Rules::MOST_AGENTS));
            return Err(Error::in_option("agents", cause));
        }
        if !(0.0..=STRONGEST_SELECTION.into()).contains(&selection) {
            let cause =
                format!("expected a number from 0 to {}, found {selection}", grouped(STRONGEST_SELECTION));
            return Err(Error::in_option("selection", cause));
        }
        let (payoff, self_play) =
            setup.process.map_or((Aggregate::Mean, false), |own| (own.update.payoff, own.update.self_play));
        Ok(Theory { matrix, fermi: Fermi { agents, selection, payoff, self_play } })
    }

    fn study(&self) -> &Study {
        &self.matrix.study
    }

    fn has_simplex(&self) -> bool {
        self.study().setup.population.len() == 3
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

    fn write_equilibria(&self, sink: &mut dyn Sink, findings: &mut Findings) {
        let (fight, decimal) =
            (solve(&self.study().setup.rules.points), |x: Fraction| *x.numer() as f64 / *x.denom() as f64);
        findings.set("degenerate", fight.is_degenerate);
        for found in fight.equilibria {
            let [[truth, stab, trap], [trust, counter, parry]] = found.odds.map(|odds| odds.map(decimal));
            let ([attacker_points, defender_points], component) =
                (found.points.map(decimal), found.component as u32);
            sink.push(EquilibriumRow {
                truth,
                stab,
                trap,
                trust,
                counter,
                parry,
                attacker_points,
                defender_points,
                component,
            });
        }
    }

    /// Follows the replicator equation from the scenario's population, long enough for several turns of a cycle.
    fn write_dynamics(
        &self,
        payoffs: &PayoffMatrix,
        cancel: &Cancel,
        sink: &mut dyn Sink,
        findings: &mut Findings,
    ) -> Result<()> {
        const SAMPLES: u32 = 400;
        const STEPS_A_SAMPLE: u32 = 10;
        let (study, rest_points) = (self.study(), rest_points::search(payoffs, cancel)?);
        findings.set("largest_mixture_searched", rest_points.largest_mixture);
        for (rest_point, found) in (0..).zip(rest_points.found) {
            let (points, ends_a_line) = (found.points, found.ends_a_line);
            for (strategy, share) in found.shares {
                let (strategy, stability) = (study.name(strategy), found.stability.into());
                sink.push(RestPointRow { rest_point, strategy, share, points, stability, ends_a_line });
            }
        }
        let (interval, counts) =
            (0.5 / payoffs.range(), study.setup.population.iter().map(|member| member.count));
        let agents: u32 = counts.clone().sum();
        let mut shares: Vec<f64> = counts.map(|count| f64::from(count) / f64::from(agents)).collect();
        for sample in 0..=SAMPLES {
            cancel.check()?;
            for (name, &share) in study.setup.names().zip(&shares) {
                sink.push(ReplicatorRow { time: f64::from(sample) * interval, strategy: name.into(), share });
            }
            shares = (0..STEPS_A_SAMPLE)
                .fold(shares, |now, _| payoffs.step(&now, interval / f64::from(STEPS_A_SAMPLE)));
        }
        Ok(())
    }

    fn write_fermi(
        &self,
        payoffs: &PayoffMatrix,
        sides: &Sides,
        cancel: &Cancel,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let (study, fixations) = (self.study(), self.fermi.log_fixations(payoffs, cancel)?);
        for [resident, invader] in study.pairs().filter(|[resident, invader]| resident != invader) {
            let probability = fixations[resident][invader].exp();
            let (resident, invader) = (study.name(resident), study.name(invader));
            sink.push(FixationRow { resident, invader, probability });
        }
        let margin = |side: &DuelSide| if side.replicates > 0 { side.margin } else { 0.0 };
        let margins: Vec<Vec<f64>> = sides.0.iter().map(|row| row.iter().map(margin).collect()).collect();
        let (shares, dice) =
            (stationary(fixations), Seed::new(study.scenario.shape.seed).label("stationary").dice());
        let bounds = share_bounds(self.fermi, payoffs, &margins, &shares, dice, cancel)?;
        for ((name, share), ends) in study.setup.names().zip(shares).zip(bounds) {
            let [share_low, share_high] = ends.map(Some);
            sink.push(StationaryRow { strategy: name.into(), share, share_low, share_high });
        }
        Ok(())
    }

    fn warn_of_other_process(&self) -> Option<String> {
        let setup = &self.study().setup;
        let unlike = match (setup.process?.update.rule, &setup.space) {
            (Rule::Fermi, None) => return None,
            (Rule::Fermi, Some(_)) => "a [space]",
            _ => "another process.rule",
        };
        Some(format!(
            "the fixation chances and long-run shares are those of `fermi` in a crowd, but the scenario has \
             {unlike}; `invade` estimates its own chances"
        ))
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
                "a duel has one foe, so these results leave out what {} would learn from others; `run` and `invade` \
                 include it",
                listed(names.into_iter(), "and")
            )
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
        let (agents, selection) = (Some(self.fermi.agents), Some(self.fermi.selection));
        metadata.set_options(&TheoryOptions { point, fights: Some(fights), agents, selection });
        metadata.set_finding("note", CAVEAT);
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

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        let whole = [
            EquilibriumRow::SCHEMA,
            RestPointRow::SCHEMA,
            ReplicatorRow::SCHEMA,
            FixationRow::SCHEMA,
            StationaryRow::SCHEMA,
        ];
        let own = whole
            .into_iter()
            .filter(|_| !is_shard)
            .chain(self.has_simplex().then_some(TournamentRow::SCHEMA));
        own.chain(self.matrix.schemas(is_shard)).collect()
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
        tabulator.conclude(|sink, findings| {
            let rows = sides.0.iter().map(|row| row.iter().map(|side| side.points).collect());
            let payoffs = PayoffMatrix(rows.collect());
            self.matrix.write(&sides, sink);
            self.write_equilibria(sink, findings);
            self.write_dynamics(&payoffs, cancel, sink, findings)?;
            findings.warnings.extend(self.warn_of_shared_memory());
            findings.warnings.extend(self.warn_of_other_process());
            findings.warnings.extend(self.warn_of_estimates(&sides));
            findings.warnings.extend(self.matrix.warn_of_error(&sides));
            self.write_fermi(&payoffs, &sides, cancel, sink)
        })
    }
}
