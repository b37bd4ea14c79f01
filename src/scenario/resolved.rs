//! The scenario as the manifest has it: defaults filled in and spelling made plain, yet still a scenario.

use serde_json::{Map, Value, json};

use super::design::Design;
use super::keys::rules::PRESETS;
use super::keys::top::read_stop;
use super::keys::{self, Folding};
use super::method_version;
use super::setup::Setup;
use super::shape::Shape;
use super::tree::Node;
use crate::error::Result;
use crate::order::IntoTree;
use crate::text::fold;

pub(super) fn to_json(base: &Node, design: &Design, first: &Setup, shape: &Shape) -> Result<Value> {
    let mut root = Map::new();
    for section in base.entries()? {
        let key = section.label.folded.clone();
        let json = match keys::section(&key).map_or(Folding::Nothing, |own| own.folding) {
            Folding::Nothing => section.to_json(),
            folding => folded(section.to_json(), folding == Folding::KeysAndWords),
        };
        root.insert(key, json);
    }
    if let Some(Value::Object(table)) = root.get_mut("table") {
        table.insert("ignore".into(), design.ignored.clone().into());
    }
    root.insert(method_version::KEY.into(), (first.method_version as u32).into());
    root.insert("seed".into(), shape.seed.into());
    root.insert("replicates".into(), shape.replicates.into());
    let preset = base.get("rules").and_then(|rules| rules.get("preset")?.choice(&PRESETS).ok());
    let (rules, stop) = (preset.unwrap_or(PRESETS[0].1), read_stop(None)?);
    let defaults = Setup { rules, stop, game: None, process: None, ..first.clone() };
    let preset_varies = design.varies(&["rules", "preset"]);
    for (key, default) in
        defaults.settings().into_iter().chain([("rules.preset".into(), PRESETS[0].0.into())])
    {
        let parts: Vec<&str> = key.split('.').collect();
        let has_one_default = match parts[..] {
            ["rules", "capacity" | "schedule"] => !preset_varies && !design.varies(&["space"]),
            ["points", _] => !preset_varies && base.get("game").is_none() && !design.varies(&["game"]),
            ["rules", _] => !preset_varies,
            ["rounds"] | ["stop", "fixation"] => true,
            _ => false,
        };
        if has_one_default {
            fill_in(&mut root, &parts, default, design);
        }
    }
    if base.get("process").is_some() || design.varies(&["process"]) {
        for (key, default) in keys::process::defaults(first) {
            fill_in(&mut root, &["process", key], default, design);
        }
    }

    for table in ["detection", "reputation"].into_iter().filter(|table| base.get(table).is_some()) {
        keys::trust::defaults(table)
            .into_iter()
            .for_each(|(key, default)| fill_in(&mut root, &[table, key], default, design));
    }
    // Those two tables take effect by being there.
    root.retain(|name, section| {
        ["detection", "reputation"].contains(&name.as_str())
            || section.as_object().is_none_or(|table| !table.is_empty())
    });
    Ok(root.into())
}

/// Gives the key its `default` where it has no value, unless every point gets one from the sweep.
fn fill_in(table: &mut Map<String, Value>, key: &[&str], default: Value, design: &Design) {
    if design.sweeps_all_of(key) {
        return;
    }
    let table = match key {
        [section, _] => table.entry(*section).or_insert(json!({})).as_object_mut(),
        _ => Some(table),
    };
    let Some(table) = table else { return };
    let name = key[key.len() - 1];
    let sides = ["attacker", "defender"];
    let is_swept = |side: &str| design.sweeps_all_of(&[key, &[side]].concat());
    match default {
        Value::Array(pair)
            if sides.into_iter().any(is_swept) || table.get(name).is_some_and(Value::is_object) =>
        {
            let Value::Object(written) = table.entry(name).or_insert(json!({})) else { return };
            for (side, points) in sides.into_iter().zip(pair).filter(|(side, _)| !is_swept(side)) {
                written.entry(side).or_insert(points);
            }
        }
        default => {
            // 0.0 must read as the 0 that a user would have typed.
            let whole = default.as_f64().filter(|number| number.fract() == 0.0);
            table.entry(name).or_insert(whole.map_or(default, |whole| (whole as i64).into()));
        }
    }
}

fn folded(json: Value, words_too: bool) -> Value {
    match json {
        Value::Object(table) => Value::Object(
            table.into_iter().map(|(key, value)| (fold(&key), folded(value, words_too))).into_tree(),
        ),
        Value::String(word) if words_too => fold(&word).into(),
        other => other,
    }
}
