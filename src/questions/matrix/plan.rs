//! `matrix`: the points that each strategy makes in duels with each other one.

use super::options::MatrixOptions;
use super::rows::{MatrixRow, RankingRow};
use super::{NAME, PROFILE};
use crate::error::{Error, Result};
use crate::model::engine::Rules;
use crate::order::Order;
use crate::results::metadata::Metadata;
use crate::results::payoff_error::PayoffError;
use crate::results::record::{FaultRecord, Payoff};
use crate::results::sink::{Schema, Sink};
use crate::results::stats::interval::Estimate;
use crate::results::stats::moments::Moments;
use crate::runner::executor::{Games, Player};
use crate::runner::plan::{Needs, Plan};
use crate::runner::study::{Matchup, Study};
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::duel::{PlayedDuel, legs};
use crate::runner::tournament::life_cycle::LifeCycle;
use crate::runner::tournament::rounds::Played;
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;
use crate::text::excerpt;

/// What the duels of one pair gave each side.
#[derive(Clone, Copy, Default)]
pub(crate) struct DuelSide {
    /// The side's points a fight, and half the width of their interval.
    pub points: f64,
    pub margin: f64,
    /// The number of sampled replicates, which is 0 where the points were computed.
    pub replicates: u32,
    faults: u64,
    /// The payoff as a process has it, if the points were found in that way.
    payoff: Payoff,
}

/// A pair of strategies, and how each of the two did.
type PairResult = ([usize; 2], [DuelSide; 2]);

/// The results of all duels, by strategy and then by foe.
pub(crate) struct Sides(pub Vec<Vec<DuelSide>>);

pub(crate) struct Matrix {
    pub study: Study,
    pairs: Vec<[usize; 2]>,
    duel: PlayedDuel,
    sampling: SampledPairs,
}

/// Which pairs play the scenario's replicates. Each other pair has one game, which finds its payoffs as a process does.
#[derive(Clone, Copy, PartialEq)]
enum SampledPairs {
    All,
    /// The pairs with a strategy that is not a machine.
    ExceptMachines,
    /// The pairs with a strategy that does not play as a machine in so short a duel.
    WhereNeeded,
    AsInProcess,
}

impl Matrix {
    pub fn new(study: Study, options: &MatrixOptions) -> Result<Matrix> {
        study.refuse_reputation(&format!("`{NAME}`"))?;
        let fights = study.fights(Some(options.fights), Rules::MOST)?;
        let pairs = study.pairs().filter(|[own, foe]| own <= foe).collect();
        let duel = PlayedDuel { fights, points: study.setup.rules.points };
        let is_exact = options.exact || !study.setup.move_names().allows_machines();
        let sampling = if is_exact { SampledPairs::ExceptMachines } else { SampledPairs::All };
        Ok(Matrix { study, pairs, duel, sampling })
    }

    /// Computes every payoff that can be. Under a process, all pairs get its payoffs for meetings as long as the duel.
    pub fn for_theory(self) -> Matrix {
        let Setup { process, method_version, .. } = self.study.setup;
        let sampling = match process {
            Some(_) => SampledPairs::AsInProcess,
            None if method_version == MethodVersion::First => SampledPairs::All,
            None => SampledPairs::WhereNeeded,
        };
        Matrix { sampling, ..self }
    }

    /// The plan's options, with their defaults filled in.
    pub fn options(&self) -> MatrixOptions {
        let exact = self.sampling == SampledPairs::ExceptMachines;
        MatrixOptions { point: self.study.stored_point(), fights: self.duel.fights, exact }
    }

    fn is_machine(&self, strategy: usize) -> bool {
        !self.study.setup.population[strategy].strategy.is_code()
    }

    fn is_worked_out(&self, pair: u32) -> bool {
        let mut pair = self.pairs[pair as usize].into_iter();
        match self.sampling {
            SampledPairs::All => false,
            SampledPairs::ExceptMachines => pair.all(|own| self.is_machine(own)),
            SampledPairs::WhereNeeded => {
                pair.all(|own| self.study.setup.machine_in_duel(own, self.duel.fights).is_some())
            }
            SampledPairs::AsInProcess => true,
        }
    }

