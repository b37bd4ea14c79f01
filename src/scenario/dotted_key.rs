//! Dotted keys such as `rules.noise`, which sweeps, cases and `--set` assign to.

use std::sync::Arc;

use super::definition::{AMENDMENTS, only_amends};
use super::game::{open_payoffs, read_actions};
use super::keys::{SECTIONS, Section, declarations, section, section_of};
use super::move_names::in_actions;
use super::settings::split_key;
use super::tree::{Label, Node, Origin, Value};
use crate::error::{Error, Result};
use crate::order::Order;
use crate::text::{advice, excerpt, fold};

/// No key of a scenario is nearly this deep.
const DEEPEST: usize = 16;

fn varying_sections() -> impl Iterator<Item = &'static str> + Clone {
    SECTIONS.iter().filter(|own| own.varies()).map(|own| own.name)
}

#[derive(Clone, Debug)]
pub(super) struct DottedKey {
    /// The key's parts, of which there is at least one.
    pub path: Vec<Arc<Label>>,
    pub origin: Origin,
}

impl DottedKey {
    /// Splits `text` at the dots that are not in quotes.
    pub fn parse(text: &str, origin: &Origin) -> Result<DottedKey> {
        let key = DottedKey::of(split_key(text).take(DEEPEST + 1), origin);
        if key.path.len() > DEEPEST || key.path.iter().any(|label| label.name.is_empty()) {
            return Err(origin.error(format!("`{}` is not a key like rules.noise", excerpt(text))));
        }
        Ok(key)
    }

    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>, origin: &Origin) -> DottedKey {
        let mut path: Vec<Arc<Label>> = Vec::new();
        for part in parts {
            path.push(Label::new(path.last().map_or("", |parent| &parent.key), part));
        }
        DottedKey { path, origin: origin.clone() }
    }

    /// The key of the entry `name` in this key's table.
    pub fn child(&self, name: &str) -> DottedKey {
        DottedKey::of(self.path.iter().map(|label| label.name.as_str()).chain([name]), &self.origin)
    }

    /// Whether a column title looks like a key, perhaps with a typo in its first part.
    pub fn could_be(text: &str) -> bool {
        let text = fold(text);
        let is_near =
            |(first, _): (&str, &str)| varying_sections().any(|key| strsim::levenshtein(first, key) <= 1);
        text == "rounds" || text.split_once('.').is_some_and(is_near)
    }

    /// Refuses a key that cannot differ between sweep points.
    pub fn varying(self, more_advice: &str) -> Result<DottedKey> {
        match self.part(0) {
            first if section(first).is_some_and(Section::varies) => Ok(self),
            "seed" | "replicates" => Err(self.error(format!(
                "is the same for all points; each replicate has a seed of its own{more_advice}"
            ))),
            first if declarations().any(|own| (own.table, own.name) == ("rules", first)) => {
                Err(self.error(format!("unknown key; did you mean `rules.{first}`?")))
            }
            first => {
                Err(self.error(format!("unknown key; {}{more_advice}", advice(first, varying_sections()))))
            }
        }
    }

    /// The folded part at `index`, or "" past the end.
    pub fn part(&self, index: usize) -> &str {
        self.path.get(index).map_or("", |label| &label.folded)
    }

    /// The section whose sort of values the key has.
    pub fn section(&self) -> &str {
        section_of(|place| self.part(place))
    }

    /// The node at the first `parts` of the key in a scenario.
    pub fn find_in<'a>(&self, root: &'a Node, parts: usize) -> Option<&'a Node> {
        self.path[..parts].iter().try_fold(root, |table, label| table.get(&label.folded))
    }

    /// Whether the key is one of the `parameters` of a Python class.
    pub fn is_parameter(&self) -> bool {
        self.part(0) == "strategies" && self.part(2) == "parameters" && self.path.len() > 3
    }

    /// Whether a scenario has a float at this key.
    fn has_float_in(&self, root: &Node) -> bool {
        self.find_in(root, self.path.len()).is_some_and(|node| matches!(*node.value, Value::Real(_)))
    }

    /// Whether this parameter, going from one of these `ends` to the other, takes only the integers between them.
    ///
    /// A range from 0 to 1 is taken for a probability and not a switch, even if the parameter is declared as `0`.
    pub fn counts_in_integers(&self, root: &Node, ends: [f64; 2]) -> bool {
        !self.has_float_in(root)
            && ends.iter().all(|end| end.fract() == 0.0)
            && (ends[0] - ends[1]).abs() > 1.0
    }

    /// The key's parts, folded.
    pub fn parts(&self) -> Vec<String> {
        self.path.iter().map(|label| label.folded.clone()).collect()
    }

    pub fn label(&self) -> Arc<Label> {
        self.path[self.path.len() - 1].clone()
    }

    /// The key as typed, in a form that `parse` reads back.
    pub fn text(&self) -> String {
        let quoted = |label: &Arc<Label>| match &label.name {
            name if name.contains('.') => format!("\"{name}\""),
            name => name.clone(),
        };
        self.path.iter().map(quoted).collect::<Vec<_>>().join(".")
    }

    pub fn folded(&self) -> String {
        fold(&self.text())
    }

    /// Whether one key is the other, or lies inside it.
    pub fn overlaps(&self, other: &DottedKey) -> bool {
        self.path.iter().zip(&other.path).all(|(own, other)| own.folded == other.folded)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.origin.error(format!("{}: {cause}", excerpt(&self.text()))).at_key(&self.text())
    }

    /// Sets this key in a scenario. Changing part of a built-in machine starts from its definition.
    pub fn assign(&self, root: &mut Node, value: &Node) {
        if self.part(0) == "events" && self.part(2) == "set" && self.path.len() > 3 {
            return self.assign_in_event(root, value);
        }
        if self.part(0) == "strategies"
            && self.path.len() > 2
            && !AMENDMENTS.contains(&self.part(2))
            && let amendments = self.find_in(root, 2)
            && amendments.is_none_or(only_amends)
            && let actions = read_actions(root).ok().flatten()
            && let Some(built_in) =
                super::catalogue::declaration(self.part(1), actions.as_ref().map_or(3, Vec::len))
        {
            let mut table = actions
                .and_then(|actions| in_actions(built_in, &actions))
                .unwrap_or_else(|| built_in.clone());
            amendments
                .into_iter()
                .flat_map(|own| own.entries().unwrap_or_default())
                .for_each(|entry| table.insert(entry));
            root.put(&self.path[..2], &table);
        }
        if (self.part(0), self.part(1)) == ("game", "payoffs")
            && self.path.len() > 2
            && root.get("game").is_some_and(|game| game.get("actions").is_some())
        {
            // Malformed payoffs stay as they are, for their reader to refuse.
            return open_payoffs(root, &self.path).into_iter().for_each(|path| root.put(&path, value));
        }
        match *value.value {
            // A parameter that is declared as a float stays one.
            Value::Whole(whole) if self.is_parameter() && self.has_float_in(root) => {
                root.put(&self.path, &Node { value: Value::Real(whole as f64).into(), ..value.clone() })
            }
            _ => root.put(&self.path, value),
        }
    }

    /// Sets a key in an event's `set`, where it may be quoted, or be one of payoffs that the event gives as lists.
    fn assign_in_event(&self, root: &mut Node, value: &Node) {
        let names = self.path.iter().map(|label| label.name.as_str());
        let key = DottedKey::of(
            names.clone().take(3).chain(split_key(&self.path[3].name)).chain(names.skip(4)),
            &self.origin,
        );
        let payoffs = (key.section() == "game" && key.path.len() > 5).then(|| key.find_in(root, 5)).flatten();
        let Some(payoffs) = payoffs.filter(|_| key.part(4) == "payoffs") else {
            return root.put(&key.path, value);
        };
        let (mut after, inner) =
            (root.clone(), DottedKey { path: key.path[3..].to_vec(), origin: key.origin.clone() });
        after.put(&inner.path[..2], payoffs);
        inner.assign(&mut after, value);
        root.put(&key.path[..5], after.nearest(&["game", "payoffs"]));
    }
}

