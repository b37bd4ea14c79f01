//! Overrides: a value for all sweep points, which the sweep and the cases then no longer vary.

use super::catalogue;
use super::design::{flatten_keys, keys_of_case};
use super::dotted_key::DottedKey;
use super::event_reader::nest_event_keys;
use super::keys::section;
use super::machine::MOVE_KEYS;
use super::tree::{Label, Node, Origin, Value};
use crate::error::{Result, option};
use crate::text::{advice, excerpt, fold};

#[derive(Clone)]
pub(super) enum Override {
    /// TOML, or a bare word.
    Typed(String),
    /// A value, or the reason why a scenario cannot hold it.
    Value(Result<serde_json::Value, String>),
}

/// Sets `key` in a scenario whose keys have been flattened. Returns the keys that got a value.
pub(super) fn set(root: &mut Node, key: &str, value: &Override) -> Result<Vec<DottedKey>> {
    let origin = Origin::Named(match value {
        Override::Typed(text) => format!("{} {}={}", option("set"), excerpt(key), excerpt(text)).into(),
        Override::Value(_) => "the value given".into(),
    });
    let key = in_flat_form(DottedKey::parse(key, &origin)?);
    let node = match value {
        Override::Typed(name) if key.folded() == "case" => {
            Node::new(key.label(), &origin, Value::Text(name.clone()))
        }
        Override::Typed(text) => Node::parse_value(key.label(), &origin, text)?,
        Override::Value(json) => {
            Node::from_json(key.label(), &origin, json.as_ref().map_err(|cause| key.error(cause))?)?
        }
    };
    if key.folded() == "case" {
        return hold_case(root, &key, &node.show()).map(|()| vec![key]);
    }
    let settings = settings_in(root, key, &node)?;
    settings.into_iter().map(|(key, node)| hold(root, &key, &node).map(|()| key)).collect()
}

/// Splits a table of settings into its keys, so that the settings which it leaves out keep their values.
fn settings_in(root: &Node, key: DottedKey, value: &Node) -> Result<Vec<(DottedKey, Node)>> {
    let Some(entries) = value.entries().ok().filter(|_| is_merged(root, &key, value)) else {
        return Ok(vec![(key, value.clone())]);
    };
    if key.part(0) == "cases" {
        let in_case = |(inner, node): (DottedKey, Node)| (key.child(&inner.text()), node);
        return Ok(keys_of_case(value)?.into_iter().map(in_case).collect());
    }
    let mut settings = Vec::new();
    // A merged space keeps its kind. Setting it again would excuse the keys of other kinds.
    for entry in entries.iter().filter(|entry| key.part(0) != "space" || entry.label.folded != "kind") {
        settings.extend(settings_in(root, key.child(&entry.label.name), entry)?);
    }
    Ok(settings)
}

/// Whether a table that is given for `key` holds settings. A list of things, such as a population, and a single
/// value, such as the odds of moves, replace what was there.
fn is_merged(root: &Node, key: &DottedKey, given: &Node) -> bool {
    let (parts, old) = (key.parts(), key.find_in(root, key.path.len()));
    let built_in = || catalogue::declaration(key.part(1), 3);
    let holds_settings = match parts.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["game"] => given.get("actions").is_none() && old.is_some(),
        ["game", "parameters"] | ["game", "payoffs"] | ["game", "payoffs", _] => true,
        [name] if section(name).is_some_and(|own| own.is_merged) => true,
        ["events", _] | ["events", _, "set"] => old.is_some(),
        ["events", _, "set", name] => section(name).is_some(),
        ["events", _, "set", "game", _] => true,
        ["points", _] | ["stop", "stable"] | ["strategies", _, "parameters"] => true,
        ["cases", _] | ["strategies", _, "states", _] if old.is_some() => true,
        ["strategies", name, "states", state] => {
            root.get("strategies").and_then(|declared| declared.get(name)).is_none()
                && built_in().and_then(|machine| machine.get("states")?.get(state)).is_some()
        }
        ["strategies", _] => old.or(built_in()).is_some_and(|old| !declares_anew(old, given)),
        ["space"] => given.get("kind").is_none_or(|kind| {
            old.and_then(|old| old.get("kind")).is_some_and(|old| old.is_word(&kind.show()))
                && !is_varied(root, &key.child("kind"))
        }),
        _ => false,
    };
    holds_settings && !is_varied(root, key)
}

