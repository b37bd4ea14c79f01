//! A search as stages of games, and its tables. The plan has one point, whose replicates are the trials in order.

use std::ops::Range;

use super::evolution::contender::Contender;
use super::evolution::coroutine::Coroutine;
use super::evolution::judge::{Aim, Candidate, GameScore, Judge, Judged, Trial};
use super::evolution::search::{Found, Search};
use super::options::{Goal, SearchOptions};
use super::rows::{CHAMPION, ChampionRow, GenerationRow};
use super::{NAME, PROFILE};
use crate::error::{Error, Result, option};
use crate::model::engine::Rules;
use crate::model::strategy::machine::Machine;
use crate::results::metadata::Metadata;
use crate::results::sink::{Schema, Sink};
use crate::results::stats::interval::Estimate;
use crate::runner::executor::{Games, Player};
use crate::runner::measured::{GameTotals, games, player};
use crate::runner::plan::{Needs, Plan, Stages, foreign_chunk};
use crate::runner::study::Study;
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::scenario::readable::{readable, unused_name};
use crate::scenario::resolve::MOST_STRATEGIES;
use crate::scenario::setup::Setup;
use crate::text::{counted, grouped};

pub(super) struct Evolve {
    study: Study,
    goal: Goal,
    states: u32,
    start: Option<Machine>,
    judge: Judge,
    search: Search,
}

/// Refuses a field that the candidate cannot join.
fn check_room(joined: &Setup, aim: Aim) -> Result<()> {
    let founders: u64 = joined.population.iter().map(|member| u64::from(member.count)).sum();
    let room = u64::from(joined.rules.capacity.min(Rules::MOST_AGENTS));
    let cause = match aim {
        _ if joined.population.len() == 1 => "[population] has no strategy to play against".into(),
        _ if joined.population.len() > MOST_STRATEGIES => {
            format!("[population] has {MOST_STRATEGIES} strategies, which leaves no room for one more")
        }
        Aim::Invade if room < 2 => "an invasion needs room for at least 2 agents".into(),
        Aim::Win { count } | Aim::Dominance { count }
            if founders > room || joined.process.is_some() && founders < room =>
        {
            let need = match founders > room {
                true => "are more than the capacity of",
                false => "must, under a standard process, fill the capacity of",
            };
            let [others, count, room] = [founders - u64::from(count), count.into(), room].map(grouped);
            let flag = option("count");
            format!("the {others} founders and the {count} of {flag} {need} {room}; change one of those")
        }
        _ => return Ok(()),
    };
    Err(Error::input(cause))
}

impl Evolve {
    pub fn new(scenario: &Scenario, options: &SearchOptions) -> Result<Evolve> {
        let study = Study::new(scenario, options.point)?;
        study.require_all_moves(NAME)?;
        Evolve::starting_from(scenario, options, options.start_in(&study)?)
    }

    /// Plans a search from the machine `start`, and ignores the one that the options name.
    pub fn starting_from(
        scenario: &Scenario,
        options: &SearchOptions,
        start: Option<Machine>,
    ) -> Result<Evolve> {
        let study = Study::new(scenario, options.point)?;
        let (aim, seed) = (options.checked(&study)?, scenario.shape.seed);
        let judge = Judge::new(study.setup.clone(), aim, seed);
        let mut search = Search::new(&judge, options.states as usize, study.setup.seed(seed).label("search"));
        check_room(&judge.joined(&search.rivals[0]), aim)?;
        let start = start.map(|machine| machine.minimized(study.setup.rules.noise > 0.0));
        if let Some(machine) = &start {
            if machine.states.len() > options.states as usize {
                let states = counted(machine.states.len() as u64, "state");
                let cause = format!("it has {states}; raise {}", option("states"));
                return Err(Error::in_option("start", cause));
            }
            search = search.founded_by([machine].into_iter());
            search.keeps_to_founders = true;
        }
        search.generations = options.generations.unwrap_or(search.generations);
        Ok(Evolve { study, goal: options.goal, states: options.states, start, judge, search })
    }

    fn begin(&self) -> Evolving<'_> {
        let search = self.search.clone();
        Evolving { plan: self, coroutine: Coroutine::start(|requests| search.run(requests)), played: 0 }
    }

    fn play(&self, trial: &Trial, worker: &mut Worker) -> Result<Vec<Judged>> {
        Ok(vec![self.judge.play(trial, self.search.effort.games_of_a_trial, worker)?])
    }

    fn estimate(&self, Contender { goal, at_best, .. }: &Contender) -> Estimate {
        match self.goal {
            Goal::Points => Estimate::with_margin(goal.mean(), goal.margin()),
            _ => Estimate { high: at_best.cautious_mean().high, ..goal.cautious_mean() },
        }
    }

    /// Repeats the search from its saved games. Also returns whether unfinished invasions leave a score in doubt.
    fn fold(&self, chunks: Chunks, sink: &mut dyn Sink) -> Result<(GameTotals, bool)> {
        let (mut evolving, mut totals, mut all) =
            (self.begin(), GameTotals::default(), games::<Judged>(chunks)?.into_iter());
        while !evolving.stage().is_empty() && all.len() > 0 {
            let scores = evolving.stage().zip(&mut all).map(|(trial, Judged { scores, incidents })| {
                totals.add(scores.len() as u64, incidents, || "a trial".into(), trial, sink);
                scores
            });
            evolving.resume(scores.collect());
        }
        let Found { generations, reported } = evolving.coroutine.result.ok_or_else(foreign_chunk)?;
        for (generation, own) in (1..).zip(generations) {
            sink.push(GenerationRow {
                generation,
                leader: own.leader.mean(),
                leader_games: own.leader.count,
                leader_states: own.states as u32,
                offspring: Some(own.offspring),
            });
        }
        let name = unused_name(self.scenario(), "champion", "", &[]);
        for (place, own) in reported.iter().enumerate() {
            let Estimate { value, low, high } = self.estimate(own);
            let strategy = if place == 0 { &name } else { &own.candidate.definition.name }.clone();
            sink.push(ChampionRow { strategy, goal: self.goal.to_string(), mean: value, low, high });
        }
        let about =
            format!("Evolved for the goal {}, with a score of {:.4}", self.goal, reported[0].goal.mean());
        sink.add_text(
            CHAMPION,
            &readable(&name, &about, reported[0].machine(), &self.study.setup.move_names()),
        );
        let is_in_doubt = |own: &Contender| own.at_best.mean() > own.goal.cautious_mean().high;
        Ok((totals, self.goal == Goal::Invade && reported.iter().any(is_in_doubt)))
    }
}

