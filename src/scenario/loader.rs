//! From a file, a text or a manifest to a [`Scenario`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Scenario;
use super::definition::{Definition, Play};
use super::design::flatten_keys;
use super::inputs::{Input, Inputs};
use super::key::Key;
use super::overrides;
use super::tree::{Label, Node, Origin, Source};
use crate::error::{Error, Result};
use crate::store::manifest::{MANIFEST, Manifest};
use crate::strategy::custom::Strategy;
use crate::text::{decode, read_bytes};

const LARGEST_SCENARIO: u64 = 4 << 20;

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
    overrides: Vec<(String, String)>,
    /// For commands that use the strategies of `[population]` and not its numbers.
    pub(crate) ignores_counts: bool,
    /// The scenario was accepted once, when `--set` may have excused some of its keys.
    pub(super) is_reopening: bool,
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
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Loader {
        self.overrides.push((key.into(), value.into()));
        self
    }

    /// Reads a scenario file and checks every point of it.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, Error> {
        let path = path.as_ref();
        let text = decode(&read_bytes(path, LARGEST_SCENARIO)?, path)?;
        let root = Node::parse(Source { name: path.display().to_string(), text })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = absolute(path)?;
        self.build(&name, root, Inputs::new(file.parent().unwrap_or(&file).into(), BTreeMap::new()))
    }

    /// Reads a scenario from text. Files that it names are looked for from the current folder.
    pub fn parse(&self, name: &str, text: &str) -> Result<Scenario, Error> {
        let root = Node::parse(Source { name: name.into(), text: text.into() })?;
        self.build(name, root, Inputs::new(absolute(Path::new("."))?, BTreeMap::new()))
    }

    /// The scenario of the result folder at `folder`.
    pub(crate) fn reopen(&self, folder: &Path, manifest: &Manifest) -> Result<Scenario> {
        let origin = Origin::Named(folder.join(MANIFEST).display().to_string().into());
        let root = Node::from_json(Label::new("", ""), &origin, &manifest.scenario)?;
        let copies =
            manifest.inputs.iter().map(|(name, hash)| (name.clone(), folder.join(Input::copy_name(hash))));
        let copies = copies.filter(|(_, copy)| copy.exists()).collect();
        Loader { is_reopening: true, ..self.clone() }.build(
            &manifest.name,
            root,
            Inputs::new(manifest.scenario_folder.clone(), copies),
        )
    }

    pub(crate) fn provided(&self) -> &[Arc<Definition>] {
        &self.provided
    }

    fn build(&self, name: &str, mut root: Node, inputs: Inputs) -> Result<Scenario> {
        flatten_keys(&mut root)?;
        let (written, mut assigned) = (root.clone(), Vec::new());
        for (key, value) in &self.overrides {
            assigned.push(overrides::apply(&mut root, key, value)?);
        }
        Scenario::new(name, root, inputs, self, &Changes { written, assigned })
    }
}

/// A scenario before its overrides, and their keys.
pub(super) struct Changes {
    pub written: Node,
    pub assigned: Vec<Key>,
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::reading(path, cause))
}
