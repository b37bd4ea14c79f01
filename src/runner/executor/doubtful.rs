//! Holding back chunks whose faults may come from a signal that is about to stop rockbluff too.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::shard::Batch;
use crate::error::{Cancel, Result};

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// One thread's chunks in doubt, each with the time at which that ends. The thread plays on meanwhile.
pub(super) struct Doubtful<'a> {
    /// The flag that a signal sets. The threads' own flag follows it only later.
    interruption: &'a Cancel,
    chunks: VecDeque<(Instant, Batch, Vec<u8>)>,
    end: Option<Instant>,
}

impl<'a> Doubtful<'a> {
    pub fn new(interruption: &'a Cancel) -> Doubtful<'a> {
        Doubtful { interruption, chunks: VecDeque::new(), end: None }
    }

    /// Notes doubt until `end`, over a chunk or over a game that failed.
    pub fn add(&mut self, end: Instant, chunk: Option<(Batch, Vec<u8>)>) {
        self.end = self.end.max(Some(end));
        self.chunks.extend(chunk.map(|(batch, chunk)| (end, batch, chunk)));
    }

    /// When the doubt ends, if it has not. It covers later chunks too, which may use payoffs that a fault has changed.
    pub fn outstanding(&self) -> Option<Instant> {
        self.end.filter(|&end| Instant::now() < end)
    }

    /// The next chunk whose doubt has ended without an interruption.
    pub fn take_cleared(&mut self) -> Option<(Batch, Vec<u8>)> {
        let is_cleared = self.chunks.front()?.0 <= Instant::now() && !self.interruption.is_set();
        is_cleared.then(|| self.chunks.pop_front())?.map(|(_, batch, chunk)| (batch, chunk))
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
