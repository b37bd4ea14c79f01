//! The deciders of a population that has Rust agents or outside agents, or that is traced.
//!
//! Among machines and learners they draw exactly what [`WithLearners`] draws, so tracing changes nothing.

use super::custom::{Agent, Name, Report, Setting, Strategy};
use super::informer::Informer;
use super::machines::{HasMachines, Machines};
use super::memory::StrategyState;
use super::outside_agents::{Debrief, Fault, OutsideAgents, Reply, Seat};
use super::with_learners::{Meeting, WithLearners};
use crate::error::Cancel;
use crate::model::engine::rules::Rules;
use crate::model::engine::{AgentRecord, Deciders, Decision, Event, Halt, Pairing, SettledFight};
use crate::model::game::{Attack, Item, Move};
use crate::model::random::Dice;
use crate::model::trust::audience::Audience;
use crate::model::trust::signals::{Cues, Signals};

/// Who decides for a strategy.
#[derive(Clone, Copy)]
pub(crate) enum Decider<'a> {
    Machine,
    Learner,
    Rust(&'a dyn Strategy),
    Outside,
}

/// A fight and all that came of it.
pub(crate) struct FightTrace<'a> {
    pub fight: &'a SettledFight,
    pub seats: [Seat; 2],
    pub promise: Item,
    /// The moves before noise.
    pub chosen: [Move; 2],
    pub events: &'a [(Seat, Event)],
    /// Each strategy's agents afterwards.
    pub counts: &'a [u32],
    /// The cues that each side had, and whether its foe holds it good once the fight is judged.
    pub cues: [Cues; 2],
    pub is_held_good: [bool; 2],
}

pub(crate) type Tracer<'a> = dyn FnMut(&FightTrace) -> Result<(), Halt> + 'a;

/// What [`Mixed`] is made of, besides its machines and learners.
pub(crate) struct MixedContext<'a> {
    pub deciders: &'a [Decider<'a>],
    pub rules: Rules,
    pub informer: Option<Informer<'a>>,
    pub outside_agents: Option<&'a mut dyn OutsideAgents>,
    /// The tracer, with dice for the promises that only it looks at.
    pub tracer: Option<(&'a mut Tracer<'a>, Dice)>,
    /// The callback that gets each fault with its round and strategy.
    pub on_fault: &'a mut dyn FnMut(u32, usize, Fault) -> Result<(), Halt>,
    pub cancel: &'a Cancel,
}

pub(crate) struct Mixed<'a> {
    built_in: WithLearners<'a>,
    context: MixedContext<'a>,
    /// The agents that are written in Rust, by slot.
    rust_agents: Vec<Option<Box<dyn Agent>>>,
    /// Events that wait until the fight is reported, since the dead hear of their last fight too.
    events: Vec<(Seat, Event)>,
    faults: Vec<(usize, Fault)>,
    /// The promise of the fight under way, unless nobody looks at its items.
    promise: Option<Item>,
    /// The moves of the fight under way, before noise.
    chosen: [Move; 2],
    /// Each strategy's agents and the latest verdicts, kept only for a tracer.
    counts: Vec<u32>,
    is_held_good: [bool; 2],
    /// The two sides of the fight under way.
    seats: [Seat; 2],
}

impl<'a> Mixed<'a> {
    pub fn new(built_in: WithLearners<'a>, context: MixedContext<'a>) -> Self {
        let seats = [Seat { slot: 0, name: Name(0), kind: 0 }; 2];
        Mixed {
            built_in,
            counts: vec![0; context.deciders.len()],
            is_held_good: [true; 2],
            context,
            rust_agents: vec![],
            events: vec![],
            faults: vec![],
            promise: None,
            chosen: [0; 2],
            seats,
        }
    }

    #[inline(always)]
    fn seat(&self, slot: u32, agent: &AgentRecord<StrategyState>) -> Seat {
        Seat { slot, name: self.machines().name(slot), kind: Self::kind(&agent.state) }
    }

    #[inline(always)]
    fn is_machine(&self, kind: usize) -> bool {
        matches!(self.context.deciders[kind], Decider::Machine)
    }

    fn outside_agents(&mut self) -> &mut dyn OutsideAgents {
        self.context.outside_agents.as_deref_mut().expect("outside strategies come with their agents")
    }

    #[inline(always)]
    fn rust_agent(&mut self, seat: Seat) -> &mut dyn Agent {
        self.rust_agents[seat.slot as usize].as_deref_mut().expect("a Rust agent is made before it fights")
    }

