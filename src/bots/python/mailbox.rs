//! The memory that rockbluff shares with a Python host. `host/calls.py` has the same layout.
//!
//! The host appends its notes to the same file.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::MmapRaw;

use super::call::RECORD_BYTES;
use crate::model::game::Item;

pub(super) const LARGEST_BATCH: usize = 64;

// Indices of words. What each side writes is on cache lines of its own.
const BEGUN: usize = 0;
const ANSWERED: usize = 8;
const ITEMS: usize = 9;
const ASLEEP: usize = 10;
const POSTED: usize = 16;
const STAY_AWAKE: usize = 17;
const RECORDS: usize = 18;
const WORDS: usize = RECORDS + LARGEST_BATCH * RECORD_BYTES / 8;

/// Whether memory orders the two sides' writes. Python has no barriers, so except on x86 that takes a system call.
const KEEPS_ORDER: bool = cfg!(target_arch = "x86_64");

pub(super) struct Mailbox {
    file: File,
    memory: MmapRaw,
    /// How many calls had been posted in this tournament before the current batch, and with it.
    batch: std::ops::Range<u64>,
}

impl Mailbox {
    pub fn new() -> io::Result<Mailbox> {
        let file = tempfile::tempfile()?;
        // The zeros are written out, so that a full disk is an error here and not a signal later.
        file.write_all_at(&[0; WORDS * 8], 0)?;
        Ok(Mailbox { memory: MmapRaw::map_raw(&file)?, file, batch: 0..0 })
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    fn words(&self) -> &[AtomicU64; WORDS] {
        // SAFETY: the mapping is page-aligned, `WORDS` long and lives as long as `self`. Any bits
        // are valid, and this process touches them only through these atomics.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    fn read(&self, word: usize) -> u64 {
        self.words()[word].load(Ordering::Acquire)
    }

    /// Resets the mailbox. No worker may be running.
    pub fn clear(&mut self) {
        self.words().iter().for_each(|word| word.store(0, Ordering::Release));
        self.batch = 0..0;
    }

    /// Removes the notes from the file and returns them.
    pub fn take_notes(&self) -> io::Result<Vec<u8>> {
        const START: u64 = WORDS as u64 * 8;
        let mut notes = vec![0; self.file.metadata()?.len().saturating_sub(START) as usize];
        self.file.read_exact_at(&mut notes, START)?;
        self.file.set_len(START)?;
        Ok(notes)
    }

    /// Hands a batch over, and says whether the host seems to be watching for it.
    pub fn post(&mut self, records: impl Iterator<Item = [u8; RECORD_BYTES]>, stay_awake: bool) -> bool {
        self.batch.start = self.batch.end;
        for (index, record) in records.enumerate() {
            let place = &self.words()[RECORDS + index * RECORD_BYTES / 8..][..RECORD_BYTES / 8];
            for (word, bytes) in place.iter().zip(record.as_chunks().0) {
                word.store(u64::from_ne_bytes(*bytes), Ordering::Relaxed);
            }
            self.batch.end += 1;
        }
        self.words()[STAY_AWAKE].store((stay_awake && KEEPS_ORDER).into(), Ordering::Relaxed);
        self.words()[POSTED].store(self.batch.end, Ordering::Release);
        KEEPS_ORDER && self.read(ASLEEP) == 0
    }

    /// Whether the whole batch has been made without a fault.
    pub fn is_answered(&self) -> bool {
        self.read(ANSWERED) == self.batch.end
    }

    /// The items last played, promised and defended.
    pub fn items(&self) -> [Item; 3] {
        let digits = self.read(ITEMS);
        [9, 3, 1].map(|place| Item::ALL[(digits / place % 3) as usize])
    }

    /// The index in the batch of the last call that was begun, if any was.
    pub fn running(&self) -> Option<usize> {
        let call = self.read(BEGUN).checked_sub(1).filter(|call| self.batch.contains(call))?;
        Some((call - self.batch.start) as usize)
    }
}
