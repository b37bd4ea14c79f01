//! Whether two manifests describe one experiment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::manifest::Manifest;
use crate::error::{Error, Result};
use crate::text::{excerpt, fold};

/// A line for each setting that differs, apart from the shard and the number of replicates.
pub(crate) fn differences(there: &Manifest, here: &Manifest) -> Vec<String> {
    if there.command != here.command {
        return vec![format!("the command: {} there, {} here", json!(there.command), json!(here.command))];
    }
    let (settings_there, settings_here) = (settings(there), settings(here));
    let keys: BTreeSet<&String> = settings_there.keys().chain(settings_here.keys()).collect();
    let show = |value: Option<&String>| value.map_or("not set".into(), |value| excerpt(value));
    let changed_settings = keys.into_iter().filter_map(|key| {
        let (there, here) = (settings_there.get(key), settings_here.get(key));
        (there != here).then(|| format!("{}: {} there, {} here", excerpt(key), show(there), show(here)))
    });
    let changed_files = (there.inputs.iter())
        .filter(|(name, hash)| here.inputs.get(*name).is_some_and(|other| other != *hash))
        .map(|(name, _)| format!("the file {} has changed", excerpt(name)));
    changed_settings.chain(changed_files).collect()
}

/// Refuses to continue the folder at `path` with anything but its own experiment, or more of it.
pub(crate) fn require_same(path: &Path, there: &Manifest, here: &Manifest) -> Result<()> {
    let mut lines = differences(there, here);
    if there.shard != here.shard {
        let [there, here] = [there, here].map(|m| m.shard.map_or("none".into(), |shard| shard.to_string()));
        lines.push(format!("the shard: {there} there, {here} here"));
    }
    if there.command == here.command && there.finished_replicates > here.shape.replicates {
        let (there, here) = (there.finished_replicates, here.shape.replicates);
        lines.push(format!("replicates: {there} there, {here} here; finished ones are never dropped"));
    }
    if lines.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} holds a different experiment:\n  {}\nChoose another --out, or pass --force to replace it.",
        path.display(),
        lines.join("\n  ")
    )))
}

fn settings(manifest: &Manifest) -> BTreeMap<String, String> {
    let mut flat = BTreeMap::new();
    flatten("", &manifest.scenario, &mut flat);
    // Letter case matters only in paths and commands, and a description not at all.
    let is_verbatim = |key: &str| {
        ["command", "python", "interpreter", "edges", "file", "files"].iter().any(|end| key.ends_with(end))
    };
    let plain = flat.into_iter().map(|(key, value)| (fold(&key), value));
    let plain = plain.filter(|(key, _)| key != "replicates" && !key.ends_with(".description"));
    let plain = plain.map(|(key, value)| if is_verbatim(&key) { (key, value) } else { (key, fold(&value)) });
    let mut flat: BTreeMap<String, String> = plain.collect();
    flat.insert("the engine version".into(), manifest.engine_version.to_string());
    for (option, value) in manifest.details.iter().filter(|(key, _)| key.starts_with("--")) {
        flat.insert(option.clone(), value.to_string());
    }
    flat
}

/// Adds each value inside `value` under its dotted key.
pub(crate) fn flatten(key: &str, value: &Value, flat: &mut BTreeMap<String, String>) {
    match value {
        Value::Object(table) if !table.is_empty() => {
            for (name, value) in table {
                flatten(format!("{key}.{name}").trim_start_matches('.'), value, flat);
            }
        }
        value => drop(flat.insert(key.into(), value.to_string())),
    }
}