/// Whether the `given` table of a strategy is a declaration of its own, and not a change to the `old` one.
fn declares_anew(old: &Node, given: &Node) -> bool {
    let has = |table: &Node, keys: &[&str]| keys.iter().any(|key| table.get(key).is_some());
    let (sorts, moves) = (&["python", "command", "states"], &MOVE_KEYS);
    has(given, sorts) || has(given, &["play"]) || (has(old, sorts) && has(given, moves))
}

/// Whether the sweep, the sample or a case gives this very key its values.
fn is_varied(root: &Node, key: &DottedKey) -> bool {
    let cases = root.entries_of("cases").unwrap_or_default();
    let mut tables = ["sweep", "sample"].into_iter().filter_map(|name| root.get(name)).chain(cases);
    tables.any(|table| table.get(&key.folded()).is_some_and(|entry| !entry.label.is_sample_size()))
}

pub(super) fn hold(root: &mut Node, key: &DottedKey, value: &Node) -> Result<()> {
    pin(root, key);
    key.assign(root, value);
    flatten_keys(root)?;
    nest_event_keys(root)
}

/// `sweep.rules.noise` means `sweep."rules.noise"`, and likewise in a sample or a case.
fn in_flat_form(key: DottedKey) -> DottedKey {
    let tables = match key.part(0) {
        "sweep" | "sample" => 1,
        "cases" => 2,
        _ => return key,
    };
    if key.path.len() <= tables + 1 {
        return key;
    }
    let inner = DottedKey { path: key.path[tables..].to_vec(), origin: key.origin.clone() }.text();
    let outer = key.path[..tables].iter().map(|label| label.name.as_str());
    DottedKey::of(outer.chain([inner.as_str()]), &key.origin)
}

fn hold_case(root: &mut Node, key: &DottedKey, name: &str) -> Result<()> {
    let mut cases = root.get("cases").cloned().ok_or_else(|| key.error("the scenario has no cases"))?;
    if cases.get(&fold(name)).is_none() {
        let names = cases.entries()?.iter().map(|case| &case.label.name);
        return Err(key.error(format!("there is no such case; {}", advice(name, names))));
    }
    cases.rework(|case| (case.label.folded == fold(name)).then_some(case));
    root.insert(&cases);
    Ok(())
}

/// Takes `key` out of the design.
fn pin(root: &mut Node, key: &DottedKey) {
    let lies_within = |other: DottedKey| other.overlaps(key) && other.path.len() >= key.path.len();
    let is_pinned = |entry: &Node| {
        !entry.label.is_sample_size()
            && DottedKey::parse(&entry.label.name, &entry.origin).is_ok_and(lies_within)
    };
    let unpin = |mut table: Node| {
        table.rework(|entry| (!is_pinned(&entry)).then_some(entry));
        table
    };
    let loses_its_last_key = |sample: &Node| {
        let keys = sample.entries().unwrap_or_default().iter().filter(|entry| entry.label.folded != "points");
        keys.clone().next().is_some() && keys.clone().all(is_pinned)
    };
    root.rework(|mut section| match section.label.folded.as_str() {
        "sample" if loses_its_last_key(&section) => None,
        "sweep" | "sample" => Some(unpin(section)),
        "cases" => {
            section.rework(|case| Some(unpin(case)));
            Some(section)
        }
        "table" => {
            let label = Label::new("table", "ignore");
            let mut ignored = section.get("ignore").map_or(&[][..], Node::items).to_vec();
            ignored.push(Node::new(label.clone(), &key.origin, Value::Text(key.text())));
            section.insert(&Node::new(label, &key.origin, Value::List(ignored)));
            Some(section)
        }
        _ => Some(section),
    });
}
