//! A tournament, round by round.

use super::deciders::{Deciders, Halt};
use super::ending::{End, Stop, StopCheck};
use super::loops::{Certain, General, Loop, Single};
use super::topology::Topology;
use super::world::World;

/// The rounds between two looks for a stalemate.
const ROUNDS_BETWEEN_LOOKS: u32 = 16;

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
        if self.round == self.next_event {
            self.intervene()?;
        }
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

    /// Plays to the end. `watch` sees round 0 and later ones, and is told of the last. It returns the next round that it
    /// must see. Rounds before that one are passed over only in a stalemate.
    pub fn play(
        &mut self,
        stop: Stop,
        mut watch: impl FnMut(&Self, Option<End>) -> u32,
    ) -> Result<End, Halt> {
        let mut stop_check = StopCheck::new(stop, self.census.counts(), self.rules.mutation, &self.script);
        self.deciders.flush_events()?;
        let (mut wanted, mut stalemate) = (watch(self, None), None);
        loop {
            if let Some(stalemate) = stalemate {
                self.check_cancel()?;
                self.pass_until(stalemate, wanted.clamp(self.round + 1, stop_check.next_look(self.round)));
            } else {
                self.begin_round()?;
                let found =
                    self.round.is_multiple_of(ROUNDS_BETWEEN_LOOKS).then(|| self.find_stalemate()).flatten();
                let before = found.map(|found| (found, self.census.fights()));
                self.play_meetings()?;
                stalemate = before.map(|(found, before)| found.with_fights(self.census.fights() - before));
            }
            let end = stop_check.end_after(self.round, self.census.counts());
            wanted = watch(self, end);
            if let Some(end) = end {
                self.deciders.end_tournament(&self.agents)?;
                return Ok(end);
            }
        }
    }
}