    #[inline(always)]
    fn signals(&self) -> Signals {
        self.context.informer.as_ref().map_or(Signals::default(), |informer| informer.signals)
    }

    /// The Rust agent in this `role`, once it has been given its cues.
    #[inline(always)]
    fn briefed_rust_agent(&mut self, role: usize, attacker_cheats: bool) -> &mut dyn Agent {
        let cues = self.context.rules.has_signals().then(|| self.signals().cues(role, attacker_cheats));
        let agent = self.rust_agent(self.seats[role]);
        if let Some(cues) = cues {
            agent.notice(cues);
        }
        agent
    }

    /// The move of the machine or the learner in this `role`.
    #[inline(always)]
    fn built_in_move(
        &mut self,
        meeting: &Meeting,
        role: usize,
        attacker_cheats: bool,
        pairing: Pairing,
        dice: &mut Dice,
    ) -> Move {
        let own = self.built_in.choose(meeting, role, pairing, dice);
        let node = meeting.states.nodes[role];
        self.context
            .informer
            .as_mut()
            .map_or(own, |informer| informer.respond(node, role, attacker_cheats, own))
    }

    #[inline(never)]
    fn judge(&mut self, pairing: Pairing) {
        let Some(informer) = &mut self.context.informer else { return };
        informer.judge(pairing);
        if self.context.tracer.is_some() {
            let standings = informer.audience.standings(self.seats.map(|seat| seat.slot));
            self.is_held_good = [1, 0].map(|foe| Cues::from_bits(standings[foe]).foe_is_good);
        }
    }

    /// What the side of a settled fight is told.
    #[inline(always)]
    fn debrief(&self, fight: &SettledFight, side: usize, promise: Item, moves: [Move; 2]) -> Debrief {
        let (rules, units) = (&self.context.rules, [fight.gains[side], fight.points[side]]);
        let report = Report {
            foe: self.seats[1 - side].name,
            attacked: side == 0,
            own_item: promise.after(moves[side]),
            foe_item: promise.after(moves[1 - side]),
            promise,
            point_change: rules.whole_points(units[0] + self.costs()[side]) as i32,
            points: rules.whole_points(units[1]),
            spawned: fight.spawned[side],
        };
        Debrief { report, units }
    }

    #[inline(always)]
    fn attack(&mut self, meeting: &Meeting, pairing: Pairing, dice: &mut Dice) -> Reply<Attack> {
        let [own, foe] = self.seats;
        let promise = match self.context.deciders[own.kind] {
            Decider::Machine => self.machines().promise(meeting.states.nodes[0], dice),
            Decider::Learner => dice.item(),
            Decider::Rust(_) => return Ok(Ok(self.briefed_rust_agent(0, false).attack(foe.name, dice))),
            Decider::Outside => {
                let signals = self.signals();
                return self.outside_agents().attack(own, foe, signals);
            }
        };
        Ok(Ok(Attack { item: promise.after(self.built_in_move(meeting, 0, false, pairing, dice)), promise }))
    }

    #[inline(always)]
    fn defend(
        &mut self,
        meeting: &Meeting,
        pairing: Pairing,
        Attack { item, promise }: Attack,
        dice: &mut Dice,
    ) -> Reply<Item> {
        let ([foe, own], cheats) = (self.seats, item != promise);
        match self.context.deciders[own.kind] {
            Decider::Machine | Decider::Learner => {
                Ok(Ok(promise.after(self.built_in_move(meeting, 1, cheats, pairing, dice))))
            }
            Decider::Rust(_) => Ok(Ok(self.briefed_rust_agent(1, cheats).defend(foe.name, promise, dice))),
            Decider::Outside => {
                let cues = self.signals().cues(1, cheats);
                self.outside_agents().defend(own, foe, promise, cues)
            }
        }
    }

    /// Asks for items, since one side is no machine. `pairing` has the moves of the sides that are.
    #[inline(always)]
    fn ask(&mut self, meeting: &Meeting, pairing: Pairing, dice: &mut Dice) -> Result<Decision, Halt> {
        if self.context.cancel.is_set() {
            return Err(Halt);
        }
        let (culprit, fault) = match self.attack(meeting, pairing, dice)? {
            Err(fault) => (0, fault),
            Ok(attack @ Attack { item, promise }) => match self.defend(meeting, pairing, attack, dice)? {
                Err(fault) => (1, fault),
                Ok(defence) => {
                    (self.promise, self.chosen) =
                        (Some(promise), [item, defence].map(|own| own.relative_to(promise)));
                    let pairing = pairing.with_moves(self.chosen[0], self.chosen[1]);
                    return Ok(Decision::Moves { pairing, transition_mask: u32::MAX });
                }
            },
        };
        self.faults.push((self.seats[culprit].kind, *fault));
        Ok(Decision::Void(culprit))
    }

