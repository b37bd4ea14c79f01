//! Waiting for a quick reply without going to sleep, for as long as that pays.
//!
//! Waking a sleeping core takes longer than most agents think. But spinning only helps while the
//! other side has a core of its own, so each miss makes the next attempt rarer.

use std::time::{Duration, Instant};

const LONGEST_SPIN: Duration = Duration::from_micros(60);
const LONGEST_PAUSE: u32 = 256;

#[derive(Default)]
pub(in crate::bots) struct Spinner {
    /// How many waits go without spinning after a miss.
    pause: u32,
    pause_left: u32,
}

impl Spinner {
    /// Whether the next wait will spin.
    pub fn is_eager(&self) -> bool {
        self.pause_left == 0
    }

    /// Returns when `is_ready` holds or it is time to sleep instead.
    pub fn spin(&mut self, mut is_ready: impl FnMut() -> bool) {
        if !self.is_eager() {
            self.pause_left -= 1;
            return;
        }
        // A reply that is ready at once means that the other side ran in our place, which is a miss too.
        let mut hit = false;
        if !is_ready() {
            let start = Instant::now();
            while !hit && start.elapsed() < LONGEST_SPIN {
                std::hint::spin_loop();
                hit = is_ready();
            }
        }
        self.pause = if hit { self.pause / 2 } else { (2 * self.pause + 1).min(LONGEST_PAUSE) };
        self.pause_left = if hit { 0 } else { self.pause / 2 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spinning_that_never_pays_becomes_rare_but_is_still_tried() {
        let mut spinner = Spinner::default();
        let spins = (0..2000).filter(|_| {
            let was_eager = spinner.is_eager();
            spinner.spin(|| false);
            was_eager
        });
        assert!((10..40).contains(&spins.count()));
    }
}
