//! Playing batches of replicates, and saving them in chunks as they finish.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::queue::Queue;
use super::shard::Batch;
use super::threads::{Executor, catch_panic};
use crate::bots::Provenance;
use crate::error::{Cancel, Error, Result};
use crate::runner::tournament::worker::Worker;

/// A thread saves its finished replicates at least this often, or when they take this much memory.
const SAVE_AFTER: Duration = Duration::from_millis(500);
const SAVE_BYTES: usize = 1 << 19;

/// A chunk that took this long is worth waiting for while it is in doubt. The next may take as long, and an
/// interruption in that time would lose both.
const LONG_CHUNK: Duration = Duration::from_secs(5);

/// A thread reports its finished replicates at most this often, since all threads write to one counter.
const TELL_AFTER: Duration = Duration::from_millis(1);

/// How often a thread that waits for doubt to end checks for an interruption.
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// What there is to play: replicates of numbered points. A point is a sweep's, or a pair of strategies.
pub(crate) trait Games: Sync {
    fn points(&self) -> u32;

    fn replicates(&self, point: u32) -> u32;

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>>;

    /// Adds to an error the point at which it happened.
    fn locate(&self, point: u32, error: Error) -> Error;
}

/// Plays one point's replicates into a chunk.
pub(crate) trait Player {
    /// Does the work that all replicates share, which the first would otherwise do.
    fn warm_up(&mut self, _worker: &mut Worker) -> Result<()> {
        Ok(())
    }

    /// Plays a replicate, and returns roughly the bytes that it added to the chunk.
    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<usize>;

    /// Encodes the replicates since the last call.
    fn take_chunk(&mut self) -> Result<Vec<u8>>;
}

/// Keeps chunks, which come in no particular order.
pub(crate) trait Saver: Sync {
    /// Records what outside agents loaded, before any chunk that depends on it. Fails if that has changed.
    fn note(&self, provenance: Provenance) -> Result<()>;

    fn save(&self, batch: Batch, chunk: &[u8]) -> Result<()>;
}

impl Executor {
    /// Plays `batches`, which have this many `replicates` in all. `watch` is often told how many are done.
    pub fn play(
        &self,
        games: &dyn Games,
        (batches, replicates): (impl Iterator<Item = Batch> + Send, u64),
        saver: &dyn Saver,
        watch: Option<&mut dyn FnMut(u64) -> Result<()>>,
    ) -> Result<()> {
        let (executor, played) = (self.for_tasks(replicates), AtomicU64::new(0));
        let queue = Queue::new(batches, replicates, executor.threads);
        let job = |stop: &Cancel| {
            let mut doubtful =
                Doubtful { interruption: &self.cancel, saver, chunks: VecDeque::new(), end: None };
            let outcome = play_claims(games, &queue, saver, &played, &mut self.worker(stop), &mut doubtful);
            doubtful.wait()?;
            outcome.and(doubtful.save_cleared())
        };
        let mut tick = watch.map(|watch| || watch(played.load(Ordering::Relaxed)));
        executor.on_each_thread(job, tick.as_mut().map(|tick| tick as _))
    }
}

fn play_claims(
    games: &dyn Games,
    queue: &Queue<impl Iterator<Item = Batch>>,
    saver: &dyn Saver,
    played: &AtomicU64,
    worker: &mut Worker,
    doubtful: &mut Doubtful,
) -> Result<()> {
    let mut ready: Option<(u32, Box<dyn Player>)> = None;
    while let Some(Batch { point, mut replicates }) = queue.claim(&worker.cancel) {
        let mut player = match ready.take().filter(|(ready_for, _)| *ready_for == point) {
            Some((_, player)) => player,
            None => games.player(point)?,
        };
        let (first, started, mut bytes, mut outcome) = (replicates.start, Instant::now(), 0, Ok(()));
        let (mut told, mut told_at, mut doubt) = (first, Duration::ZERO, doubtful.outstanding());
        let mut tell = |next: u32| {
            played.fetch_add((next - std::mem::replace(&mut told, next)).into(), Ordering::Relaxed)
        };
        while outcome.is_ok() && !replicates.is_empty() && bytes < SAVE_BYTES {
            outcome = catch_panic(|| player.play(replicates.start, worker)).map(|size| {
                bytes += size;
                replicates.start += 1;
            });
            match worker.hosts.take_doubt() {
                // A game that failed is not in the chunk, so the games before it are kept.
                Some(end) if outcome.is_err() => doubtful.add(end, None),
                end => doubt = doubt.max(end),
            }
            // A file that changed under way spoils the chunk, whose tournaments cannot be told apart.
            let provenance = worker.hosts.take_provenance();
            if provenance != Provenance::default() {
                saver.note(provenance)?;
            }
            let elapsed = started.elapsed();
            if elapsed > SAVE_AFTER {
                break;
            } else if elapsed > told_at + TELL_AFTER {
                tell(replicates.start);
                told_at = elapsed;
            }
        }
        tell(replicates.start);
        if first < replicates.start {
            let (batch, chunk) = (Batch { point, replicates: first..replicates.start }, player.take_chunk()?);
            match doubt {
                Some(end) => doubtful.add(end, Some((batch, chunk))),
                None => saver.save(batch, &chunk)?,
            }
        }
        if started.elapsed() > LONG_CHUNK {
            doubtful.wait()?;
        }
        doubtful.save_cleared()?;
        outcome.map_err(|error| games.locate(point, error))?;
        queue.release(Batch { point, replicates });
        ready = Some((point, player));
    }
    worker.cancel.check()
}

/// One thread's chunks whose faults may come from a signal that is about to stop rockbluff too.
/// Each is held back until its doubt ends. The thread plays on meanwhile.
struct Doubtful<'a> {
    /// The flag that a signal sets. The threads' own flag follows it only later.
    interruption: &'a Cancel,
    saver: &'a dyn Saver,
    chunks: VecDeque<(Instant, Batch, Vec<u8>)>,
    end: Option<Instant>,
}

impl Doubtful<'_> {
    /// Notes doubt until `end`, over a chunk or over a game that failed.
    pub fn add(&mut self, end: Instant, chunk: Option<(Batch, Vec<u8>)>) {
        self.end = self.end.max(Some(end));
        self.chunks.extend(chunk.map(|(batch, chunk)| (end, batch, chunk)));
    }

    /// When the doubt ends, if it has not. It covers later chunks too, which may use payoffs that a fault has changed.
    pub fn outstanding(&self) -> Option<Instant> {
        self.end.filter(|&end| Instant::now() < end)
    }

    /// Saves the chunks whose doubt has ended without an interruption.
    pub fn save_cleared(&mut self) -> Result<()> {
        // The flag is read after the clock, so that a signal which came within the doubt is seen.
        while self.chunks.front().is_some_and(|(end, ..)| *end <= Instant::now())
            && !self.interruption.is_set()
            && let Some((_, batch, chunk)) = self.chunks.pop_front()
        {
            self.saver.save(batch, &chunk)?;
        }
        Ok(())
    }

    /// Waits until all doubt has ended, or fails at an interruption.
    pub fn wait(&self) -> Result<()> {
        while self.outstanding().is_some() {
            self.interruption.check()?;
            std::thread::sleep(BETWEEN_LOOKS);
        }
        Ok(())
    }
}
