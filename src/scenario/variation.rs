//! Setups at other values than the design gives: along one key, or between two samples.

use super::checked::{LoadHistory, Scenario, TreeOrigin};
use super::dotted_key::DottedKey;
use super::factor::FactorRows;
use super::fitness::check_early;
use super::memory::Memory;
use super::method_version::is_stored;
use super::overrides;
use super::range::{takes_whole_numbers, value_of};
use super::resolve::check_room;
use super::sample::Sample;
use super::setup::Setup;
use super::shape::AxisSource;
use super::survey::Survey;
use super::tree::{Node, Origin};
use crate::error::{Error, Result, option};
use crate::model::random::Seed;
use crate::text::{assignments, excerpt};

impl Scenario {
    /// The setup of `point` with these values, checked as the design's own sweep points were.
    fn setup_with<'a>(
        &self,
        point: u32,
        values: impl Iterator<Item = (&'a DottedKey, &'a Node)>,
    ) -> Result<Setup> {
        let mut tree = self.design.tree(&self.base, point);
        values.for_each(|(key, value)| key.assign(&mut tree, value));
        let setup = self.resolver.resolve(&tree, self.shape.points)?;
        check_room(&tree, &setup).and_then(|()| check_early(&tree, &setup)).map(|()| setup)
    }
}

/// The memory of the largest of some setups' tournaments, and the most agents in one that are programs.
#[derive(Default)]
pub(crate) struct Largest(Survey);

impl Largest {
    pub fn add(&mut self, setup: &Setup) {
        self.0.add(setup);
    }

    pub fn needs(&self) -> (Memory, u32) {
        (self.0.memory, self.0.program_agents)
    }
}

/// The numbers that a key takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    Whole,
    /// Numbers with up to three decimals, as in `[points]`.
    Thousandths,
    Real,
}

/// A scenario with one key that is free to take any number.
pub(crate) struct FreeKey {
    /// The scenario, whose sweep and cases no longer vary the key.
    pub scenario: Scenario,
    key: DottedKey,
    in_percent: bool,
    /// Whether the key is a class's parameter whose whole values must be floats too.
    in_floats: bool,
    has_decimal_end: bool,
}

fn node_of(key: &DottedKey, number: f64, in_percent: bool, in_floats: bool) -> Node {
    Node::new(key.label(), &key.origin, value_of(number, in_percent, in_floats))
}

impl FreeKey {
    /// Frees the key `typed` to go between the `ends`. The new scenario holds it at the first end.
    pub fn new(scenario: &Scenario, typed: &str, ends: [f64; 2], in_percent: bool) -> Result<FreeKey> {
        let key = DottedKey::parse(typed, &Origin::Named(option("key").into()))?.varying("")?;
        if in_percent && key.section() != "population" {
            return Err(key.error("only a number of agents can be a percentage"));
        }
        let in_floats = key.is_parameter() && !key.counts_in_integers(&scenario.base, ends);
        let (mut base, value) = (scenario.base.clone(), node_of(&key, ends[0], in_percent, in_floats));
        overrides::hold(&mut base, &key, &value)?;
        let reading = TreeOrigin {
            inputs: scenario.resolver.inputs.clone(),
            provided: scenario.resolver.provided.clone(),
            written: scenario.base.clone(),
            // The key is set after the cases, so they may set a table that it is a part of.
            assigned: Vec::from_iter((key.part(0) == "strategies").then(|| key.clone())),
            ignores_counts: true,
            history: LoadHistory::Accepted,
        };
        let held = Scenario::new(scenario.name(), base, reading)?;
        if !is_stored(&scenario.base) {
            held.key_uses.refuse_if_idle(&key)?;
            // Along a key of the population or its size, a strategy may well be too rare for a founder at one end.
            if !["population", "space"].contains(&key.part(0)) && key.folded() != "rules.capacity" {
                scenario.wrong_counts.clone().map_or(Ok(()), Err)?;
            }
        }
        Ok(FreeKey {
            scenario: held,
            key,
            in_percent,
            in_floats,
            has_decimal_end: ends.iter().any(|end| end.fract() != 0.0),
        })
    }