/// The keys and values in a table of overrides, whether the keys are quoted or written as nested tables.
/// `is_value` says which tables are values.
pub(super) fn assignments(table: &Node, is_value: fn(&Node) -> bool) -> Result<Vec<(DottedKey, Node)>> {
    fn descend(key: DottedKey, node: &Node, is_value: fn(&Node) -> bool, found: &mut Vec<(DottedKey, Node)>) {
        match node.entries() {
            Ok(entries) if !entries.is_empty() && !is_value(node) => {
                for entry in entries {
                    let inner = DottedKey { origin: entry.origin.clone(), ..key.child(&entry.label.name) };
                    descend(inner, entry, is_value, found);
                }
            }
            _ => found.push((key, node.clone())),
        }
    }
    let mut found = Vec::new();
    for entry in table.entries()? {
        descend(DottedKey::parse(&entry.label.name, &entry.origin)?, entry, is_value, &mut found);
    }
    found.order_by_key(|(key, _)| key.folded());
    Ok(found)
}

/// The keys that a flattened `[sweep]`, `[sample]` or case sets, each with its value, list or range.
pub(super) fn varying(table: &Node) -> Result<Vec<(DottedKey, Node)>> {
    let entries = table.entries()?.iter().filter(|entry| !entry.label.is_sample_size());
    entries
        .map(|entry| Ok((DottedKey::parse(&entry.label.name, &entry.origin)?.varying("")?, entry.clone())))
        .collect()
}