    fn warn_of_sampling(&self) -> Option<String> {
        let is_exact = self.sampling == SampledPairs::ExceptMachines;
        let others = (0..self.study.setup.population.len()).filter(|&own| is_exact && !self.is_machine(own));
        let others =
            excerpt(&others.map(|own| self.study.name(own)).reduce(|all, name| format!("{all}, {name}"))?);
        Some(format!("only pairs of machines are exact; those with {others} are sampled, and have intervals"))
    }

    fn matchup(&self, pair: u32) -> Matchup {
        let (is_worked_out, pair @ [own, foe]) = (self.is_worked_out(pair), self.pairs[pair as usize]);
        let title = format!("{} against {}", self.study.name(own), self.study.name(foe));
        if !is_worked_out {
            return Matchup { title, legs: legs(&self.study.setup, pair).into() };
        }
        let mut setup = self.study.setup.narrowed(&[(own, 1), (foe, 1)][usize::from(own == foe)..]);
        setup.rules.bouts = self.duel.fights;
        Matchup { title, legs: vec![setup] }
    }

    fn player_of_payoffs(&self, pair: u32) -> Box<dyn Player> {
        self.matchup(pair).player(&self.study, |setup, scenario_seed| {
            let (cache, places) = (self.study.payoffs.clone(), [0, setup.population.len() - 1]);
            move |_, worker: &mut Worker| {
                let (output, faults) = cache.pair(&setup, places, scenario_seed, worker)?;
                let faults =
                    faults.into_iter().map(|found| FaultRecord { kind: places[found.kind], ..found });
                Ok(Played { output, faults: faults.collect(), payoffs: Vec::new() })
            }
        })
    }

    fn fold_payoffs(&self, pair: u32, chunks: Chunks, sink: &mut dyn Sink) -> Result<[DuelSide; 2]> {
        let mut sides = [DuelSide::default(); 2];
        self.matchup(pair).fold(chunks, sink, |_, games: &[Played<[Payoff; 2]>], _| {
            for (place, (side, payoff)) in sides.iter_mut().zip(games[0].output).enumerate() {
                let (margin, duels) = payoff.inexact.map_or((0.0, 0), |own| (own.margin, own.duels));
                let faults = games[0].faults.iter().filter(|found| found.kind == place).count() as u64;
                *side = DuelSide { points: payoff.points, margin, replicates: duels / 2, faults, payoff };
            }
        })?;
        Ok(sides)
    }

    pub fn fold(&self, pair: u32, chunks: Chunks, sink: &mut dyn Sink) -> Result<PairResult> {
        let (strategies, mut sides) = (self.pairs[pair as usize], [DuelSide::default(); 2]);
        if self.is_worked_out(pair) {
            return Ok((strategies, self.fold_payoffs(pair, chunks, sink)?));
        }
        let (is_against_itself, mut samples) = (strategies[0] == strategies[1], [Moments::default(); 2]);
        self.matchup(pair).fold(chunks, sink, |_, duels, _| {
            let points = self.duel.mean_points([&duels[0], &duels[1]], is_against_itself);
            let points = self.study.setup.after_costs(strategies, points);
            for (index, side) in sides.iter_mut().enumerate().take(if is_against_itself { 1 } else { 2 }) {
                let places = [index, if is_against_itself { index } else { 1 - index }];
                samples[index].add(points[index]);
                for (duel, place) in duels.iter().zip(places) {
                    side.faults += duel.faults.iter().filter(|found| found.kind == place).count() as u64;
                }
            }
        })?;
        for (side, sample) in sides.iter_mut().zip(samples) {
            (side.points, side.margin, side.replicates) =
                (sample.mean(), sample.margin(), sample.count as u32);
        }
        Ok((strategies, sides))
    }

    /// Says how far the payoffs that were worked out may be off.
    pub fn warn_of_error(&self, Sides(sides): &Sides) -> Option<String> {
        let unsampled = |side: &DuelSide| if side.replicates == 0 { side.payoff } else { Payoff::default() };
        let payoffs: Vec<Payoff> = sides.iter().flatten().map(unsampled).collect();
        PayoffError::of(&self.study.setup, &payoffs).warning()
    }

    pub fn no_sides(&self) -> Sides {
        let count = self.study.setup.population.len();
        Sides(vec![vec![DuelSide::default(); count]; count])
    }

