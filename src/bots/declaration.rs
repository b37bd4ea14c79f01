//! An outside strategy as a scenario declares it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

/// Which version of the game's interface an agent was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    Classic,
    /// The classic lines, with standings and warnings as further words.
    Informed,
    Ucc2010,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// A program and its arguments. Never empty.
    Program(Vec<String>),
    /// A class in a file. Without an `interpreter`, Python is found on `PATH`. The `parameters` are a JSON object.
    /// An empty `class` stands for the file's only agent class.
    Python {
        file: PathBuf,
        class: String,
        interpreter: Option<String>,
        parameters: Option<String>,
        supplied: Option<Box<SuppliedFile>>,
    },
}

/// The text of a class's file that is on no disk. Its hash stands for it, since it may be large.
#[derive(Clone, Eq)]
pub(crate) struct SuppliedFile {
    pub hash: String,
    pub text: Arc<str>,
}

impl PartialEq for SuppliedFile {
    fn eq(&self, other: &SuppliedFile) -> bool {
        self.hash == other.hash
    }
}

impl fmt::Debug for SuppliedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.hash)
    }
}

/// The Python for classes that name none, in place of the one on `PATH`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DefaultPython {
    pub executable: String,
    /// Where supplied files look for modules.
    pub module_path: Vec<String>,
    /// The file of the Python package's compiled module, with which this Python can lead a tournament.
    pub engine: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OutsideStrategy {
    /// The strategy's name, for messages.
    pub name: String,
    pub code: Code,
    pub dialect: Dialect,
    /// The limit for one whole reply.
    pub timeout: Duration,
    /// The limit for starting and giving the first reply.
    pub startup_timeout: Duration,
    /// The scenario's folder, absolute. The agent runs in it, and relative paths start from it.
    pub folder: PathBuf,
    /// Only an entry has a home. Its `folder` is then the entry's own, and not the scenario's.
    pub home: Option<Home>,
    pub default_python: Option<Arc<DefaultPython>>,
}

/// Where an entry, a bot that was handed in, lives. Its class has a process to itself, so it cannot disturb
/// another's, and no tournament is played again for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Home {
    /// The path from the scenario's folder to the entry's. It is empty, or ends with a slash.
    pub way: String,
    /// Whether other entries are in the same folder.
    pub is_shared: bool,
    /// Whether the entry runs among copies of its files, which are hashed under their stored names.
    pub is_copy: bool,
    /// The absolute paths of the entry's own files and folders. A confined entry reads only these.
    pub own: Vec<PathBuf>,
    /// The absolute path of the folder that holds all entries.
    pub submissions_folder: PathBuf,
}

impl OutsideStrategy {
    pub fn is_python(&self) -> bool {
        matches!(self.code, Code::Python { .. })
    }

    /// The compiled engine that the class's host can load. An entry is given none, since it must not see the world.
    pub fn engine(&self) -> Option<&str> {
        let is_ours = matches!(self.code, Code::Python { interpreter: None, .. }) && self.home.is_none();
        self.default_python.as_ref().filter(|_| is_ours)?.engine.as_deref()
    }

    /// The keyword arguments of a class, if it has any.
    pub fn parameters(&self) -> Option<Value> {
        let Code::Python { parameters, .. } = &self.code else { return None };
        serde_json::from_str(parameters.as_deref()?).ok()
    }

    /// Whether two strategies differ at most in their parameters' values. A sample has too many of those to try each.
    pub fn is_like(&self, other: &OutsideStrategy) -> bool {
        let without_values = |strategy: &OutsideStrategy| {
            let mut plain = strategy.clone();
            if let (Code::Python { parameters, .. }, Some(Value::Object(table))) =
                (&mut plain.code, strategy.parameters())
            {
                *parameters = Some(table.keys().map(|name| format!("{name} ")).collect());
            }
            plain
        };
        self == other || (self.name == other.name && without_values(self) == without_values(other))
    }

    /// The time limit for a call, and the scenario key that sets it.
    pub(super) fn limit(&self, is_starting: bool) -> (Duration, &'static str) {
        if is_starting { (self.startup_timeout, "startup_timeout") } else { (self.timeout, "timeout") }
    }

    /// The time limit as a message shows it, as in "1.5 s (`timeout`)".
    pub(super) fn limit_in_words(&self, is_starting: bool) -> String {
        let (limit, key) = self.limit(is_starting);
        format!("{} s (`{key}`)", limit.as_secs_f64())
    }
}

/// What a scenario says about a tournament besides its rules. Classes of the ucc2010 dialect can read it.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub rounds: u32,
    /// How many agents each strategy starts with, indexed by `Seat::kind`.
    pub counts: Vec<u32>,
}

impl Outline {
    /// The outline of scripted fights, which belong to no tournament: the values of the 2010 kit.
    pub(super) const SCRIPTED: Outline = Outline { rounds: 100, counts: Vec::new() };

    pub(super) fn count(&self, kind: usize) -> u32 {
        self.counts.get(kind).copied().unwrap_or(10)
    }
}
