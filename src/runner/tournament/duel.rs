//! Duels between two strategies, and the points that each side makes in them.

use std::cmp::Reverse;

use super::life_cycle::{LifeCycle, Observers};
use super::rounds::Played;
use super::worker::Worker;
use super::worlds::{Itinerary, WorldDriver};
use crate::error::Result;
use crate::model::engine::{Habitat, Halt, Rules, World};
use crate::model::game::Payoffs;
use crate::model::strategy::machines::HasMachines;
use crate::results::record::exchange;
use crate::scenario::setup::Setup;

#[derive(Clone, Copy)]
pub(crate) struct PlayedDuel {
    pub fights: u32,
    pub points: Payoffs,
}

/// Fights, and the net units made in them.
type DuelScore = [i128; 2];

/// The opener's score and the other's. A strategy that meets itself has both agents' score twice.
pub(crate) type DuelScores = Played<[DuelScore; 2]>;

impl WorldDriver for PlayedDuel {
    type Output = [DuelScore; 2];

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<[DuelScore; 2], Halt> {
        world.duel(self.fights)?;
        let strategies = world.census.totals.len();
        Ok([[0, strategies - 1], [strategies - 1, 0]].map(|pair| {
            let [fights, gained, lost] = exchange(
                &world.census.tally,
                strategies,
                &Rules { points: self.points, ..Rules::CLASSIC },
                0.0,
                pair,
            );
            [fights, gained - lost]
        }))
    }

    fn itinerary(&self) -> Option<Itinerary> {
        Some(Itinerary::Duel { fights: self.fights })
    }
}

/// A replicate of a pair is two duels, one opened by each, so that neither gains by its name.
pub(crate) fn legs(setup: &Setup, [own, foe]: [usize; 2]) -> [Setup; 2] {
    let leg = |counts: &[(usize, u32)]| {
        let mut setup = setup.narrowed(counts);
        // Rules that affect no duel are left out, so that they do not change its seed.
        setup.rules = Rules { capacity: 2, ..setup.rules.of_a_fight() };
        (setup.space, setup.process, setup.record.behaviour) = (None, None, true);
        setup
    };
    match own == foe {
        true => [leg(&[(own, 2)]), leg(&[(own, 2)])],
        false => [leg(&[(own, 1), (foe, 1)]), leg(&[(foe, 1), (own, 1)])],
    }
}

impl PlayedDuel {
    pub fn play(mut self, leg: &LifeCycle, replicate: u32, worker: &mut Worker) -> Result<DuelScores> {
        leg.play(replicate, worker, Observers::default(), &mut self)
    }

    /// Each side's points a fight before costs, over both legs. Against itself, a strategy has the mean of its two agents.
    pub fn mean_points(&self, legs: [&DuelScores; 2], is_against_itself: bool) -> [f64; 2] {
        let fights = f64::from(self.fights) * if is_against_itself { 4.0 } else { 2.0 };
        [0, 1].map(|side| {
            let places = if is_against_itself { [0, 0] } else { [side, 1 - side] };
            let units = [0, 1].map(|leg| self.units(legs[leg], places[leg], is_against_itself));
            self.points.to_points((units[0] + units[1]) as f64) / fights
        })
    }

    /// What `side`, 0 for the opener, gets for the fights after the first `played`. Each is scored as the outcome that
    /// is worst for the `culprit`, and among those, best for the other.
    fn forfeit(&self, played: i128, side: usize, culprit: usize) -> i128 {
        let [opener_attacks, opener_defends] =
            [1, 0].map(|odd| (i128::from(self.fights) + odd) / 2 - (played + odd) / 2);
        let worst = |attacker: usize| {
            let role = |side: usize| usize::from(side != attacker);
            let outcomes = (0..9).map(|moves| self.points.score(moves / 3, moves % 3));
            let gains =
                outcomes.min_by_key(|gains| (gains[role(culprit)], Reverse(gains[1 - role(culprit)])));
            gains.map_or(0, |gains| i128::from(gains[role(side)]))
        };
        opener_attacks * worst(0) + opener_defends * worst(1)
    }

    /// The net units of `side` in a whole duel. Against itself, a strategy has the sum of both agents'.
    fn units(&self, played: &DuelScores, side: usize, is_against_itself: bool) -> i128 {
        let [fights, units] = played.output[side];
        if played.faults.is_empty() {
            units
        } else if is_against_itself {
            units + self.forfeit(fights / 2, 0, 0) + self.forfeit(fights / 2, 1, 1)
        } else {
            let has_faulted = played.faults.iter().any(|found| found.kind == side);
            units + self.forfeit(fights, side, if has_faulted { side } else { 1 - side })
        }
    }
}
