//! Finding the keys of a scenario that the rules of no sweep point use.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::design::{Case, Design};
use super::dotted_key::DottedKey;
use super::event_reader::event_key_uses;
use super::idle_conditions::ConditionUses;
use super::keys::declaration::{Declaration, SweepPoint};
use super::keys::declarations;
use super::setup::Setup;
use super::tree::Node;
use crate::error::{Error, Result};
use crate::order::IntoTree;
use crate::text::{excerpt, fold};

/// The table and the name of a key that only some rules use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ConditionalKey([&'static str; 2]);

impl ConditionalKey {
    fn find_in(self, tree: &Node) -> Option<&Node> {
        tree.get(self.0[0])?.get(self.0[1])
    }

    /// Whether assigning to `key` gives this one a value.
    fn is_set_by(self, key: &DottedKey) -> bool {
        key.path.iter().zip(self.0).all(|(label, part)| label.folded == part)
    }
}

/// How the sweep points treat one key, as it is written in one place.
#[derive(Clone, Default)]
struct KeyUse {
    is_used: bool,
    /// The error for a sweep point that ignores the key.
    ignored: Option<Error>,
    /// Whether such a sweep point has a value that would have changed something.
    misleads: bool,
}

/// The uses of the conditional keys, by key and by the case that sets it. A base value or an axis has no case.
#[derive(Clone, Default)]
pub(super) struct KeyUses {
    written: Vec<(ConditionalKey, &'static Declaration)>,
    uses: BTreeMap<(ConditionalKey, Option<usize>), KeyUse>,
    /// The parameters of `[game]` by their folded names, each with its entry unless some formula uses it.
    idle_parameters: BTreeMap<String, Option<Node>>,
    /// The keys that events set, each with the error that refuses it unless some sweep point uses it.
    event_keys: BTreeMap<String, Option<Error>>,
    /// The keys that an event of round 1 replaces at every sweep point so far, each with that event's name.
    replaced: Option<BTreeMap<String, String>>,
    pub conditions: ConditionUses,
}

/// The folded keys that events of round 1 set, each with the event's name. Payoff keys are left out, because strategies
/// such as `nash` still depend on the original payoffs.
fn replaced_at_once(setup: &Setup) -> impl Iterator<Item = (String, String)> {
    let events = setup.events.iter().take_while(|event| event.round == 1);
    let keys =
        events.flat_map(|event| event.assignments.iter().map(|(key, _)| (fold(key), event.name.clone())));
    keys.filter(|(key, _)| !key.starts_with("points") && !key.starts_with("game"))
}

impl KeyUses {
    pub fn new(base: &Node, design: &Design) -> KeyUses {
        let keys = declarations()
            .filter(|own| own.is_conditional())
            .map(|own| (ConditionalKey([own.table, own.name]), own));
        let written = keys.filter(|(key, _)| key.find_in(base).is_some() || design.varies(&key.0)).collect();
        KeyUses { written, ..KeyUses::default() }
    }

    pub fn add(&mut self, design: &Design, point: u32, tree: &Node, setup: &Setup) {
        self.conditions.add(tree, setup);
        if let Some(game) = &setup.game {
            for entry in tree.nearest(&["game"]).entries_of("parameters").unwrap_or_default() {
                let idle = self
                    .idle_parameters
                    .entry(entry.label.folded.clone())
                    .or_insert_with(|| Some(entry.clone()));
                let mut games =
                    setup.events.iter().flat_map(|event| event.phase.as_ref()?.game.as_ref()).chain([game]);
                idle.take_if(|_| games.any(|game| game.parameters.contains_key(&entry.label.folded)));
            }
        }
        let (case, point) = (design.case_of(point), SweepPoint { tree, setup });
        for (key, refusal) in event_key_uses(&point) {
            let is_used = refusal.is_none();
            self.event_keys.entry(key).or_insert(refusal).take_if(|_| is_used);
        }
        match &mut self.replaced {
            Some(keys) => keys.retain(|key, _| replaced_at_once(setup).any(|(own, _)| own == *key)),
            None => self.replaced = Some(replaced_at_once(setup).into_tree()),
        }
        for &(key, declared) in &self.written {
            let Some(value) = key.find_in(tree) else { continue };
            let sets_it = |case: &Case| case.overrides.iter().any(|(other, _)| key.is_set_by(other));
            let place = (key, design.cases.get(case).is_some_and(sets_it).then_some(case));
            let own = self.uses.entry(place).or_default();
            match declared.reason_to_ignore(&point) {
                None => own.is_used = true,
                Some(reason) => {
                    own.ignored
                        .get_or_insert_with(|| value.error(format!("would have no effect, since {reason}")));
                    own.misleads |= !(declared.holds_anyway)(&point, value);
                }
            }
        }
    }