    pub fn write(&self, Sides(sides): &Sides, sink: &mut dyn Sink) {
        for [own, foe] in self.study.pairs() {
            let DuelSide { points, margin, replicates, .. } = sides[own][foe];
            let Estimate { value, low, high } = Estimate::with_margin(points, margin);
            sink.push(MatrixRow {
                strategy: self.study.name(own),
                foe: self.study.name(foe),
                points_mean: Some(value),
                points_low: Some(low),
                points_high: Some(high),
                replicates,
            });
        }
        // Pairs are independent, so margins add in squares.
        let overall = |row: &Vec<DuelSide>| {
            let (foes, margin) =
                (row.len() as f64, row.iter().map(|side| side.margin.powi(2)).sum::<f64>().sqrt());
            Estimate::with_margin(row.iter().map(|side| side.points).sum::<f64>() / foes, margin / foes)
        };
        let means: Vec<Estimate> = sides.iter().map(overall).collect();
        // Means that the table shows as equal share a rank.
        let level = |mean: &Estimate| (mean.value * 1e9).round() as i64;
        let ranked = means.iter().enumerate().map(|(strategy, mean)| RankingRow {
            rank: 1 + means.iter().filter(|other| level(other) > level(mean)).count() as u32,
            strategy: self.study.name(strategy),
            points_mean: Some(mean.value),
            points_low: Some(mean.low),
            points_high: Some(mean.high),
            faults: Some(sides[strategy].iter().map(|side| side.faults).sum()),
        });
        let mut ranking: Vec<RankingRow> = ranked.collect();
        ranking.order_by_key(|row| row.rank);
        ranking.into_iter().for_each(|row| sink.push(row));
    }
}

impl Sides {
    pub fn add(&mut self, ([own, foe], sides): PairResult) {
        // A strategy against itself has only the first side, so that is written last.
        self.0[foe][own] = sides[1];
        self.0[own][foe] = sides[0];
    }

    pub fn faults(&self) -> u64 {
        self.0.iter().flatten().map(|side| side.faults).sum()
    }
}

impl Games for Matrix {
    fn points(&self) -> u32 {
        self.pairs.len() as u32
    }

    fn replicates(&self, pair: u32) -> u32 {
        if self.is_worked_out(pair) { 1 } else { self.study.replicates() }
    }

    fn player(&self, pair: u32) -> Result<Box<dyn Player + '_>> {
        if self.is_worked_out(pair) {
            return Ok(self.player_of_payoffs(pair));
        }
        Ok(self.matchup(pair).player(&self.study, |setup, scenario_seed| {
            let (duel, seed) = (self.duel, setup.seed(scenario_seed));
            let leg = LifeCycle::new(setup, seed);
            move |replicate, worker: &mut Worker| duel.play(&leg, replicate, worker)
        }))
    }

    fn locate(&self, pair: u32, error: Error) -> Error {
        error.within(self.matchup(pair).title)
    }
}

impl Plan for Matrix {
    fn scenario(&self) -> &Scenario {
        &self.study.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = self.study.metadata(NAME)?;
        metadata.set_options(&self.options());
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        Needs { memory: Memory::default(), programs: self.scenario().survey.program_agents.min(2) }
    }

    fn games_of_a_replicate(&self, _: u32) -> u64 {
        if self.sampling == SampledPairs::AsInProcess { 1 } else { 2 }
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        PROFILE.pooled_schemas(is_shard)
    }

    fn fingerprint(&self, pair: u32) -> Result<String> {
        if self.is_worked_out(pair) {
            return Ok(format!("worked out {}", self.matchup(pair).legs[0].fingerprint()));
        }
        let narrowed = self.study.setup.narrowed(&self.pairs[pair as usize].map(|strategy| (strategy, 1)));
        Ok(Setup { process: None, ..narrowed }.fingerprint())
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let mut sides = self.no_sides();
        tabulator.by_point(|pair, chunks, sink| self.fold(pair, chunks, sink), |found| sides.add(found))?;
        tabulator.findings.set("faults", sides.faults());
        tabulator.conclude(|sink, findings| {
            findings.warnings.extend(self.warn_of_sampling().into_iter().chain(self.warn_of_error(&sides)));
            self.write(&sides, sink);
            Ok(())
        })
    }
}
