//! Taking the luck of noise out of a duel's points.
//!
//! Each fight counts with the points that its chosen moves earn on average over all slips. The agents still react to
//! the slips that happened, so the mean stays the same, and far fewer duels are needed to find it.

use std::cell::Cell;

use super::duel::{DuelScores, PlayedDuel};
use super::life_cycle::{LifeCycle, Observers};
use super::worker::Worker;
use super::worlds::{Itinerary, WorldDriver};
use crate::error::Result;
use crate::model::engine::{Habitat, Halt, World};
use crate::model::game::Move;
use crate::model::strategy::machine::Odds;
use crate::model::strategy::machines::HasMachines;
use crate::model::strategy::mixed::FightTrace;

/// A duel that resets its luck, since with outside agents it may start again.
struct SlipLuck<'a>(PlayedDuel, &'a Cell<[f64; 2]>);

impl WorldDriver for SlipLuck<'_> {
    type Output = <PlayedDuel as WorldDriver>::Output;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<Self::Output, Halt> {
        self.1.take();
        self.0.drive(world)
    }

    fn itinerary(&self) -> Option<Itinerary> {
        self.0.itinerary()
    }
}

impl PlayedDuel {
    /// The units that the attacker and the defender can expect from their `chosen` moves under this `noise`.
    fn expected_gains(&self, chosen: [Move; 2], noise: f64) -> [f64; 2] {
        let played = chosen.map(|own| Odds::only(own.into()).played(self.points.actions, noise));
        let chance = |own: Move, role: usize| played[role][usize::from(own)];
        let part = |moves: Move, role: usize| {
            let (attack, defence) = (moves / 3, moves % 3);
            chance(attack, 0) * chance(defence, 1) * f64::from(self.points.score(attack, defence)[role])
        };
        [0, 1].map(|role| (0..9).map(|moves| part(moves, role)).sum())
    }

    /// Plays a duel, and also returns the points that slips gave each of the leg's strategies beyond their average.
    pub(super) fn play_with_luck(
        self,
        leg: &LifeCycle,
        replicate: u32,
        worker: &mut Worker,
    ) -> Result<(DuelScores, [f64; 2])> {
        let (noise, luck) = (leg.setup.rules.noise, Cell::new([0.0; 2]));
        let mut tracer = |&FightTrace { fight, seats, chosen, .. }: &FightTrace| {
            if let Some([attack, defence]) = fight.moves {
                let mut sums = luck.get();
                for (role, expected) in self.expected_gains(chosen, noise).into_iter().enumerate() {
                    sums[seats[role].kind] += f64::from(self.points.score(attack, defence)[role]) - expected;
                }
                luck.set(sums);
            }
            Ok(())
        };
        let observers = Observers { tracer: Some(&mut tracer as _).filter(|_| noise > 0.0), wire: None };
        let scores = leg.play(replicate, worker, observers, &mut SlipLuck(self, &luck))?;
        Ok((scores, luck.get().map(|units| self.points.to_points(units))))
    }
}
