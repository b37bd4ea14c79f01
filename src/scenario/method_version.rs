//! `method_version`: the way in which a stored scenario's games were played.
//!
//! When a release corrects how some games are played, stored folders must still replay and finish as they began. So
//! a folder's scenario names its version, and games of two versions never share a table.

use super::tree::{Label, Node, Value};
use crate::error::Result;

pub(super) const KEY: &str = "method_version";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MethodVersion {
    /// The version of formats 1 and 2, whose scenarios lack the key.
    First = 1,
    Current = 2,
}

impl MethodVersion {
    /// The version of a scenario that a manifest or a checkpoint holds.
    pub fn of_stored(scenario: &serde_json::Value) -> MethodVersion {
        match scenario.get(KEY).and_then(serde_json::Value::as_u64) {
            None | Some(1) => MethodVersion::First,
            Some(_) => MethodVersion::Current,
        }
    }

    pub(super) fn read(node: Option<&Node>) -> Result<MethodVersion> {
        let number = node.map(|node| node.whole(1..=MethodVersion::Current as u32)).transpose()?;
        Ok(if number == Some(1) { MethodVersion::First } else { MethodVersion::Current })
    }

    pub(super) fn put_in(self, root: &mut Node) {
        root.insert(&Node::new(Label::new("", KEY), &root.origin, Value::Whole(self as i128)));
    }
}

/// Gives the tree of a stored scenario its version, if it does not name one.
pub(super) fn mark_as_stored(root: &mut Node) {
    if !is_stored(root) {
        MethodVersion::First.put_in(root);
    }
}

/// Whether a result folder wrote this tree. It then has every default filled in, and an earlier release may have
/// accepted it, so the checks of what users write do not apply.
pub(super) fn is_stored(root: &Node) -> bool {
    root.get(KEY).is_some()
}