    /// The keys that no sweep point uses.
    fn idle(&self) -> impl Iterator<Item = (ConditionalKey, &KeyUse)> {
        self.uses.iter().filter(|(_, own)| !own.is_used).map(|((key, _), own)| (*key, own))
    }

    /// Refuses a parameter that no formula uses, unless overrides have only taken its formulas away.
    pub fn refuse_idle_parameters(&self, assigned: &[DottedKey], was_loaded: bool) -> Result<()> {
        let drops_formulas = |key: &DottedKey| {
            matches!((key.part(0), key.part(1)), ("case" | "cases", _) | ("game", "payoffs"))
        };
        let is_excused = was_loaded || assigned.iter().any(drops_formulas);
        let is_assigned = |name: &str| {
            assigned.iter().any(|key| {
                key.path.iter().zip(["game", "parameters", name]).all(|(label, part)| label.folded == part)
            })
        };
        let mut idle = self.idle_parameters.values().flatten();
        match idle.find(|entry| !is_excused || is_assigned(&entry.label.folded)) {
            Some(entry) => Err(entry.error("would have no effect, since no formula of game.payoffs uses it")),
            None => Ok(()),
        }
    }

    /// Refuses a key that an event sets to no effect at any sweep point, unless it had one `before` the overrides.
    pub fn refuse_idle_event_keys(&self, before: impl FnOnce() -> KeyUses) -> Result<()> {
        let before = LazyCell::new(before);
        let mut idle = self.event_keys.iter().filter_map(|(key, refusal)| Some((key, refusal.as_ref()?)));
        idle.find(|(key, _)| !matches!(before.event_keys.get(*key), Some(None)))
            .map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Refuses to vary a `key` that an event replaces before any round is played.
    pub fn refuse_if_replaced(&self, key: &DottedKey) -> Result<()> {
        let Some(event) = self.replaced.as_ref().and_then(|keys| keys.get(&key.folded())) else {
            return Ok(());
        };
        Err(key.error(format!(
            "would have no effect, since the event `{}` sets it before round 1",
            excerpt(event)
        )))
    }

    /// Refuses an assignment to `key` that no sweep point uses.
    pub fn refuse_if_idle(&self, key: &DottedKey) -> Result<()> {
        self.refuse_if_replaced(key)?;
        self.conditions.refuse_if_idle(key)?;
        let idle = self.idle().find(|(own, _)| own.is_set_by(key));
        idle.and_then(|(_, own)| own.ignored.clone()).map_or(Ok(()), Err)
    }

    /// Refuses a key that the rules of no sweep point use. `uses_before` gives the uses in the `written` scenario.
    ///
    /// Nothing can take a key out of a file, so overrides may leave one unused that the `written` scenario uses. If
    /// that scenario `was_loaded` before, the keys that were idle then are no mistake either.
    pub fn refuse_idle(
        &self,
        design: &Design,
        written: &Node,
        assigned: &[DottedKey],
        was_loaded: bool,
        uses_before: impl Fn() -> KeyUses,
    ) -> Result<()> {
        let before = LazyCell::new(|| {
            if assigned.is_empty() && !was_loaded { KeyUses::default() } else { uses_before() }
        });
        for (key, own) in self.idle().filter(|(_, own)| own.misleads) {
            let is_assigned = assigned.iter().any(|other| key.is_set_by(other));
            let is_chosen = is_assigned || design.varies(&key.0);
            let is_excused = |then: &KeyUse| match then.is_used {
                // Overrides may pick out the points of a sweep that ignore a key.
                true => !is_chosen || then.ignored.is_some(),
                false => was_loaded && !is_assigned,
            };
            // A scenario that is played by entries has default keys that the user never wrote.
            let is_users = is_chosen || key.find_in(written).is_some();
            if is_users && !before.uses.iter().any(|((other, _), then)| *other == key && is_excused(then)) {
                own.ignored.clone().map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }
}
