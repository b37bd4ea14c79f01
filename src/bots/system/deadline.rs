//! Time limits, by a clock that stands still whenever rockbluff does.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// How often a wait looks at the clock, the cancel flag and the child's state.
pub(super) const GLANCE: Duration = Duration::from_millis(20);
/// A longer gap between two looks at the clock means that the thread was suspended, or not waiting.
const LONGEST_GAP: Duration = GLANCE.saturating_mul(3);
/// The time that a longer gap counts for, so that a limit runs out even on a machine that always lags.
const COUNTED_GAP: Duration = Duration::from_millis(1);

thread_local! {
    /// The last look, and the time counted until then. A wait for one child runs down all limits.
    static CLOCK: Cell<(Instant, Duration)> = Cell::new((Instant::now(), Duration::ZERO));
}

fn counted_time() -> Duration {
    let ((last_look, before), now) = (CLOCK.get(), Instant::now());
    let gap = now - last_look;
    let counted = before + if gap > LONGEST_GAP { COUNTED_GAP } else { gap };
    CLOCK.set((now, counted));
    counted
}

/// A time limit that has begun to run. It belongs to the thread that made it.
#[derive(Clone, Copy)]
pub(in crate::bots) struct Deadline(Duration);

impl Deadline {
    pub fn after(limit: Duration) -> Deadline {
        Deadline(counted_time().saturating_add(limit))
    }

    /// Whether the time is up. A wait must call this about once a [`GLANCE`].
    pub fn has_passed(self) -> bool {
        counted_time() >= self.0
    }
}
