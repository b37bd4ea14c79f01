//! Finding one tournament of a scenario or a folder, and playing it.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::Path;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fight::{Fight, Line, Round, Trace};
use super::spool::Spool;
use crate::bots::{self, Direction};
use crate::error::{Cancel, Error, Message, Result};
use crate::model::engine::{Halt, Stop};
use crate::model::strategy::mixed::FightTrace;
use crate::questions::run::plan::Run;
use crate::questions::run::rows::RunRow;
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::runner::choice::Choice;
use crate::runner::executor::catch_panic;
use crate::runner::identity::{changed_code, hash_files_of};
use crate::runner::open;
use crate::runner::options::Options;
use crate::runner::plan::Plan;
use crate::runner::question::QuestionInput;
use crate::runner::question::stored_plan;
use crate::runner::store::manifest::Manifest;
use crate::runner::tournament::life_cycle::Observers;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::rounds::{Driver, RoundState, Tournament};
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::loader::Loader;
use crate::scenario::setup::Setup;

/// For each strategy: final count, births, deaths, and the tournament's rounds and fights.
type Ending = Vec<[u64; 5]>;

/// One tournament, ready to be watched.
pub struct Replay {
    /// The plan, which keeps any temporary folders that its bots run in.
    plan: Box<dyn Plan>,
    point: PreparedPoint,
    choice: Choice,
    sandbox: bool,
    recorded: Option<RecordedRun>,
}

/// What a result folder says of the tournament.
struct RecordedRun {
    folder: PathBuf,
    /// The metadata in the folder, and the metadata now.
    metadata: [Metadata; 2],
    /// Empty unless the folder has `runs.csv`.
    ending: Ending,
}

impl Replay {
    /// The tournament that `run` plays for this sweep point and replicate, both counted from 0.
    pub fn new(scenario: &Scenario, point: u32, replicate: u32) -> Result<Replay, Error> {
        let (run, choice) = (Run::new(scenario)?, Choice { point, replicate, game: None, note: None });
        Ok(Replay { point: run.chosen(&choice)?, plan: Box::new(run), choice, sandbox: true, recorded: None })
    }

    /// Like [`Replay::new`], for a result folder that holds tournaments. Playing it then warns if it does not end as the
    /// folder says.
    pub fn open(
        loader: &Loader,
        folder: impl AsRef<Path>,
        point: u32,
        replicate: u32,
    ) -> Result<Replay, Error> {
        Replay::open_game(loader, folder, point, None, replicate)
    }

    /// Like [`Replay::open`], where a point has several games, such as the values that a search tried. Without a `game` it
    /// takes the first, and playing it warns with the names of the others.
    pub fn open_game(
        loader: &Loader,
        folder: impl AsRef<Path>,
        point: u32,
        game: Option<&str>,
        replicate: u32,
    ) -> Result<Replay, Error> {
        let (folder, (directory, manifest)) = (folder.as_ref(), Manifest::open(folder.as_ref())?);
        let refused = |error: Error| error.within(format_args!("cannot replay {}", folder.display()));
        let (results, metadata) = (open::results(&directory, &manifest)?, &manifest.metadata);
        let Metadata { engine_version: engine, rockbluff_version: release, .. } = metadata;
        if results.question().profile().input == QuestionInput::Runs {
            return Err(refused(Error::input("it holds no tournaments of its own; name one of its runs")));
        }
        if *engine != crate::ENGINE_VERSION {
            let cause = format!(
                "it was played with engine version {engine}, and the current engine gives different \
                 numbers; use rockbluff {release}"
            );
            return Err(refused(Error::input(cause)));
        }
        let scenario = manifest.scenario(loader, folder)?;
        let (plan, mut choice) = (
            stored_plan(&scenario, &results.metadata).map_err(refused)?,
            Choice { point, replicate, game: game.map(Into::into), note: None },
        );
        let prepared = plan.tournament(&mut choice, &results).map_err(refused)?;
        let replay = Replay { plan, point: prepared, choice, sandbox: true, recorded: None };
        if replay.has_outside_agents() && !scenario.folder().is_dir() {
            let cause = format!(
                "its outside agents were in {}, which is gone; put that folder back",
                scenario.folder().display()
            );
            return Err(refused(Error::input(cause)));
        }
        let has_endings = manifest.complete && directory.has("runs.csv");
        let ending = if has_endings { recorded_ending(&results, point, replicate)? } else { Ending::new() };
        if has_endings && ending.is_empty() && scenario.survey.has_precision && metadata.shard.is_none() {
            let cause =
                format!("point {point} reached its precision, and stopped before replicate {replicate}");
            return Err(refused(Error::input(cause)));
        }
        let mut now = replay.plan.metadata()?;
        hash_files_of(metadata, folder, &mut now, scenario.paths());
        Ok(Replay {
            recorded: Some(RecordedRun { folder: folder.into(), metadata: [manifest.metadata, now], ending }),
            ..replay
        })
    }

