//! Turns the notes of Python hosts into provenance, and hashes a file again only if it may have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rustc_hash::{FxHashMap, FxHashSet};

use super::notes::{Notes, OpenedFile, Usage, stamp};
use super::packages::{Site, is_metadata};
use crate::bots::provenance::Provenance;
use crate::error::{Error, Result};

/// The coarsest clock of a file system, in seconds. A file this new can change and keep its stamp.
const COARSEST_TICK: i64 = 2;

#[derive(Default)]
pub(in crate::bots) struct Tracker {
    known: Provenance,
    unreported: Provenance,
    /// The stamp of each file when it was hashed, if any later change will show in it.
    hashed_at: FxHashMap<String, String>,
    /// Files that agents write, which are their output even when they read them back.
    written: FxHashSet<PathBuf>,
    /// Each folder of installed packages with its stamp, which installing a package changes.
    sites: FxHashMap<PathBuf, (String, Site)>,
    /// The Python sources that were loaded, which a host can compile once for all its workers.
    pub(super) modules: BTreeSet<String>,
    /// What the hosts found wrong with their classes in scripted fights.
    pub warnings: BTreeSet<String>,
}

fn update(known: &mut BTreeMap<String, String>, new: &mut BTreeMap<String, String>, key: &str, value: &str) {
    if known.get(key).is_none_or(|old| old != value) {
        known.insert(key.to_owned(), value.to_owned());
        new.insert(key.to_owned(), value.to_owned());
    }
}

impl Tracker {
    pub fn take(&mut self) -> Provenance {
        std::mem::take(&mut self.unreported)
    }

    /// Returns whether the versions that played are known. They are not if a file that was never hashed
    /// before changed after it was opened.
    pub fn record(&mut self, notes: &Notes) -> Result<bool> {
        let python = notes.interpreter.as_ref().map_or("Python".into(), |name| format!("Python `{name}`"));
        if let Some(version) = &notes.version {
            self.set_version(&format!("the version of {python}"), version);
        }
        self.warnings.extend(notes.warnings.iter().cloned());
        let written = notes.files.iter().filter(|file| file.usage == Usage::Written);
        self.written.extend(written.map(|file| file.path.clone()));
        let suffix = if notes.interpreter.is_some() { format!(" of {python}") } else { String::new() };
        let (mut is_certain, mut in_package) = (true, FxHashMap::default());
        for file in &notes.files {
            if file.usage != Usage::Module && self.written.contains(&file.path) {
                continue;
            }
            if let Some(site) = &file.site
                && let Some(top) = file.path.strip_prefix(site).ok().and_then(|rest| rest.iter().next())
                && *in_package
                    .entry((site, top))
                    .or_insert_with(|| self.record_package(site, &top.to_string_lossy(), &suffix))
            {
                continue;
            }
            is_certain &= self.record_file(file)?;
        }
        Ok(is_certain)
    }

    fn set_version(&mut self, key: &str, version: &str) {
        update(&mut self.known.versions, &mut self.unreported.versions, key, version);
    }

    /// Records the packages that own `top`, and returns false if it has none, so that its files must be hashed.
    fn record_package(&mut self, folder: &Path, top: &str, suffix: &str) -> bool {
        if is_metadata(top) {
            return true;
        }
        let now = fs::metadata(folder).map(|folder| stamp(&folder)).unwrap_or_default();
        if self.sites.get(folder).is_none_or(|(then, _)| *then != now) {
            self.sites.insert(folder.to_owned(), (now, Site::read(folder)));
        }
        let (_, site) = self.sites.get_mut(folder).expect("it was just read");
        let owners: Vec<_> = site.owners(top).cloned().collect();
        for package in &owners {
            self.set_version(&format!("the package {}{suffix}", package.name), &package.version);
        }
        !owners.is_empty()
    }

    fn record_file(&mut self, file: &OpenedFile) -> Result<bool> {
        let was_known = self.known.files.contains_key(&file.name);
        // What cannot be opened now was either not read at all, or has been removed since.
        let Ok(metadata) = fs::metadata(&file.path) else { return Ok(was_known) };
        let now = stamp(&metadata);
        if file.usage == Usage::ReadOrWritten && now != file.stamp {
            self.written.insert(file.path.clone());
            return Ok(true);
        }
        if file.is_own_source() {
            self.modules.extend(file.path.to_str().map(str::to_owned));
        }
        if self.hashed_at.get(&file.name) != Some(&now) {
            let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
            let Ok(opened) = File::open(&file.path) else { return Ok(true) };
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(opened).map_err(|cause| Error::reading(&file.path, cause))?;
            let hash = hasher.finalize().to_hex();
            update(&mut self.known.files, &mut self.unreported.files, &file.name, &hash);
            if seconds as i64 > metadata.ctime() + COARSEST_TICK {
                self.hashed_at.insert(file.name.clone(), now.clone());
            }
        }
        Ok(was_known || now == file.stamp)
    }
}
