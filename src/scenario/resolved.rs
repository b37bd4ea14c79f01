//! The scenario as the manifest has it: defaults filled in and spelling made plain, yet still a scenario.

use serde_json::{Map, Value};

use super::design::Design;
use super::setup::Setup;
use super::tree::Node;
use crate::store::manifest::Shape;
use crate::text::fold;

pub(super) fn to_json(base: &Node, design: &Design, first: &Setup, shape: &Shape) -> Value {
    let mut root = Map::new();
    for section in base.entries().unwrap_or_default() {
        let key = section.label.folded.clone();
        // Users' own names and paths keep their letter case.
        let json = match key.as_str() {
            "rules" | "points" | "stop" | "record" => folded(section.to_json(), true),
            "population" | "space" | "table" => folded(section.to_json(), false),
            _ => section.to_json(),
        };
        root.insert(key, json);
    }
    if let Some(Value::Object(table)) = root.get_mut("table") {
        table.insert("ignore".into(), design.ignored.clone().into());
    }
    root.insert("seed".into(), shape.seed.into());
    root.insert("replicates".into(), shape.replicates.into());
    let preset_varies = design.varies(&["rules", "preset"]);
    let preset = ("rules.preset".to_owned(), "classic".into());
    for (key, value) in first.settings().into_iter().chain([preset]) {
        let parts: Vec<&str> = key.split('.').collect();
        let is_common = match parts[..] {
            ["rules", "capacity" | "schedule"] => !preset_varies && !design.varies(&["space"]),
            ["rules" | "points", _] => !preset_varies,
            ["rounds"] | ["stop", "fixation"] => true,
            _ => false,
        };
        if !is_common || design.varies(&parts) {
            continue;
        }
        // 0.0 must read as the 0 that a user would have typed.
        let value = value
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .map_or(value, |whole| (whole as i64).into());
        let table = match parts[..] {
            [table, _] => root.entry(table).or_insert(Map::new().into()).as_object_mut(),
            _ => Some(&mut root),
        };
        table.map(|table| table.entry(parts[parts.len() - 1]).or_insert(value));
    }
    root.retain(|_, section| section.as_object().is_none_or(|table| !table.is_empty()));
    root.into()
}

fn folded(json: Value, words_too: bool) -> Value {
    match json {
        Value::Object(table) => {
            table.into_iter().map(|(key, value)| (fold(&key), folded(value, words_too))).collect()
        }
        Value::String(word) if words_too => fold(&word).into(),
        other => other,
    }
}
