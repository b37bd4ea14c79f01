//! Finding the conditions and norms of strategies that no sweep point gives any effect.

use std::collections::BTreeMap;

use super::dotted_key::DottedKey;
use super::setup::Setup;
use super::tree::Node;
use crate::error::{Error, Result};
use crate::model::strategy::machine::Condition;
use crate::text::excerpt;

/// By a strategy's folded name and one of its keys, the error that refuses the key, or None if some sweep point uses it.
#[derive(Clone, Default)]
pub(super) struct ConditionUses(BTreeMap<String, BTreeMap<&'static str, Option<Error>>>);

/// Whether assigning to `key` may give the strategy `name` its key `own`.
fn sets(key: &DottedKey, name: &str, own: &str) -> bool {
    key.part(0) == "strategies"
        && key.part(1) == name
        && (2..key.path.len()).any(|part| key.part(part) == own)
}

impl ConditionUses {
    pub fn add(&mut self, tree: &Node, setup: &Setup) {
        let rules = &setup.rules;
        for strategy in setup.strategies() {
            let conditions =
                Condition::ALL.into_iter().filter(|own| strategy.has_condition(*own)).map(|own| {
                    let table =
                        if own == Condition::Warned { "a [detection] table" } else { "a [reputation] table" };
                    (own.key(), setup.ever_has(|rules| own.can_apply(rules)), table)
                });
            let is_private = rules.reputation.is_some_and(|own| own.is_private);
            let norm = strategy.norm.map(|_| ("norm", is_private, "reputation.opinions = \"private\""));
            for (key, is_used, need) in conditions.chain(norm) {
                let refusal = || {
                    let declared = tree.get("strategies").and_then(|all| all.get(&strategy.folded));
                    let state =
                        || declared?.entries_of("states").ok()?.iter().find_map(|state| state.get(key));
                    match declared.and_then(|table| table.get(key)).or_else(state) {
                        Some(node) => node.error(format!("would have no effect, since it needs {need}")),
                        None => tree.nearest(&["population", &strategy.folded]).error(format!(
                            "{} has `{key}`, which would have no effect, since it needs {need}",
                            excerpt(&strategy.name)
                        )),
                    }
                };
                let keys = self.0.entry(strategy.folded.clone()).or_default();
                keys.entry(key).or_insert_with(|| (!is_used).then(refusal)).take_if(|_| is_used);
            }
        }
    }

    fn idle(&self) -> impl Iterator<Item = (&str, &'static str, &Error)> {
        let of_strategy =
            self.0.iter().flat_map(|(name, keys)| keys.iter().map(move |(key, error)| (name, key, error)));
        of_strategy.filter_map(|(name, key, error)| Some((name.as_str(), *key, error.as_ref()?)))
    }

    /// Refuses an assignment to a `key` that no sweep point uses.
    pub fn refuse_if_idle(&self, key: &DottedKey) -> Result<()> {
        self.idle()
            .find(|(name, own, _)| sets(key, name, own))
            .map_or(Ok(()), |(.., error)| Err(error.clone()))
    }

    /// Refuses a key that no sweep point uses, unless the scenario used it `before` its overrides.
    ///
    /// If that scenario `was_loaded`, the keys that were idle then are no mistake either.
    pub fn refuse_idle(
        &self,
        assigned: &[DottedKey],
        was_loaded: bool,
        before: impl FnOnce() -> Option<ConditionUses>,
    ) -> Result<()> {
        assigned.iter().try_for_each(|key| self.refuse_if_idle(key))?;
        let before = self.idle().next().and_then(|_| before()).unwrap_or_default();
        let is_excused = |name: &str, key: &str| {
            before.0.get(name).and_then(|keys| keys.get(key)).is_some_and(|then| then.is_none() || was_loaded)
        };
        self.idle()
            .find(|(name, key, _)| !is_excused(name, key))
            .map_or(Ok(()), |(.., error)| Err(error.clone()))
    }
}
