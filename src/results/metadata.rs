//! Which experiment some results are of.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;
use crate::option_set::{OptionField, OptionSet, OptionValues, values_of};
use crate::order::IntoTree;
use crate::scenario::Scenario;
use crate::scenario::shape::Shape;
use crate::text::{counted, grouped};

/// One of several equal parts of an experiment. It is written and parsed as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

#[derive(Deserialize)]
struct Unchecked {
    index: u32,
    count: u32,
}

impl TryFrom<Unchecked> for Shard {
    type Error = Error;

    fn try_from(Unchecked { index, count }: Unchecked) -> Result<Shard, Error> {
        Shard::new(index, count)
    }
}

impl Shard {
    pub(crate) const MOST: u32 = 100_000;

    /// The part `index`, counted from 1, of `count`.
    pub fn new(index: u32, count: u32) -> Result<Shard, Error> {
        if (1..=count).contains(&index) && count <= Shard::MOST {
            return Ok(Shard { index, count });
        }
        Err(Error::input(format!("expected I/N with 1 <= I <= N <= {}, as in 2/8", Shard::MOST)))
    }

    /// What follows a result folder's name in the name of this shard's, as in `-shard-2-of-8`.
    pub fn suffix(self) -> String {
        Shard::suffix_of(self.index, self.count)
    }