    fn act_on_events(&mut self) -> Result<(), Halt> {
        for index in 0..self.events.len() {
            let (seat, event) = self.events[index];
            let (slot, start_points) = (seat.slot as usize, self.context.rules.start_points.into());
            match (self.context.deciders[seat.kind], event) {
                (Decider::Rust(strategy), Event::Born { .. }) => {
                    if self.rust_agents.len() <= slot {
                        self.rust_agents.resize_with(slot + 1, || None);
                    }
                    self.rust_agents[slot] =
                        Some(strategy.agent(&Setting { points: self.context.rules.points }));
                }
                (Decider::Rust(_), Event::Died(_)) => self.rust_agents[slot] = None,
                (Decider::Outside, Event::Born { .. }) => self.outside_agents().arrive(seat, start_points)?,
                (Decider::Outside, Event::Died(_)) => self.outside_agents().leave(seat)?,
                _ => {}
            }
        }
        self.events.clear();
        Ok(())
    }
}

/// Begins a fight. If both sides `are_machines`, it returns their moves after their conditions.
#[inline(never)]
fn begin_informed_fight(
    informer: &mut Informer,
    nodes: [u16; 2],
    slots: [u32; 2],
    are_machines: bool,
    pairing: Pairing,
) -> Pairing {
    informer.begin_fight(nodes, slots);
    if are_machines { informer.respond_both(nodes, pairing) } else { pairing }
}

impl HasMachines for Mixed<'_> {
    fn machines(&self) -> &Machines<'_> {
        &self.built_in.machines
    }
}

impl<'a> Deciders for Mixed<'a> {
    type StrategyState = StrategyState;
    type Meeting = Meeting<'a>;

    const LISTENS: bool = true;

    #[inline(always)]
    fn kind(state: &StrategyState) -> usize {
        Machines::kind(state)
    }

    #[inline(always)]
    fn newborn_state(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> StrategyState {
        if let Some(informer) = &mut self.context.informer {
            informer.audience.welcome(slot, kind);
        }
        self.built_in.newborn_state(slot, kind, inherits)
    }

    #[inline(always)]
    fn forget(&mut self, slot: u32) {
        if let Some(informer) = &mut self.context.informer {
            informer.audience.forget(slot);
        }
    }

    fn adopt(&mut self, rules: &Rules) {
        self.context.rules = *rules;
        self.built_in.adopt(rules);
        if let Some(informer) = &mut self.context.informer {
            informer.audience.adopt(rules.detection, rules.reputation);
        }
    }

    fn audience(&self) -> Option<&Audience<'_>> {
        self.context.informer.as_ref().map(|informer| &informer.audience)
    }

