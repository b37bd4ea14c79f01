//! A tournament, round by round.

use super::deciders::{Deciders, Halt};
use super::ending::{End, Stop, StopCheck};
use super::loops::{Certain, General, Loop, Single};
use super::topology::Topology;
use super::world::World;

/// A topology, and the schedule by which its agents meet.
pub(crate) trait Habitat: Topology + Sized {
    /// Makes the next `play_round` begin with migration, where there is any. A process plays several in each of its rounds.
    fn begin_round(&mut self) {}

    /// Plays one round. `L` is only passed on to the meetings.
    fn play_round<D: Deciders, L: Loop>(world: &mut World<D, Self>) -> Result<(), Halt>;
}

impl<D: Deciders, H: Habitat> World<D, H> {
    #[inline(always)]
    pub(super) fn begin_round(&mut self) -> Result<(), Halt> {
        self.round += 1;
        self.habitat.begin_round();
        self.check_cancel()
    }

    /// Plays a round's meetings, in the quickest loop that the rules allow.
    pub(super) fn play_meetings(&mut self) -> Result<(), Halt> {
        if self.rules.bouts > 1 {
            H::play_round::<D, General>(self)
        } else if D::MAY_BE_CERTAIN && self.scoring.noise.is_zero() && self.deciders.is_certain() {
            H::play_round::<D, Certain>(self)
        } else {
            H::play_round::<D, Single>(self)
        }
    }

    /// For each cell 0, or its occupant's strategy plus one.
    pub fn occupants(&self) -> Vec<u8> {
        let occupant =
            |slot: u32| if self.agents[slot as usize].is_alive() { self.kind(slot) as u8 + 1 } else { 0 };
        self.habitat.cells().map(occupant).collect()
    }

    /// Plays to the end. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(&mut self, stop: Stop, mut watch: impl FnMut(&Self, Option<End>)) -> Result<End, Halt> {
        let mut stop_check = StopCheck::new(stop, self.census.counts(), self.rules.mutation > 0.0);

        self.deciders.flush_events()?;
        watch(self, None);
        loop {
            self.begin_round()?;
            self.play_meetings()?;
            let end = stop_check.end_after(self.round, self.census.counts());
            watch(self, end);
            if let Some(end) = end {
                self.deciders.end_tournament(&self.agents)?;
                return Ok(end);
            }
        }
    }
}
