//! The life cycle: founders, births and deaths.

use std::sync::Arc;

use super::cache::reserve;
use super::census::Census;
use super::deciders::{AgentRecord, Cause, DEAD, Deciders, Event, Halt};
use super::kernel::{MOST_SURPLUS, Scoring};
use super::pairing::Pairing;
use super::rules::{Rules, WhenFull};
use super::topology::Topology;
use super::{Script, spare};
use crate::error::Cancel;
use crate::model::random::{Chance, Dice};

/// Who died and who spawned after a fight. Side 0 is the attacker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LifeEvents(u32);

impl LifeEvents {
    pub const NOTHING: LifeEvents = LifeEvents(0);

    pub fn death(side: usize) -> LifeEvents {
        LifeEvents(1 << side)
    }

    fn birth(side: usize) -> LifeEvents {
        LifeEvents(4 << side)
    }

    pub fn and(self, other: LifeEvents) -> LifeEvents {
        LifeEvents(self.0 | other.0)
    }

    pub fn died(self, side: usize) -> bool {
        self.0 & LifeEvents::death(side).0 != 0
    }

    pub fn spawned(self, side: usize) -> bool {
        self.0 & LifeEvents::birth(side).0 != 0
    }

    pub fn is_fatal(self) -> bool {
        self.died(0) | self.died(1)
    }
}

/// One tournament in progress.
pub(crate) struct World<D: Deciders, H> {
    pub deciders: D,
    pub habitat: H,
    pub census: Census,
    pub agents: Vec<AgentRecord<D::StrategyState>>,
    pub round: u32,
    pub(super) rules: Rules,
    pub(super) scoring: Scoring,
    pub(super) dice: Dice,
    pub(super) alive: u32,
    /// The latest fight's moves, kept only for deciders that listen.
    pub(super) latest: Pairing,
    pub(super) script: Arc<Script>,
    /// The round of the next event, or the greatest number if there is none.
    pub(super) next_event: u32,
    cancel: Arc<Cancel>,
    pub(super) mutation: Chance,
}

impl<D: Deciders, H> Drop for World<D, H> {
    fn drop(&mut self) {
        spare::keep(&mut self.agents);
    }
}

impl<D: Deciders, H: Topology> World<D, H> {
    /// A world of founders, as many of each strategy as the `census` says.
    pub fn new(
        rules: &Rules,
        script: &Arc<Script>,
        mut census: Census,
        deciders: D,
        habitat: H,
        dice: Dice,
        cancel: &Arc<Cancel>,
    ) -> Self {
        if rules.when_full == WhenFull::Block {
            census.blocked.resize(census.tally.len(), [0; 2]);
        }
        let alive = census.counts().sum();
        let mut founders = Vec::with_capacity(alive as usize);
        for (kind, count) in script.unplaced(census.counts()).into_iter().enumerate() {
            founders.extend(std::iter::repeat_n(Some(kind as u8), count as usize));
        }

        let (mutation, cancel) = (Chance::new(rules.mutation), cancel.clone());
        let mut world = World {
            deciders,
            habitat,
            census,
            agents: Vec::new(),
            round: 0,
            rules: *rules,
            scoring: Scoring::new(rules),
            dice,
            alive,
            latest: Pairing::default(),
            script: script.clone(),
            next_event: script.events.first().map_or(u32::MAX, |event| event.round),
            cancel,
            mutation,
        };
        world.set_alive(alive);
        // Agents are named in this order, and names must not give strategies away.
        world.habitat.place_founders(&mut founders, script, &mut world.dice);
        let mut agents = spare::take_empty();
        reserve(&mut agents, founders.len());
        agents.extend(founders.iter().enumerate().map(|(slot, founder)| {
            founder.map_or_else(AgentRecord::default, |kind| world.newborn(slot as u32, kind.into(), None))
        }));
        world.agents = agents;
        for slot in (0..founders.len()).filter(|&slot| D::LISTENS && founders[slot].is_some()) {
            world.record_event(slot as u32, Event::Born { parent: None });
        }
        world
    }

    #[inline(always)]
    pub fn kind(&self, slot: u32) -> usize {
        D::kind(&self.agents[slot as usize].state)
    }

    #[inline(always)]
    pub(super) fn check_cancel(&self) -> Result<(), Halt> {
        if self.cancel.is_set() { Err(Halt) } else { Ok(()) }
    }

    /// Fills `slots` with the slots of the living.
    pub(super) fn list_living(&self, slots: &mut Vec<u32>) {
        if self.alive as usize == self.agents.len() {
            slots.clear();
            slots.extend(0..self.alive);
            return;
        }
        // Writing every slot and keeping some avoids a branch that cannot be predicted.
        slots.resize(self.alive as usize + 1, 0);
        let mut kept = 0;
        for (slot, agent) in (0..).zip(&self.agents) {
            slots[kept] = slot;
            kept += usize::from(agent.is_alive());
        }
        slots.truncate(kept);
    }

