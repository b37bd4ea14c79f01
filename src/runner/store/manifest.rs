//! `manifest.json`: what a result folder holds and how it came about.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::directory::Directory;
use super::mirror::plain;
use crate::error::{Error, Result};
use crate::model::strategy::custom::{Agent, Setting, Strategy};
use crate::order::IntoTree;
use crate::results::metadata::Metadata;
use crate::scenario::Scenario;
use crate::scenario::catalogue::built_in;
use crate::scenario::inputs::{Input, Paths, hash_file};
use crate::scenario::loader::{Loader, StoredScenario};

pub(crate) const MANIFEST: &str = "manifest.json";

/// The format's version rises when older programs could not read a folder. Every older format must still open.
pub(crate) const FORMAT_VERSION: u32 = 3;

pub(super) const LARGEST_MANIFEST: u64 = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u32,
    #[serde(flatten)]
    pub metadata: Metadata,
    /// False until every CSV file is in place.
    pub complete: bool,
    /// The replicates with which the folder was last complete, or 0.
    pub finished_replicates: u32,
    /// Whether the tables that are still there have games which the checkpoint has lost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lost_games: bool,
    /// Where the scenario's outside agents run, from the result folder. Formats 1 and 2 have an absolute path.
    pub scenario_folder: PathBuf,
    /// The scenario's folder as a relative path, which only format 2 has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scenario_folder_from_here: Option<PathBuf>,
    /// The relative paths of the agents' files whose names do not lead to them from the scenario's folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub moved: BTreeMap<String, PathBuf>,
    /// Where the copies of the agents' files are, from the result folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<Paths>,
    /// The copies that rockbluff wrote, which are in subfolders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copied: Vec<String>,
    /// The other files that rockbluff wrote here. No other name is ever written to or cleared.
    pub files: Vec<String>,
    /// The rows of each CSV file, so that one that was cut short is noticed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rows: BTreeMap<String, u64>,
    /// Seconds, rates and thread counts of the last run.
    pub timings: BTreeMap<String, f64>,
}

/// The relative path from the folder `from` to the folder `to`.
pub(crate) fn relative_path(from: &Path, to: &Path) -> Option<PathBuf> {
    let (from, to) = (from.canonicalize().ok()?, to.canonicalize().ok()?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    (shared > 0)
        .then(|| [Component::CurDir].into_iter().chain(up).chain(to.components().skip(shared)).collect())
}

/// How the result `folder` names a `path`, so that it does not show where the two are on their author's machine.
/// The last part is not followed if it is a link, since an interpreter finds its environment by that name.
pub(super) fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let mut above = path.ancestors().skip(usize::from(!path.is_dir()));
    let relative = above.find_map(|above| {
        let (way, rest) = (relative_path(folder, above)?, path.strip_prefix(above).ok()?);
        Some(way.components().chain(rest.components()).collect())
    });
    // On Windows no relative path leads to another drive.
    relative.unwrap_or_else(|| path.into())
}

impl Manifest {
    /// The manifest of a `folder` that has nothing in it yet. Without a folder, it has the `paths` as they are.
    pub fn new(metadata: Metadata, paths: &Paths, folder: Option<&Path>) -> Manifest {
        let stored = |path: &PathBuf| folder.map_or_else(|| path.clone(), |folder| path_from(folder, path));
        Manifest {
            format_version: FORMAT_VERSION,
            metadata,
            complete: false,
            finished_replicates: 0,
            has_lost_games: false,
            scenario_folder: stored(&paths.folder),
            scenario_folder_from_here: None,
            moved: paths.moved.iter().map(|(name, path)| (name.clone(), stored(path))).into_tree(),
            copies: None,
            copied: Vec::new(),
            files: Vec::new(),
            rows: BTreeMap::new(),
            timings: BTreeMap::new(),
        }
    }

    pub fn open(folder: &Path) -> Result<(Directory, Manifest)> {
        if !folder.join(MANIFEST).is_file() {
            let cause = if folder.is_dir() { "it has no manifest.json" } else { "there is no such folder" };
            let error = Error::input(format!("{} is not a result folder: {cause}", folder.display()));
            return Err(error.at_file(folder));
        }
        let directory = Directory::open(folder)?;
        let manifest = Manifest::read(&directory)??;
        Ok((directory, manifest))
    }

