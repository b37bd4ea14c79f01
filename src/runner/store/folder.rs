//! A result folder that is being written.

use std::path::Path;

use super::checkpoint::{CHECKPOINT, Checkpoint};
use super::directory::Directory;
use super::keeper::{Keeper, WarningListener};
use super::lock::Lock;
use super::manifest::{LARGEST_MANIFEST, MANIFEST, Manifest};
use crate::error::{Cancel, Error, Result, option};
use crate::order::Order;
use crate::results::methods::METHODS;
use crate::scenario::file::{EXPERIMENT, HEADING, is_experiment};
use crate::scenario::inputs::Input;

/// What an earlier command left in a folder.
pub(crate) struct Earlier {
    pub manifest: Option<Manifest>,
    /// Why there is no manifest, although rockbluff has written here.
    pub damage: Option<Error>,
    pub checkpoint: Option<Checkpoint>,
    /// The names that are known to be rockbluff's.
    files: Vec<String>,
    copied: Vec<String>,
    has_lost_its_list: bool,
    keeper: Keeper,
}

impl Earlier {
    pub fn read(lock: &Lock, listener: Option<WarningListener>, cancel: &Cancel) -> Result<Earlier> {
        let directory = &lock.directory;
        let keeper = Keeper::new(directory, listener)?;
        let has_checkpoint = directory.has(CHECKPOINT) && !keeper.is_edited(CHECKPOINT);
        let checkpoint = || has_checkpoint.then(|| Checkpoint::open_to_change(directory, cancel)).transpose();
        let nothing = Earlier {
            manifest: None,
            damage: None,
            checkpoint: None,
            files: Vec::new(),
            copied: Vec::new(),
            has_lost_its_list: false,
            keeper,
        };
        let damage = match directory.has(MANIFEST).then(|| Manifest::read(directory)).transpose()? {
            Some(Ok(manifest)) => {
                let (files, copied) = (manifest.files.clone(), manifest.copied.clone());
                let checkpoint =
                    if files.iter().any(|name| name == CHECKPOINT) { checkpoint()? } else { None };
                return Ok(Earlier { manifest: Some(manifest), checkpoint, files, copied, ..nothing });
            }
            unread => unread.and_then(Result::err),
        };
        let (checkpoint, ledger) =
            (checkpoint()?.filter(|checkpoint| !checkpoint.is_blank()), &nothing.keeper.ledger);
        let mut files = match ledger.latest(MANIFEST) {
            Some(_) => ledger.names().filter(|name| *name != MANIFEST).cloned().collect(),
            None => lock.files_of_format_2(),
        };
        let has_lost_its_list = files.is_empty();
        let copied = files.extract_if(.., |name| name.contains('/')).collect();
        match (damage, checkpoint) {
            (None, None) => Ok(nothing),
            (Some(damage), None) if has_lost_its_list => Err(damage.reworded(|text| {
                format!("{text}; it may not be rockbluff's, so choose another {}", option("out"))
            })),
            (damage, checkpoint) => {
                files.extend(checkpoint.iter().map(|_| CHECKPOINT.into()));
                let missing = || Error::reading(&directory.path_of(MANIFEST), "there is no such file");
                let damage = Some(damage.unwrap_or_else(missing));
                Ok(Earlier { damage, checkpoint, files, copied, has_lost_its_list, ..nothing })
            }
        }
    }

    /// Removes all that rockbluff wrote, but for what the next experiment may have been read from.
    /// Those files are removed once the folder has that experiment's own.
    pub fn clear(&mut self) -> Result<()> {
        (self.manifest, self.checkpoint) = (None, None);
        let mut results = self.files.extract_if(.., |name| !is_experiment(name) && !Input::is_copy(name));
        results.try_for_each(|name| self.keeper.remove(&name))
    }
}

/// A locked result folder. Every file goes through [`Folder::claim`], so the manifest always lists
/// the names that are rockbluff's.
pub(crate) struct Folder {
    pub lock: Lock,
    pub keeper: Keeper,
    pub manifest: Manifest,
    /// Whether the folder had no results when it was taken.
    pub is_fresh: bool,
    /// The list of files was lost with the manifest, so any of our names is taken for ours.
    has_lost_its_list: bool,
}

impl Folder {
    /// Opens a finished folder, to draw in it.
    pub fn open(path: &Path) -> Result<Folder> {
        let lock = Lock::take(Manifest::open(path)?.0)?;
        let manifest = Manifest::read(&lock.directory)??.require_complete(path)?;
        lock.directory.remove_partial_files()?;
        let keeper = Keeper::new(&lock.directory, None)?;
        Ok(Folder { lock, keeper, manifest, is_fresh: false, has_lost_its_list: false })
    }

    /// Takes a folder over from what was there `earlier`, and refuses at once if one of `files` is in the way.
    pub fn begin(lock: Lock, earlier: Earlier, mut manifest: Manifest, files: &[String]) -> Result<Folder> {
        let Earlier { mut keeper, has_lost_its_list, .. } = earlier;
        let directory = &lock.directory;
        directory.remove_partial_files()?;
        manifest.finished_replicates =
            earlier.manifest.as_ref().map_or(0, |before| before.finished_replicates);
        (manifest.files, manifest.copied) = (earlier.files, earlier.copied);
        let is_ours = |text: Vec<u8>| text.starts_with(HEADING.as_bytes());
        if has_lost_its_list && directory.read(EXPERIMENT, u32::MAX.into()).is_ok_and(is_ours) {
            manifest.files.push(EXPERIMENT.into());
        }
        if manifest.files.iter().any(|name| name == CHECKPOINT) && keeper.is_edited(CHECKPOINT) {
            keeper.remove(CHECKPOINT)?;
        }
        let is_fresh = earlier.manifest.is_none() && earlier.damage.is_none();
        let mut folder = Folder { lock, keeper, manifest, is_fresh, has_lost_its_list };
        folder.add_to_list(files)?;
        folder.save_manifest()?;
        Ok(folder)
    }

