//! Which settings differ between two sweep points of finished runs.

use serde_json::Value;

use super::contrasts::{CASE, ComparedRun, PointResults};
use crate::results::Results;
use crate::runner::store::manifest::Manifest;
use crate::scenario::loader::Loader;
use crate::scenario::settings::{SettingChange, Settings};
use crate::scenario::{Scenario, catalogue};

/// Sections that say which sweep points there are, or what is recorded, and not how a point is played.
const IDLE_SECTIONS: [&str; 6] = ["cases", "sweep", "sample", "table", "record", "precision"];

fn section(key: &str) -> &str {
    key.split('.').next().unwrap_or(key)
}

fn declares(key: &str, strategy: &str) -> bool {
    key.strip_prefix("strategies.")
        .and_then(|rest| rest.strip_prefix(strategy))
        .is_some_and(|rest| rest.starts_with('.'))
}

/// The settings of one side's sweep points.
pub(super) struct SideSettings<'a> {
    side: &'a ComparedRun<'a>,
    /// The settings that all sweep points start from.
    base: Settings,
    /// None if the scenario can no longer be read, because its agents' files or its Rust strategies are gone.
    scenario: Option<Scenario>,
}

fn scenario_of(results: &Results, loader: &Loader) -> Option<Scenario> {
    let stored = || Manifest::open(results.folder()?).ok()?.1.scenario(loader, results.folder()?).ok();
    results.scenario.clone().or_else(stored).filter(|scenario| scenario.points() == results.points())
}

impl<'a> SideSettings<'a> {
    pub fn new(side: &'a ComparedRun, loader: &Loader) -> SideSettings<'a> {
        let mut base = Settings::of("", &side.results.metadata.scenario);
        base.0.retain(|key, _| !IDLE_SECTIONS.contains(&section(key)));
        SideSettings { side, base, scenario: scenario_of(side.results, loader) }
    }

    /// A sweep point's settings as the manifest spells them.
    fn as_written(&self, group: &PointResults) -> Settings {
        let (side, mut settings) = (self.side, self.base.clone());
        // With a built-in's whole definition filled in, only the changed part of it is listed.
        for name in group.strategies.keys() {
            let is_declared = settings.0.keys().any(|key| declares(key, name));
            let built_in =
                catalogue::source(name).filter(|_| !is_declared).and_then(|text| toml::from_str(text).ok());
            settings.0.extend(built_in.iter().flat_map(|declaration| Settings::of("", declaration).0));
        }
        let case =
            side.cell(group, CASE).and_then(|case| side.results.metadata.scenario["cases"][case].as_object());
        case.into_iter().flatten().for_each(|(key, value)| settings.set(key, value));
        let swept = side.keys.iter().zip(&group.cells).filter(|(key, _)| *key != CASE);
        swept.for_each(|(key, cell)| settings.set(key, &Value::from(cell.as_str())));
        settings
    }
}

pub(super) fn changes(sides: [&SideSettings; 2], groups: [&PointResults; 2]) -> Vec<SettingChange> {
    let mut both = [0, 1].map(|side| sides[side].as_written(groups[side]));
    if let [Some(first), Some(second)] =
        [0, 1].map(|side| sides[side].scenario.as_ref()?.setup(groups[side].point).ok())
    {
        for (Settings(settings), setup) in both.iter_mut().zip([first, second]) {
            // A resolved strategy is only a hash, which would not say what changed.
            settings.retain(|key, _| ["seed", "replicates", "strategies", "groups"].contains(&section(key)));
            let resolved = setup.settings().into_iter().filter(|(key, _)| section(key) != "strategies");
            settings.extend(resolved.flat_map(|(key, value)| Settings::of(&key, &value).0));
        }
    }
    let [first, second] = sides.map(|own| &own.side.results.metadata);
    for (Settings(settings), (own, other)) in both.iter_mut().zip([(first, second), (second, first)]) {
        // Only what both sides have recorded can be said to differ.
        for (files, others) in [(&own.inputs, &other.inputs), (&own.loaded, &other.loaded)] {
            for (name, hash) in files.iter().filter(|(name, _)| others.contains_key(*name)) {
                settings.insert(format!("the hash of {name}"), hash.chars().take(12).collect());
            }
        }
        settings
            .extend(own.versions.clone().into_iter().filter(|(name, _)| other.versions.contains_key(name)));
    }
    let shared = || groups[0].strategies.keys().filter(|name| groups[1].strategies.contains_key(*name));
    let matters =
        |(key, _): &SettingChange| section(key) != "strategies" || shared().any(|name| declares(key, name));
    Settings::changes(both.each_ref()).filter(matters).collect()
}
