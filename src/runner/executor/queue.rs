//! Handing out batches so that all threads finish together, without knowing what a tournament costs.
//!
//! A claim is a part of what is left, so claims shrink toward the end. A thread that finds its claim slow
//! gives the rest back.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::shard::Batch;
use crate::error::Cancel;

struct QueueState<I> {
    fresh: I,
    /// The batches that were given back or split off. They are handed out first.
    returned: Vec<Batch>,
    unclaimed: u64,
    claims_out: usize,
}

pub(super) struct Queue<I> {
    state: Mutex<QueueState<I>>,
    changed: Condvar,
    threads: u64,
}

impl<I: Iterator<Item = Batch>> Queue<I> {
    pub fn new(batches: I, tournaments: u64, threads: usize) -> Self {
        let state =
            QueueState { fresh: batches, returned: Vec::new(), unclaimed: tournaments, claims_out: 0 };
        Queue { state: Mutex::new(state), changed: Condvar::new(), threads: threads as u64 }
    }

    /// The next batch. While there is none but others may give some back, this waits.
    pub fn claim(&self, cancel: &Cancel) -> Option<Batch> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        while !cancel.is_set() {
            if let Some(mut batch) = state.returned.pop().or_else(|| state.fresh.next()) {
                let fair = state.unclaimed.div_ceil(2 * self.threads - 1).min(batch.replicates.len() as u64);
                let rest = batch.replicates.start + fair as u32..batch.replicates.end;
                batch.replicates.end = rest.start;
                if !rest.is_empty() {
                    state.returned.push(Batch { point: batch.point, replicates: rest });
                }
                state.unclaimed -= fair;
                state.claims_out += 1;
                return Some(batch);
            }
            if state.claims_out == 0 {
                break;
            }
            let waited = self.changed.wait_timeout(state, Duration::from_millis(50));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Ends a claim, and takes back the batch of it that was not played.
    pub fn release(&self, Batch { point, replicates }: Batch) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.claims_out -= 1;
        state.unclaimed += replicates.len() as u64;
        // In halves, so that an idle thread gets some of it.
        let middle = replicates.start + if self.threads > 1 { replicates.len() as u32 / 2 } else { 0 };
        let halves =
            [middle..replicates.end, replicates.start..middle].into_iter().filter(|half| !half.is_empty());
        state.returned.extend(halves.map(|replicates| Batch { point, replicates }));
        self.changed.notify_all();
    }
}
