//! `checkpoint.bin`: finished games, appended as checksummed records.
//!
//! Nothing is rewritten in place, so a kill or a full disk can spoil only the last record. A header says which
//! experiment the chunks after it belong to, and how its sweep points are numbered. Format 1 had no headers, so chunks
//! before the first header belong to that header.

use std::any::Any;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::directory::{Directory, SYNC_BYTES};
use crate::error::{Cancel, Error, Result};
use crate::results::metadata::Metadata;
use crate::runner::executor::shard::Batch;

pub(crate) const CHECKPOINT: &str = "checkpoint.bin";

const CHUNK: u32 = u32::from_le_bytes(*b"RBc1");
const HEADER: u32 = u32::from_le_bytes(*b"RBh2");

/// The bytes before a record's body: a marker, a point, a first replicate, a count, a length and a checksum.
const FRAME: usize = 24;

/// Where a chunk is, and what it holds.
#[derive(Clone, Debug)]
pub(crate) struct ChunkEntry {
    pub batch: Batch,
    /// The index of the chunk's header.
    pub header: u32,
    pub length: u32,
    pub offset: u64,
}

trait Backing: Any + Read + Write + Seek + Send {}

impl<T: Any + Read + Write + Seek + Send> Backing for T {}

struct Log {
    bytes: Box<dyn Backing>,
    entries: Vec<ChunkEntry>,
    headers: Vec<Metadata>,
    /// Where the last whole record ends.
    end: u64,
    /// The value of `end` when the last sync began.
    synced: u64,
}

/// The finished games, in a folder's file or in memory.
pub(crate) struct Checkpoint {
    path: PathBuf,
    file: Option<File>,
    log: Mutex<Log>,
    nanoseconds_spent: AtomicU64,
}

/// Whether the directory's file begins with a record's marker, or with as much of one as a kill may have left.
pub(super) fn starts_as_a_checkpoint(directory: &Directory) -> bool {
    let mut start = Vec::new();
    directory.has_file(CHECKPOINT)
        && directory.open_to_read(CHECKPOINT).is_ok_and(|file| file.take(4).read_to_end(&mut start).is_ok())
        && [CHUNK, HEADER].iter().any(|marker| marker.to_le_bytes().starts_with(&start))
}

fn checksum(record: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&record[4..FRAME - 4]);
    hasher.update(&record[FRAME..]);
    hasher.finalize()
}

fn framed(marker: u32, Batch { point, replicates }: &Batch, body: &[u8]) -> Result<Vec<u8>> {
    let too_large = |_| Error::failed("one tournament's records exceed 4 GiB; record less of it");
    let length = u32::try_from(body.len()).map_err(too_large)?;
    let fields = [marker, *point, replicates.start, replicates.len() as u32, length, 0].map(u32::to_le_bytes);
    let mut record = [fields.as_flattened(), body].concat();
    let checksum = checksum(&record);
    record[FRAME - 4..FRAME].copy_from_slice(&checksum.to_le_bytes());
    Ok(record)
}

pub(crate) fn chunk_record(batch: &Batch, chunk: &[u8]) -> Result<Vec<u8>> {
    framed(CHUNK, batch, chunk)
}

pub(crate) fn header_record(metadata: &Metadata) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(metadata).map_err(Error::failed)?;
    framed(HEADER, &Batch { point: 0, replicates: 0..0 }, &json)
}

fn frame(record: &[u8]) -> [u32; 6] {
    std::array::from_fn(|field| u32::from_le_bytes(std::array::from_fn(|byte| record[4 * field + byte])))
}

impl Log {
    fn new(bytes: impl Backing) -> Log {
        Log { bytes: Box::new(bytes), entries: Vec::new(), headers: Vec::new(), end: 0, synced: 0 }
    }

    fn list(&mut self, record: &[u8]) -> io::Result<()> {
        let [marker, point, first, count, length, _] = frame(record);
        if marker == HEADER {
            self.headers.push(serde_json::from_slice(&record[FRAME..])?);
        } else {
            let batch = Batch { point, replicates: first..first.saturating_add(count) };
            let header = self.headers.len().saturating_sub(1) as u32;
            self.entries.push(ChunkEntry { batch, header, length, offset: self.end });
        }
        self.end += record.len() as u64;
        Ok(())
    }

    /// Lists the records up to the first that is not whole.
    fn scan(file: &File, cancel: &Cancel) -> io::Result<Log> {
        let (size, mut reader) = (file.metadata()?.len(), BufReader::with_capacity(1 << 16, file));
        let (mut log, mut record) = (Log::new(file.try_clone()?), Vec::new());
        while log.end + FRAME as u64 <= size && !cancel.is_set() {
            record.resize(FRAME, 0);
            reader.read_exact(&mut record)?;
            let [marker, .., length, sum] = frame(&record);
            if ![CHUNK, HEADER].contains(&marker) || log.end + FRAME as u64 + u64::from(length) > size {
                break;
            }
            record.resize(FRAME + length as usize, 0);
            reader.read_exact(&mut record[FRAME..])?;
            if checksum(&record) != sum {
                break;
            }
            log.list(&record)?;
        }
        Ok(log)
    }
}