    /// Reads the manifest. The inner error says that the file is damaged.
    pub fn read(directory: &Directory) -> Result<Result<Manifest>> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let (path, bytes) = (directory.path_of(MANIFEST), directory.read(MANIFEST, LARGEST_MANIFEST)?);
        let text = match crate::text::decode(&bytes, &path) {
            Ok(text) => text,
            Err(damage) => return Ok(Err(damage)),
        };
        if let Ok(Versioned { format_version }) = serde_json::from_str(&text)
            && format_version > FORMAT_VERSION
        {
            let cause = format!("it has format version {format_version}, which needs a newer rockbluff");
            return Err(Error::reading(&path, cause));
        }
        Ok(serde_json::from_str(&text).map_err(|cause| Error::reading(&path, cause)))
    }

    pub fn require_complete(self, folder: &Path) -> Result<Manifest> {
        if !self.complete {
            let advice = "run the command that began it again to finish it";
            return Err(Error::input(format!("{} is unfinished; {advice}", folder.display())).at_file(folder));
        }
        Ok(self)
    }

    pub(super) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self).map_err(Error::failed)? + "\n")
    }

    /// Whether the directory's manifest is whole, and nobody has added a key. No more can be told without its hash.
    pub(super) fn has_only_its_own_keys(directory: &Directory) -> bool {
        let keys_agree = || {
            let there: Value =
                serde_json::from_slice(&directory.read(MANIFEST, LARGEST_MANIFEST).ok()?).ok()?;
            let own = serde_json::to_value(Manifest::deserialize(&there).ok()?).ok()?;
            Some(there.as_object()?.keys().all(|key| own.get(key).is_some()))
        };
        keys_agree().unwrap_or(false)
    }

    /// The hash of each of the outside agents' files. The scenario's other files have a copy in the folder.
    pub fn agent_files(&self) -> impl Iterator<Item = (&String, &String)> {
        let Metadata { inputs, loaded, .. } = &self.metadata;
        inputs.iter().filter(|(_, hash)| !self.files.contains(&Input::copy_name(hash))).chain(loaded)
    }

    /// The scenario's folder of format 1 or 2: where it was, or where it has moved along with the result `folder`.
    fn find_scenario_folder(&self, folder: &Path) -> PathBuf {
        let unchanged = |candidate: &Path| {
            let is_unchanged = |(name, hash): &(&String, &String)| {
                hash_file(self.moved.get(*name).unwrap_or(&candidate.join(name)))
                    .is_ok_and(|now| now == **hash)
            };
            self.agent_files().filter(is_unchanged).count()
        };
        let (files, here) = (self.agent_files().count(), folder.canonicalize().unwrap_or_default());
        if self.scenario_folder.is_dir() && unchanged(&self.scenario_folder) == files {
            return self.scenario_folder.clone();
        }
        let moved = match &self.scenario_folder_from_here {
            Some(way) => here.join(way).canonicalize().ok(),
            // Format 1 has no relative path. Only the very same files show that a folder nearby is the one.
            None => {
                let parts: Vec<Component> = self.scenario_folder.components().collect();
                let ends = || (1..=parts.len()).map(|start| parts[start..].iter().collect::<PathBuf>());
                let mut nearby = here.ancestors().flat_map(|above| ends().map(move |end| above.join(end)));
                nearby.find(|candidate| files > 0 && unchanged(candidate) == files)
            }
        };
        let is_better = |moved: &PathBuf| {
            !self.scenario_folder.is_dir() || unchanged(moved) > unchanged(&self.scenario_folder)
        };
        moved.filter(is_better).unwrap_or_else(|| self.scenario_folder.clone())
    }

    pub fn copies_in(&self, folder: &Path) -> Option<Paths> {
        Some(self.copies.as_ref()?.starting_at(&std::path::absolute(folder).ok()?))
    }

    /// Where the agents' files are: the originals, or if some of those are gone, the copies in the result `folder`.
    fn find_paths(&self, folder: &Path) -> Paths {
        let here = folder.canonicalize().unwrap_or_default();
        let locate = |path: &PathBuf| if path.is_absolute() { path.clone() } else { plain(&here.join(path)) };
        let originals = Paths {
            folder: match self.format_version {
                1 | 2 => self.find_scenario_folder(folder),
                _ => locate(&self.scenario_folder),
            },
            moved: self.moved.iter().map(|(name, path)| (name.clone(), locate(path))).into_tree(),
        };
        let lacking = |paths: &Paths| {
            let watched = self.agent_files().map(|(name, _)| name.as_str());
            let names = watched.chain(self.metadata.texts(Metadata::UNWATCHED));
            names.filter(|name| !paths.locate(name).is_file()).count() + usize::from(!paths.folder.is_dir())
        };
        self.copies_in(folder).filter(|copies| lacking(copies) < lacking(&originals)).unwrap_or(originals)
    }

    /// The scenario of the result `folder`.
    pub fn scenario(&self, loader: &Loader, folder: &Path) -> Result<Scenario> {
        stored_scenario(&self.metadata, loader, folder, &self.find_paths(folder))
    }

    /// The folder's scenario without the code of its Rust strategies, so that it can be described and not played.
    pub fn described_scenario(&self, folder: &Path) -> Result<Scenario> {
        let with = |names: &mut dyn Iterator<Item = &str>| {
            self.scenario(&names.fold(Loader::new(), |loader, name| loader.strategy(name, Absent)), folder)
        };
        // Earlier releases do not record which strategies are written in Rust.
        let unknown = self.metadata.shape.strategies.iter().filter(|name| built_in(name).is_none());
        with(&mut self.metadata.texts(Metadata::IN_RUST))
            .or_else(|error| with(&mut unknown.map(String::as_str)).map_err(|_| error))
    }
}

struct Absent;

impl Strategy for Absent {
    fn agent(&self, _: &Setting) -> Box<dyn Agent> {
        unreachable!("its scenario is only described")
    }
}

/// The scenario of an experiment whose data files have their copies in the result `folder`.
pub(crate) fn stored_scenario(
    metadata: &Metadata,
    loader: &Loader,
    folder: &Path,
    paths: &Paths,
) -> Result<Scenario> {
    let Metadata { name, scenario: json, inputs, .. } = metadata;
    let scenario =
        loader.reopen(StoredScenario { name, json, inputs, file: &folder.join(MANIFEST), paths })?;
    let has_changed =
        |(name, input): &(String, Input)| input.source.is_some() && inputs.get(name) != Some(&input.hash);
    let Some((name, _)) = scenario.inputs().into_iter().find(has_changed) else { return Ok(scenario) };
    let name = crate::text::excerpt(&name);
    Err(Error::reading(folder, format!("it has no intact copy of {name}, and the original has changed")))
}
