//! `--dry-run`: estimating time and disk from a few tournaments, spread over the points.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::arena::{Arena, Worker};
use super::pool::Crew;
use super::recorder::record;
use super::run::RunOptions;
use super::share;
use crate::error::{Error, ErrorKind, Result};
use crate::scenario::Scenario;
use crate::store::checkpoint::encode;
use crate::store::played::Chunk;
use crate::store::tables::Tables;

const TRIAL_TIME: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_secs(6);
const TRIAL_POINTS: u32 = 32;

pub(crate) struct Forecast {
    pub tournaments: u64,
    pub threads: usize,
    /// Seconds and bytes, unless not even one tournament ended in `patience`.
    pub cost: Option<(f64, u64)>,
    pub patience: Duration,
}

/// One point's cost, scaled up to all of its replicates.
struct Trial {
    play_seconds: f64,
    table_seconds: f64,
    bytes: f64,
}

pub(crate) fn forecast(scenario: &Scenario, options: &RunOptions) -> Result<Forecast> {
    let crew = Crew::hire(scenario, options.threads, options.strict, &options.cancel)?;
    let (shape, started, trials) = (&scenario.shape, Instant::now(), Mutex::new(Vec::new()));
    let tried = shape.points.min(TRIAL_POINTS);
    let try_points = |worker: &mut Worker| {
        for index in 0..tried {
            // Golden-ratio steps fall evenly on every axis, wherever the time runs out.
            let scattered =
                ((f64::from(index) * 0.618_033_988_749_895 + 0.5).fract() * f64::from(shape.points)) as u32;
            let trial = try_point(
                scenario,
                if tried == shape.points { index } else { scattered },
                TRIAL_TIME / tried,
                worker,
            )?;
            trials.lock().map_err(Error::failed)?.push(trial);
        }
        Ok(())
    };
    let lose_patience = || if started.elapsed() > PATIENCE { Err(Error::interrupted()) } else { Ok(()) };
    match (Crew { threads: 1, ..crew.clone() }).work(try_points, lose_patience) {
        Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
        _ => options.cancel.check()?,
    }
    let (trials, tournaments) =
        (trials.into_inner().map_err(Error::failed)?, share::size(shape, options.shard));
    let threads = crew.threads.min(tournaments.max(1) as usize);
    let scale = tournaments as f64 / f64::from(shape.replicates) / trials.len() as f64;
    let seconds: f64 =
        trials.iter().map(|trial| trial.play_seconds / threads as f64 + trial.table_seconds).sum();
    let bytes: f64 = trials.iter().map(|trial| trial.bytes).sum();
    let cost = (!trials.is_empty()).then_some((seconds * scale, (bytes * scale) as u64));
    Ok(Forecast { tournaments, threads, cost, patience: PATIENCE })
}

/// Plays a point for about `time`, and writes its tables in a scratch folder to weigh them.
fn try_point(scenario: &Scenario, point: u32, time: Duration, worker: &mut Worker) -> Result<Trial> {
    let (arena, replicates) =
        (Arena::new(scenario.setup(point)?, scenario.shape.seed), scenario.shape.replicates);
    let (started, mut chunk, mut bytes) = (Instant::now(), Chunk::default(), 0);
    for replicate in 0..replicates {
        bytes += record(&arena, replicate, worker, &mut chunk)?;
        if started.elapsed() > time || bytes > 20 << 20 {
            break;
        }
    }
    let (play_seconds, played) = (started.elapsed().as_secs_f64(), chunk.tournaments.len() as u32);
    let detailed = |count: u32| f64::from(count.min(arena.setup.record.replicates).max(1));
    let saved = encode(point, 0, &chunk)?.len() as f64;
    let details =
        chunk.tournaments.iter().map(|played| postcard::to_allocvec(&(&played.history, &played.snapshots)));
    let saved_once = details.flatten().map(|bytes| bytes.len()).sum::<usize>() as f64;

    let scratch = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
    let mut tables = Tables::create(scratch.path(), scenario)?;
    let started = Instant::now();
    tables.add_point(point, &arena.setup, [Ok((0, chunk))].into_iter())?;
    let table_seconds = started.elapsed().as_secs_f64();
    tables.commit()?;
    let growth = f64::from(replicates) / f64::from(played);
    let mut bytes = saved_once + (saved - saved_once) * growth;
    for name in crate::store::tables::names(scenario) {
        bytes += rows_size(&scratch.path().join(name))?
            * match name {
                "runs.csv" | "faults.csv" => growth,
                "population.csv" => detailed(replicates) / detailed(played),
                _ => 1.0,
            };
    }
    Ok(Trial { play_seconds: play_seconds * growth, table_seconds: table_seconds * growth, bytes })
}

/// A file's bytes after its header.
fn rows_size(path: &Path) -> Result<f64> {
    let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
    Ok(bytes.iter().skip_while(|&&byte| byte != b'\n').count() as f64)
}