    #[inline(always)]
    fn begin_meeting(&mut self, agents: [&AgentRecord<StrategyState>; 2], slots: [u32; 2]) -> Meeting<'a> {
        self.seats = [self.seat(slots[0], agents[0]), self.seat(slots[1], agents[1])];
        self.built_in.begin_meeting(agents, slots)
    }

    #[inline(always)]
    fn decide(
        &mut self,
        meeting: &Meeting<'a>,
        slots: [u32; 2],
        _: bool,
        dice: &mut Dice,
    ) -> Result<Decision, Halt> {
        let mut pairing = self.machines().choose(&meeting.states, slots, dice);
        let are_machines = self.is_machine(self.seats[0].kind) & self.is_machine(self.seats[1].kind);
        if let Some(informer) = &mut self.context.informer {
            pairing = begin_informed_fight(informer, meeting.states.nodes, slots, are_machines, pairing);
        }
        self.promise = None;
        if !are_machines {
            return self.ask(meeting, pairing, dice);
        }
        let (machines, state) = (&self.built_in.machines, meeting.states.nodes[0]);
        if let Some((_, dice)) = &mut self.context.tracer {
            (self.promise, self.chosen) = (Some(machines.promise(state, dice)), pairing.moves());
        }
        Ok(Decision::Moves { pairing, transition_mask: u32::MAX })
    }

    #[inline(always)]
    fn costs(&self) -> [i64; 2] {
        self.context.informer.as_ref().map_or([0; 2], |informer| informer.costs)
    }

    #[inline(always)]
    fn observe(&mut self, meeting: &Meeting<'a>, pairing: Pairing) {
        if self.context.informer.is_some() {
            self.judge(pairing);
        }
        self.built_in.observe(meeting, pairing);
    }

    #[inline(always)]
    fn learn(&mut self, meeting: &mut Meeting<'a>, pairing: Pairing, dice: &mut Dice) {
        self.built_in.learn(meeting, pairing, dice);
    }

    #[inline(always)]
    fn swap_roles(&mut self, meeting: &mut Meeting<'a>) {
        self.seats.swap(0, 1);
        self.built_in.swap_roles(meeting);
    }

    #[inline(always)]
    fn end_meeting(
        &mut self,
        meeting: &Meeting<'a>,
        agents: &mut [AgentRecord<StrategyState>],
        slots: [u32; 2],
        died: [bool; 2],
    ) {
        self.built_in.end_meeting(meeting, agents, slots, died);
    }

    #[inline(always)]
    fn follows_fight(&self) -> bool {
        self.promise.is_some()
    }

    #[inline(always)]
    fn record_event(&mut self, slot: u32, agent: &AgentRecord<StrategyState>, event: Event) {
        let kind = Self::kind(&agent.state);
        if self.context.tracer.is_some() {
            match event {
                Event::Born { .. } => self.counts[kind] += 1,
                Event::Died(_) => self.counts[kind] -= 1,
                Event::Blocked => {}
            }
        }
        if self.context.tracer.is_some() || !self.is_machine(kind) {
            self.events.push((self.seat(slot, agent), event));
        }
    }

    #[inline(always)]
    fn report(&mut self, fight: &SettledFight) -> Result<[bool; 2], Halt> {
        let (Some(promise), Some(moves)) = (self.promise, fight.moves) else { return Ok([false; 2]) };
        let seats = self.seats;
        let mut for_outside = [None; 2];
        for side in 0..2 {
            match self.context.deciders[seats[side].kind] {
                Decider::Machine | Decider::Learner => {}
                Decider::Rust(_) => {
                    let report = self.debrief(fight, side, promise, moves).report;
                    self.rust_agent(seats[side]).results(&report)
                }
                Decider::Outside => {
                    for_outside[side] = Some((seats[side], self.debrief(fight, side, promise, moves)))
                }
            }
        }
        if for_outside.iter().all(Option::is_none) {
            return Ok([false; 2]);
        }
        let faults = self.outside_agents().report(&for_outside)?;
        if faults.iter().all(Option::is_none) {
            return Ok([false; 2]);
        }
        let faulted = [faults[0].is_some(), faults[1].is_some()];
        self.faults.extend(seats.iter().zip(faults).filter_map(|(seat, fault)| Some((seat.kind, *fault?))));
        Ok(faulted)
    }

    #[inline(always)]
    fn end_fight(&mut self, fight: &SettledFight) -> Result<(), Halt> {
        let signals = self.signals();
        if let Some((tracer, _)) = &mut self.context.tracer {
            let promise = self.promise.unwrap_or(Item::Rock);
            tracer(&FightTrace {
                fight,
                seats: self.seats,
                promise,
                chosen: self.chosen,
                events: &self.events,
                counts: &self.counts,
                cues: [0, 1].map(|role| signals.cues(role, self.chosen[0] != 0)),
                is_held_good: self.is_held_good,
            })?;
        }
        if self.faults.is_empty() {
            return Ok(());
        }
        self.faults.drain(..).try_for_each(|(kind, fault)| (self.context.on_fault)(fight.round, kind, fault))
    }

    #[inline(always)]
    fn flush_events(&mut self) -> Result<(), Halt> {
        if self.events.is_empty() { Ok(()) } else { self.act_on_events() }
    }

    fn end_tournament(&mut self, agents: &[AgentRecord<StrategyState>]) -> Result<(), Halt> {
        for (slot, agent) in (0..).zip(agents).filter(|(_, agent)| agent.is_alive()) {
            if matches!(self.context.deciders[Self::kind(&agent.state)], Decider::Outside) {
                let seat = self.seat(slot, agent);
                self.outside_agents().leave(seat)?;
            }
        }
        Ok(())
    }
}
