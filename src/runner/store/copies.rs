//! Keeping in a result folder the copies of all the files that its experiment reads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::manifest::path_from;
use super::mentions::mentioned;
use super::mirror::{Mirror, is_in_a_package, is_installed};
use crate::bots::declaration::Code;
use crate::error::Result;
use crate::order::{IntoTree, Order};
use crate::results::metadata::Metadata;
use crate::scenario::Scenario;
use crate::scenario::file::{Recorded, RecordedFile};
use crate::scenario::inputs::{Input, MISSING, Paths, hash_file};
use crate::text::{excerpt, listed};

/// The most bytes of agents' files that are copied for one experiment.
const MOST_BYTES: u64 = 100 << 20;

/// The file that keeps a folder from being empty, since archives and version control drop empty folders.
const PLACEHOLDER: &str = ".keep";

/// The files of one experiment.
pub(crate) struct Originals<'a> {
    scenario: &'a Scenario,
    /// Other places that may have its agents' files, such as those of its shards.
    spares: &'a [Paths],
    /// The agents' files to copy, each with the hash that it must have, if it is one that is watched.
    hashes: BTreeMap<String, Option<String>>,
    /// Interpreters, which are not copied, and which a name from the scenario's folder would no longer lead to.
    left: BTreeMap<String, PathBuf>,
    /// The files that an agent's own code finds by an absolute path.
    fixed: Vec<String>,
    mirror: Mirror,
}

impl<'a> Originals<'a> {
    pub fn new(scenario: &'a Scenario, metadata: &Metadata, spares: &'a [Paths]) -> Originals<'a> {
        let (paths, inputs) = (scenario.paths(), scenario.inputs());
        let is_text = |name: &String| inputs.get(name).is_some_and(|input| input.source.is_some());
        let named = metadata.inputs.iter().filter(|(name, _)| !is_text(name));
        let loaded = || metadata.loaded.iter().filter(|(name, _)| !is_in_a_package(name));
        let watched = loaded().chain(named.clone()).filter(|(_, hash)| *hash != MISSING);
        let unwatched = metadata.texts(Metadata::UNWATCHED).map(|name| (name.to_owned(), None));
        let mut hashes: BTreeMap<_, _> =
            unwatched.chain(watched.map(|(name, hash)| (name.clone(), Some(hash.clone())))).into_tree();

        let (mut words, mut interpreters) = (Vec::new(), Vec::new());
        for (outsider, _) in &scenario.survey.outside {
            match &outsider.code {
                Code::Program(own) => words.extend(own.iter().map(|word| paths.folder.join(word))),
                Code::Python { interpreter, .. } => interpreters.extend(interpreter.clone()),
            }
        }
        let scripts =
            hashes.keys().filter(|name| words.contains(&paths.locate(name)) && !is_installed(name, paths));
        for name in mentioned(scripts.cloned().collect(), paths).into_iter().filter(|name| !is_text(name)) {
            hashes.entry(name).or_default();
        }

        let mut left: Vec<String> = hashes.keys().filter(|name| is_installed(name, paths)).cloned().collect();
        hashes.retain(|name, _| !left.contains(name));
        left.extend(interpreters.into_iter().filter(|name| name.contains('/')));
        left.extend(paths.moved.keys().filter(|name| !hashes.contains_key(*name)).cloned());
        left.retain(|name| Path::new(name).is_relative());
        let left = left.iter().map(|name| (name.clone(), paths.locate(name)));

