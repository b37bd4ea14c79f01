//! A sweep point as it is between its events, and the script that the engines follow.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::definition::Definition;
use super::events::{Phase, ScenarioEvent, quota_in_words};
use super::setup::{Member, Setup};
use crate::model::engine::{Intervention, Regime, Rules, Script};
use crate::model::strategy::machine::Condition;
use crate::text::fold;

impl Setup {
    pub fn migration(&self) -> f64 {
        self.space.as_ref().map_or(0.0, |space| space.migration)
    }

    /// The sweep point without its events, and with the settings of a `phase`. Points keep the unit of the start.
    pub(super) fn in_phase(&self, phase: &Phase) -> Setup {
        let Rules { points, noise, mutation, bouts, detection, reputation, .. } = phase.rules;
        let fineness = self.rules.units_in_a_point() / points.units_in_a_point();
        let rules = Rules { points, noise, mutation, bouts, detection, reputation, fineness, ..self.rules };
        let mut setup = Setup { rules, game: phase.game.clone(), events: Arc::default(), ..self.clone() };
        setup
            .process
            .iter_mut()
            .zip(phase.selection)
            .for_each(|(own, selection)| own.update.selection = selection);
        setup.space.iter_mut().for_each(|space| space.migration = phase.migration);
        setup
    }

    /// For each event that changes settings, its round and the sweep point from then on.
    pub fn later_phases(&self) -> impl Iterator<Item = (u32, Setup)> {
        self.events.iter().filter_map(|event| Some((event.round, self.in_phase(event.phase.as_ref()?))))
    }

    /// The sweep point at the start, and after each event that changes settings.
    pub fn phases(&self) -> impl Iterator<Item = Cow<'_, Setup>> {
        [Cow::Borrowed(self)].into_iter().chain(self.later_phases().map(|(_, setup)| Cow::Owned(setup)))
    }

    /// Whether some phase has rules of this sort.
    pub fn ever_has(&self, holds: impl Fn(&Rules) -> bool) -> bool {
        holds(&self.rules)
            || self.events.iter().flat_map(|event| &event.phase).any(|phase| holds(&phase.rules))
    }

    /// Whether two phases have the same payoffs between their strategies under a process.
    pub fn has_payoffs_of(&self, other: &Setup) -> bool {
        let terms = |Setup { rules, .. }: &Setup| (rules.points, rules.noise, rules.bouts, rules.detection);
        let games = self.matrix_game().zip(other.matrix_game());
        terms(self) == terms(other) && games.is_none_or(|(own, other)| own.payoffs == other.payoffs)
    }

    /// Whether a strategy has founders, or is added by an event.
    pub fn ever_starts(&self, member: &Member) -> bool {
        let mut additions = self.events.iter().flat_map(|event| &event.additions);
        member.count > 0 || additions.any(|(name, count)| *name == member.strategy.folded && *count > 0)
    }

    pub(super) fn kind_of(&self, folded: &str) -> Option<usize> {
        self.population.iter().position(|member| member.strategy.folded == folded)
    }

    /// The name of one of the population's strategies, as the scenario spells it.
    pub fn spelt<'a>(&'a self, folded: &'a str) -> &'a str {
        self.kind_of(folded).map_or(folded, |kind| &self.population[kind].strategy.name)
    }

    pub fn script(&self) -> Script {
        let kind = |name: &String| self.kind_of(name).expect("events name only the population's strategies");
        let regime = |phase: &Phase| Regime {
            rules: self.in_phase(phase).rules,
            migration: phase.migration,
            selection: phase.selection.unwrap_or(0.0),
        };
        let intervention = |event: &ScenarioEvent| Intervention {
            round: event.round,
            regime: event.phase.as_ref().map(regime),
            removals: event.removals.iter().map(|(name, quota)| (kind(name), *quota)).collect(),
            additions: event.additions.iter().map(|(name, count)| (kind(name), *count)).collect(),
        };
        let start = self.space.as_ref().and_then(|space| space.start.as_ref());
        Script {
            events: self.events.iter().map(intervention).collect(),
            places: start.map(|start| start.places.clone()).unwrap_or_default(),
            own_moves: self.strategies().map(|strategy| self.own_moves(strategy)).collect(),
        }
    }

    /// The moves of every fight between two agents of a `strategy`, if nothing but the points can come of it.
    fn own_moves(&self, strategy: &Definition) -> Option<u8> {
        let machine = strategy.machine().filter(|own| own.step.is_none() && strategy.cost == 0.0)?;
        let is_plain = self.rules.reputation.is_none()
            && !Condition::ALL.into_iter().any(|own| machine.has_condition(own));
        let [state] = &machine.states[..] else { return None };
        Some(3 * state.moves[0].certain()? + state.moves[1].certain()?).filter(|_| is_plain)
    }

    /// Adds what each event does, by dotted keys. Seeds do not depend on these, so that every future has the same past.
    pub(super) fn add_event_settings(&self, settings: &mut BTreeMap<String, Value>) {
        let mut before = self.events.first().map(|_| self.seeded()).unwrap_or_default();
        for ScenarioEvent { name, round, phase, removals, additions, .. } in self.events.iter() {
            let mut set =
                |key: String, value: Value| settings.insert(format!("events.{}.{key}", fold(name)), value);
            set("round".into(), (*round).into());
            for (strategy, quota) in removals {
                set(format!("remove.{strategy}"), quota_in_words(*quota).into());
            }
            for (strategy, count) in additions {
                set(format!("add.{strategy}"), (*count).into());
            }
            let Some(after) = phase.as_ref().map(|phase| self.in_phase(phase).seeded()) else { continue };
            for key in before.keys().chain(after.keys()).filter(|key| before.get(*key) != after.get(*key)) {
                set(format!("set.{key}"), after.get(key).cloned().unwrap_or_default());
            }
            before = after;
        }
    }
}
