//! What a question must say for its games to be played, resumed, sharded and merged.

use std::ops::Range;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::choice::Choice;
use super::executor::resources::{affordable_threads, wanted_threads};
use super::executor::shard::{Batch, owned};
use super::executor::{Executor, Games, Player};
use super::options::{Options, Warnings};
use super::store::checkpoint::ChunkEntry;
use super::tabulator::{Chunks, ReadChunk, Tabulator};
use super::tournament::prepared::PreparedPoint;
use super::tournament::worker::Worker;
use crate::bots::{self, Provenance};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::results::metadata::{Metadata, Shard};
use crate::results::sink::{Schema, TableHeader};
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::text::counted;

/// What one thread needs for its largest game.
pub(crate) struct Needs {
    pub memory: Memory,
    /// The number of agents that are programs.
    pub programs: u32,
}

/// What all the replicates of a point would cost, beside their playing.
#[derive(Default)]
pub(crate) struct Cost {
    pub bytes: f64,
    pub table_seconds: f64,
}

/// A point whose games so far decide which come next, and when there are enough.
///
/// The stages depend only on the games' results, in order, so a checkpoint is enough to retrace them.
pub(crate) trait Stages: Send + Sync {
    /// The replicates of the stage under way. There are none once the point is finished.
    fn stage(&self) -> Range<u32>;

    /// A player for the stage under way.
    fn player(&self) -> Result<Box<dyn Player + '_>>;

    /// Takes all the chunks of the stage under way, and plans the next stage.
    fn advance(&mut self, chunks: Chunks) -> Result<()>;
}

pub(crate) trait Plan: Games + Send {
    fn scenario(&self) -> &Scenario;

    fn metadata(&self) -> Result<Metadata>;

    fn needs(&self) -> Needs;

    /// How many games people would count in a replicate of this point.
    fn games_of_a_replicate(&self, _point: u32) -> u64 {
        1
    }

    /// Whether the plan's points are played in [`Stages`]. Their `replicates` are then only upper limits.
    fn has_stages(&self) -> bool {
        false
    }

