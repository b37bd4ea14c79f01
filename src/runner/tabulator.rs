//! Folding saved games into tables on all threads, and putting the rows out in order.

use std::collections::BTreeMap;

use serde_json::Value;

use super::executor::Executor;
use super::executor::resources::affordable_threads;
use super::store::checkpoint::ChunkEntry;
use super::store::csv_writer::{CsvFiles, CsvWriter};
use crate::error::Result;
use crate::results::sink::Sink;
use crate::results::table::Tables;
use crate::scenario::memory::Memory;

/// The most points, and bytes of chunks, that a thread takes at a time. It holds their rows until its turn.
const POINTS_OF_A_TASK: usize = 16;
const BYTES_OF_A_TASK: u64 = 32 << 10;

/// With more tasks than this, keeping their memory is worth the megabyte that it may cost.
const MANY_TASKS: usize = 100;

/// A point of more bytes has too many tournaments for their rows to be held.
const LARGE_POINT: u64 = 256 << 10;

/// The most memory that pooling takes for each byte of a point's chunks.
const POOLED_BYTES: u64 = 16;

/// Where tables go.
pub(crate) enum Output<'a> {
    Memory(Tables),
    Files(CsvFiles<'a>),
}

/// Rows on their way to an [`Output`].
enum PendingRows {
    Memory(Tables),
    Files(CsvWriter),
}

impl PendingRows {
    fn new(is_for_files: bool) -> PendingRows {
        match is_for_files {
            true => PendingRows::Files(CsvWriter::default()),
            false => PendingRows::Memory(Tables::default()),
        }
    }

    fn sink(&mut self) -> &mut dyn Sink {
        match self {
            PendingRows::Memory(tables) => tables,
            PendingRows::Files(writer) => writer,
        }
    }
}

impl Output<'_> {
    fn is_files(&self) -> bool {
        matches!(self, Output::Files(_))
    }

    fn append(&mut self, part: PendingRows) -> Result<()> {
        match (self, part) {
            (Output::Memory(tables), PendingRows::Memory(more)) => tables.append(more),
            (Output::Files(files), PendingRows::Files(writer)) => files.append(writer)?,
            _ => unreachable!("a part is made for its output"),
        }
        Ok(())
    }

    /// Adds the rows that `fill` makes.
    pub fn write<T>(&mut self, fill: impl FnOnce(&mut dyn Sink) -> Result<T>) -> Result<T> {
        let mut part = PendingRows::new(self.is_files());
        let result = fill(part.sink())?;
        self.append(part).map(|()| result)
    }
}

/// What a command found besides its tables.
#[derive(Default)]
pub(crate) struct Findings {
    pub details: BTreeMap<String, Value>,
    pub warnings: Vec<String>,
}

impl Findings {
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.details.insert(name.into(), value.into());
    }
}

/// A point's chunks in order, each with its first replicate.
pub(crate) type Chunks<'a> = &'a mut dyn Iterator<Item = Result<(u32, Vec<u8>)>>;

pub(crate) type ReadChunk<'a> = &'a (dyn Fn(&ChunkEntry) -> Result<Vec<u8>> + Sync);

pub(crate) struct Tabulator<'a, 'b> {
    pub executor: &'a Executor,
    /// All the games that belong in the tables, in order.
    pub entries: &'a [ChunkEntry],
    pub read: ReadChunk<'a>,
    pub is_shard: bool,
    pub output: &'a mut Output<'b>,
    pub findings: Findings,
}

fn points(entries: &[ChunkEntry]) -> impl Iterator<Item = &[ChunkEntry]> {
    entries.chunk_by(|a, b| a.batch.point == b.batch.point)
}

fn bytes(entries: &[ChunkEntry]) -> u64 {
    entries.iter().map(|entry| u64::from(entry.length)).sum()
}

