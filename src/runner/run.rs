//! The main job: play what a folder lacks, then write its tables and charts.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::arena::{Arena, Worker};
use super::pool::Crew;
use super::queue::Queue;
use super::recorder::record;
use super::share::{self, Batch};
use crate::chart::{self, PlotOptions};
use crate::error::{Cancel, Error, Result};
use crate::scenario::Scenario;
use crate::scenario::inputs::Input;
use crate::store::checkpoint::{CHECKPOINT, Checkpoint};
use crate::store::folder::Folder;
use crate::store::manifest::{Job, Manifest, Shard};
use crate::store::played::Chunk;
use crate::store::tables;

/// A thread saves its finished tournaments at least this often, or when they take this much memory.
const SAVE_AFTER: Duration = Duration::from_millis(500);
const SAVE_BYTES: usize = 1 << 20;
const SYNC_AFTER: Duration = Duration::from_secs(2);

/// How to run a scenario. Start from [`RunOptions::new`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// The result folder.
    pub out: PathBuf,
    /// By default every core, or a Slurm job's allocation. Results do not depend on it.
    pub threads: Option<usize>,
    /// Whether to draw charts and `report.html`. On by default.
    pub charts: bool,
    /// Replace what rockbluff wrote in the folder instead of carrying on from it.
    pub force: bool,
    /// Fail at an outside agent's first fault.
    pub strict: bool,
    /// Stops the run from another thread.
    pub cancel: Cancel,
    pub(crate) shard: Option<Shard>,
    pub(crate) plot: PlotOptions,
}

impl RunOptions {
    /// The defaults, with results going to the folder `out`.
    pub fn new(out: impl Into<PathBuf>) -> RunOptions {
        RunOptions {
            out: out.into(),
            threads: None,
            charts: true,
            force: false,
            strict: false,
            cancel: Cancel::default(),
            shard: None,
            plot: PlotOptions::default(),
        }
    }
}

/// What a finished run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The tournaments in the folder.
    pub tournaments: u64,
    /// Those of them that were played now, not found in the checkpoint.
    pub played: u64,
    /// The fights of all tournaments in the folder.
    pub fights: u64,
    /// The rows of `faults.csv`.
    pub faults: u64,
    /// The names of the files that rockbluff keeps in the folder.
    pub files: Vec<String>,
}

/// How far the playing has come.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// Found in the checkpoint.
    pub resumed: u64,
    pub played: u64,
    pub total: u64,
}

/// Plays a scenario into a result folder, carrying on from whatever an earlier run of it left there.
pub fn run(scenario: &Scenario, options: &RunOptions) -> Result<Finished, Error> {
    run_with_progress(scenario, options, &mut |_| {})
}

pub(crate) fn run_with_progress(
    scenario: &Scenario,
    options: &RunOptions,
    show: &mut dyn FnMut(Progress),
) -> Result<Finished> {
    let started = Instant::now();
    let mut crew = Crew::hire(scenario, options.threads, options.strict, &options.cancel)?;
    let mut folder =
        begin(scenario, Manifest { shard: options.shard, ..scenario.manifest(Job::Run)? }, options)?;
    let checkpoint = Checkpoint::resume(folder.path(), &options.cancel)?;
    let shape = &scenario.shape;
    let (done, resumed) = share::done(shape, options.shard, &checkpoint)?;
    let total = share::size(shape, options.shard);
    crew.threads = crew.threads.min((total - resumed).max(1) as usize);

    let queue = Queue::new(share::missing(shape, options.shard, done), total - resumed, crew.threads);
    let (played, mut synced) = (AtomicU64::new(0), Instant::now());
    let progress = || Progress { resumed, played: played.load(Ordering::Relaxed), total };
    show(progress());
    let tick = || {
        show(progress());
        if synced.elapsed() > SYNC_AFTER {
            checkpoint.sync()?;
            synced = Instant::now();
        }
        Ok(())
    };
    let outcome = crew.work(|worker| play_batches(scenario, &queue, &checkpoint, &played, worker), tick);
    outcome.and(checkpoint.sync())?;
    show(progress());

    let timings = [("play_seconds", started.elapsed().as_secs_f64()), ("threads", crew.threads as f64)];
    folder.manifest.timings.extend(timings.map(|(key, value)| (key.into(), value)));
    finish(folder, scenario, &checkpoint, total - resumed, options)
}

