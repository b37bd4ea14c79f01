//! A world in which points decide no births or deaths, for those who want only its fights.

use super::Script;
use super::census::Census;
use super::deciders::{Cause, Deciders, Event, Halt};
use super::habitat::Habitat;
use super::kernel::MOST_SURPLUS;
use super::rules::Rules;
use super::world::World;
use crate::model::random::Dice;
use crate::model::trust::Audience;

/// Points that keep an agent halfway between death and a birth.
const CREDIT: i64 = 1 << 61;

/// What one agent made in some rounds of fights.
#[derive(Clone, Copy)]
pub(crate) struct Takings {
    pub kind: usize,
    pub points: f64,
    pub fights: u32,
    /// Whether the agent died of a fault. It must then be renewed.
    pub has_faulted: bool,
}

/// A full world whose agents change only when they are renewed.
pub(crate) trait Arena {
    /// Switches the life cycle off. It must be called first.
    fn open(&mut self) -> Result<(), Halt>;

    /// Begins the next round with its events. Its fights begin with migration.
    fn next_round(&mut self) -> Result<(), Halt>;

    /// Plays so many `rounds` of fights, and fills `takings` by slot.
    fn fight(&mut self, rounds: u32, takings: &mut Vec<Takings>) -> Result<(), Halt>;

    /// Replaces the agent in `slot` with a newborn. Only a change of strategy or a fault counts as a death and a birth.
    fn renew(&mut self, slot: u32, kind: usize) -> Result<(), Halt>;

    /// Fills `slots` with the neighbours of `slot`. Returns false in a crowd, where all others are its neighbours.
    fn list_neighbours(&self, slot: u32, slots: &mut Vec<u32>) -> bool;

    fn dice(&mut self) -> &mut Dice;

    fn rules(&self) -> &Rules;

    fn script(&self) -> &Script;

    fn census(&self) -> &Census;

    fn cells(&self) -> Vec<u8>;

    fn audience(&self) -> Option<&Audience<'_>>;

    fn close(&mut self) -> Result<(), Halt>;
}

/// The most fights that an agent may have in one call of [`Arena::fight`], if no fight moves more than so many `units`.
pub(crate) fn most_fights_in_arena(units: f64) -> f64 {
    f64::from(Rules::MOST).min(CREDIT as f64 / 4.0 / units)
}

impl<D: Deciders, H: Habitat> Arena for World<D, H> {
    fn open(&mut self) -> Result<(), Halt> {
        let scoring = &mut self.scoring;
        (scoring.credit, scoring.start_points) = (CREDIT, CREDIT + self.rules.start_units());
        // Age counts each agent's fights.
        (scoring.spawn_surplus, scoring.ages, scoring.life) = (MOST_SURPLUS, true, i32::MAX);
        self.set_alive(self.alive);
        self.deciders.flush_events()
    }

    fn next_round(&mut self) -> Result<(), Halt> {
        self.begin_round()
    }

    fn fight(&mut self, rounds: u32, takings: &mut Vec<Takings>) -> Result<(), Halt> {
        let (start, life, unit) =
            (self.scoring.start_points, self.scoring.life, self.rules.units_in_a_point());
        self.agents.iter_mut().for_each(|agent| (agent.surplus, agent.life) = (start - 1, life));
        (0..rounds).try_for_each(|_| self.check_cancel().and_then(|()| self.play_meetings()))?;
        takings.clear();
        takings.extend(self.agents.iter().map(|agent| Takings {
            kind: D::kind(&agent.state),
            points: (agent.points() - start) as f64 / unit,
            fights: (life - agent.life) as u32,
            has_faulted: !agent.is_alive(),
        }));
        Ok(())
    }

    fn renew(&mut self, slot: u32, kind: usize) -> Result<(), Halt> {
        let is_alive = self.agents[slot as usize].is_alive();
        match is_alive {
            true if self.kind(slot) == kind => self.record_event(slot, Event::Died(Cause::Displaced)),
            true => self.count_death(slot, Cause::Displaced),
            false => {}
        }
        self.census.totals[kind].births += u64::from(!is_alive || self.kind(slot) != kind);
        self.found(slot, kind);
        self.deciders.flush_events()
    }

    fn list_neighbours(&self, slot: u32, slots: &mut Vec<u32>) -> bool {
        slots.clear();
        self.habitat.list_neighbours(slot, slots);
        H::IS_SPATIAL
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn script(&self) -> &Script {
        &self.script
    }

    fn census(&self) -> &Census {
        &self.census
    }

    fn cells(&self) -> Vec<u8> {
        self.occupants()
    }

    fn audience(&self) -> Option<&Audience<'_>> {
        self.deciders.audience()
    }

    fn close(&mut self) -> Result<(), Halt> {
        self.deciders.end_tournament(&self.agents)
    }
}
