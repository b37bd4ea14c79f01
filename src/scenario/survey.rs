//! What must be known about all sweep points before play starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::setup::Setup;
use super::space::Layout;
use crate::bots::declaration::{Code, OutsideStrategy};
use crate::model::engine::Rules;
use crate::model::strategy::machine::Machine;
use crate::order::IntoTree;
use crate::text::excerpt;

#[derive(Default)]
pub(crate) struct Survey {
    /// Each outside strategy, with the rules of the first sweep point that has it. Parameters have that point's values.
    pub outside: Vec<(OutsideStrategy, Rules)>,
    /// The greatest capacity of a sweep point with programs in it.
    pub program_agents: u32,
    pub records_behaviour: bool,
    /// Whether some sweep point keeps snapshots of a lattice, and whether one keeps those of a graph.
    pub records_snapshots: bool,
    pub records_nodes: bool,
    pub has_events: bool,
    pub evolves: bool,
    /// The first two different lists of actions that sweep points have. The game of promises has None.
    pub games: Vec<Option<Arc<[String]>>>,
    /// Whether some sweep point is a process on a matrix of payoffs.
    pub has_payoffs: bool,
    pub records_standing: bool,
    pub records_opinions: bool,
    pub has_groups: bool,
    pub has_precision: bool,
    /// The number of strategies, summed over the sweep points.
    pub members: u64,
    /// The rows of the time series, if no tournament ends early: the pooled ones, and those of one replicate.
    pub pooled_rows: u64,
    pub single_rows: u64,
    /// The most replicates of a sweep point that get such rows.
    pub recorded_replicates: u32,
    /// The memory of the largest tournament.
    pub memory: Memory,
    /// The strategies' names, by their folded form.
    strategies: FxHashMap<String, String>,
    /// For each declared machine, the names of the states that no sweep point lets it reach.
    unreachable: BTreeMap<String, Vec<String>>,
    /// For each strategy that a group lists, one such group.
    grouped: BTreeMap<String, String>,
    /// For each measure that `[precision]` names, why no sweep point has it, if none has.
    awaited: BTreeMap<String, Option<String>>,
}

impl Survey {
    pub(super) fn has(&self, folded: &str) -> bool {
        self.strategies.contains_key(folded)
    }

    /// Every sweep point's strategies, in the order of CSV rows.
    pub(super) fn names(&self) -> Vec<String> {
        self.strategies.iter().into_tree::<BTreeMap<_, _>>().into_values().cloned().collect()
    }

    /// A group, and a strategy of it that no sweep point plays.
    pub(super) fn absent_member(&self) -> Option<(&String, &String)> {
        self.grouped.iter().find(|(member, _)| !self.has(member)).map(|(member, group)| (group, member))
    }

    /// Why no sweep point has one of the measures in `[precision]`, if that is so.
    pub(super) fn absent_measure(&self) -> Option<&String> {
        self.awaited.values().flatten().next()
    }

    /// A warning for each machine with states that it can never be in.
    pub fn unreachable_states(&self) -> impl Iterator<Item = String> {
        self.unreachable.iter().filter(|(_, states)| !states.is_empty()).map(|(name, states)| {
            let noun = if states.len() == 1 { "state" } else { "states" };
            let [name, states] = [name, &states.join(", ")].map(|text| excerpt(text));
            format!("{name} never reaches its {noun} {states}: no fight that it can have leads there")
        })
    }

    fn add_unreachable(&mut self, name: &String, machine: &Machine, is_noisy: bool) {
        if self.unreachable.get(name).is_some_and(Vec::is_empty) {
            return;
        }
        let reachable = machine.reachable(is_noisy || machine.step.is_some());
        let others = (0..).zip(&machine.states).filter(|(state, _)| !reachable.contains(state));
        let others: Vec<String> = others.map(|(_, state)| state.name.clone()).collect();
        let known = self.unreachable.entry(name.clone()).or_insert_with(|| others.clone());
        known.retain(|state| others.contains(state));
    }

    fn add_measuring(&mut self, setup: &Setup) {
        for group in &setup.measuring.groups {
            self.has_groups = true;
            for member in &group.members {
                self.grouped.entry(member.clone()).or_insert_with(|| group.name.clone());
            }
        }
        let Some(precision) = &setup.measuring.precision else { return };
        self.has_precision = true;
        for name in &precision.measures {
            if self.awaited.get(name) != Some(&None) {
                self.awaited.insert(name.clone(), setup.measure(name).err());
            }
        }
    }

    pub(super) fn add(&mut self, setup: &Setup) {
        self.add_measuring(setup);
        let actions = setup.matrix_game().map(|game| game.actions.clone());
        if self.games.len() < 2 && !self.games.contains(&actions) {
            self.games.push(actions);
        }
        self.memory = self.memory.max(Memory::of(setup));
        let (members, record) = (setup.population.len() as u64, setup.record);
        self.members += members;
        self.pooled_rows +=
            members * record.pooled.count(setup.stop.rounds) * (2 + u64::from(record.behaviour));
        self.single_rows += members * record.single.count(setup.stop.rounds);
        self.recorded_replicates = self.recorded_replicates.max(record.replicates);
        self.has_payoffs |= !setup.has_fights();
        self.records_standing |= setup.rules.reputation.is_some();
        self.records_opinions |= setup.rules.reputation.is_some_and(|own| own.is_private);
        self.records_behaviour |= setup.record.behaviour;
        let is_lattice = matches!(setup.layout(), Some(Layout::Lattice { .. }));
        self.records_snapshots |= record.snapshots > 0 && is_lattice;
        self.records_nodes |= record.snapshots > 0 && !is_lattice;
        self.has_events |= !setup.events.is_empty();
        for strategy in setup.strategies() {
            if !self.has(&strategy.folded) {
                self.strategies.insert(strategy.folded.clone(), strategy.name.clone());
            }
            if let Some(machine) = strategy.machine() {
                self.evolves |= machine.step.is_some();
                if strategy.is_declared && machine.states.len() > 1 {
                    self.add_unreachable(&strategy.name, machine, setup.ever_has(|rules| rules.noise > 0.0));
                }
            }
            let Some(declared) = strategy.outside() else { continue };
            if matches!(declared.code, Code::Program(_)) {
                let at_once = if setup.has_fights() { setup.rules.capacity } else { 2 };
                self.program_agents = self.program_agents.max(at_once);
            }
            if !self.outside.iter().any(|(known, _)| known.is_like(declared)) {
                self.outside.push((declared.clone(), setup.rules));
            }
        }
    }
}
