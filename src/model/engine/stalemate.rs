//! Passing over the rounds of a world in which nothing can change any more, as when only liars are left.

use super::deciders::Deciders;
use super::topology::Topology;
use super::world::World;

/// One strategy whose agents all tie for no points, in the same number of fights each round.
#[derive(Clone, Copy)]
pub(super) struct Stalemate {
    kind: usize,
    /// The `Pairing::both_moves` of every fight.
    moves: usize,
    /// The fights of a round. One round must be played to count them.
    fights: u64,
}

impl Stalemate {
    pub fn with_fights(self, fights: u64) -> Stalemate {
        Stalemate { fights, ..self }
    }
}

impl<D: Deciders, H: Topology> World<D, H> {
    /// Finds a stalemate, with its fights still to be counted. Deciders that listen must hear of every fight.
    #[inline(never)]
    pub(super) fn find_stalemate(&self) -> Option<Stalemate> {
        let kind = self.census.counts().position(|count| count == self.alive).filter(|_| !D::LISTENS)?;
        let (moves, scoring) = (usize::from((*self.script.own_moves.get(kind)?)?), &self.scoring);
        let is_still = scoring.gains.iter().all(|side| side[moves] == 0)
            && scoring.noise.is_zero()
            && !scoring.ages
            && self.next_event == u32::MAX
            && self.habitat.has_steady_meetings(self.alive)
            // An agent whose birth was blocked tries again after each fight.
            && self.agents.iter().all(|agent| !agent.is_alive() || agent.surplus < scoring.spawn_surplus);
        is_still.then_some(Stalemate { kind, moves, fights: 0 })
    }

    /// Counts the fights of the rounds up to `last`, without playing them.
    pub(super) fn pass_until(&mut self, Stalemate { kind, moves, fights }: Stalemate, last: u32) {
        let fights = fights * u64::from(last - std::mem::replace(&mut self.round, last));
        self.census.moves[moves] += fights;
        let place = 9 * kind * (self.census.totals.len() + 1) + moves;
        self.census.tally.get_mut(place).into_iter().for_each(|tally| *tally += fights);
    }
}