struct Evolving<'a> {
    plan: &'a Evolve,
    coroutine: Coroutine<Found>,
    played: u32,
}

impl Evolving<'_> {
    fn resume(&mut self, scores: Vec<Vec<GameScore>>) {
        self.played = self.stage().end;
        self.coroutine.resume(scores);
    }
}

impl Stages for Evolving<'_> {
    fn stage(&self) -> Range<u32> {
        self.played..self.played + self.coroutine.trials.len() as u32
    }

    fn player(&self) -> Result<Box<dyn Player + '_>> {
        Ok(player(|trial, worker| {
            self.plan.play(&self.coroutine.trials[(trial - self.played) as usize], worker)
        }))
    }

    fn advance(&mut self, chunks: Chunks) -> Result<()> {
        self.resume(games::<Judged>(chunks)?.into_iter().map(|judged| judged.scores).collect());
        Ok(())
    }
}

impl Games for Evolve {
    fn points(&self) -> u32 {
        1
    }

    fn replicates(&self, _: u32) -> u32 {
        self.search.most_trials() as u32
    }

    /// Serves only a forecast: plays the first generation over and over, without the cache of a candidate's duels.
    fn player(&self, _: u32) -> Result<Box<dyn Player + '_>> {
        let trials = self.begin().coroutine.trials;
        Ok(player(move |trial, worker| {
            let Trial { candidate, seed } = &trials[trials.len() - 1 - trial as usize % trials.len()];
            let candidate = Candidate::new("", candidate.definition.play.clone());
            self.play(&Trial { candidate, seed: *seed }, worker)
        }))
    }

    fn locate(&self, _: u32, error: Error) -> Error {
        error
    }
}

impl Plan for Evolve {
    fn scenario(&self) -> &Scenario {
        &self.study.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = self.study.metadata(NAME)?;
        metadata.shape.replicates = self.search.games_of_a_report();
        let (fights, count) = match self.judge.aim {
            Aim::Points { fights } => (Some(fights), None),
            Aim::Win { count } | Aim::Dominance { count } => (None, Some(count)),
            Aim::Invade => (None, None),
        };
        metadata.set_options(&SearchOptions {
            goal: self.goal,
            point: self.study.stored_point(),
            fights,
            count,
            states: self.states,
            generations: Some(self.search.generations),
            // A folder holds the machine itself, since its file may change.
            start: self
                .start
                .as_ref()
                .map(|machine| readable("start", "", machine, &self.study.setup.move_names())),
        });
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let programs = self.scenario().survey.program_agents;
        if self.goal == Goal::Points {
            return Needs { memory: Memory::default(), programs: programs.min(2) };
        }
        let each = self.search.rivals.iter().map(|rival| Memory::of(&self.judge.joined(rival)));
        Needs { memory: each.fold(Memory::default(), Memory::max), programs }
    }

    fn has_stages(&self) -> bool {
        true
    }

    fn stages(&self, _: u32) -> Result<Box<dyn Stages + '_>> {
        Ok(Box::new(self.begin()))
    }

    fn schemas(&self, _: bool) -> Vec<&'static Schema> {
        PROFILE.schemas()
    }

    fn texts(&self) -> &'static [&'static str] {
        &[CHAMPION]
    }

    fn fingerprint(&self, _: u32) -> Result<String> {
        // Under a process, the built-ins that the champion is set against depend on the version.
        let setup = &self.study.setup;
        let method = (setup.process.is_some() && self.goal != Goal::Points).then_some(setup.method_version);
        Ok(format!("{} {method:?}", setup.fingerprint()))
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let mut found = (GameTotals::default(), false);
        tabulator.by_point(|_, chunks, sink| self.fold(chunks, sink), |own| found = own)?;
        let (totals, is_in_doubt) = found;
        tabulator.findings.warnings.extend(is_in_doubt.then(|| {
            let rounds = counted(self.study.setup.stop.rounds, "round");
            format!("invasions that were unfinished after {rounds} count as failures; raise `rounds`, unless the two coexist")
        }));
        totals.report(&mut tabulator.findings);
        Ok(())
    }
}
