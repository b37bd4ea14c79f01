//! Events in the life cycle: new rules, and agents that are removed or added.

use std::sync::Arc;

use super::deciders::{Cause, Deciders, Event, Halt};
use super::kernel::Scoring;
use super::script::{Intervention, Quota, Regime};
use super::topology::Topology;
use super::world::World;
use crate::model::random::Chance;

impl<D: Deciders, H: Topology> World<D, H> {
    /// Carries out the events of the round that is about to be played.
    #[cold]
    #[inline(never)]
    pub(super) fn intervene(&mut self) -> Result<(), Halt> {
        let script = Arc::clone(&self.script);
        let later = &script.events[script.events.partition_point(|event| event.round < self.round)..];
        let (due, later) = later.split_at(later.partition_point(|event| event.round == self.round));
        self.next_event = later.first().map_or(u32::MAX, |event| event.round);
        self.census.transfers.resize(self.census.totals.len(), [0; 2]);
        for event in due {
            self.check_cancel()?;
            event.regime.inspect(|regime| self.adopt(regime));
            event.removals.iter().for_each(|&(kind, quota)| self.remove(kind, quota));
            self.add(event);
            self.deciders.flush_events()?;
        }
        self.census.after_events = self.census.counts().collect();
        Ok(())
    }

    fn adopt(&mut self, Regime { rules, migration, .. }: &Regime) {
        let Scoring { gains, noise, .. } = Scoring::new(rules);
        (self.scoring.gains, self.scoring.noise, self.mutation) = (gains, noise, Chance::new(rules.mutation));
        self.rules = *rules;
        self.habitat.set_migration(*migration);
        self.deciders.adopt(rules);
    }

    fn remove(&mut self, kind: usize, quota: Quota) {
        let mut slots = Vec::new();
        self.list_living(&mut slots);
        slots.retain(|&slot| self.kind(slot) == kind);
        let count = quota.of(slots.len() as u32) as usize;
        for &slot in &*self.dice.choose(&mut slots, count) {
            self.census.transfer(kind, [0, 1]);
            self.record_event(slot, Event::Died(Cause::Displaced));
            self.empty(slot);
        }
    }

    fn add(&mut self, event: &Intervention) {
        // Agents are named in this order, and names must not give strategies away.
        let mut newcomers = event.newcomers();
        self.dice.shuffle(&mut newcomers);
        let vacant = newcomers.len().min((self.rules.capacity - self.alive) as usize);
        let mut living = Vec::new();
        if vacant < newcomers.len() {
            self.list_living(&mut living);
        }
        let vacancies = self.habitat.vacancies(vacant, self.agents.len() as u32, &mut self.dice);
        let victims = &*self.dice.choose(&mut living, newcomers.len() - vacant);
        victims.iter().for_each(|&slot| self.count_death(slot, Cause::Displaced));
        for (&slot, kind) in vacancies.iter().chain(victims).zip(newcomers) {
            self.census.transfer(kind.into(), [1, 0]);
            self.found(slot, kind.into());
        }
    }
}
