//! From a file, a text, values or a manifest to a [`Scenario`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::catalogue::{built_in, built_ins, source};
use super::checked::{LoadHistory, Scenario, TreeOrigin};
use super::definition::Definition;
use super::design::flatten_keys;
use super::event_reader::nest_event_keys;
use super::file::{Recorded, RecordedFile, ScenarioFile, absolute};
use super::inputs::{Input, Inputs, Paths, Supplied};
use super::method_version::mark_as_stored;
use super::overrides::{self, Override};
use super::play::Play;
use super::rules_only;
use super::tree::{Label, Node, Origin, Source, Value};
use crate::bots::declaration::DefaultPython;
use crate::error::{Error, Result};
use crate::model::strategy::custom::Strategy;
use crate::order::IntoTree;
use crate::text::{advice, excerpt, fold};

/// Reads scenarios, with overrides and with strategies written in Rust.
///
/// ```
/// let scenario = rockbluff::Loader::new()
///     .set("rules.noise", "0.01")
///     .parse("noisy", "[population]\nangel = 10\nwash = 10")?;
/// assert_eq!(scenario.tournaments(), 100);
/// # Ok::<(), rockbluff::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Loader {
    provided: Vec<Arc<Definition>>,
    overrides: Vec<(String, Override)>,
    supplied: Supplied,
    ignores_counts: bool,
    history: LoadHistory,
    /// The number of entries that play in place of the population, if any do.
    entries: Option<u32>,
}

/// A strategy that `[population]` can name without declaring it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownStrategy {
    /// The strategy's name.
    pub name: String,
    /// How the strategy plays, in a sentence.
    pub description: String,
    /// The TOML that would declare the strategy, if it is a machine.
    pub declaration: Option<String>,
}

impl KnownStrategy {
    fn of(strategy: &Arc<Definition>) -> KnownStrategy {
        KnownStrategy {
            name: strategy.name.clone(),
            description: strategy.description.clone(),
            declaration: strategy.machine().and_then(|_| source(&strategy.name)).map(Into::into),
        }
    }
}

/// A scenario as a result folder keeps it.
pub(crate) struct StoredScenario<'a> {
    pub name: &'a str,
    pub json: &'a serde_json::Value,
    /// The hash of each file that the scenario names.
    pub inputs: &'a BTreeMap<String, String>,
    /// The file that stores the scenario. The copies of its data files are beside it.
    pub file: &'a Path,
    pub paths: &'a Paths,
}

impl Loader {
    /// A loader that knows the built-in strategies.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Adds a strategy that `[population]` can name. It hides a built-in of the same name.
    #[must_use]
    pub fn strategy(mut self, name: &str, strategy: impl Strategy + 'static) -> Loader {
        self.provided
            .insert(0, Definition::provided(name, "Written in Rust", Play::Rust(Arc::new(strategy))));
        self
    }