    /// Lets the bots of a folder of entries run with the user's rights. By default they are confined, as they were in play.
    #[must_use]
    pub fn without_sandbox(self) -> Replay {
        Replay { sandbox: false, ..self }
    }

    /// The names of the sweep point's strategies.
    pub fn strategies(&self) -> Vec<&str> {
        self.point.setup().names().collect()
    }

    pub(super) fn setup(&self) -> &Setup {
        self.point.setup()
    }

    fn has_outside_agents(&self) -> bool {
        self.point.setup().population.iter().any(|member| member.strategy.outside().is_some())
    }

    /// Whether the tournament has fights. A standard process without `[reputation]` has only [rounds](Replay::rounds) to show.
    pub fn has_fights(&self) -> bool {
        self.setup().has_fights()
    }

    /// Plays the tournament, and gives round 0 and each later one to `take`, which can stop it. Returns warnings.
    pub fn rounds(
        &self,
        cancel: &Cancel,
        mut take: impl FnMut(&Round) -> ControlFlow<()>,
    ) -> Result<Vec<Message>, Error> {
        // Between rounds, cancelling is the only way to stop a tournament.
        let (spool, stop) = (self.spool(&mut take)?, Cancel::default());
        let each_round = |round: Round| {
            if cancel.is_set() || spool.borrow_mut().push(&round).is_err() {
                stop.cancel();
            }
        };
        let replayer = Replayer { each_round: Some(&each_round), ..Replayer::new(self, &spool) };
        self.play(replayer, Observers::default(), cancel, &stop)
    }

    /// Plays the tournament, and gives each fight to `take`, which can stop it. Returns warnings.
    pub fn fights(
        &self,
        cancel: &Cancel,
        mut take: impl FnMut(&Fight) -> ControlFlow<()>,
    ) -> Result<Vec<Message>, Error> {
        if !self.has_fights() {
            return Err(Error::input("a standard process has no fights to replay, only rounds"));
        }
        let (spool, trace) = (self.spool(&mut take)?, RefCell::new(Trace::new(self.point.setup())));
        let mut tracer = |fight: &FightTrace| spool.borrow_mut().push(&trace.borrow_mut().follow(fight));
        let replayer = Replayer { trace: Some(&trace), ..Replayer::new(self, &spool) };
        self.play(replayer, Observers { tracer: Some(&mut tracer), wire: None }, cancel, cancel)
    }

    /// Like [`Replay::fights`], for the lines to and from outside agents.
    pub fn lines(
        &self,
        cancel: &Cancel,
        mut take: impl FnMut(&Line) -> ControlFlow<()>,
    ) -> Result<Vec<Message>, Error> {
        if !(self.has_fights() && self.has_outside_agents()) {
            let cause =
                "it shows the protocol lines of outside agents in fights, and this tournament has none";
            return Err(Error::in_option("wire", cause));
        }
        let spool = self.spool(&mut take)?;
        let mut wire = |agent, direction, text: &str| {
            let line = Line { agent, is_request: matches!(direction, Direction::Sent), text: text.into() };
            // A failure is kept, and reported when the tournament is over.
            let _ = spool.borrow_mut().push(&line);
        };
        self.play(
            Replayer::new(self, &spool),
            Observers { tracer: None, wire: Some(&mut wire) },
            cancel,
            cancel,
        )
    }

