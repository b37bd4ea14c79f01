//! A scenario of which a contest takes only the rules.

use super::dotted_key::{DottedKey, varying};
use super::overrides::hold;
use super::tree::{Node, Origin, Value};
use crate::error::Result;

/// The tables that speak of the scenario's own strategies.
const UNUSED: [&str; 4] = ["population", "strategies", "groups", "precision"];

/// The default rounds. They are few, since a program costs a process for each birth.
const ROUNDS: u32 = 20;
/// The default bouts. In a crowd two agents seldom meet twice, so only a long meeting lets memory of a foe pay.
const BOUTS: u32 = 10;
/// The default rounds with [`BOUTS`], which have about as many fights and births as [`ROUNDS`] of single fights.
const ROUNDS_OF_BOUTS: u32 = 4;
const CAPACITY_AN_ENTRY: u32 = 6;
const LEAST_CAPACITY: u32 = 40;

/// The origin of the values that [`fit_to_entries`] fills in.
const DEFAULT: &str = "a contest's default";

/// Empties the tables that the `entries` replace, and fills in a contest's defaults.
pub(super) fn fit_to_entries(root: &mut Node, assigned: &[DottedKey], entries: u32) -> Result<()> {
    if let Some(key) = assigned.iter().find(|key| UNUSED.contains(&key.part(0))) {
        return Err(key.error("does not apply to a contest, which is played by the entries alone"));
    }
    for (key, table) in UNUSED.map(|name| empty_table(root, name)) {
        hold(root, &key, &table)?;
    }
    root.rework(|section| (!UNUSED[1..].contains(&section.label.folded.as_str())).then_some(section));

    let cases = root.entries_of("cases")?;
    let mut varied = Vec::new();
    for table in ["sweep", "sample"].into_iter().filter_map(|name| root.get(name)).chain(cases) {
        varied.extend(varying(table)?.into_iter().map(|(key, _)| key));
    }
    let is_set = |parts: &[&str]| {
        let key = DottedKey::of(parts.iter().copied(), &root.origin);
        key.find_in(root, parts.len()).is_some() || varied.iter().any(|other| other.overlaps(&key))
    };
    // A `rules` that is no table must stay, to be refused.
    let has_own_rules = [&["rules", "preset"][..], &["space"], &["table"]].into_iter().any(is_set)
        || root.get("rules").is_some_and(|rules| rules.entries().is_err());
    let has_capacity = has_own_rules || is_set(&["rules", "capacity"]);
    let has_bouts = has_own_rules || is_set(&["rules", "bouts"]) || is_set(&["process"]);
    let capacity = (CAPACITY_AN_ENTRY * entries).max(LEAST_CAPACITY);
    let defaults = [
        (&["rounds"][..], if has_bouts { ROUNDS } else { ROUNDS_OF_BOUTS }, root.get("rounds").is_some()),
        (&["rules", "bouts"], BOUTS, has_bouts),
        (&["rules", "capacity"], capacity, has_capacity),
    ];
    for (parts, number, _) in defaults.into_iter().filter(|(.., is_given)| !is_given) {
        let key = DottedKey::of(parts.iter().copied(), &Origin::Named(DEFAULT.into()));
        key.assign(root, &Node::new(key.label(), &key.origin, Value::Whole(number.into())));
    }
    Ok(())
}

/// The values that a contest's defaults had when a meeting was one fight, for the keys at which today's differ.
pub(super) fn early_defaults(root: &Node) -> Vec<(&'static str, u32)> {
    let is_default = |node: Option<&Node>| matches!(node, Some(Node { origin: Origin::Named(name), .. }) if &**name == DEFAULT);
    let has_long_meetings = is_default(root.get("rules").and_then(|rules| rules.get("bouts")));
    let rounds = is_default(root.get("rounds")).then_some(("rounds", ROUNDS));
    [("rules.bouts", 1)].into_iter().chain(rounds).filter(|_| has_long_meetings).collect()
}

fn empty_table(root: &Node, name: &str) -> (DottedKey, Node) {
    let key = DottedKey::of([name], &root.origin);
    let table = Node::new(key.label(), &key.origin, Value::Table(Vec::new()));
    (key, table)
}

/// Gives a scenario an empty `[population]`, in place of any that it has.
pub(super) fn add_no_population(root: &mut Node) {
    root.insert(&empty_table(root, "population").1);
}
