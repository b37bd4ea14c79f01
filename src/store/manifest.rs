//! `manifest.json`: what a result folder holds and how it came about.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::file::write_whole;
use crate::error::{Error, Result};

pub(crate) const MANIFEST: &str = "manifest.json";

/// Rises when older programs could not read a folder. Every older format must still open.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The command that filled a folder. `merge` and `slurm` write folders of `run`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Job {
    Run,
    Matrix,
    Invade,
    Theory,
    Compare,
}

/// One of `count` equal parts of a run, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MOST: u32 = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        text.split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()))
            .filter(|(index, count)| (1..=*count).contains(index) && *count <= Shard::MOST)
            .map(|(index, count)| Shard { index, count })
            .ok_or_else(|| format!("expected I/N with 1 <= I <= N <= {}, as in 2/8", Shard::MOST))
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// How a swept key got its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AxisSource {
    /// Crossed with every other axis.
    Sweep,
    /// A Latin hypercube: the keys vary together.
    Sample,
    /// Rows of a file: the keys vary together.
    Table,
}

/// A swept key. Its values are in the CSV column of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub key: String,
    pub source: AxisSource,
    pub log: bool,
}

/// The outline of an experiment, enough to draw it without reading its scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub seed: u64,
    pub replicates: u32,
    pub points: u32,
    pub cases: Vec<String>,
    pub axes: Vec<Axis>,
    /// The strategies of all points, in the order of the CSV rows.
    pub strategies: Vec<String>,
}

impl Shape {
    /// The titles of the CSV columns that say which point a row is of, after `point` itself.
    pub fn columns(&self) -> Vec<String> {
        let case = self.cases.first().map(|_| "case".into());
        case.into_iter().chain(self.axes.iter().map(|axis| axis.key.clone())).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u32,
    pub engine_version: u32,
    pub rockbluff_version: String,
    pub command: Job,
    /// The scenario's file name without its ending.
    pub name: String,
    /// False until every CSV file is in place.
    pub complete: bool,
    /// The replicates with which the folder was last complete, or 0.
    pub finished_replicates: u32,
    pub shard: Option<Shard>,
    pub shape: Shape,
    /// The resolved scenario, keyed as in its file. Null for `compare`.
    pub scenario: serde_json::Value,
    /// Where the scenario's outside agents run.
    pub scenario_folder: PathBuf,
    /// The BLAKE3 hash of each file that the scenario names.
    pub inputs: BTreeMap<String, String>,
    /// The command's own findings and options. Keys that start with `--` are part of the experiment.
    pub details: BTreeMap<String, serde_json::Value>,
    /// The files that rockbluff wrote here. Nothing else is ever replaced or removed.
    pub files: Vec<String>,
    /// Seconds, rates and thread counts of the last run.
    pub timings: BTreeMap<String, f64>,
}

impl Manifest {
    /// The manifest of a folder that has nothing in it yet.
    pub fn new(command: Job, name: &str, shape: Shape) -> Manifest {
        Manifest {
            format_version: FORMAT_VERSION,
            engine_version: crate::ENGINE_VERSION,
            rockbluff_version: env!("CARGO_PKG_VERSION").into(),
            command,
            name: name.into(),
            complete: false,
            finished_replicates: 0,
            shard: None,
            shape,
            scenario: serde_json::Value::Null,
            scenario_folder: PathBuf::new(),
            inputs: BTreeMap::new(),
            details: BTreeMap::new(),
            files: Vec::new(),
            timings: BTreeMap::new(),
        }
    }

    pub fn read(folder: &Path) -> Result<Manifest> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let path = folder.join(MANIFEST);
        if !path.is_file() {
            let cause = if folder.is_dir() { "it has no manifest.json" } else { "there is no such folder" };
            return Err(Error::input(format!("{} is not a result folder: {cause}", folder.display())));
        }
        let text = crate::text::decode(&crate::text::read_bytes(&path, 256 << 20)?, &path)?;
        let unreadable = |cause| Error::reading(&path, cause);
        let Versioned { format_version } = serde_json::from_str(&text).map_err(unreadable)?;
        if format_version > FORMAT_VERSION {
            let cause = format!("it has format version {format_version}, which needs a newer rockbluff");
            return Err(Error::reading(&path, cause));
        }
        serde_json::from_str(&text).map_err(unreadable)
    }

    /// Reads the manifest of a folder whose tables are all there.
    pub fn read_complete(folder: &Path) -> Result<Manifest> {
        let manifest = Manifest::read(folder)?;
        if !manifest.complete {
            return Err(Error::input(format!(
                "{} is unfinished; run the command that began it again to finish it",
                folder.display()
            )));
        }
        Ok(manifest)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(MANIFEST);
        let json = serde_json::to_string_pretty(self).map_err(|cause| Error::writing(&path, cause))?;
        write_whole(&path, (json + "\n").as_bytes())
    }
}
