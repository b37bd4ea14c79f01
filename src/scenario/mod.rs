//! Scenarios: TOML as typed, resolved into validated points.

pub(crate) mod catalogue;
pub(crate) mod declare;
pub(crate) mod definition;
mod design;
mod edges;
mod field;
pub(crate) mod inputs;
mod key;
pub(crate) mod loader;
mod machine;
mod nash;
mod range;
pub(crate) mod record;
mod resolve;
mod resolved;
mod rules;
pub(crate) mod setup;
pub(crate) mod space;
mod spreadsheet;
mod table;
mod tree;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::definition::Definition;
use self::design::Design;
use self::field::or_default;
use self::inputs::{Input, Inputs};
use self::key::Key;
use self::resolve::Resolver;
use self::setup::Setup;
use self::tree::Node;
use crate::engine::Rules;
use crate::error::Result;
use crate::outside::outsider::{Code, Outsider};
use crate::random::Seed;
use crate::store::manifest::{Job, Manifest, Shape};
use crate::text::{advice, excerpt};

const KEYS: [&str; 14] = [
    "rounds",
    "rules",
    "points",
    "population",
    "strategies",
    "space",
    "stop",
    "record",
    "seed",
    "replicates",
    "sweep",
    "cases",
    "sample",
    "table",
];

/// An experiment whose every point has been checked. A [`Loader`](crate::Loader) makes one.
pub struct Scenario {
    name: String,
    base: Node,
    design: Design,
    resolver: Resolver,
    pub(crate) shape: Shape,
    pub(crate) survey: Survey,
}

/// What was learnt from going through all the points.
#[derive(Default)]
pub(crate) struct Survey {
    /// Each outside strategy, with the rules of the first point that has it.
    pub outsiders: Vec<(Outsider, Rules)>,
    /// The greatest capacity of a point with programs in it.
    pub program_agents: u32,
    pub records_behaviour: bool,
    pub records_snapshots: bool,
    pub evolves: bool,
    /// Names by their folded form.
    strategies: BTreeMap<String, String>,
}

impl Survey {
    fn add(&mut self, setup: &Setup) {
        self.records_behaviour |= setup.record.behaviour;
        self.records_snapshots |= setup.record.snapshots > 0;
        for strategy in setup.population.iter().map(|member| &member.strategy) {
            if !self.strategies.contains_key(&strategy.folded) {
                self.strategies.insert(strategy.folded.clone(), strategy.name.clone());
            }
            self.evolves |= strategy.machine().is_some_and(|machine| machine.step.is_some());
            let Some(outsider) = strategy.outsider() else { continue };
            if matches!(outsider.code, Code::Program(_)) {
                self.program_agents = self.program_agents.max(setup.rules.capacity);
            }
            if !self.outsiders.iter().any(|(known, _)| known == outsider) {
                self.outsiders.push((outsider.clone(), setup.rules));
            }
        }
    }
}

impl Scenario {
    fn new(
        name: &str,
        base: Node,
        inputs: Inputs,
        provided: Vec<Arc<Definition>>,
        assigned: &[Key],
    ) -> Result<Scenario> {
        base.fields(KEYS)?;
        let seed = or_default(base.get("seed"), 1, |node| node.whole(0..=u64::MAX))?;
        let replicates = or_default(base.get("replicates"), 100, |node| node.whole(1..=Rules::MOST))?;
        let design = Design::read(&base, &inputs, Seed::new(seed))?;
        let (points, space_varies) = (design.points, design.varies(&["space", "kind"]));
        let mut resolver = Resolver { inputs, provided, declared: Vec::new(), points, space_varies };
        // The base alone may lack what its sweep fills in.
        resolver.declared = resolver.read_declarations(&design.tree(&base, 0))?;
        let shape = Shape {
            seed,
            replicates,
            points,
            cases: design.case_names(),
            axes: design.axes(),
            strategies: vec![],
        };
        let mut scenario =
            Scenario { name: name.into(), base, design, resolver, shape, survey: Survey::default() };
        for point in 0..points {
            let setup = scenario.setup(point)?;
            scenario.survey.add(&setup);
        }
        scenario.shape.strategies = scenario.survey.strategies.values().cloned().collect();
        scenario.refuse_idle_changes(assigned)?;
        Ok(scenario)
    }

    /// A slip in a strategy's name would declare a new one, and change nothing.
    fn refuse_idle_changes(&self, assigned: &[Key]) -> Result<()> {
        let changes_strategy = |key: &&Key| key.part(0) == "strategies" && key.path.len() > 1;
        let mut changes = self.design.keys().chain(assigned).filter(changes_strategy);
        changes.find(|key| !self.survey.strategies.contains_key(key.part(1))).map_or(Ok(()), |idle| {
            let advice = advice(idle.part(1), &self.shape.strategies);
            Err(idle.error(format!("changes a strategy that is not in [population]; {advice}")))
        })
    }

    /// The file's name without its ending, or the name that the text was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of points: 1 unless there are cases or a sweep.
    pub fn points(&self) -> u64 {
        self.shape.points.into()
    }

    /// The points times the replicates.
    pub fn tournaments(&self) -> u64 {
        self.points() * u64::from(self.shape.replicates)
    }

    pub(crate) fn setup(&self, point: u32) -> Result<Setup> {
        let setup = self.resolver.resolve(&self.design.tree(&self.base, point));
        setup.map_err(|error| match self.shape.points {
            1 => error,
            _ => crate::Error::input(format!("{error}\n  at point {point}: {}", self.describe(point))),
        })
    }

    /// The titles of the CSV columns that say which point a row is of, after `point` itself.
    pub(crate) fn columns(&self) -> Vec<String> {
        let case = self.shape.cases.first().map(|_| "case".into());
        case.into_iter().chain(self.shape.axes.iter().map(|axis| axis.key.clone())).collect()
    }

    pub(crate) fn cells(&self, point: u32) -> Vec<String> {
        self.design.cells(point)
    }

    /// A point's case and swept values, for people.
    pub(crate) fn describe(&self, point: u32) -> String {
        let pairs = self.columns().into_iter().zip(self.cells(point));
        pairs
            .map(|(key, value)| format!("{} = {}", excerpt(&key), excerpt(&value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(crate) fn inputs(&self) -> BTreeMap<String, Input> {
        self.resolver.inputs.files()
    }

    /// The manifest of a folder that `job` is about to fill from this scenario.
    pub(crate) fn manifest(&self, job: Job) -> Result<Manifest> {
        let mut manifest = Manifest::new(job, &self.name, self.shape.clone());
        manifest.scenario = resolved::to_json(&self.base, &self.design, &self.setup(0)?, &self.shape);
        manifest.scenario_folder = self.resolver.inputs.folder.clone();
        manifest.inputs = self.inputs().into_iter().map(|(name, input)| (name, input.hash)).collect();
        Ok(manifest)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.name)
            .field("points", &self.points())
            .finish_non_exhaustive()
    }
}
