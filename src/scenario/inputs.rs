//! The files that a scenario names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::network::{self, Network};
use super::space::{Layout, StartingPlaces};
use super::tree::{Node, Source};
use crate::bots::declaration::{DefaultPython, SuppliedFile};
use crate::error::{Error, Result};
use crate::order::IntoTree;
use crate::text::{decode, read_bytes, read_limited};

const LARGEST_FILE: u64 = 256 << 20;

/// The placeholder for the hash of a missing file.
pub(crate) const MISSING: &str = "missing";

/// Where the files of a scenario's agents are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Paths {
    /// The folder in which the agents run and relative names start.
    pub folder: PathBuf,
    /// The files that their names no longer lead to, as when a result folder has the copy of an absolute path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub moved: BTreeMap<String, PathBuf>,
}

impl Paths {
    pub fn locate(&self, name: &str) -> PathBuf {
        self.moved.get(name).cloned().unwrap_or_else(|| self.folder.join(name))
    }

    /// These paths, taken as relative to `start`.
    pub fn starting_at(&self, start: &Path) -> Paths {
        let moved = self.moved.iter().map(|(name, path)| (name.clone(), start.join(path)));
        Paths { folder: start.join(&self.folder), moved: moved.into_tree() }
    }
}

/// A file that was read, as it was then.
#[derive(Clone)]
pub(crate) struct Input {
    pub hash: String,
    /// The text of a data file or of supplied code. An agent's files on disk are only hashed.
    pub source: Option<Arc<str>>,
    /// Where the file was read, unless it was supplied.
    pub path: Option<PathBuf>,
}

impl Input {
    /// The name of a data file's copy in a result folder.
    pub fn copy_name(hash: &str) -> String {
        format!("input-{}.txt", hash.chars().filter(char::is_ascii_hexdigit).take(12).collect::<String>())
    }

    pub fn is_copy(file: &str) -> bool {
        file.strip_prefix("input-").is_some_and(|rest| Input::copy_name(rest) == file)
    }
}

pub(crate) fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let hashed = std::fs::File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    hashed.map(|()| hasher.finalize().to_string()).map_err(|cause| Error::reading(path, cause))
}

/// What a program hands over with a scenario.
#[derive(Clone, Default)]
pub(super) struct Supplied {
    /// The text of files, by the names that the scenario has for them.
    pub files: BTreeMap<String, Arc<str>>,
    pub python: Option<Arc<DefaultPython>>,
}

#[derive(Default)]
struct SeenInputs {
    files: BTreeMap<String, Input>,
    /// The files among programs' arguments that are not hashed.
    unwatched: BTreeSet<String>,
    /// The networks that were read, each with its notes.
    graphs: BTreeMap<(String, network::NetworkOptions), (Layout, Vec<String>)>,
    /// The starting places that were read last, and all that they depend on.
    start: Option<(String, Arc<StartingPlaces>)>,
}

/// A scenario's files. Each is read once, so that all sweep points see the same contents.
pub(super) struct Inputs {
    /// The absolute paths of the agents' files.
    pub paths: Paths,
    /// Where a name's copy is, when the scenario comes from a result folder.
    pub copies: BTreeMap<String, PathBuf>,
    pub supplied: Supplied,
    seen: Mutex<SeenInputs>,
}

impl Inputs {
    pub fn new(paths: Paths, copies: BTreeMap<String, PathBuf>, supplied: Supplied) -> Inputs {
        Inputs { paths, copies, supplied, seen: Mutex::default() }
    }