    fn stages(&self, _point: u32) -> Result<Box<dyn Stages + '_>> {
        unreachable!("only a plan that has stages is asked for them")
    }

    /// Roughly the bytes that the plan's games and tables take if they are all kept in memory.
    fn bytes_in_memory(&self) -> f64 {
        /// The least that a game takes in a checkpoint.
        const GAME: f64 = 4.0;
        if self.has_stages() {
            return 0.0;
        }
        let games = |point| f64::from(self.replicates(point)) * self.games_of_a_replicate(point) as f64;
        GAME * (0..self.points()).map(games).sum::<f64>()
    }

    /// Roughly the bytes that the plan holds for the whole command, however many threads play.
    fn bytes_beside_games(&self) -> u64 {
        0
    }

    /// The plan's tables. A shard has only those that make sense for a part of the replicates.
    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema>;

    /// The titles of the plan's tables, in a sweep of these `keys`.
    fn headers(&self, is_shard: bool, keys: &[String]) -> Vec<TableHeader> {
        self.schemas(is_shard).into_iter().map(|schema| schema.header(keys, &[])).collect()
    }

    /// The files that the plan writes beside its tables.
    fn texts(&self) -> &'static [&'static str] {
        &[]
    }

    /// A text that is equal for two points, of any plans of this question, if they have the same games.
    fn fingerprint(&self, point: u32) -> Result<String>;

    /// Makes a chunk that was played in a sweep of few points into what this plan would have recorded.
    fn thin(&self, _batch: &Batch, chunk: Vec<u8>) -> Result<Vec<u8>> {
        Ok(chunk)
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()>;

    /// The sweep point that plays the tournament which a replay has chosen among the stored `results`.
    fn tournament(&self, _choice: &mut Choice, _results: &Results) -> Result<PreparedPoint> {
        Err(Error::input("its command keeps no tournaments that can be replayed"))
    }

    /// Refuses `options` that this system cannot meet.
    fn check_system(&self, _options: &Options) -> Result<()> {
        Ok(())
    }

    /// Whether the plan records snapshots of a lattice, which can be animated.
    fn has_snapshots(&self) -> bool {
        false
    }

    /// The games that a finished folder holds, if this plan may ask for fewer of them.
    fn finished_games(&self, _there: &Metadata) -> u64 {
        0
    }

    /// Plays some stored games again, and says which one ends differently, if any does. A checkpoint of format 1 has
    /// no header, so nothing else shows whose it is.
    fn verify(
        &self,
        _entries: &[ChunkEntry],
        _read: ReadChunk,
        _executor: &Executor,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// The plan with the defaults of the earlier release that began the folder `there`, if those differ.
    fn as_begun(&self, _there: &Metadata) -> Result<Option<Box<dyn Plan>>> {
        Ok(None)
    }

    /// What a short trial shows will go wrong in play. Only a forecast asks for this.
    fn trial_warnings(&self, _worker: &mut Worker) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The seconds that a point would take, from about `time` of its play. Only a plan whose points are single long
    /// games says this. A forecast plays whole games of any other.
    fn seconds_from_a_part(&self, _point: u32, _time: Duration, _worker: &mut Worker) -> Result<Option<f64>> {
        Ok(None)
    }

    /// Extrapolates a point's cost from the `chunk` of its first replicates.
    fn cost(&self, batch: &Batch, chunk: &[u8]) -> Result<Cost> {
        let growth = f64::from(self.replicates(batch.point)) / f64::from(batch.replicates.end);
        Ok(Cost { bytes: chunk.len() as f64 * growth, table_seconds: 0.0 })
    }
}

/// An executor, what the outside agents loaded, and a warning for each agent that does not repeat itself.
type Prepared = (Executor, Provenance, Vec<String>);

impl dyn Plan + '_ {
    /// All the batches that a shard, or the whole experiment, may have to play.
    pub fn batches(&self, shard: Option<Shard>) -> impl Iterator<Item = Batch> + Send {
        // A stage needs all the games before it, so those points are not split.
        let (of_points, of_replicates) = if self.has_stages() { (shard, None) } else { (None, shard) };
        let (first, step) = of_points.map_or((0, 1), |shard| (shard.index - 1, shard.count as usize));
        (first..self.points())
            .step_by(step)
            .flat_map(move |point| owned(of_replicates, point, self.replicates(point)))
    }

    pub fn size(&self, shard: Option<Shard>) -> u64 {
        match shard {
            None => (0..self.points()).map(|point| u64::from(self.replicates(point))).sum(),
            Some(_) => self.batches(shard).map(|batch| batch.replicates.len() as u64).sum(),
        }
    }

    pub fn games_in(&self, batches: impl Iterator<Item = Batch>) -> u64 {
        batches.map(|batch| batch.replicates.len() as u64 * self.games_of_a_replicate(batch.point)).sum()
    }

    /// Checks that the outside agents start, and fits the threads to what the games need.
    pub fn prepare(&self, options: &Options, warnings: &mut Warnings) -> Result<Prepared> {
        let (needs, outside) = (self.needs(), &self.scenario().survey.outside);
        let wanted = wanted_threads(options.threads)?.min(self.size(None).try_into().unwrap_or(usize::MAX));
        let (mut threads, shortage) = affordable_threads(needs.memory, wanted)?;
        let (mut provenance, mut unrepeatable) = (Provenance::default(), Vec::new());
        if needs.programs > 0 || !outside.is_empty() {
            threads = bots::affordable_threads(needs.programs, threads)?;
        }
        if !outside.is_empty() {
            let probed = bots::probe(outside, &options.cancel)?;
            warnings.extend(probed.warnings.clone());
            (provenance, unrepeatable) = (probed.provenance, probed.warnings);
        }
        if options.shard.is_some() && self.has_stages() && self.size(options.shard) == 0 {
            let points = counted(self.points(), "point");
            warnings.add(format!(
                "this shard has nothing to play: there is only work for {points}, each in one shard"
            ));
        }
        warnings.extend(shortage);
        warnings.extend(self.scenario().survey.unreachable_states());
        Ok((options.executor(threads, options.strict), provenance, unrepeatable))
    }
}

pub(crate) fn encode(chunk: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(chunk).map_err(Error::failed)
}

pub(crate) fn decode<T: DeserializeOwned>(chunk: &[u8]) -> Result<T> {
    postcard::from_bytes(chunk).map_err(|_| foreign_chunk())
}

/// The error for a chunk that is whole, but not of this experiment.
pub(crate) fn foreign_chunk() -> Error {
    Error::input(
        "checkpoint.bin does not belong to this experiment; remove that file to play the games again",
    )
}