/// Joins consecutive `pieces` of `entries` into tasks.
fn tasks<'a>(
    mut entries: &'a [ChunkEntry],
    pieces: impl Iterator<Item = &'a [ChunkEntry]>,
) -> Vec<&'a [ChunkEntry]> {
    let (mut tasks, mut length, mut count, mut size) = (Vec::new(), 0, 0, 0);
    for piece in pieces {
        (length, count, size) = (length + piece.len(), count + 1, size + bytes(piece));
        if count == POINTS_OF_A_TASK || size >= BYTES_OF_A_TASK || length == entries.len() {
            tasks.extend(entries.split_off(..length));
            (length, count, size) = (0, 0, 0);
        }
    }
    tasks
}

impl Tabulator<'_, '_> {
    /// Adds the rows and findings that need all of the games, unless these are only a shard's.
    pub fn conclude(
        &mut self,
        conclude: impl FnOnce(&mut dyn Sink, &mut Findings) -> Result<()>,
    ) -> Result<()> {
        if self.is_shard { Ok(()) } else { self.output.write(|sink| conclude(sink, &mut self.findings)) }
    }

    fn largest_point(&self) -> u64 {
        points(self.entries).map(bytes).max().unwrap_or(0)
    }

    /// Whether rows for single games must be made with [`Tabulator::by_chunk`].
    pub fn has_a_large_point(&self) -> bool {
        self.largest_point() > LARGE_POINT
    }

    /// Whether [`Tabulator::by_point`] has work for several threads.
    pub fn can_share_points(&self) -> bool {
        self.executor.threads > 1 && points(self.entries).nth(1).is_some()
    }

    /// Calls `fold` with all chunks of each point, and gives what it returns to `take` in the order of the points.
    pub fn by_point<T: Send>(
        &mut self,
        fold: impl Fn(u32, Chunks, &mut dyn Sink) -> Result<T> + Sync,
        mut take: impl FnMut(T) + Send,
    ) -> Result<()> {
        let memory = Memory { at_start: 0, at_capacity: self.largest_point() * POOLED_BYTES };
        // The games are played, so one thread is tried even where it may not fit.
        let threads = affordable_threads(memory, self.executor.threads).map_or(1, |(threads, _)| threads);
        self.fold_tasks(threads, &tasks(self.entries, points(self.entries)), fold, |found, _| take(found))
    }

    /// Like [`Tabulator::by_point`], with only a few chunks of a point at a time. `take` may add rows too.
    pub fn by_chunk<T: Send>(
        &mut self,
        fold: impl Fn(u32, Chunks, &mut dyn Sink) -> Result<T> + Sync,
        take: impl FnMut(T, &mut dyn Sink) + Send,
    ) -> Result<()> {
        self.fold_tasks(self.executor.threads, &tasks(self.entries, self.entries.chunks(1)), fold, take)
    }

    fn fold_tasks<T: Send>(
        &mut self,
        threads: usize,
        tasks: &[&[ChunkEntry]],
        fold: impl Fn(u32, Chunks, &mut dyn Sink) -> Result<T> + Sync,
        mut take: impl FnMut(T, &mut dyn Sink) + Send,
    ) -> Result<()> {
        if tasks.len() > MANY_TASKS {
            // Once glibc has seen a block this large freed, it keeps a task's memory for the next. Otherwise it gives
            // that back to the system each time, and every page faults again.
            drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
        }
        let (read, cancel, is_for_files) = (self.read, &self.executor.cancel, self.output.is_files());
        let work = |task: &&[ChunkEntry]| {
            let (mut part, mut found) = (PendingRows::new(is_for_files), Vec::new());
            for entries in points(task) {
                let mut chunks = entries.iter().map(|entry| {
                    cancel.check().and_then(|()| Ok((entry.batch.replicates.start, read(entry)?)))
                });
                found.push(fold(entries[0].batch.point, &mut chunks, part.sink())?);
            }
            Ok((part, found))
        };
        Executor { threads, ..self.executor.clone() }.in_order(tasks, work, |(mut part, found)| {
            found.into_iter().for_each(|found| take(found, part.sink()));
            self.output.append(part)
        })
    }
}
