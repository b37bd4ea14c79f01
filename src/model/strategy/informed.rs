//! The deciders of a population of machines that has warnings, reputations or costs.

use super::informer::Informer;
use super::machines::{HasMachines, Machines, StatePair};
use super::memory::StrategyState;
use crate::model::engine::{AgentRecord, Deciders, Decision, Halt, Pairing, Rules};
use crate::model::random::Dice;
use crate::model::trust::Audience;

pub(crate) struct Informed<'a> {
    pub machines: Machines<'a>,
    pub informer: Informer<'a>,
}

impl HasMachines for Informed<'_> {
    fn machines(&self) -> &Machines<'_> {
        &self.machines
    }
}

impl Deciders for Informed<'_> {
    type StrategyState = StrategyState;
    type Meeting = StatePair;

    #[inline(always)]
    fn kind(state: &StrategyState) -> usize {
        Machines::kind(state)
    }

    #[inline(never)]
    fn newborn_state(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> StrategyState {
        self.informer.audience.welcome(slot, kind);
        self.machines.newborn_state(slot, kind, inherits)
    }

    #[inline(always)]
    fn forget(&mut self, slot: u32) {
        self.informer.audience.forget(slot);
    }

    fn adopt(&mut self, rules: &Rules) {
        self.informer.audience.adopt(rules.detection, rules.reputation);
    }

    fn audience(&self) -> Option<&Audience<'_>> {
        Some(&self.informer.audience)
    }

    #[inline(always)]
    fn prefetch(&self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) {
        self.machines.prefetch(agents, slots);
    }

    #[inline(always)]
    fn begin_meeting(&mut self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) -> StatePair {
        self.machines.begin_meeting(agents, slots)
    }

    #[inline(always)]
    fn decide(
        &mut self,
        states: &StatePair,
        slots: [u32; 2],
        _: bool,
        dice: &mut Dice,
    ) -> Result<Decision, Halt> {
        self.informer.begin_fight(states.nodes, slots);
        let pairing = self.informer.respond_both(states.nodes, self.machines.choose(states, slots, dice));
        Ok(Decision::Moves { pairing, transition_mask: states.now.transition_mask })
    }

    #[inline(always)]
    fn costs(&self) -> [i64; 2] {
        self.informer.costs
    }

    #[inline(always)]
    fn observe(&mut self, _: &StatePair, pairing: Pairing) {
        self.informer.judge(pairing);
    }

    #[inline(always)]
    fn learn(&mut self, states: &mut StatePair, pairing: Pairing, dice: &mut Dice) {
        self.machines.learn(states, pairing, dice);
    }

    #[inline(always)]
    fn swap_roles(&mut self, states: &mut StatePair) {
        self.machines.swap_roles(states);
    }

    #[inline(always)]
    fn end_meeting(
        &mut self,
        states: &StatePair,
        agents: &mut [AgentRecord<StrategyState>],
        slots: [u32; 2],
        died: [bool; 2],
    ) {
        self.machines.end_meeting(states, agents, slots, died);
    }
}
