//! Which settings differ between two points of finished runs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::contrasts::{CASE, Group, Source};
use crate::scenario::loader::Loader;
use crate::scenario::{Scenario, catalogue};
use crate::store::difference::flatten;
use crate::text::fold;

type Settings = BTreeMap<String, String>;

/// A dotted key, and its value on each side that has one.
pub(crate) type Change = (String, [Option<String>; 2]);

/// Sections that say which points there are, or what is kept of them, and not how one plays.
const IDLE_SECTIONS: [&str; 5] = ["cases", "sweep", "sample", "table", "record"];

pub(super) struct Differ<'a> {
    sources: [&'a Source; 2],
    /// They cannot be read again once their agents' files, or their Rust strategies, are gone.
    scenarios: [Option<Scenario>; 2],
}

fn section(key: &str) -> &str {
    key.split('.').next().unwrap_or(key)
}

fn declares(key: &str, strategy: &str) -> bool {
    key.strip_prefix("strategies.")
        .and_then(|rest| rest.strip_prefix(strategy))
        .is_some_and(|rest| rest.starts_with('.'))
}

fn flat(key: &str, value: &Value) -> Settings {
    let mut settings = Settings::new();
    flatten(key, value, &mut settings);
    let plain = |text: String| text.trim_matches('"').trim_end_matches(".0").replace(", ", ",");
    settings.into_iter().map(|(key, text)| (fold(&key), plain(text))).collect()
}

/// A point's settings as its manifest spells them, where a key that only some points set has no default.
fn as_written(source: &Source, group: &Group) -> Settings {
    let scenario = &source.manifest.scenario;
    let mut settings = flat("", scenario);
    // A change to a built-in is then told from the rest of its definition.
    for name in group.strategies.keys() {
        let is_declared = settings.keys().any(|key| declares(key, name));
        let built_in =
            catalogue::source(name).filter(|_| !is_declared).and_then(|text| toml::from_str(text).ok());
        settings.extend(built_in.iter().flat_map(|declaration| flat("", declaration)));
    }
    settings.retain(|key, _| !IDLE_SECTIONS.contains(&section(key)) && !key.ends_with(".description"));
    let case = source.cell(group, CASE).and_then(|case| scenario["cases"][case].as_object());
    let swept = source.keys.iter().zip(&group.cells).filter(|(key, _)| *key != CASE);
    let swept = swept.map(|(key, cell)| (key, Value::from(cell.as_str())));
    for (key, value) in case.into_iter().flatten().map(|(key, value)| (key, value.clone())).chain(swept) {
        let inside = format!("{}.", fold(key));
        settings.retain(|old, _| {
            !format!("{old}.").starts_with(&inside) && !inside.starts_with(&format!("{old}."))
        });
        settings.extend(flat(key, &value));
    }
    settings
}

impl<'a> Differ<'a> {
    pub fn new(sources: [&'a Source; 2], loader: &Loader) -> Differ<'a> {
        Differ {
            sources,
            scenarios: sources.map(|source| loader.reopen(&source.path, &source.manifest).ok()),
        }
    }

    pub fn changes(&self, groups: [&Group; 2]) -> Vec<Change> {
        let mut sides = [0, 1].map(|side| as_written(self.sources[side], groups[side]));
        if let [Some(first), Some(second)] =
            [0, 1].map(|side| self.scenarios[side].as_ref()?.setup(groups[side].point).ok())
        {
            for (settings, setup) in sides.iter_mut().zip([first, second]) {
                // A resolved strategy is only a hash, which would not say what changed.
                settings.retain(|key, _| ["seed", "replicates", "strategies"].contains(&section(key)));
                let resolved = setup.settings().into_iter().filter(|(key, _)| section(key) != "strategies");
                settings.extend(resolved.flat_map(|(key, value)| flat(&key, &value)));
            }
        }
        let [first, second] = self.sources.map(|source| &source.manifest.inputs);
        for (name, hashes) in first.iter().filter_map(|(name, hash)| Some((name, [hash, second.get(name)?])))
        {
            for (settings, hash) in sides.iter_mut().zip(hashes) {
                settings.insert(format!("the hash of {name}"), hash.chars().take(12).collect());
            }
        }
        let shared = || groups[0].strategies.keys().filter(|name| groups[1].strategies.contains_key(*name));
        let matters =
            |key: &&String| section(key) != "strategies" || shared().any(|name| declares(key, name));
        let keys: BTreeSet<&String> = sides.iter().flat_map(Settings::keys).filter(matters).collect();
        let values =
            keys.into_iter().map(|key| (key.clone(), [0, 1].map(|side| sides[side].get(key).cloned())));
        values.filter(|(_, [first, second])| first != second).collect()
    }
}
