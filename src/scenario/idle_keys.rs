//! Finding the keys of a scenario that the rules of no sweep point use.

use std::collections::BTreeMap;

use super::design::{Case, Design};
use super::dotted_key::DottedKey;
use super::keys::declaration::{Declaration, SweepPoint};
use super::keys::declarations;
use super::setup::Setup;
use super::tree::Node;
use crate::error::Error;

/// The table and the name of a key that only some rules use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ConditionalKey([&'static str; 2]);

impl ConditionalKey {
    pub fn parts(&self) -> &[&str] {
        &self.0
    }

    pub fn find_in(self, tree: &Node) -> Option<&Node> {
        tree.get(self.0[0])?.get(self.0[1])
    }

    /// Whether assigning to `key` gives this one a value.
    pub fn is_set_by(self, key: &DottedKey) -> bool {
        key.path.iter().zip(self.0).all(|(label, part)| label.folded == part)
    }
}

/// How the sweep points treat one key, as it is written in one place.
#[derive(Clone, Default)]
pub(super) struct KeyUse {
    pub is_used: bool,
    /// The error for a point that ignores it.
    pub ignored: Option<Error>,
    /// Whether such a point has a value that would have changed something.
    pub misleads: bool,
}

/// By key, and by the case that sets it. The scenario's own value or axis has no case.
#[derive(Clone, Default)]
pub(super) struct KeyUses {
    written: Vec<(ConditionalKey, &'static Declaration)>,
    uses: BTreeMap<(ConditionalKey, Option<usize>), KeyUse>,
}

impl KeyUses {
    pub fn new(base: &Node, design: &Design) -> KeyUses {
        let keys = declarations()
            .filter(|own| own.is_conditional())
            .map(|own| (ConditionalKey([own.table, own.name]), own));
        let written =
            keys.filter(|(key, _)| key.find_in(base).is_some() || design.varies(key.parts())).collect();
        KeyUses { written, uses: BTreeMap::new() }
    }

    pub fn add(&mut self, design: &Design, point: u32, tree: &Node, setup: &Setup) {
        let (case, point) = (design.case_of(point), SweepPoint { tree, setup });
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

    pub fn of(&self, key: ConditionalKey) -> impl Iterator<Item = &KeyUse> {
        self.uses.range((key, None)..=(key, Some(usize::MAX))).map(|(_, own)| own)
    }

    /// The keys that no point uses.
    pub fn idle(&self) -> impl Iterator<Item = (ConditionalKey, &KeyUse)> {
        self.uses.iter().filter(|(_, own)| !own.is_used).map(|((key, _), own)| (*key, own))
    }
}