    /// Settles the attacker, and then the defender unless it has just been displaced.
    #[inline(always)]
    pub(super) fn settle_both(&mut self, attacker: u32, defender: u32) -> LifeEvents {
        let is_due = |slot: u32| {
            let agent = &self.agents[slot as usize];
            (agent.surplus as u64 >= self.scoring.spawn_surplus as u64) | (agent.life < 0)
        };
        // Nearly always one of them is due. Choosing which by arithmetic saves a branch on a coin's toss.
        let (attacker_is_due, defender_is_due) = (is_due(attacker), is_due(defender));
        let (slot, foe) =
            std::hint::select_unpredictable(attacker_is_due, (attacker, defender), (defender, attacker));
        let first = self.settle(slot, foe, usize::from(!attacker_is_due));
        if attacker_is_due & defender_is_due & !first.died(1) {
            first.and(self.settle(defender, attacker, 1))
        } else {
            first
        }
    }

    /// Settles an agent that is out of points, past `max_age` or able to spawn.
    #[inline(always)]
    fn settle(&mut self, slot: u32, foe: u32, side: usize) -> LifeEvents {
        let agent = &self.agents[slot as usize];
        if agent.surplus < 0 || agent.life < 0 {
            self.kill(slot, if agent.surplus < 0 { Cause::Points } else { Cause::Age });
            return LifeEvents::death(side);
        }
        match self.spawn(slot) {
            // A child in the foe's slot means that the foe is dead.
            Some(child) => LifeEvents::birth(side)
                .and(LifeEvents(LifeEvents::death(1 - side).0 * u32::from(child == foe))),
            None => LifeEvents::NOTHING,
        }
    }

    /// Returns the child's slot, unless the birth is blocked.
    #[inline(always)]
    fn spawn(&mut self, parent: u32) -> Option<u32> {
        let has_room = self.alive < self.rules.capacity;
        let vacancy = if has_room {
            self.habitat.take_vacancy(parent, self.agents.len() as u32, &mut self.dice)
        } else {
            None
        };
        let slot = match vacancy {
            Some(slot) => {
                self.set_alive(self.alive + 1);
                if slot as usize == self.agents.len() {
                    reserve(&mut self.agents, slot as usize + 1);
                    self.agents.push(AgentRecord::default());
                }
                slot
            }
            None if self.rules.when_full == WhenFull::Displace => {
                let victim = self.habitat.victim(parent, self.rules.capacity, &mut self.dice);
                self.count_death(victim, Cause::Displaced);
                victim
            }
            None => {
                let agent = &mut self.agents[parent as usize];
                agent.surplus = agent.surplus.min(MOST_SURPLUS);
                self.census.totals[D::kind(&agent.state)].blocked += 1;
                self.record_event(parent, Event::Blocked);
                return None;
            }
        };
        let (kind, inherits) = if self.dice.happens(self.mutation) {
            (self.dice.below(self.census.totals.len() as u32) as usize, None)
        } else {
            (self.kind(parent), Some(parent))
        };
        self.agents[parent as usize].surplus = self.scoring.start_points - 1;
        self.agents[slot as usize] = self.newborn(slot, kind, inherits);
        self.census.totals[kind].births += 1;
        self.record_event(slot, Event::Born { parent: Some(parent) });
        Some(slot)
    }

    /// Puts a newborn without a parent in `slot`, whose agent is dead or has been counted as dead.
    pub(super) fn found(&mut self, slot: u32, kind: usize) {
        if slot as usize == self.agents.len() {
            reserve(&mut self.agents, slot as usize + 1);
            self.agents.push(AgentRecord::default());
        }
        if !self.agents[slot as usize].is_alive() {
            self.habitat.occupy(slot);
            self.set_alive(self.alive + 1);
        }
        self.agents[slot as usize] = AgentRecord { since: self.round, ..self.newborn(slot, kind, None) };
        self.record_event(slot, Event::Born { parent: None });
    }

    #[inline(always)]
    fn newborn(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> AgentRecord<D::StrategyState> {
        AgentRecord {
            surplus: self.scoring.start_points - 1,
            life: self.scoring.life,
            since: self.round + 1,
            state: self.deciders.newborn_state(slot, kind, inherits),
        }
    }

    #[inline(always)]
    pub(super) fn kill(&mut self, slot: u32, cause: Cause) {
        self.count_death(slot, cause);
        self.empty(slot);
    }

    /// Takes the agent in `slot` out of the world, without counting it.
    #[inline(always)]
    pub(super) fn empty(&mut self, slot: u32) {
        self.agents[slot as usize].since = DEAD;
        self.habitat.vacate(slot);
        self.deciders.forget(slot);
        self.set_alive(self.alive - 1);
    }

    #[inline(always)]
    pub(super) fn set_alive(&mut self, alive: u32) {
        self.alive = alive;
        let is_blocked = alive == self.rules.capacity && self.rules.when_full == WhenFull::Block;
        // Deciders that listen are told of each blocked birth.
        let is_counted = !H::IS_SPATIAL && !D::LISTENS && is_blocked;
        self.scoring.safe_surplus = if is_counted { 0 } else { self.scoring.spawn_surplus as u64 };
    }

    #[inline(always)]
    pub(super) fn count_death(&mut self, slot: u32, cause: Cause) {
        let kind = self.kind(slot);
        self.census.totals[kind].deaths[cause as usize] += 1;
        self.record_event(slot, Event::Died(cause));
    }

    #[inline(always)]
    pub(super) fn record_event(&mut self, slot: u32, event: Event) {
        if D::LISTENS {
            self.deciders.record_event(slot, &self.agents[slot as usize], event);
        }
    }
}
