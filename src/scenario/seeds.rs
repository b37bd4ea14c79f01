//! The settings of a sweep point by their dotted keys, and the seed and the fingerprint that come from those.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::keys::declarations;
use super::setup::{Member, Setup};
use crate::bots::declaration::OutsideStrategy;
use crate::model::matrix_game::MixedStrategy;
use crate::model::random::Seed;
use crate::text::fold;

impl Setup {
    /// A text that is equal for two setups if, and only if, a seed gives them the same tournaments.
    pub fn fingerprint(&self) -> String {
        let outside = self.strategies().filter_map(|strategy| {
            let OutsideStrategy { code, dialect, timeout, startup_timeout, .. } = strategy.outside()?;
            Some((&strategy.folded, code, dialect, timeout, startup_timeout))
        });
        let has_measured_payoffs = !self.has_fights() && self.strategies().any(|own| !own.is_small_machine());
        let method = has_measured_payoffs.then_some(self.method_version);
        format!("{:?} {:?} {method:?}", self.settings(), outside.collect::<Vec<_>>())
    }

    /// The seed from which this sweep point's replicates get theirs.
    pub fn seed(&self, scenario_seed: u64) -> Seed {
        // Numbers go in as bits, since the way they print could change with a dependency.
        fn spell(value: &Value) -> String {
            match value {
                Value::Number(number) if number.is_f64() => {
                    format!("{:x}", number.as_f64().unwrap_or(0.0).to_bits())
                }
                Value::Array(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(",")),
                Value::Object(table) => {
                    table.iter().map(|(key, value)| format!("{key:?}={};", spell(value))).collect()
                }
                value => value.to_string(),
            }
        }
        let lines: String =
            self.seeded().iter().map(|(key, value)| format!("{key}={}\n", spell(value))).collect();
        Seed::new(scenario_seed).label(lines)
    }

    /// Every setting that can change a result, by its dotted key.
    pub fn settings(&self) -> BTreeMap<String, Value> {
        let mut settings = self.seeded();
        settings.extend(declarations().filter_map(|key| (key.unseeded)(self).map(|own| (key.dotted(), own))));
        self.add_event_settings(&mut settings);
        settings
    }

    /// The settings that seeds depend on.
    pub(super) fn seeded(&self) -> BTreeMap<String, Value> {
        let mut settings = BTreeMap::new();
        settings.extend(declarations().filter_map(|key| (key.seeded)(self).map(|own| (key.dotted(), own))));
        let mut set = |table: &str, key: &str, value: Value| settings.insert(format!("{table}.{key}"), value);
        if let Some(game) = self.matrix_game() {
            let actions: Vec<String> = game.actions.iter().map(|action| fold(action)).collect();
            match game.is_played_in_fights() {
                true => set("game", "payoffs", json!(game.payoffs)),
                false => set("game", "payoffs", json!(game.digest)),
            };
            set("game", "actions", actions.into());
        }
        for (key, gains) in self.rules.points.entries().filter(|_| self.game.is_none()) {
            let number = |units: i32| match self.rules.points.to_points(units.into()) {
                points if points.fract() == 0.0 => json!(points as i32),
                points => json!(points),
            };
            set("points", key, json!(gains.map(number)));
        }
        for Member { strategy, count } in &self.population {
            set("population", &strategy.folded, (*count).into());
            if let Some(machine) = strategy.machine().filter(|_| strategy.is_declared) {
                let hash = blake3::hash(machine.definition().as_bytes()).to_hex();
                set("strategies", &strategy.folded, format!("machine {}", &hash[..16]).into());
            }
            if let Some(MixedStrategy { odds, if_warned }) = strategy.mixed().filter(|_| strategy.is_declared)
            {
                set("strategies", &strategy.folded, json!(odds.iter().chain(if_warned).collect::<Vec<_>>()));
            }
            if strategy.cost > 0.0 {
                set("strategies", &format!("{}.cost", strategy.folded), strategy.cost.into());
            }
            if let Some(norm) =
                strategy.norm.filter(|_| self.rules.reputation.is_some_and(|own| own.is_private))
            {
                set("strategies", &format!("{}.norm", strategy.folded), norm.to_string().into());
            }
            if let Some(parameters) = strategy.outside().and_then(OutsideStrategy::parameters) {
                set("strategies", &strategy.folded, parameters);
            }
        }
        settings
    }
}
