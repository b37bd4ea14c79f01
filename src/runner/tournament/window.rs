//! Following a tournament through every round of the window that its measures are taken over.

use super::rounds::RoundState;
use crate::results::record::Standing;
use crate::scenario::setup::Setup;

pub(super) struct Window {
    /// Where each half begins, and the round after the last. Of an odd number, the second half has more.
    bounds: [u32; 3],
    /// The fights, lies and trusts before the window, or until it begins, before the latest round.
    before: [u64; 3],
}

impl Window {
    pub fn new(setup: &Setup) -> Window {
        let (first, end) = (setup.measuring.from_round, setup.stop.rounds + 1);
        Window { bounds: [first, first + (end - first) / 2, end], before: [0; 3] }
    }

    /// Takes any round but the last. `sums` has each strategy's shares so far, added up for each half.
    #[inline]
    pub fn add(&mut self, round: u32, state: &impl RoundState, sums: &mut [[f64; 2]]) {
        if round < self.bounds[0] {
            self.before = state.census().map_or([0; 3], |census| census.honesty());
            return;
        }
        let (half, total) =
            (usize::from(round >= self.bounds[1]), f64::from(state.counts().sum::<u32>().max(1)));
        sums.iter_mut().zip(state.counts()).for_each(|(sums, count)| sums[half] += f64::from(count) / total);
    }

    /// Takes the last round, whose shares hold to the end. Returns the window's fights, lies and trusts.
    pub fn finish(
        &self,
        round: u32,
        state: &impl RoundState,
        sums: &[[f64; 2]],
        standings: &mut [Standing],
    ) -> [u64; 3] {
        let rounds_from = |start: u32| {
            [0, 1].map(|half| f64::from(self.bounds[half + 1].saturating_sub(start.max(self.bounds[half]))))
        };
        let (lengths, left, total) =
            (rounds_from(0), rounds_from(round), f64::from(state.counts().sum::<u32>().max(1)));
        for ((standing, sums), count) in standings.iter_mut().zip(sums).zip(state.counts()) {
            let [first, second] = [0, 1].map(|half| sums[half] + left[half] * (f64::from(count) / total));
            standing.dominance = (first + second) / (lengths[0] + lengths[1]);
            standing.trend =
                if lengths[0] > 0.0 { (second / lengths[1] - first / lengths[0]) as f32 } else { 0.0 };
        }
        let now = state.census().map_or([0; 3], |census| census.honesty());
        std::array::from_fn(|column| now[column] - self.before[column])
    }
}