    pub fn directory(&self) -> &Directory {
        &self.lock.directory
    }

    /// Adds names to the manifest's list of files, and returns whether any was new.
    fn add_to_list(&mut self, names: &[String]) -> Result<bool> {
        let known = self.manifest.files.len();
        for name in names {
            if !self.manifest.files.contains(name) && self.directory().has(name) && !self.has_lost_its_list {
                let path = self.directory().path_of(name);
                let advice = format!("move it, or choose another {}", option("out"));
                let cause =
                    format!("{} is in the way, and rockbluff did not write it; {advice}", path.display());
                return Err(Error::input(cause).at_file(path));
            }
            self.manifest.files.push(name.clone());
        }
        self.manifest.files.order();
        self.manifest.files.dedup();
        Ok(self.manifest.files.len() != known)
    }

    /// Lists files as rockbluff's before they are written. Refuses a name that a user's file has.
    pub fn claim(&mut self, names: &[String]) -> Result<()> {
        if self.add_to_list(names)? { self.save_manifest() } else { Ok(()) }
    }

    /// Lists copies in subfolders as rockbluff's before they are written.
    pub(super) fn claim_copies<'a>(&mut self, paths: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let known = self.manifest.copied.len();
        self.manifest.copied.extend(paths.into_iter().cloned());
        self.manifest.copied.order();
        self.manifest.copied.dedup();
        if self.manifest.copied.len() == known { Ok(()) } else { self.save_manifest() }
    }

    pub(super) fn remove_copies(&mut self, paths: &[String]) -> Result<()> {
        paths.iter().try_for_each(|path| self.keeper.remove(path))?;
        self.manifest.copied.retain(|path| !paths.contains(path));
        Ok(())
    }

    /// Whether a file that rockbluff did not write has this name.
    pub fn is_taken(&self, name: &str) -> bool {
        self.directory().has(name) && !self.manifest.files.iter().any(|own| own == name)
    }

    /// Writes a file that a folder can do without. Returns false if a user's file with other contents is in the way.
    pub fn offer(&mut self, name: &str, bytes: &[u8]) -> Result<bool> {
        let is_there = || self.directory().read(name, bytes.len() as u64).is_ok_and(|there| there == bytes);
        if self.is_taken(name) && !(self.has_lost_its_list && is_there()) {
            return Ok(is_there());
        }
        self.claim(&[name.into()])?;
        self.keeper.write(name, bytes).map(|()| true)
    }

    /// The warning for a file that [`Folder::offer`] could not write.
    pub fn passed_over(&self, name: &str) -> String {
        let path = self.directory().path_of(name).display().to_string();
        format!(
            "rockbluff did not write {path}, so it is left as it is, and the results have no {name} of their own"
        )
    }

    fn save_manifest(&mut self) -> Result<()> {
        self.lock.check()?;
        let (directory, is_known) = (&self.lock.directory, self.keeper.ledger.latest(MANIFEST).is_some());
        if self.keeper.is_edited(MANIFEST) && (is_known || !Manifest::has_only_its_own_keys(directory)) {
            self.keeper.copy_aside(MANIFEST, LARGEST_MANIFEST)?;
        }
        let file = directory.new_file_with(MANIFEST, self.manifest.to_json()?.as_bytes())?;
        self.keeper.ledger.record(MANIFEST, &file.hash())?;
        file.commit()
    }

    /// Removes those of rockbluff's files that `is_stale` picks.
    pub fn remove_where(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        let stale: Vec<String> = self.manifest.files.extract_if(.., |name| is_stale(name)).collect();
        if stale.is_empty() {
            return Ok(());
        }
        stale.iter().try_for_each(|name| self.keeper.remove(name))?;
        self.save_manifest()
    }

    /// Marks the tables as all there, and saves what was added to the manifest.
    pub fn finish(&mut self) -> Result<()> {
        self.manifest.complete = true;
        self.manifest.finished_replicates = self.manifest.metadata.shape.replicates;
        self.manifest.has_lost_games = false;
        self.save_manifest()?;
        self.keeper.ledger.compact()
    }

    /// Says which files were removed, moved or left as edited. Those that are still to be written are not named.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.keeper.take_warnings(|name| name == METHODS || self.manifest.files.iter().any(|own| own == name))
    }
}

/// Refuses to write into a folder that is being read, which `force` would clear.
pub(crate) fn refuse_as_output<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let is_out =
        |input: &&Path| out.canonicalize().is_ok_and(|out| input.canonicalize().is_ok_and(|own| own == out));
    inputs.into_iter().find(is_out).map_or(Ok(()), |input| {
        let cause = format!(
            "{} is one of the folders to read; choose a separate folder for the output",
            input.display()
        );
        Err(Error::in_option("out", cause))
    })
}