    /// Overrides a dotted key with a TOML value or a bare word, as `--set` does.
    ///
    /// A table of settings, such as `rules`, is merged. A list of things, such as `population`, is replaced.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Loader {
        self.overrides.push((key.into(), Override::Typed(value.into())));
        self
    }

    /// Overrides a dotted key with a value: a number, a flag, a text, or a list or map of those.
    ///
    /// ```
    /// let scenario = rockbluff::Loader::new()
    ///     .with("population.angel", 10)
    ///     .with("points.lie_win", [5, -5])
    ///     .with("sweep.rules.noise", [0.0, 0.01, 0.1])
    ///     .build("noisy")?;
    /// assert_eq!(scenario.points(), 3);
    /// # Ok::<(), rockbluff::Error>(())
    /// ```
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Loader {
        let value = serde_json::to_value(value).map_err(|cause| cause.to_string());
        self.overrides.push((key.into(), Override::Value(value)));
        self
    }

    /// Supplies the text of a network, of starting places, of a `[table]` or a Python class's file, which is then not read from disk.
    ///
    /// ```
    /// let scenario = rockbluff::Loader::new()
    ///     .file("points.csv", "rounds\n10\n20\n")
    ///     .parse("short", "population.angel = 10\ntable.file = 'points.csv'")?;
    /// assert_eq!(scenario.points(), 2);
    /// # Ok::<(), rockbluff::Error>(())
    /// ```
    #[must_use]
    pub fn file(mut self, name: &str, text: &str) -> Loader {
        self.supplied.files.insert(name.into(), text.into());
        self
    }

    /// Plays the classes that name no `interpreter` in this Python, and not in the one on `PATH`.
    ///
    /// A class in a supplied [`file`](Loader::file) imports from `module_path`, unless that is empty.
    #[must_use]
    pub fn python(self, executable: &str, module_path: &[String]) -> Loader {
        self.python_with_engine(executable, module_path, None)
    }

    /// For the Python package, whose compiled module is the file `engine`.
    #[doc(hidden)]
    #[must_use]
    pub fn python_with_engine(
        mut self,
        executable: &str,
        module_path: &[String],
        engine: Option<String>,
    ) -> Loader {
        let python = DefaultPython { executable: executable.into(), module_path: module_path.into(), engine };
        self.supplied.python = Some(python.into());
        self
    }

    /// Accepts a `[population]` that is empty or does not fit, for questions that use only the strategies' names.
    #[must_use]
    pub fn ignoring_counts(self) -> Loader {
        Loader { ignores_counts: true, ..self }
    }

    /// Reads a scenario file and checks every sweep point of it.
    ///
    /// Given a result folder's `experiment.toml`, it reads the scenario with the folder's copies of its files.
    /// [`Experiment::load`](crate::Experiment::load) takes the command too.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, Error> {
        self.read(&ScenarioFile::read(path.as_ref())?)
    }

    pub(crate) fn read(&self, file: &ScenarioFile) -> Result<Scenario> {
        let Some(recorded) = &file.recorded else {
            return self.finish(&file.name, file.root.clone(), file.folder.clone());
        };
        self.check_recorded(file, recorded)?;
        let mut root = file.root.clone();
        mark_as_stored(&mut root);
        if !recorded.entries.is_empty() {
            rules_only::add_no_population(&mut root);
        }
        let copy = |own: &RecordedFile| Some((own.name.clone(), file.folder.join(own.copy.as_ref()?)));
        let copies: BTreeMap<_, _> = recorded.files.iter().filter_map(copy).into_tree();
        let read = |loader: &Loader| {
            let inputs = Inputs::new(recorded.paths(&file.folder), copies.clone(), self.supplied.clone());
            loader.finish_with(&file.name, root.clone(), inputs)
        };
        // Keys are excused only if the file needs that, so that an override which does nothing is still refused.
        read(self).or_else(|error| match read(&Loader { overrides: Vec::new(), ..self.clone() }) {
            Ok(_) => Err(error),
            Err(_) => read(&Loader { history: LoadHistory::Accepted, ..self.clone() }),
        })
    }

    /// Refuses a result folder's scenario that lacks something to play with.
    fn check_recorded(&self, file: &ScenarioFile, recorded: &Recorded) -> Result<()> {
        if let Some(run) = recorded.runs.first() {
            let run = excerpt(run);
            let cause =
                format!("a comparison has no scenario of its own; name one of its runs, such as {run}");
            return Err(file.error(&["runs"], cause));
        }
        let is_known = |name: &&String| self.provided.iter().any(|own| own.folded == fold(name));
        if let Some(name) = recorded.rust_strategies.iter().find(|name| !is_known(name)) {
            let cause = format!(
                "`{}` is written in Rust, and a result folder holds no Rust code; run this file with the program that has it",
                excerpt(name)
            );
            return Err(file.error(&["rust_strategies"], cause));
        }
        let paths = recorded.paths(&file.folder);
        let code = recorded.files.iter().filter(|own| own.hash.is_some() && own.copy.is_none());
        code.map(|own| paths.locate(&own.name)).find(|path| !path.is_file()).map_or(Ok(()), |path| {
            let cause = format!("an agent needs {}, which is not there; put that file back", path.display());
            Err(file.error(&["files"], cause))
        })
    }

    /// The rules for so many `entries` in `folder`, after which it is named. Also says whether the `file` has a
    /// `[population]`, which is left out.
    pub(crate) fn for_entries(
        &self,
        file: Option<&Path>,
        folder: &Path,
        entries: u32,
    ) -> Result<(Scenario, bool)> {
        let name = folder.file_name().unwrap_or("entries".as_ref()).to_string_lossy();
        let file = file.map(ScenarioFile::read).transpose()?;
        let has_population = file.as_ref().is_some_and(|file| file.root.get("population").is_some());
        let loader = Loader { ignores_counts: true, entries: Some(entries), ..self.clone() };
        let scenario = match file {
            Some(mut file) => {
                file.name = name.into();
                loader.read(&file)
            }
            None => loader.finish(&name, blank(&name), folder.into()),
        };
        Ok((scenario?, has_population))
    }

    /// Reads a scenario from text. Files that it names are looked for from the current folder.
    pub fn parse(&self, name: &str, text: &str) -> Result<Scenario, Error> {
        let root = Node::parse(Source { name: name.into(), text: text.into() })?;
        self.finish(name, root, absolute(Path::new("."))?)
    }

    /// Makes a scenario of the overrides alone.
    pub fn build(&self, name: &str) -> Result<Scenario, Error> {
        self.finish(name, blank(name), absolute(Path::new("."))?)
    }

    /// Makes a scenario of a map or a struct whose keys are those of a scenario file.
    pub fn from_values(&self, name: &str, values: impl Serialize) -> Result<Scenario, Error> {
        let origin = Origin::Named(name.into());
        let json = serde_json::to_value(values).map_err(|cause| origin.error(cause))?;
        self.finish(name, Node::from_json(Label::new("", ""), &origin, &json)?, absolute(Path::new("."))?)
    }

    /// Makes another scenario of one, with this loader's overrides, strategies and files on top of its own.
    pub fn revise(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        let Inputs { paths, copies, supplied, .. } = &*scenario.resolver.inputs;
        let mut supplied = supplied.clone();
        supplied.files.extend(self.supplied.files.clone());
        supplied.python = self.supplied.python.clone().or(supplied.python);
        let provided = [&self.provided, scenario.provided()].concat();
        let inputs = Inputs::new(paths.clone(), copies.clone(), supplied);
        let loader = Loader { provided, history: LoadHistory::Revised, ..self.clone() };
        loader.finish_with(scenario.name(), scenario.base.clone(), inputs)
    }

    /// The strategies that were added, and then the built-in ones.
    pub fn strategies(&self) -> Vec<KnownStrategy> {
        self.provided.iter().chain(built_ins()).map(KnownStrategy::of).collect()
    }

    /// Finds an added or a built-in strategy by any spelling of its name.
    pub fn find_strategy(&self, name: &str) -> Result<KnownStrategy, Error> {
        let provided = self.provided.iter().find(|strategy| strategy.folded == fold(name));
        provided.or_else(|| built_in(name)).map(KnownStrategy::of).ok_or_else(|| {
            let advice = advice(name, self.strategies().into_iter().map(|strategy| strategy.name));
            Error::input(format!("unknown strategy `{}`; {advice}", excerpt(name)))
        })
    }

    /// A loader with the Rust strategies that `scenario` was read with.
    pub(crate) fn of(scenario: &Scenario) -> Loader {
        Loader { provided: scenario.provided().to_vec(), ..Loader::new() }
    }

    /// Reads a stored scenario. This loader's overrides are ignored, since the scenario has had its own.
    pub(crate) fn reopen(&self, stored: StoredScenario) -> Result<Scenario> {
        let origin = Origin::Named(stored.file.display().to_string().into());
        let mut root = Node::from_json(Label::new("", ""), &origin, stored.json)?;
        mark_as_stored(&mut root);
        // A scenario that is played by entries has no population.
        if root.get("population").is_none() {
            rules_only::add_no_population(&mut root);
        }
        let copy = |(name, hash): (&String, &String)| {
            (name.clone(), stored.file.with_file_name(Input::copy_name(hash)))
        };
        let copies = stored.inputs.iter().map(copy).filter(|(_, copy)| copy.exists()).into_tree();
        let supplied = Supplied { files: BTreeMap::new(), python: self.supplied.python.clone() };
        let provided = self.provided.clone();
        let loader = Loader { provided, history: LoadHistory::Accepted, ..Loader::new() }.ignoring_counts();
        loader.finish_with(stored.name, root, Inputs::new(stored.paths.clone(), copies, supplied))
    }

    /// Makes a scenario again from its [`values`](Scenario::to_values), and the text of the `files` that it read whole.
    pub(crate) fn restore(
        &self,
        name: &str,
        values: &serde_json::Value,
        files: BTreeMap<String, Arc<str>>,
        paths: Paths,
    ) -> Result<Scenario> {
        let root = Node::from_json(Label::new("", ""), &Origin::Named(name.into()), values)?;
        let supplied = Supplied { files, python: self.supplied.python.clone() };
        let loader = Loader { history: LoadHistory::Accepted, ..Loader::new() }.ignoring_counts();
        loader.finish_with(name, root, Inputs::new(paths, BTreeMap::new(), supplied))
    }

    fn finish(&self, name: &str, root: Node, folder: PathBuf) -> Result<Scenario> {
        let paths = Paths { folder, ..Paths::default() };
        self.finish_with(name, root, Inputs::new(paths, BTreeMap::new(), self.supplied.clone()))
    }

    fn finish_with(&self, name: &str, mut root: Node, inputs: Inputs) -> Result<Scenario> {
        flatten_keys(&mut root)?;
        nest_event_keys(&mut root)?;
        let (written, mut assigned) = (root.clone(), Vec::new());
        for (key, value) in &self.overrides {
            assigned.extend(overrides::set(&mut root, key, value)?);
        }
        if let Some(entries) = self.entries {
            rules_only::fit_to_entries(&mut root, &assigned, entries)?;
        }
        let reading = TreeOrigin {
            inputs: inputs.into(),
            provided: self.provided.clone(),
            written,
            assigned,
            ignores_counts: self.ignores_counts,
            history: self.history,
        };
        Scenario::new(name, root, reading)
    }
}

fn blank(name: &str) -> Node {
    Node::new(Label::new("", ""), &Origin::Named(name.into()), Value::Table(Vec::new()))
}