    pub(crate) fn suffix_of(index: impl Display, count: u32) -> String {
        format!("-shard-{index}-of-{count}")
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        let [index, count] = [index, count].map(|number| number.trim().parse().unwrap_or(0));
        Shard::new(index, count)
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The data that is needed to set an experiment up again. It is a part of the manifest and of the checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metadata {
    pub engine_version: u32,
    pub rockbluff_version: String,
    /// The name of the question.
    pub command: String,
    /// The scenario's file name without its ending.
    pub name: String,
    pub shard: Option<Shard>,
    pub shape: Shape,
    /// The resolved scenario, keyed as in its file. It is null for results that are made of other results.
    pub scenario: Value,
    /// The BLAKE3 hash of each file that the scenario names.
    pub inputs: BTreeMap<String, String>,
    /// The BLAKE3 hash of each file that an outside agent loaded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub loaded: BTreeMap<String, String>,
    /// The interpreters and packages that outside agents ran on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<String, String>,
    /// The command's findings, and its options, whose keys start with [`Metadata::OPTION`].
    pub details: BTreeMap<String, Value>,
}

impl Metadata {
    pub const OPTION: &str = "--";

    /// Findings that are lists of warnings: on bots that do not repeat themselves, on machines, and on the tables.
    pub const UNREPEATABLE: &str = "unrepeatable";
    pub const IDLE_STATES: &str = "unreachable_states";
    pub const WARNINGS: &str = "warnings";

    /// The finding that lists the actions of a `[game]`. It is empty if sweep points differ in them.
    pub const ACTIONS: &str = "actions";
    /// The finding that lists the strategies which a program has added in Rust.
    pub const IN_RUST: &str = "rust_strategies";

    /// The finding that lists the agents' files which are copied, and not hashed.
    pub const UNWATCHED: &str = "unwatched_files";

    /// The finding which says that a fault stops the experiment by default. A folder from before that was the default
    /// lacks it, and so does a question that allows faults.
    const STRICT: &str = "strict";

    pub fn new(command: &str, name: &str, shape: Shape) -> Metadata {
        Metadata {
            engine_version: crate::ENGINE_VERSION,
            rockbluff_version: env!("CARGO_PKG_VERSION").into(),
            command: command.into(),
            name: name.into(),
            shard: None,
            shape,
            scenario: Value::Null,
            inputs: BTreeMap::new(),
            loaded: BTreeMap::new(),
            versions: BTreeMap::new(),
            details: BTreeMap::new(),
        }
    }

    pub fn of(command: &str, scenario: &Scenario) -> Result<Metadata, Error> {
        let mut metadata = Metadata {
            scenario: scenario.to_json()?,
            inputs: scenario.inputs().into_iter().map(|(name, input)| (name, input.hash)).into_tree(),
            ..Metadata::new(command, scenario.name(), scenario.shape.clone())
        };
        metadata.set_texts(Metadata::IDLE_STATES, scenario.survey.unreachable_states());
        metadata.set_texts(Metadata::UNWATCHED, scenario.unwatched_files());
        metadata.set_texts(Metadata::IN_RUST, scenario.written_in_rust());
        metadata.set_strict(!scenario.survey.outside.is_empty());
        match &scenario.survey.games[..] {
            [Some(actions)] => metadata.set_finding(Metadata::ACTIONS, &actions[..]),
            [_, _] => metadata.set_finding(Metadata::ACTIONS, Value::Array(Vec::new())),
            _ => {}
        }
        Ok(metadata)
    }

    pub fn is_strict(&self) -> bool {
        self.details.contains_key(Metadata::STRICT)
    }

    pub fn set_strict(&mut self, is_strict: bool) {
        match is_strict {
            true => self.set_finding(Metadata::STRICT, true),
            false => drop(self.details.remove(Metadata::STRICT)),
        }
    }

    /// Stores the `options` with which the experiment is played. Their defaults must have been filled in.
    pub fn set_options<T: OptionSet>(&mut self, options: &T) {
        self.set_option_values(T::FIELDS, values_of(options));
    }

    pub fn set_option_values(&mut self, fields: &[OptionField], values: OptionValues) {
        for (name, value) in values {
            match fields.iter().any(|field| field.name == name && field.is_replicates) {
                true => self.shape.replicates = value.as_u64().unwrap_or(0) as u32,
                false => self.set_finding(&format!("{}{name}", Metadata::OPTION), value),
            }
        }
    }

    /// The stored options of a question that has these `fields`.
    pub fn option_values(&self, fields: &[OptionField]) -> OptionValues {
        let value = |field: &OptionField| match field.is_replicates {
            true => Some(self.shape.replicates.into()),
            false => self.option(field.name).cloned(),
        };
        fields.iter().filter_map(|field| Some((field.name.into(), value(field)?))).into_tree()
    }

    /// Whether all that decides the tables is the same in both.
    pub fn has_tables_of(&self, other: &Metadata) -> bool {
        let [own, others] =
            [self, other].map(|side| side.details.iter().filter(|(key, _)| key.starts_with(Self::OPTION)));
        (&self.command, self.shard, &self.shape) == (&other.command, other.shard, &other.shape)
            && (&self.scenario, &self.inputs, &self.loaded) == (&other.scenario, &other.inputs, &other.loaded)
            && own.eq(others)
    }

    pub fn option(&self, name: &str) -> Option<&Value> {
        self.details.get(&format!("{}{name}", Metadata::OPTION))
    }

    /// How many replicates a sweep point has, as a caption says it.
    pub fn replicates_in_words(&self) -> String {
        let count = |name: &str| self.details.get(name)?.as_u64();
        match (count("fewest_replicates"), count("most_replicates")) {
            (Some(fewest), Some(most)) if fewest < most => {
                format!("{} to {}", grouped(fewest), counted(most, "replicate"))
            }
            (_, most) => counted(most.unwrap_or(self.shape.replicates.into()), "replicate"),
        }
    }

    /// The texts in a finding that is a list.
    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.details.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// Stores a finding that is a list of `texts`, unless it is empty.
    pub fn set_texts(&mut self, name: &str, texts: impl IntoIterator<Item = String>) {
        let texts: Vec<String> = texts.into_iter().collect();
        if !texts.is_empty() {
            self.set_finding(name, texts);
        }
    }

    pub fn notes(&self) -> Vec<&str> {
        self.texts("notes").collect()
    }

    /// The warnings that bear on the numbers, apart from the one on faults.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        [Metadata::UNREPEATABLE, Metadata::IDLE_STATES, Metadata::WARNINGS]
            .into_iter()
            .flat_map(|name| self.texts(name))
    }

    pub fn set_finding(&mut self, name: &str, value: impl Into<Value>) {
        self.details.insert(name.into(), value.into());
    }
}