impl Checkpoint {
    pub fn in_memory() -> Checkpoint {
        let log = Mutex::new(Log::new(io::Cursor::new(Vec::new())));
        Checkpoint { path: "the games in memory".into(), file: None, log, nanoseconds_spent: 0.into() }
    }

    /// A checkpoint in memory with the `records` that [`Checkpoint::take_records`] gave.
    pub fn of_records(mut records: &[u8]) -> Result<Checkpoint> {
        let checkpoint = Checkpoint::in_memory();
        while let Some(start) = records.first_chunk::<FRAME>() {
            let [.., length, _] = frame(start);
            let (record, rest) = records.split_at(records.len().min(FRAME + length as usize));
            checkpoint.append(record)?;
            records = rest;
        }
        Ok(checkpoint)
    }

    /// Empties a checkpoint that is in memory, and returns its bytes.
    pub fn take_records(&self) -> Option<Vec<u8>> {
        let mut log = self.log();
        let backing: &mut dyn Any = &mut *log.bytes;
        backing.downcast_mut().map(std::mem::take).map(io::Cursor::into_inner)
    }

    pub fn open_to_read(directory: &Directory, cancel: &Cancel) -> Result<Checkpoint> {
        Checkpoint::scan(directory.path_of(CHECKPOINT), directory.open_to_read(CHECKPOINT)?, cancel)
    }

    /// Creates an empty checkpoint if there is none, and changes nothing in an existing one yet.
    pub fn open_to_change(directory: &Directory, cancel: &Cancel) -> Result<Checkpoint> {
        let path = directory.path_of(CHECKPOINT);
        let file = directory.open_to_change(CHECKPOINT).map_err(|cause| Error::writing(&path, cause))?;
        Checkpoint::scan(path, file, cancel)
    }

    fn scan(path: PathBuf, file: File, cancel: &Cancel) -> Result<Checkpoint> {
        let log = Log::scan(&file, cancel).map_err(|cause| Error::reading(&path, cause))?;
        cancel.check()?;
        Ok(Checkpoint { path, file: Some(file), log: Mutex::new(log), nanoseconds_spent: 0.into() })
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_on_disk(&self) -> bool {
        self.file.is_some()
    }

    /// Whether the checkpoint has no whole record.
    pub fn is_blank(&self) -> bool {
        self.log().end == 0
    }

    /// Cuts off whatever follows the last whole record, before more are added.
    pub fn drop_spoilt_tail(&self) -> Result<()> {
        let end = self.log().end;
        let Some(file) = &self.file else { return Ok(()) };
        file.set_len(end).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn headers(&self) -> Vec<Metadata> {
        self.log().headers.clone()
    }

    /// Gives each chunk so far the point that `renumber` says, and forgets those that get none. The file keeps all.
    pub fn renumber(&self, mut renumber: impl FnMut(&ChunkEntry) -> Option<u32>) {
        let entries = &mut self.log().entries;
        entries.retain_mut(|entry| renumber(entry).map(|point| entry.batch.point = point).is_some());
    }

    /// All chunks, sorted by point and replicate, and then by age.
    pub fn entries(&self) -> Vec<ChunkEntry> {
        self.entries_where(|_| true)
    }

    pub fn entries_where(&self, is_wanted: impl Fn(&Batch) -> bool) -> Vec<ChunkEntry> {
        let mut entries: Vec<_> =
            self.log().entries.iter().filter(|entry| is_wanted(&entry.batch)).cloned().collect();
        entries.sort_unstable_by_key(|entry| (entry.batch.point, entry.batch.replicates.start, entry.offset));
        entries
    }

    pub fn append_chunk(&self, batch: &Batch, chunk: &[u8]) -> Result<()> {
        self.timed(|| self.append(&chunk_record(batch, chunk)?))
    }

    pub fn append_header(&self, metadata: &Metadata) -> Result<()> {
        self.append(&header_record(metadata)?)
    }

    fn append(&self, record: &[u8]) -> Result<()> {
        let log = &mut *self.log();
        let written = log.bytes.seek(SeekFrom::Start(log.end)).and_then(|_| log.bytes.write_all(record));
        written.and_then(|()| log.list(record)).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn has_much_to_sync(&self) -> bool {
        let log = self.log();
        log.end - log.synced >= SYNC_BYTES
    }

    /// Makes what was appended survive a power cut.
    pub fn sync(&self) -> Result<()> {
        let mut log = self.log();
        log.synced = log.end;
        drop(log);
        self.timed(|| {
            self.file.iter().try_for_each(File::sync_data).map_err(|cause| Error::writing(&self.path, cause))
        })
    }

    pub fn chunk(&self, entry: &ChunkEntry) -> Result<Vec<u8>> {
        self.timed(|| {
            let (mut chunk, bytes) = (vec![0; entry.length as usize], &mut self.log().bytes);
            let start = SeekFrom::Start(entry.offset + FRAME as u64);
            let read = bytes.seek(start).and_then(|_| bytes.read_exact(&mut chunk));
            read.map(|()| chunk).map_err(|cause| Error::reading(&self.path, cause))
        })
    }

    /// The time that all threads have spent writing, syncing and reading back.
    pub fn time_spent(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds_spent.load(Ordering::Relaxed))
    }

    fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, result) = (Instant::now(), work());
        self.nanoseconds_spent.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }
}