fn play_batches(
    scenario: &Scenario,
    queue: &Queue<impl Iterator<Item = Batch>>,
    checkpoint: &Checkpoint,
    played: &AtomicU64,
    worker: &mut Worker,
) -> Result<()> {
    let mut ready: Option<(u32, Arena)> = None;
    while let Some(Batch { point, mut replicates }) = queue.claim(&worker.cancel) {
        let arena = match ready.take().filter(|(ready_for, _)| *ready_for == point) {
            Some((_, arena)) => arena,
            None => Arena::new(scenario.setup(point)?, scenario.shape.seed),
        };
        let (first, started) = (replicates.start, Instant::now());
        let (mut chunk, mut bytes, mut outcome) = (Chunk::default(), 0, Ok(()));
        while outcome.is_ok() && !replicates.is_empty() && bytes < SAVE_BYTES {
            outcome = record(&arena, replicates.start, worker, &mut chunk).map(|size| {
                bytes += size;
                replicates.start += 1;
                played.fetch_add(1, Ordering::Relaxed);
            });
            if started.elapsed() > SAVE_AFTER {
                break;
            }
        }
        if !chunk.tournaments.is_empty() {
            checkpoint.append(point, first, &chunk)?;
        }
        outcome.map_err(|error| error.within(format_args!("at point {point}")))?;
        queue.release(Batch { point, replicates });
        ready = Some((point, arena));
    }
    worker.cancel.check()
}

/// Takes the folder for a run, and refuses at once if one of its files would be in the way.
pub(super) fn begin(scenario: &Scenario, manifest: Manifest, options: &RunOptions) -> Result<Folder> {
    let mut folder = Folder::begin(&options.out, manifest, options.force)?;
    folder.claim(tables::names(scenario).into_iter().chain([CHECKPOINT]))?;
    for Input { hash, source } in scenario.inputs().into_values() {
        source.map(|text| folder.write(&Input::copy_name(&hash), text.as_bytes())).transpose()?;
    }
    Ok(folder)
}

/// Makes the tables and charts from a checkpoint that has every tournament.
pub(super) fn finish(
    mut folder: Folder,
    scenario: &Scenario,
    checkpoint: &Checkpoint,
    played: u64,
    options: &RunOptions,
) -> Result<Finished> {
    let started = Instant::now();
    // Figures that were made with `plot` stay for as long as they are true.
    if played > 0 || folder.manifest.finished_replicates != scenario.shape.replicates {
        folder.remove_charts()?;
    }
    let (entries, _) = share::done(&scenario.shape, options.shard, checkpoint)?;
    let tables::Totals { tournaments, fights, faults } =
        tables::write(&folder, scenario, checkpoint, &entries, &options.cancel)?;
    let timings = [("tables_seconds", started.elapsed()), ("checkpoint_seconds", checkpoint.time_spent())];
    folder.manifest.timings.extend(timings.map(|(key, time)| (key.into(), time.as_secs_f64())));
    folder.manifest.details.extend([("fights".into(), fights.into()), ("faults".into(), faults.into())]);
    folder.finish()?;
    if options.strict && faults > 0 {
        let file = folder.path().join("faults.csv");
        return Err(Error::failed(format!(
            "outside agents faulted in an earlier run; see {}",
            file.display()
        )));
    }
    // A shard's charts would show only some of the replicates.
    if options.charts && options.shard.is_none() && (options.plot.gif || !folder.has_charts()) {
        chart::draw(&mut folder, &options.plot, &options.cancel)?;
    }
    Ok(Finished { tournaments, played, fights, faults, files: folder.manifest.files })
}
