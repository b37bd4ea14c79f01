//! A tournament, round by round.

use super::deciders::{Deciders, Halt};
use super::ending::{End, Stop, StopCheck};
use super::loops::{Certain, General, Loop, Single};
use super::topology::Topology;
use super::world::World;

/// A topology, and the schedule by which its agents meet.
pub(crate) trait Habitat: Topology + Sized {
    /// Plays one round. `L` is only passed on to the meetings.
    fn play_round<D: Deciders, L: Loop>(world: &mut World<D, Self>) -> Result<(), Halt>;
}

impl<D: Deciders, H: Habitat> World<D, H> {
    /// Plays to the end. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(&mut self, stop: Stop, mut watch: impl FnMut(&Self, Option<End>)) -> Result<End, Halt> {
        let mut stop_check = StopCheck::new(stop, self.census.counts(), self.rules.mutation > 0.0);
        let is_certain = self.scoring.noise.is_zero() && self.deciders.is_certain();
        self.deciders.flush_events()?;
        watch(self, None);
        loop {
            self.check_cancel()?;
            self.round += 1;
            if self.rules.bouts > 1 {
                H::play_round::<D, General>(self)?;
            } else if D::MAY_BE_CERTAIN && is_certain {
                H::play_round::<D, Certain>(self)?;
            } else {
                H::play_round::<D, Single>(self)?;
            }
            let end = stop_check.end_after(self.round, self.census.counts());
            watch(self, end);
            if let Some(end) = end {
                self.deciders.end_tournament(&self.agents)?;
                return Ok(end);
            }
        }
    }
}