        let is_beside_an_agent = |file: &String| {
            let file = paths.locate(file);
            named
                .clone()
                .any(|(name, _)| paths.locate(name).parent().is_some_and(|own| file.starts_with(own)))
        };
        let fixed = loaded()
            .map(|(name, _)| name)
            .filter(|name| Path::new(name).is_absolute() && !is_beside_an_agent(name));
        let (fixed, mirror) = (fixed.cloned().collect(), Mirror::new(paths, hashes.keys()));
        Originals { scenario, spares, left: left.into_tree(), hashes, fixed, mirror }
    }

    /// A file with the contents that were played, and its hash and size.
    fn find(&self, name: &str, copy: &Path) -> Option<(PathBuf, String, u64)> {
        let (wanted, original) = (&self.hashes[name], self.mirror.files[name].0.clone());
        let spares = self.spares.iter().map(|paths| paths.locate(name));
        [original].into_iter().chain(spares).chain([copy.into()]).find_map(|path| {
            let size = path.metadata().ok().filter(|about| about.is_file())?.len();
            let hash = if size > MOST_BYTES { String::new() } else { hash_file(&path).ok()? };
            (size > MOST_BYTES || wanted.as_ref().is_none_or(|wanted| *wanted == hash))
                .then_some((path, hash, size))
        })
    }
}

/// Fills a folder with the copies of one experiment, or of the runs of a comparison.
pub(crate) struct Copier<'a> {
    folder: &'a mut Folder,
    /// The folder's path, without links.
    place: PathBuf,
    /// The agents' files of all the experiments that are copied.
    originals: Vec<PathBuf>,
    trees: Vec<String>,
    wanted: BTreeSet<String>,
    pub warnings: Vec<String>,
}

fn tree_of(copy: &str) -> &str {
    copy.split('/').next().unwrap_or(copy)
}

