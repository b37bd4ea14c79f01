//! What a Python host is told at the start of a tournament.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::json;

use super::tracker::Tracker;
use crate::bots::declaration::{Code, Dialect, Outline, OutsideStrategy};
use crate::model::engine::Rules;
use crate::model::random::Seed;
use crate::order::IntoTree;

#[derive(Clone, Copy)]
pub(in crate::bots) struct HostSetup<'a> {
    pub rules: &'a Rules,
    pub outline: &'a Outline,
    pub seed: Seed,
    /// Whether unseeded generators often give their extremes, so that a short script shows their use.
    pub exaggerates: bool,
    pub tracker: &'a Tracker,
    /// The order to lead the tournament, if the host is to.
    pub order: Option<&'a str>,
}

impl HostSetup<'_> {
    /// The line for a host. `served` has its own strategies, indexed by `Seat::kind`.
    ///
    /// A supplied file goes to a host only once, and is then listed as `sent`. The host precompiles the `modules`.
    pub(super) fn line(
        &self,
        served: &[Option<&OutsideStrategy>],
        sent: &mut Vec<PathBuf>,
        modules: &BTreeSet<String>,
    ) -> String {
        let mut unless_sent = |file: &PathBuf| (!sent.contains(file)).then(|| sent.push(file.clone()));
        let classes = served.iter().enumerate().map(|(kind, strategy)| match (*strategy)? {
            own @ OutsideStrategy { code: Code::Python { file, class, interpreter, supplied, .. }, dialect, .. } => Some(json!({
                "text": supplied.as_ref().and_then(|supplied| unless_sent(file).map(|()| &*supplied.text)),
                "path": own.default_python.as_ref().filter(|_| supplied.is_some() && interpreter.is_none()).map(|python| &python.module_path),
                "file": file.to_string_lossy(),
                "class": class,
                "parameters": own.parameters(),
                "ucc2010": *dialect == Dialect::Ucc2010,
                "among_rivals": own.home.as_ref().is_some_and(|home| home.is_shared),
                "count": self.outline.count(kind),
            })),
            _ => None,
        });
        let setup = json!({
            "classes": classes.collect::<Vec<_>>(),
            "rules": {
                "points": self.rules.points.entries().into_tree::<BTreeMap<_, _>>(),
                "units_in_a_point": self.rules.points.units_in_a_point(),
                "fineness": self.rules.fineness,
                "start_points": self.rules.start_points,
                "spawn_points": self.rules.spawn_points,
                "max_age": self.rules.max_age,
                "capacity": self.rules.capacity,
                "rounds": self.outline.rounds,
            },
            "exaggerates": self.exaggerates,
            "modules": modules,
            "engine": served.iter().flatten().find_map(|own| own.engine()).filter(|_| self.order.is_some()),
        });
        format!("{} {} {setup}\n", self.seed.dice().bits() >> 33, self.order.unwrap_or("-"))
    }
}
