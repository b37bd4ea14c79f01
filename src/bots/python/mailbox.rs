//! The memory that rockbluff shares with a Python host. `host/calls.py` has the same layout.
//!
//! The transcript of a host that leads comes after the words. The host appends its notes to the same file.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use memmap2::{MmapOptions, MmapRaw};

use crate::bots::call::RECORD_BYTES;
use crate::model::game::Item;

pub(super) const LARGEST_BATCH: usize = 64;

// Indices of words. What each side writes is on cache lines of its own.
const BEGUN: usize = 0;
const ROUND: usize = 2;
const ANSWERED: usize = 8;
const ITEMS: usize = 9;
const ASLEEP: usize = 10;
const POSTED: usize = 16;
const STAY_AWAKE: usize = 17;
const RECORDS: usize = 18;
const WORDS: usize = RECORDS + LARGEST_BATCH * RECORD_BYTES / 8;

/// The calls that a leader makes between two pauses. They take some 20 ms.
pub(super) const TRANSCRIPT_BYTES: usize = 1 << 16;
const BYTES: usize = WORDS * 8 + TRANSCRIPT_BYTES;

/// Whether memory orders the two sides' writes. Python has no barriers, so except on x86 that takes a system call.
const KEEPS_ORDER: bool = cfg!(target_arch = "x86_64");

/// How many calls a leader has begun and transcribed, and the last round that it has played.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LeaderProgress {
    pub begun: u64,
    pub transcribed: u64,
    round: u64,
}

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
        file.write_all_at(&vec![0; BYTES], 0)?;
        Mailbox::of(file)
    }

    /// Maps the `file` of a mailbox that exists.
    pub fn of(file: File) -> io::Result<Mailbox> {
        Ok(Mailbox { memory: MmapOptions::new().len(BYTES).map_raw(&file)?, file, batch: 0..0 })
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    #[inline(always)]
    fn words(&self) -> &[AtomicU64; WORDS] {
        // SAFETY: the mapping is page-aligned, longer than `WORDS` and lives as long as `self`. Any bits
        // are valid, and this process touches them only through these atomics.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    #[inline(always)]
    fn transcript(&self, call: u64) -> &AtomicU8 {
        // SAFETY: as for `words`, after which the mapping has `TRANSCRIPT_BYTES` more.
        unsafe { &*self.memory.as_ptr().add(WORDS * 8 + call as usize % TRANSCRIPT_BYTES).cast() }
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
        const START: u64 = BYTES as u64;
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

    /// Says, as the leader, that the call with this number from 0 has begun.
    #[inline(always)]
    pub fn begin_call(&self, call: u64) {
        self.words()[BEGUN].store(call + 1, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn transcribe(&self, call: u64, byte: u8) {
        self.transcript(call).store(byte, Ordering::Relaxed);
        self.words()[ANSWERED].store(call + 1, Ordering::Release);
    }

    /// Whether the follower wants no more of the tournament. The only record that it ever posts says so.
    #[inline(always)]
    pub fn is_called_off(&self) -> bool {
        self.words()[POSTED].load(Ordering::Relaxed) != 0
    }

    pub fn set_round(&self, round: u32) {
        self.words()[ROUND].store(round.into(), Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn transcribed(&self, call: u64) -> u8 {
        self.transcript(call).load(Ordering::Relaxed)
    }

    pub fn leader_progress(&self) -> LeaderProgress {
        LeaderProgress { transcribed: self.read(ANSWERED), begun: self.read(BEGUN), round: self.read(ROUND) }
    }

    /// The index in the batch of the last call that was begun, if any was.
    pub fn running(&self) -> Option<usize> {
        let call = self.read(BEGUN).checked_sub(1).filter(|call| self.batch.contains(call))?;
        Some((call - self.batch.start) as usize)
    }
}
