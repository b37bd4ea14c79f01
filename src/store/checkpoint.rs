//! `checkpoint.bin`: finished tournaments, appended as checksummed records.
//!
//! Nothing is rewritten in place, so a kill or a full disk can spoil only the last record.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::played::Chunk;
use crate::error::{Cancel, Error, Result};

pub(crate) const CHECKPOINT: &str = "checkpoint.bin";

const MARKER: u32 = u32::from_le_bytes(*b"RBc1");
const HEADER: usize = 24;

/// Where a chunk is, and what it holds.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub point: u32,
    pub replicates: Range<u32>,
    length: u32,
    offset: u64,
}

struct Tail {
    entries: Vec<Entry>,
    end: u64,
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    file: File,
    tail: Mutex<Tail>,
    nanoseconds_spent: AtomicU64,
}

fn checksum(record: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&record[4..HEADER - 4]);
    hasher.update(&record[HEADER..]);
    hasher.finalize()
}

pub(crate) fn encode(point: u32, first: u32, chunk: &Chunk) -> Result<Vec<u8>> {
    let mut record = postcard::to_extend(chunk, vec![0; HEADER]).map_err(Error::failed)?;
    let too_large = |_| Error::failed("one tournament's records pass 4 GiB; record less of it");
    let length = u32::try_from(record.len() - HEADER).map_err(too_large)?;
    let fields = [MARKER, point, first, chunk.tournaments.len() as u32, length];
    record[..HEADER - 4].copy_from_slice(fields.map(u32::to_le_bytes).as_flattened());
    let checksum = checksum(&record);
    record[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
    Ok(record)
}

fn header(record: &[u8]) -> [u32; 6] {
    std::array::from_fn(|field| u32::from_le_bytes(std::array::from_fn(|byte| record[4 * field + byte])))
}

impl Tail {
    fn push(&mut self, record: &[u8]) {
        let [_, point, first, count, length, _] = header(record);
        self.entries.push(Entry {
            point,
            replicates: first..first.saturating_add(count),
            length,
            offset: self.end,
        });
        self.end += record.len() as u64;
    }

    /// Lists the records up to the first that is not whole.
    fn scan(file: &File, cancel: &Cancel) -> io::Result<Tail> {
        let (size, mut reader) = (file.metadata()?.len(), BufReader::with_capacity(1 << 16, file));
        let (mut tail, mut record) = (Tail { entries: Vec::new(), end: 0 }, Vec::new());
        while tail.end + HEADER as u64 <= size && !cancel.is_set() {
            record.resize(HEADER, 0);
            reader.read_exact(&mut record)?;
            let [marker, .., length, sum] = header(&record);
            if marker != MARKER || tail.end + HEADER as u64 + u64::from(length) > size {
                break;
            }
            record.resize(HEADER + length as usize, 0);
            reader.read_exact(&mut record[HEADER..])?;
            if checksum(&record) != sum {
                break;
            }
            tail.push(&record);
        }
        Ok(tail)
    }
}

impl Checkpoint {
    /// Opens a folder's checkpoint to read it.
    pub fn open(folder: &Path, cancel: &Cancel) -> Result<Checkpoint> {
        Checkpoint::with(folder, File::options().read(true), cancel)
    }

    /// Opens or makes a folder's checkpoint to add to it, and drops a spoilt tail.
    pub fn resume(folder: &Path, cancel: &Cancel) -> Result<Checkpoint> {
        let checkpoint =
            Checkpoint::with(folder, File::options().read(true).append(true).create(true), cancel)?;
        let end = checkpoint.tail().end;
        // Windows cannot shorten a file through a handle that only appends.
        let shortened = File::options().write(true).open(&checkpoint.path).and_then(|file| file.set_len(end));
        shortened.map_err(|cause| Error::writing(&checkpoint.path, cause))?;
        Ok(checkpoint)
    }

    fn with(folder: &Path, options: &std::fs::OpenOptions, cancel: &Cancel) -> Result<Checkpoint> {
        let path = folder.join(CHECKPOINT);
        let file = options.open(&path).map_err(|cause| Error::reading(&path, cause))?;
        let tail = Tail::scan(&file, cancel).map_err(|cause| Error::reading(&path, cause))?;
        cancel.check()?;
        Ok(Checkpoint { path, file, tail: Mutex::new(tail), nanoseconds_spent: AtomicU64::new(0) })
    }

    fn tail(&self) -> std::sync::MutexGuard<'_, Tail> {
        self.tail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sorted by point and replicate, and then by age.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.tail().entries.clone();
        entries.sort_unstable_by_key(|entry| (entry.point, entry.replicates.start, entry.offset));
        entries
    }

    pub fn append(&self, point: u32, first: u32, chunk: &Chunk) -> Result<()> {
        self.timed(|| self.append_record(&encode(point, first, chunk)?))
    }

    fn append_record(&self, record: &[u8]) -> Result<()> {
        let mut tail = self.tail();
        (&self.file).write_all(record).map_err(|cause| Error::writing(&self.path, cause))?;
        tail.push(record);
        Ok(())
    }

    /// Makes what was appended survive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.timed(|| self.file.sync_data().map_err(|cause| Error::writing(&self.path, cause)))
    }

    /// A record as it is in the file.
    pub fn record(&self, entry: &Entry) -> Result<Vec<u8>> {
        let (_only_reader, mut file) = (self.tail(), &self.file);
        let mut record = vec![0; HEADER + entry.length as usize];
        let read = file.seek(SeekFrom::Start(entry.offset)).and_then(|_| file.read_exact(&mut record));
        read.map(|()| record).map_err(|cause| Error::reading(&self.path, cause))
    }

    pub fn chunk(&self, entry: &Entry) -> Result<Chunk> {
        self.timed(|| postcard::from_bytes(&self.record(entry)?[HEADER..]).map_err(|_| self.mismatch()))
    }

    /// The error for records that are whole but not of this experiment.
    pub fn mismatch(&self) -> Error {
        Error::reading(&self.path, "it does not belong to this experiment; remove it to play again")
    }

    /// The time that all threads have spent encoding, writing, syncing and reading back.
    pub fn time_spent(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds_spent.load(Ordering::Relaxed))
    }

    fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, result) = (Instant::now(), work());
        self.nanoseconds_spent.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }
}