impl<'a> Copier<'a> {
    pub fn new(folder: &'a mut Folder, all: &[Originals]) -> Copier<'a> {
        let place = folder.directory().path().canonicalize().unwrap_or_default();
        let originals = all.iter().flat_map(|own| own.mirror.places()).map(Into::into).collect();
        Copier { folder, place, originals, trees: Vec::new(), wanted: BTreeSet::new(), warnings: Vec::new() }
    }

    fn has_originals(&self, tree: &str) -> bool {
        let tree = self.place.join(tree);
        self.originals.iter().any(|original| original.starts_with(&tree))
    }

    /// The subfolder for the copies: `inputs`, unless that is a user's, or has other files that are being played.
    fn choose_tree(&mut self, mirror: &mut Mirror) -> String {
        let is_fit = |tree: &String| {
            let is_ours = self.folder.manifest.copied.iter().any(|copy| tree_of(copy) == tree);
            let is_played = mirror.root.starts_with(self.place.join(tree));
            !self.trees.contains(tree)
                && (!self.folder.directory().has(tree) || is_ours && (is_played || !self.has_originals(tree)))
        };
        let played =
            mirror.root.strip_prefix(&self.place).ok().and_then(|below| below.iter().next()?.to_str());
        let others = ["inputs".into()].into_iter().chain((2..).map(|number| format!("inputs-{number}")));
        let played = played.filter(|tree| self.folder.directory().has(tree)).map(String::from);
        let tree = played.into_iter().chain(others).find(is_fit).expect("there is no end of names");
        // A folder that is played from its own copies keeps them where they are.
        if mirror.root.starts_with(self.place.join(&tree)) {
            mirror.root = self.place.join(&tree);
        }
        self.trees.push(tree.clone());
        tree
    }

    /// Copies the files of one experiment, and says in `recorded` where they are.
    pub fn copy(&mut self, mut originals: Originals, recorded: &mut Recorded) -> Result<()> {
        for (name, Input { hash, source, .. }) in originals.scenario.inputs() {
            let (copy, Some(text)) = (Input::copy_name(&hash), source) else { continue };
            if !self.folder.offer(&copy, text.as_bytes())? {
                self.warnings.push(self.folder.passed_over(&copy));
            }
            recorded.files.push(RecordedFile { name, copy: Some(copy), hash: Some(hash), path: None });
        }
        for (name, path) in &originals.left {
            let path = Some(path_from(&self.place, path).to_string_lossy().into());
            recorded.files.push(RecordedFile { name: name.clone(), path, ..RecordedFile::default() });
        }
        if originals.hashes.is_empty() {
            return Ok(());
        }
        let tree = self.choose_tree(&mut originals.mirror);
        let (mirror, mut copies) = (&originals.mirror, BTreeMap::new());
        for (name, (place, is_led_to)) in &mirror.files {
            let copy = mirror.in_tree(&tree, place);
            let (path, hash) = ((!is_led_to).then(|| copy.clone()), originals.hashes[name].clone());
            recorded.files.push(RecordedFile { name: name.clone(), path, hash, copy: None });
            copies.insert(copy, name.as_str());
        }
        let folder = recorded.folder.insert(mirror.in_tree(&tree, &mirror.folder));
        if !mirror.places().any(|place| place.starts_with(&mirror.folder)) {
            let placeholder = format!("{folder}/{PLACEHOLDER}");
            self.folder.claim_copies([&placeholder])?;
            self.folder.keeper.write(&placeholder, &[])?;
            self.wanted.insert(placeholder);
        }
        self.write(&originals, copies)
    }

    /// Writes the `copies`, which map each copy's path to the name of its original.
    fn write(&mut self, originals: &Originals, copies: BTreeMap<String, &str>) -> Result<()> {
        let directory = self.folder.directory().clone();
        let mut lacks = BTreeMap::<String, Vec<String>>::new();
        let (mut bytes, mut sources) = (0, Vec::new());
        let find = |(copy, name): (String, _)| (originals.find(name, &self.place.join(&copy)), copy, name);
        let mut found: Vec<_> = copies.into_iter().map(find).collect();
        // Code is small, so it comes first.
        found.order_by_key(|(source, ..)| source.as_ref().map(|(.., size)| *size));
        for (source, copy, name) in found {
            let is_taken = directory.has(&copy) && !self.folder.manifest.copied.contains(&copy);
            bytes += source.as_ref().map_or(0, |(.., size)| *size);
            let cause = match source {
                None => "they are gone, or have changed since they were played".into(),
                _ if bytes > MOST_BYTES => {
                    format!("agents' files are copied only up to {} MiB in all", MOST_BYTES >> 20)
                }
                Some((path, hash, _)) => {
                    if !is_taken || directory.hash(&copy) == Some(hash) {
                        // A copy that is played in its place may have been edited, so it is not recorded as ours.
                        let is_itself = path.canonicalize().is_ok_and(|path| path == self.place.join(&copy));
                        sources.extend((!is_taken && !is_itself).then(|| (copy.clone(), path)));
                        self.wanted.insert(copy);
                        continue;
                    }
                    "files that rockbluff did not write are in the way".into()
                }
            };
            lacks.entry(cause).or_default().push(excerpt(name));
        }
        self.folder.claim_copies(sources.iter().map(|(copy, _)| copy))?;
        for (copy, path) in &sources {
            let file = directory.new_file_with(copy, &crate::text::read_bytes(path, MOST_BYTES)?)?;
            path.metadata().map_or(Ok(()), |about| file.set_permissions(about.permissions()))?;
            self.folder.keeper.commit(file)?;
        }
        for (cause, names) in lacks {
            let (names, folder) = (excerpt(&listed(names, "and")), directory.path().display());
            let warning =
                format!("{folder} cannot be run again without {names}, of which the folder has no copy");
            self.warnings.push(format!("{warning}: {cause}"));
        }
        if !originals.fixed.is_empty() {
            let names = excerpt(&listed(originals.fixed.clone(), "and"));
            self.warnings.push(format!(
                "a class finds {names} by an absolute path, so running the folder again needs the original, and not its copy"
            ));
        }
        Ok(())
    }

    /// Removes the copies that are no longer needed. Those beside played files stay, since they may yet be loaded.
    pub fn finish(self) -> Result<Vec<String>> {
        let is_stale = |copy: &&String| !self.wanted.contains(*copy) && !self.has_originals(tree_of(copy));
        let stale: Vec<String> = self.folder.manifest.copied.iter().filter(is_stale).cloned().collect();
        self.folder.remove_copies(&stale).map(|()| self.warnings)
    }
}
