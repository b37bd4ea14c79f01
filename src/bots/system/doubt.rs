//! Doubt over whether a fault was the agent's own.
//!
//! A scheduler or a shutdown signals each process of a job in turn, so an agent can fail before the same signal
//! reaches rockbluff. Whatever was played then must not be saved until the signal has had time to arrive.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The signals that end a job.
const ENDING_SIGNALS: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM];
/// A shell or Java that gets a signal exits with this status plus the signal's number.
const SIGNAL_STATUS: i32 = 128;

const AFTER_A_SIGNAL: Duration = Duration::from_secs(1);
/// An agent may catch the signal and exit with any status. Broken agents exit too, so this wait is shorter.
pub(super) const AFTER_AN_EXIT: Duration = Duration::from_millis(400);
/// An agent may also catch the signal and give a wrong reply, or raise an exception.
pub(in crate::bots) const AFTER_A_FAULT: Duration = Duration::from_millis(50);

thread_local! {
    /// When the doubt over this thread's agents ends.
    static END: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub(in crate::bots) fn raise(wait: Duration) {
    END.set(END.get().max(Some(Instant::now() + wait)));
}

/// Raises doubt if a child's terminating `signal` or exit `status` shows a signal that ends jobs.
pub(super) fn raise_if_signalled(signal: Option<i32>, status: Option<i32>) {
    let signal = signal.or(status.map(|status| status - SIGNAL_STATUS));
    if signal.is_some_and(|signal| ENDING_SIGNALS.contains(&signal)) {
        raise(AFTER_A_SIGNAL);
    }
}

/// When the doubt ends, if any was raised on this thread since the last call.
pub(in crate::bots) fn take() -> Option<Instant> {
    END.take()
}
