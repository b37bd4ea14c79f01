//! Finding all the games of an experiment in its checkpoint, and having those played that are not there.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::executor::shard::{Batch, missing};
use super::executor::{Executor, Games, Player};
use super::plan::{Plan, Stages};
use super::saved::{Saved, replicates_in, select};
use super::store::checkpoint::ChunkEntry;
use crate::error::{Error, Result};
use crate::order::Order;
use crate::results::metadata::Shard;

/// The most points that go through their stages together. More would keep threads busier, and take more memory.
const POINTS_AT_ONCE: usize = 4096;

/// Games that must be added to the checkpoint.
pub(super) struct Lacking<'a> {
    pub games: &'a dyn Games,
    pub batches: &'a mut (dyn Iterator<Item = Batch> + Send),
    pub replicates: u64,
    /// The games found so far in the whole experiment, and the most that there can be.
    pub found: u64,
    pub total: u64,
}

type Supply<'a> = &'a mut dyn FnMut(Lacking) -> Result<()>;

/// The entries of a shard, or of the whole experiment, in order.
pub(super) fn gather(
    plan: &dyn Plan,
    saved: &Saved,
    shard: Option<Shard>,
    executor: &Executor,
    supply: Supply,
) -> Result<Vec<ChunkEntry>> {
    if plan.has_stages() {
        return gather_in_stages(plan, saved, shard, executor, supply);
    }
    let done = saved.select(plan.batches(shard));
    let replicates = plan.size(shard) - replicates_in(&done);
    if replicates == 0 {
        return Ok(done);
    }
    let (found, total) =
        (plan.games_in(done.iter().map(|entry| entry.batch.clone())), plan.games_in(plan.batches(shard)));
    let batches = &mut missing(plan.batches(shard), done.into_iter().map(|entry| entry.batch));
    supply(Lacking { games: plan, batches, replicates, found, total })?;
    Ok(saved.select(plan.batches(shard)))
}

/// A point on its way through its stages.
struct Staged<'a> {
    point: u32,
    stages: Box<dyn Stages + 'a>,
    /// The entries of the finished stages.
    entries: Vec<ChunkEntry>,
    /// What the stage under way lacks.
    gaps: Vec<Batch>,
}

impl Staged<'_> {
    /// Goes through as many stages as the point's `stored` entries reach.
    fn catch_up(&mut self, stored: &[ChunkEntry], saved: &Saved, executor: &Executor) -> Result<()> {
        loop {
            executor.cancel.check()?;
            let stage = Batch { point: self.point, replicates: self.stages.stage() };
            let [first, end] = [stage.replicates.start, stage.replicates.end]
                .map(|bound| stored.partition_point(|entry| entry.batch.replicates.start < bound));
            let done = select(stored[first..end].to_vec(), [stage.clone()].into_iter());
            self.gaps = missing([stage].into_iter(), done.iter().map(|entry| entry.batch.clone())).collect();
            if done.is_empty() || !self.gaps.is_empty() {
                return Ok(());
            }
            self.stages.advance(
                &mut done.iter().map(|entry| Ok((entry.batch.replicates.start, saved.chunk(entry)?))),
            )?;
            self.entries.extend(done);
        }
    }
}

/// The stages under way, by point.
struct Current<'a>(&'a dyn Plan, &'a [Staged<'a>]);

impl Games for Current<'_> {
    fn points(&self) -> u32 {
        self.0.points()
    }

    fn replicates(&self, point: u32) -> u32 {
        self.0.replicates(point)
    }

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        self.1[self.1.partition_point(|own| own.point < point)].stages.player()
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        self.0.locate(point, error)
    }
}

fn catch_up(points: &mut [Staged], saved: &Saved, executor: &Executor) -> Result<()> {
    let starts: HashMap<u32, u32> = points.iter().map(|own| (own.point, own.stages.stage().start)).collect();
    let stored = saved.checkpoint.entries_where(|batch| {
        starts.get(&batch.point).is_some_and(|&start| batch.replicates.start >= start)
    });
    let tasks: Vec<_> = points.chunks_mut(16).map(Mutex::new).collect();
    let work = |task: &Mutex<&mut [Staged]>| {
        task.lock().unwrap_or_else(PoisonError::into_inner).iter_mut().try_for_each(|own| {
            let [first, end] = [own.point, own.point + 1]
                .map(|bound| stored.partition_point(|entry| entry.batch.point < bound));
            own.catch_up(&stored[first..end], saved, executor)
        })
    };
    executor.in_order(&tasks, work, Ok)
}

fn gather_in_stages(
    plan: &dyn Plan,
    saved: &Saved,
    shard: Option<Shard>,
    executor: &Executor,
    supply: Supply,
) -> Result<Vec<ChunkEntry>> {
    let (mut waiting, mut points) = (plan.batches(shard).map(|batch| batch.point), Vec::new());
    let (mut entries, mut finished, mut total) = (Vec::new(), 0, plan.size(shard));
    loop {
        for point in waiting.by_ref().take(POINTS_AT_ONCE - points.len()) {
            points.push(Staged { point, stages: plan.stages(point)?, entries: Vec::new(), gaps: Vec::new() });
        }
        if points.is_empty() {
            entries.order_by_key(|entry: &ChunkEntry| entry.batch.point);
            return Ok(entries);
        }
        catch_up(&mut points, saved, executor)?;
        for own in points.extract_if(.., |own| own.gaps.is_empty()) {
            let played = own.stages.stage().start;
            (finished, total) =
                (finished + u64::from(played), total - u64::from(plan.replicates(own.point) - played));
            entries.extend(own.entries);
        }
        let mut batches = points.iter().flat_map(|own| own.gaps.iter().cloned());
        let replicates = plan.games_in(batches.clone());
        let found =
            finished + points.iter().map(|own| u64::from(own.stages.stage().end)).sum::<u64>() - replicates;
        if replicates > 0 {
            let games = &Current(plan, &points);
            supply(Lacking { games, batches: &mut batches, replicates, found, total })?;
        }
    }
}