    pub fn name(&self) -> String {
        self.key.text()
    }

    pub fn grain(&self) -> Grain {
        let Scenario { survey, resolver, .. } = &self.scenario;
        let plays_provided = resolver.provided.iter().any(|strategy| survey.has(&strategy.folded));
        let needs_whole = plays_provided || survey.outside.iter().any(|(own, _)| !own.is_python());
        match self.key.section() {
            "points" if needs_whole => Grain::Whole,
            // Stored searches with classes went by whole points, so only decimals at an end ask for more.
            "points" if survey.outside.is_empty() || self.has_decimal_end => Grain::Thousandths,
            "game" if needs_whole => Grain::Whole,
            _ if self.key.is_parameter() && !self.in_floats => Grain::Whole,
            _ if takes_whole_numbers(&self.key) && !self.in_percent => Grain::Whole,
            _ => Grain::Real,
        }
    }

    pub fn setup(&self, point: u32, number: f64) -> Result<Setup> {
        let value = node_of(&self.key, number, self.in_percent, self.in_floats);
        self.scenario.setup_with(point, [(&self.key, &value)].into_iter()).map_err(|error| {
            let with = |text: &str| format!("{text}\n  with {} = {}", excerpt(&self.name()), value.show());
            self.scenario.at(point, error.reworded(with))
        })
    }
}

/// The rows of `[sample]`, and a second sample that is drawn in the same way.
pub(crate) struct TwoSamples {
    pub scenario: Scenario,
    keys: Vec<DottedKey>,
    /// The columns of each factor. Odds that limit each other make one factor.
    factors: Vec<Vec<usize>>,
    rows: [FactorRows; 2],
}

impl TwoSamples {
    pub fn new(scenario: &Scenario) -> Result<TwoSamples> {
        let Some(table) = scenario.base.get("sample") else {
            return Err(Error::input(
                "the scenario has no [sample], which gives the keys to study and their ranges",
            ));
        };
        let crossed = scenario.shape.axes.iter().find(|axis| axis.source != AxisSource::Sample);
        let crossed =
            crossed.map(|axis| axis.key.as_str()).or((scenario.shape.cases.len() > 1).then_some("case"));
        if let Some(key) = crossed.map(excerpt) {
            return Err(Error::input(format!(
                "the scenario varies {key} outside [sample]; fix its value with {} {key}=…, or sample it too",
                option("set")
            )));
        }
        let others: Vec<DottedKey> = scenario.design.keys().cloned().collect();
        let (sample, seed) = (Sample::read(&scenario.base, table, &others)?, Seed::new(scenario.shape.seed));
        let rows = [sample.draw(seed)?.0.rows, sample.draw(seed.label("second"))?.0.rows];
        let factors = sample.independent_sets();
        Ok(TwoSamples { scenario: scenario.clone(), factors, keys: sample.keys, rows })
    }

    pub fn rows(&self) -> u32 {
        self.rows[0].len() as u32
    }

    pub fn factor_names(&self) -> Vec<String> {
        let name = |columns: &Vec<usize>| {
            columns.iter().map(|&column| self.keys[column].text()).collect::<Vec<_>>().join(" + ")
        };
        self.factors.iter().map(name).collect()
    }

    /// The row of the first sample, that of the second, and then the first with each factor in turn from the second.
    pub fn setups(&self, row: u32) -> Result<Vec<Setup>> {
        let (none, all) = (Vec::new(), (0..self.keys.len()).collect());
        let in_row = |rows: &FactorRows| -> Vec<Node> {
            (0..self.keys.len()).map(|column| rows.value(row as usize, column).into_owned()).collect()
        };
        let rows = self.rows.each_ref().map(in_row);
        let setup = |from_second: &Vec<usize>| {
            let value = |column| &rows[usize::from(from_second.contains(&column))][column];
            let values = || self.keys.iter().zip((0..).map(value));
            self.scenario.setup_with(0, values()).map_err(|error| {
                let with = assignments(values().map(|(key, value)| (key.text(), value.show())));
                error.reworded(|text| format!("{text}\n  with {with}"))
            })
        };
        [&none, &all].into_iter().chain(&self.factors).map(setup).collect()
    }
}
