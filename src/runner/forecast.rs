//! Estimating time, disk and memory from a few games, spread over the plan's points.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::executor::Executor;
use super::executor::shard::Batch;
use super::experiment::Experiment;
use super::options::{Options, Warnings};
use super::plan::{Cost, Plan};
use super::tournament::worker::Worker;
use crate::error::{Cancel, Error, ErrorKind, Result};

const TRIAL_TIME: Duration = Duration::from_millis(1500);
const TRIAL_POINTS: u32 = 32;
const TRIAL_BYTES: usize = 20 << 20;

/// Roughly what a game stores if only a part of it was played: a machine's declaration.
const UNFINISHED_BYTES: f64 = 4000.0;

/// What playing an experiment would take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The tournaments, duels or invasions.
    pub games: u64,
    /// Whether the games, the time and the disk are only upper limits.
    pub may_end_sooner: bool,
    /// The threads that would play the games.
    pub threads: usize,
    /// The time, unless a trial game was still under way after [`Forecast::PATIENCE`].
    pub seconds: Option<f64>,
    /// The bytes of a result folder without its charts. It is None whenever `seconds` is.
    pub disk: Option<u64>,
    /// Roughly the bytes that those threads' largest games take with a full population, and all that is kept
    /// beside them.
    pub memory: u64,
}

impl Forecast {
    /// The longest that the trial games are given.
    pub const PATIENCE: Duration = Duration::from_secs(6);
}

/// One point's cost, scaled up to all of its replicates.
struct PointTrial {
    replicates: u32,
    play_seconds: f64,
    /// The time of one game, which threads cannot share.
    game_seconds: f64,
    cost: Cost,
}

/// The points to try, in an order that falls evenly on every axis wherever the time runs out.
fn scattered(points: u32) -> Vec<u32> {
    let place = |index: u32| (f64::from(index) * 0.618_033_988_749_895 + 0.5).fract();
    if points > TRIAL_POINTS {
        return (0..TRIAL_POINTS).map(|index| (place(index) * f64::from(points)) as u32).collect();
    }
    let rank = |index| (0..points).filter(|&other| place(other) < place(index)).count() as u32;
    (0..points).map(rank).collect()
}

/// The time of all the games, which are `scale` times those of the `trials`.
fn seconds(trials: &[PointTrial], scale: f64, threads: usize) -> f64 {
    let work = trials.iter().map(|trial| trial.play_seconds + trial.cost.table_seconds).sum::<f64>() * scale;
    trials.iter().map(|trial| trial.game_seconds).fold(work / threads as f64, f64::max)
}

impl Experiment {
    /// Plays for a few seconds to tell what [`Experiment::play`] would take with these options. It writes nothing.
    pub fn forecast(&self, options: &Options) -> Result<Forecast, Error> {
        let options = &*self.with_own_shard(options);
        self.refuse_if_combined("forecast")?;
        self.check_options(options)?;
        let plan = &*self.plan;
        let mut warnings = Warnings::new(options);
        let (executor, ..) = plan.prepare(options, &mut warnings)?;
        let executor = Executor { strict: options.is_strict_for(&self.metadata), ..executor };
        warnings.extend(plan.trial_warnings(&mut executor.worker(&options.cancel))?);
        let (points, started, trials) = (scattered(plan.points()), Instant::now(), Mutex::new(Vec::new()));
        let try_points = |stop: &Cancel| {
            let mut worker = executor.worker(stop);
            // The last point to start has at least half of the time.
            for &point in points.iter().take_while(|_| started.elapsed() < Forecast::PATIENCE / 2) {
                let trial = try_point(plan, point, TRIAL_TIME / points.len() as u32, &mut worker)?;
                trials.lock().map_err(Error::failed)?.push(trial);
            }
            Ok(())
        };
        let mut lose_patience =
            || if started.elapsed() > Forecast::PATIENCE { Err(Error::interrupted()) } else { Ok(()) };
        // A game that did not end may take any time, whatever the others took.
        let all_ended = match executor.for_tasks(1).on_each_thread(try_points, Some(&mut lose_patience)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
            outcome => options.cancel.check().map(|()| outcome.is_ok())?,
        };
        let (trials, replicates) = (trials.into_inner().map_err(Error::failed)?, plan.size(options.shard));
        let threads = executor.for_tasks(replicates).threads;
        let scale = replicates as f64 / trials.iter().map(|trial| f64::from(trial.replicates)).sum::<f64>();
        let is_known = all_ended && !trials.is_empty();
        Ok(Forecast {
            games: plan.games_in(plan.batches(options.shard)),
            may_end_sooner: plan.has_stages(),
            threads,
            seconds: is_known.then(|| seconds(&trials, scale, threads)),
            disk: is_known.then(|| (trials.iter().map(|trial| trial.cost.bytes).sum::<f64>() * scale) as u64),
            memory: plan.needs().memory.at_capacity * threads as u64 + plan.bytes_beside_games(),
        })
    }
}

/// Plays a point for about `time`.
fn try_point(plan: &dyn Plan, point: u32, time: Duration, worker: &mut Worker) -> Result<PointTrial> {
    let replicates = plan.replicates(point);
    let locate = |error| plan.locate(point, error);
    if let Some(seconds) = plan.seconds_from_a_part(point, time, worker).map_err(locate)? {
        let cost = Cost { bytes: UNFINISHED_BYTES, table_seconds: 0.0 };
        return Ok(PointTrial { replicates, play_seconds: seconds, game_seconds: seconds, cost });
    }
    let mut player = plan.player(point)?;
    let warming = Instant::now();
    player.warm_up(worker).map_err(locate)?;
    let once = warming.elapsed().as_secs_f64();
    let (started, mut played, mut bytes) = (Instant::now(), 0, 0);
    while played == 0 || (played < replicates && started.elapsed() < time && bytes < TRIAL_BYTES) {
        bytes += player.play(played, worker).map_err(locate)?;
        played += 1;
    }
    let each = started.elapsed().as_secs_f64() / f64::from(played);
    Ok(PointTrial {
        replicates,
        play_seconds: once + each * f64::from(replicates),
        game_seconds: once + each,
        cost: plan.cost(&Batch { point, replicates: 0..played }, &player.take_chunk()?)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_do_not_share_one_long_game() {
        let trial = |replicates: u32, each: f64| PointTrial {
            replicates,
            play_seconds: f64::from(replicates) * each,
            game_seconds: each,
            cost: Cost::default(),
        };
        assert_eq!(seconds(&[trial(1, 0.5), trial(1, 20.0)], 1.0, 2), 20.0);
        assert_eq!(seconds(&[trial(8, 0.5), trial(8, 20.0)], 2.0, 4), 82.0);
    }

    #[test]
    fn the_first_points_that_are_tried_come_from_both_halves_of_a_sweep() {
        for points in [2, 5, TRIAL_POINTS, 1000] {
            let mut tried = scattered(points);
            assert!(tried[0] >= points / 2 && tried[1] < points / 2, "{tried:?}");
            tried.sort();
            tried.dedup();
            assert_eq!(tried.len() as u32, points.min(TRIAL_POINTS));
        }
    }
}