    fn seen(&self) -> MutexGuard<'_, SeenInputs> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn files(&self) -> BTreeMap<String, Input> {
        self.seen().files.clone()
    }

    /// The hash and the text of a file that is kept whole. `unreadable` words the error if it cannot be read.
    fn read(&self, name: &str, unreadable: impl Fn(Error) -> Error) -> Result<(String, Arc<str>)> {
        if let Some(Input { hash, source: Some(text), .. }) = self.seen().files.get(name) {
            return Ok((hash.clone(), text.clone()));
        }
        let (bytes, path) = match self.supplied.files.get(name) {
            Some(text) => (read_limited(text.as_bytes(), Path::new(name), LARGEST_FILE), None),
            None => {
                let path = self.copies.get(name).cloned().unwrap_or_else(|| self.paths.folder.join(name));
                (read_bytes(&path, LARGEST_FILE), Some(path))
            }
        };
        let text: Arc<str> = decode(&bytes.map_err(unreadable)?, Path::new(name))?.into();
        let hash = blake3::hash(text.as_bytes()).to_string();
        self.seen().files.insert(name.into(), Input { hash: hash.clone(), source: Some(text.clone()), path });
        Ok((hash, text))
    }

    /// The text of the data file that `node` names.
    pub fn source(&self, node: &Node) -> Result<Source> {
        let name = node.path()?;
        let (_, text) = self.read(name, |error| node.error(error))?;
        Ok(Source { name: name.into(), text: text.as_ref().into() })
    }

    /// A class's file, if it is not to be read from the scenario's folder.
    pub fn supplied_code(&self, name: &str) -> Result<Option<SuppliedFile>> {
        let is_supplied = self.supplied.files.contains_key(name) || self.copies.contains_key(name);
        let read = is_supplied.then(|| self.read(name, |error| error)).transpose()?;
        Ok(read.map(|(hash, text)| SuppliedFile { hash, text }))
    }

    /// The network in the file that `node` names. Its format depends on that name, not on a copy's.
    pub fn graph(&self, node: &Node, options: network::NetworkOptions) -> Result<Layout> {
        let key = (node.path()?.to_owned(), options);
        if let Some((layout, _)) = self.seen().graphs.get(&key) {
            return Ok(layout.clone());
        }
        network::check_unpacked(&key.0)?;
        let Source { name, text } = self.source(node)?;
        let Network { graph, names, notes } = network::read(&name, &text, &key.1)?;
        let layout =
            Layout::Listed { fingerprint: graph.fingerprint().into(), graph: Arc::new(graph), names };
        self.seen().graphs.insert(key, (layout.clone(), notes));
        Ok(layout)
    }

    /// The starting places that `read` gives, unless the last ones were read for the same `circumstances`.
    pub fn start(
        &self,
        circumstances: String,
        read: impl FnOnce() -> Result<StartingPlaces>,
    ) -> Result<Arc<StartingPlaces>> {
        if let Some((_, places)) = self.seen().start.as_ref().filter(|(known, _)| *known == circumstances) {
            return Ok(places.clone());
        }
        let places = Arc::new(read()?);
        self.seen().start = Some((circumstances, places.clone()));
        Ok(places)
    }

    /// A sentence on the size of each network that was read, and on what was dropped from it.
    pub fn notes(&self) -> Vec<String> {
        network::notes(self.seen().graphs.values().map(|(_, notes)| &notes[..]))
    }

    /// The path by which an agent finds the file that the scenario calls `name`.
    pub fn spelt(&self, name: &str) -> String {
        self.paths.moved.get(name).map_or(name.into(), |path| path.to_string_lossy().into())
    }

    /// Notes an argument that may change, if it names a file, since a copy of the agent needs it too.
    pub fn note_unwatched(&self, name: &str) {
        if !self.seen().unwatched.contains(name) && self.paths.locate(name).is_file() {
            self.seen().unwatched.insert(name.into());
        }
    }

    pub fn unwatched(&self) -> Vec<String> {
        let seen = self.seen();
        seen.unwatched.iter().filter(|name| !seen.files.contains_key(*name)).cloned().collect()
    }

    /// Notes the hash of an agent's file, if `name` is one, so that a change to it is noticed.
    pub fn watch(&self, name: &str) -> Result<bool> {
        let path = self.paths.locate(name);
        if !path.is_file() {
            return Ok(false);
        }
        if !self.seen().files.contains_key(name) {
            let hash = hash_file(&path)?;
            self.seen().files.insert(name.into(), Input { hash, source: None, path: Some(path) });
        }
        Ok(true)
    }
}
