//! A scenario's file, and the table `[experiment]` that it has if a result folder keeps it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inputs::Paths;
use super::tree::{Node, Source};
use crate::error::{Error, Result};
use crate::order::IntoTree;
use crate::text::{decode, error_at, read_bytes};

/// The file from which a result folder can be played again.
pub(crate) const EXPERIMENT: &str = "experiment.toml";

/// The first line of [`EXPERIMENT`].
pub(crate) const HEADING: &str = "# `rockbluff run` makes the tables of this folder again from this file.";

const LARGEST_SCENARIO: u64 = 4 << 20;
/// A scenario that was made of values has no limit on its size.
const LARGEST_EXPERIMENT: u64 = 256 << 20;

/// Whether `file` is [`EXPERIMENT`], or the copy of it that a folder keeps for one of its two `runs`.
pub(crate) fn is_experiment(file: &str) -> bool {
    let middle = file.strip_prefix("experiment").and_then(|rest| rest.strip_suffix(".toml"));
    matches!(middle, Some("" | "-1" | "-2"))
}

/// The `[experiment]` table: the command, and the copies of the scenario's files. Paths are relative to its file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recorded {
    pub command: String,
    pub name: Option<String>,
    pub engine_version: Option<u32>,
    pub rockbluff_version: Option<String>,
    pub shard: Option<String>,
    /// The folder that stands in for the scenario's own.
    pub folder: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rust_strategies: Vec<String>,
    /// The files of the experiments that this one was made from, if it has no scenario of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Value>,
    /// What was found in the folder of entries, if entries replace the population.
    #[serde(default, rename = "contest", skip_serializing_if = "BTreeMap::is_empty")]
    pub entries: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<RecordedFile>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RecordedFile {
    /// The file's name as the scenario or an agent spells it.
    pub name: String,
    /// The copy of a file that rockbluff itself reads.
    pub copy: Option<String>,
    /// Where an agent's file is, unless its name leads there.
    pub path: Option<String>,
    pub hash: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Wrapped {
    experiment: Recorded,
}

impl Recorded {
    /// The text of [`EXPERIMENT`], with the resolved `scenario`.
    pub fn to_toml(&self, scenario: &Value) -> Result<String> {
        let write = |cause| Error::failed(format!("cannot write {EXPERIMENT}")).because(cause);
        let nothing = json!({});
        let scenario =
            toml::to_string(if scenario.is_null() { &nothing } else { scenario }).map_err(write)?;
        let own = toml::to_string(&Wrapped { experiment: self.clone() }).map_err(write)?;
        Ok(format!("{HEADING}\n\n{scenario}\n{own}"))
    }

    /// Where the agents' files are, if the experiment file is in `folder`.
    pub fn paths(&self, folder: &Path) -> Paths {
        let moved =
            self.files.iter().filter_map(|file| Some((file.name.clone(), folder.join(file.path.as_ref()?))));
        Paths {
            folder: self.folder.as_ref().map_or(folder.into(), |own| folder.join(own)),
            moved: moved.into_tree(),
        }
    }
}

pub(crate) struct ScenarioFile {
    pub name: String,
    /// The absolute path of the file's folder.
    pub folder: PathBuf,
    pub recorded: Option<Recorded>,
    /// The scenario, without `[experiment]`.
    pub(super) root: Node,
    whole: Node,
}

impl ScenarioFile {
    /// Reads a scenario file, or the [`EXPERIMENT`] of a result folder.
    pub fn read(path: &Path) -> Result<ScenarioFile> {
        let path = &Some(path.join(EXPERIMENT)).filter(|kept| kept.is_file()).unwrap_or(path.into());
        let is_kept = path.file_name().is_some_and(|name| is_experiment(&name.to_string_lossy()));
        let text =
            decode(&read_bytes(path, if is_kept { LARGEST_EXPERIMENT } else { LARGEST_SCENARIO })?, path)?;
        let shown = path.display().to_string();
        let whole = Node::parse(Source { name: shown.clone(), text: text.clone() })?;
        let locate = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            error_at(&shown, &text, offset, format!("experiment: {}", error.message()))
        };
        let wrapped = whole.get("experiment").map(|_| toml::from_str::<Wrapped>(&text));
        let recorded = wrapped.transpose().map_err(locate)?.map(|wrapped| wrapped.experiment);
        let mut root = whole.clone();
        root.rework(|section| (section.label.folded != "experiment").then_some(section));
        let file = absolute(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = recorded.as_ref().and_then(|own| own.name.clone()).unwrap_or(stem.into());
        Ok(ScenarioFile { name, folder: file.parent().unwrap_or(&file).into(), recorded, root, whole })
    }

    /// An error at this `key` of `[experiment]`, or at the innermost table on the way to it.
    pub fn error(&self, key: &[&str], cause: impl Display) -> Error {
        self.whole.nearest(&["experiment"]).nearest(key).error(cause)
    }
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::reading(path, cause))
}
