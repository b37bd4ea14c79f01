//! Where each entry runs, and which files are its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::entry::{Bot, Entry, original_name};
use super::file::{File, Sort};
use super::listing::{contents, is_litter};
use super::options::ContestOptions;
use crate::bots::declaration::{Code, Dialect, Home, OutsideStrategy};
use crate::error::{Error, Result};
use crate::scenario::Scenario;

/// The folder of a contest, as its entries run in it.
pub(super) struct Homes<'a> {
    scenario: &'a Scenario,
    /// The path from the scenario's folder to the contest's. It is empty, or ends with a slash.
    way: &'a str,
    folder: PathBuf,
    entries: &'a [Entry],
    /// The loose files that are no entry's submission.
    spare: Vec<File>,
    /// Whether a loose entry gets every data file that it names, as in a contest that began unconfined.
    shares_data: bool,
    /// The folders in which renamed files have their original names. They must last as long as the contest.
    pub copies: Vec<TempDir>,
}

/// The path without links. Faults leave an entry's folder out of their paths, so it must be spelt as the entry sees it.
fn real(path: PathBuf) -> PathBuf {
    path.canonicalize().unwrap_or(path)
}

impl<'a> Homes<'a> {
    /// The entries' files may be missing, since merging needs none of them.
    pub fn new(scenario: &'a Scenario, way: &'a str, entries: &'a [Entry], shares_data: bool) -> Homes<'a> {
        let folder = real(scenario.folder().join(way));
        let is_spare = |path: &&PathBuf| {
            let mut handed_in = entries.iter().flat_map(|entry| &entry.files);
            path.is_file()
                && !is_litter(path)
                && handed_in.all(|file| path.file_name() != Some(file.as_ref()))
        };
        let paths = contents(&folder).unwrap_or_default();
        let spare = paths.iter().filter(is_spare).map(|path| File::read(path)).collect();
        Homes { scenario, way, folder, entries, spare, shares_data, copies: Vec::new() }
    }

    /// Returns None for an entry that has nothing to run.
    pub fn strategy(&mut self, entry: &Entry, options: &ContestOptions) -> Result<Option<OutsideStrategy>> {
        if matches!(entry.bot, Bot::Unfit(_)) {
            return Ok(None);
        }
        let (inside, file) = entry.file.split_at(entry.file.rfind('/').map_or(0, |slash| slash + 1));
        let original = original_name(&entry.original_names, &entry.file);
        let (folder, own) = match (original, inside.split_once('/')) {
            (Some(_), _) => self.copy(entry).map(|copy| (copy.clone(), vec![copy]))?,
            (None, Some((top, _))) => (real(self.folder.join(inside)), vec![real(self.folder.join(top))]),
            (None, None) => (self.folder.clone(), self.loose_files_of(entry)),
        };
        let file = original.unwrap_or(file);
        let code = match entry.bot {
            Bot::Program => Code::Program(vec![format!("./{file}")]),
            _ => Code::Python {
                file: file.into(),
                class: String::new(),
                interpreter: None,
                parameters: None,
                supplied: None,
            },
        };
        let (way, is_copy) = (format!("{}{inside}", self.way), original.is_some());
        let is_shared = inside.is_empty() && !is_copy;
        Ok(Some(OutsideStrategy {
            name: entry.name.clone(),
            code,
            dialect: match entry.bot {
                Bot::Ucc2010 => Dialect::Ucc2010,
                Bot::Program if options.informed => Dialect::Informed,
                _ => Dialect::Classic,
            },
            timeout: Duration::from_secs_f64(options.timeout),
            startup_timeout: Duration::from_secs_f64(options.timeout + 10.0),
            folder,
            home: Some(Home { way, is_shared, is_copy, own, submissions_folder: self.folder.clone() }),
            default_python: self.scenario.default_python(),
        }))
    }

    /// Copies the entry's files to a temporary folder under their original names, by which they find each other.
    fn copy(&mut self, entry: &Entry) -> Result<PathBuf> {
        let copy = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let is_plain = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
        for (original, stored) in entry.original_names.iter().filter(|(a, b)| is_plain(a) && is_plain(b)) {
            let (from, to) = (self.folder.join(stored), copy.path().join(original));
            if from.is_file() && std::fs::File::open(&from).is_ok() {
                std::fs::copy(from, &to).map_err(|cause| Error::writing(&to, cause))?;
            }
        }
        let folder = real(copy.path().into());
        self.copies.push(copy);
        Ok(folder)
    }

    /// The entry after which a spare file is named.
    fn namesake(&self, file: &File) -> Option<&'a Entry> {
        let namesakes = self.entries.iter().filter(|entry| file.is_named_after(&entry.name));
        namesakes.max_by_key(|entry| entry.name.len())
    }

    /// A loose entry's file, the files that are named after it, and the helper code that it uses.
    ///
    /// To name a file is not enough, since it may be a rival's source or the teacher's marks.
    fn loose_files_of(&self, entry: &Entry) -> Vec<PathBuf> {
        let bot = File::read(&self.folder.join(&entry.file));
        let is_code =
            |file: &File| file.ending() == "py" || matches!(file.sort, Sort::Program | Sort::Flawed(_));
        let (mut own, mut others, mut searched) = (vec![&bot], Vec::from_iter(&self.spare), 0);
        while let Some(&user) = own.get(searched) {
            let is_own = |file: &mut &File| match self.namesake(file) {
                _ if self.shares_data && (user.names(file) || user.uses(file)) => true,
                Some(owner) => owner.name == entry.name,
                None => is_code(file) && user.uses(file),
            };
            own.extend(others.extract_if(.., is_own));
            searched += 1;
        }
        own.iter().map(|file| self.folder.join(&file.name)).collect()
    }
}