    fn spool<'a, T: Serialize + DeserializeOwned>(
        &self,
        take: &'a mut dyn FnMut(&T) -> ControlFlow<()>,
    ) -> Result<RefCell<Spool<'a, T>>> {
        Spool::new(take, self.has_fights() && self.has_outside_agents()).map(RefCell::new)
    }

    /// Returns warnings. `cancel` ends what comes before the tournament, and `stop` the tournament.
    fn play<T: Serialize + DeserializeOwned>(
        &self,
        mut replayer: Replayer<T>,
        observers: Observers,
        cancel: &Cancel,
        stop: &Cancel,
    ) -> Result<Vec<Message>> {
        self.plan.check_system(&Options { sandbox: self.sandbox, ..Options::new() })?;
        let provenance = bots::probe(&self.plan.scenario().survey.outside, cancel)?.provenance;
        let worker = |cancel| {
            let mut worker = Worker::new(cancel, false);
            worker.hosts.set_sandbox(self.sandbox, self.recorded.as_ref().map(|recorded| &*recorded.folder));
            worker
        };
        let played = catch_panic(|| {
            self.point.warm_up(&mut worker(cancel))?;
            self.point.play(self.choice.replicate, &mut worker(stop), observers, &mut replayer)
        });
        let mut spool = replayer.spool.borrow_mut();
        if let Some(stop) = spool.stop.take() {
            return stop.map(|()| Vec::new());
        }
        let ending = played?.output;
        spool.finish()?;
        let Some(RecordedRun { metadata: [then, now], ending: recorded, .. }) = &self.recorded else {
            return Ok(Vec::new());
        };
        let changes = changed_code(then, &Metadata { versions: provenance.versions, ..now.clone() });
        let cause = match self.has_outside_agents() {
            _ if !changes.is_empty() => "that change is the likely cause",
            true => "an outside agent did not repeat itself; seed its randomness from ROCKBLUFF_SEED",
            false => "the folder was edited, or a Rust strategy did not repeat itself",
        };
        let mismatch = (!recorded.is_empty() && *recorded != ending)
            .then(|| format!("this replay does not end as runs.csv says: {cause}"));
        let warnings = changes
            .into_iter()
            .map(|change| change + " since the run")
            .chain(mismatch)
            .chain(self.choice.note.clone());
        Ok(warnings.map(Message::new).collect())
    }
}

/// Plays a replay's tournament, which may start again if it has outside agents.
struct Replayer<'a, 'b, T> {
    point: &'a PreparedPoint,
    spool: &'a RefCell<Spool<'b, T>>,
    trace: Option<&'a RefCell<Trace>>,
    each_round: Option<&'a dyn Fn(Round)>,
}

impl<'a, 'b, T> Replayer<'a, 'b, T> {
    fn new(replay: &'a Replay, spool: &'a RefCell<Spool<'b, T>>) -> Self {
        Replayer { point: &replay.point, spool, trace: None, each_round: None }
    }
}

impl<T: Serialize + DeserializeOwned> Driver for Replayer<'_, '_, T> {
    type Output = Ending;

    fn stop(&self) -> Stop {
        self.point.setup().stop
    }

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Ending, Halt> {
        let (setup, mut ending) = (self.point.setup(), Ending::new());
        if let Some(trace) = self.trace {
            trace.replace(Trace::new(setup));
        }
        self.spool.borrow_mut().restart()?;
        tournament.play(setup.stop, |round, state, end| {
            if let Some(each_round) = self.each_round {
                each_round(Round::of(round, state));
            }
            if end.is_some() {
                let fights = state.census().map_or(0, |census| census.fights());
                for (count, [births, deaths]) in state.counts().zip(state.turnover()) {
                    ending.push([count.into(), births, deaths, round.into(), fights]);
                }
            }
        })?;
        Ok(ending)
    }
}

fn recorded_ending(results: &Results, point: u32, replicate: u32) -> Result<Ending> {
    let mut ending = Ending::new();
    for row in results.iter::<RunRow>()? {
        let row = row?;
        if (row.point, row.replicate) == (point, replicate) {
            ending.push([
                row.final_count.into(),
                row.births,
                row.deaths,
                row.rounds_played.into(),
                row.fights,
            ]);
        } else if !ending.is_empty() {
            break;
        }
    }
    Ok(ending)
}
