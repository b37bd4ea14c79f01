//! Settings by their dotted keys, in one spelling, to say how two scenarios or two sweep points differ.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::method_version;
use crate::order::IntoTree;
use crate::text::fold;

/// A dotted key, and its value on each side that has one.
pub(crate) type SettingChange = (String, [Option<String>; 2]);

#[derive(Clone, Default)]
pub(crate) struct Settings(pub BTreeMap<String, String>);

/// Splits a dotted key at the dots that are not in quotes.
pub(super) fn split_key(text: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let splits = move |c| {
        quoted ^= c == '"';
        c == '.' && !quoted
    };
    text.split(splits).map(|part| part.trim().trim_matches('"'))
}

/// The folded parts of the scenario's key that the entry `name` of the table at `path` sets.
fn descend(path: &[String], name: &str) -> Vec<String> {
    match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sweep" | "sample"] | ["cases", _] => split_key(name).map(fold).collect(),
        _ => [path, &[fold(name)]].concat(),
    }
}

/// Whether `path` is in one of a strategy's `keys`. Position decides, since users may call a strategy anything.
fn is_strategy_key(path: &[String], keys: &[&str]) -> bool {
    matches!(path, [section, _, key, ..] if section == "strategies" && keys.contains(&key.as_str()))
}

/// A value reduced to its settings, without descriptions, the method version, or letter case outside paths,
/// commands and parameters.
pub(super) fn plain(path: &[String], value: &Value) -> Value {
    let is_verbatim = || {
        is_strategy_key(path, &["command", "python", "interpreter", "files", "parameters"])
            || path == ["space", "edges"]
            || path == ["space", "start"]
            || path == ["table", "file"]
    };
    match value {
        Value::String(text) if !is_verbatim() => fold(text).into(),
        Value::Array(items) => items.iter().map(|item| plain(path, item)).collect(),
        Value::Object(table) => {
            let entries = table.iter().map(|(name, value)| (name, descend(path, name), value));
            let entries = entries.filter(|(_, path, _)| {
                !is_strategy_key(path, &["description"]) && *path != [method_version::KEY]
            });
            let is_parameter = |path: &[String]| path.len() > 3 && is_strategy_key(path, &["parameters"]);
            let entries = entries.map(|(name, path, value)| {
                (if is_parameter(&path) { name.clone() } else { fold(name) }, plain(&path, value))
            });
            Value::Object(entries.into_tree())
        }
        value => value.clone(),
    }
}

/// Whether two scenarios say the same, apart from their numbers of replicates.
pub(crate) fn are_alike(scenarios: [&Value; 2]) -> bool {
    let [first, second] = scenarios.map(|scenario| {
        let mut plain = plain(&[], scenario);
        plain.as_object_mut().map(|table| table.remove("replicates"));
        plain
    });
    first == second
}

impl Settings {
    /// The settings in `value`, which stands under the dotted `key`, or is a whole scenario if `key` is empty.
    pub fn of(key: &str, value: &Value) -> Settings {
        let path: Vec<String> = split_key(key).filter(|part| !part.is_empty()).map(fold).collect();
        let mut settings = Settings::default();
        settings.add(&fold(key), &plain(&path, value));
        settings
    }

    fn add(&mut self, key: &str, value: &Value) {
        let text = match value {
            Value::Object(table) if !table.is_empty() => {
                let dot = if key.is_empty() { "" } else { "." };
                let inner = |name: &str| format!("{key}{dot}{}", fold(name));
                return table.iter().for_each(|(name, value)| self.add(&inner(name), value));
            }
            // A swept value comes as text, and must equal the same value in a scenario.
            Value::String(text) => text.replace(", ", ","),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
            value => value.to_string(),
        };
        self.0.insert(key.into(), text);
    }

    /// Puts `value` in place of whatever the dotted `key` has.
    pub fn set(&mut self, key: &str, value: &Value) {
        let lies_in = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let folded = fold(key);
        self.0.retain(|old, _| !lies_in(old, &folded) && !lies_in(&folded, old));
        self.0.extend(Settings::of(key, value).0);
    }

    pub fn changes([first, second]: [&Settings; 2]) -> impl Iterator<Item = SettingChange> {
        let keys: BTreeSet<&String> = first.0.keys().chain(second.0.keys()).into_tree();
        let differing = keys.into_iter().filter(move |key| first.0.get(*key) != second.0.get(*key));
        differing.map(move |key| (key.clone(), [first, second].map(|side| side.0.get(key).cloned())))
    }
}
