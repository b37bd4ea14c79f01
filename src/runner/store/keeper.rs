//! Replacing and removing files without losing a user's bytes, and saying what became of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::checkpoint::{CHECKPOINT, starts_as_a_checkpoint};
use super::directory::{Directory, NewFile};
use super::ledger::Ledger;
use crate::error::{Message, Result};
use crate::order::IntoTree;
use crate::scenario::inputs::Input;
use crate::text::listed;

pub(crate) type WarningListener = Arc<dyn Fn(&Message) + Send + Sync>;

/// Every change to a directory's files goes through this. A file that has other bytes than rockbluff wrote is
/// moved into a subfolder, where it can be neither lost nor taken for a result.
pub(crate) struct Keeper {
    pub ledger: Ledger,
    /// The subfolder, once there is one. Each command has its own.
    subfolder: Option<String>,
    edited: BTreeSet<String>,
    /// Files that were moved because the ledger has no hash of them, as in folders of formats 1 and 2.
    unknown: BTreeSet<String>,
    /// Edited files that stayed in their places.
    left: BTreeSet<String>,
    removed: BTreeSet<String>,
    /// Gets the warnings that nobody has taken, when a command fails or is interrupted.
    listener: Option<WarningListener>,
}

/// Tables and the copies of data are read as results, and an edit of them cannot be told from damage.
fn must_be_as_written(name: &str) -> bool {
    name.ends_with(".csv") || Input::is_copy(name)
}

impl Keeper {
    pub fn new(directory: &Directory, listener: Option<WarningListener>) -> Result<Keeper> {
        let [edited, unknown, left, removed] = Default::default();
        let ledger = Ledger::read(directory)?;
        Ok(Keeper { ledger, subfolder: None, edited, unknown, left, removed, listener })
    }

    fn directory(&self) -> &Directory {
        &self.ledger.directory
    }

    /// Whether a file has bytes that rockbluff may not have written. A checkpoint grows, so it has no hash.
    pub fn is_edited(&self, name: &str) -> bool {
        let is_ours = || match name {
            CHECKPOINT => starts_as_a_checkpoint(self.directory()),
            _ => self.ledger.is_unchanged(name),
        };
        self.directory().has(name) && !is_ours()
    }

    /// Notes that the bytes under `name` are to be kept, and returns the path for them.
    fn place_for(&mut self, name: &str) -> String {
        let is_known = name == CHECKPOINT || self.ledger.latest(name).is_some();
        if is_known { &mut self.edited } else { &mut self.unknown }.insert(name.into());
        let directory = &self.ledger.directory;
        let mut names = ["kept".into()].into_iter().chain((2..).map(|number| format!("kept-{number}")));
        let subfolder = self.subfolder.get_or_insert_with(|| {
            names.find(|name| !directory.has(name)).expect("there is no end of names")
        });
        let later = (2..).map(|turn| format!("{subfolder}/{turn}/{name}"));
        let mut places = [format!("{subfolder}/{name}")].into_iter().chain(later);
        places.find(|place| !directory.has(place)).expect("there is no end of names")
    }

    fn move_aside(&mut self, name: &str) -> Result<()> {
        let place = self.place_for(name);
        self.left.remove(name);
        self.directory().rename(name, &place)
    }

    /// Keeps the bytes of a file that must never be missing, before it is replaced.
    pub fn copy_aside(&mut self, name: &str, limit: u64) -> Result<()> {
        let (bytes, place) = (self.directory().read(name, limit)?, self.place_for(name));
        self.directory().write(&place, &bytes)
    }

    /// Puts a new file in place. An edited file stays if the new one is just what it was edited from.
    pub fn commit(&mut self, file: NewFile) -> Result<()> {
        let (name, hash) = (file.name.clone(), file.hash());
        let there = self.directory().hash(&name);
        if there.as_ref() == Some(&hash) {
            return self.ledger.record(&name, &hash);
        }
        if self.directory().has(&name) && !there.is_some_and(|there| self.ledger.lists(&name, &there)) {
            if self.ledger.latest(&name) == Some(&hash) && !must_be_as_written(&name) {
                self.left.insert(name);
                return Ok(());
            }
            self.move_aside(&name)?;
        }
        self.ledger.record(&name, &hash)?;
        file.commit()
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let directory = self.directory().clone();
        self.commit(directory.new_file_with(name, bytes)?)
    }

    /// Clears the name of a file that is out of date.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.directory().check_inside(name)?;
        if self.is_edited(name) {
            self.move_aside(name)?;
        } else if self.directory().has(name) {
            self.directory().remove(name)?;
            self.removed.insert(name.into());
        }
        self.directory().remove_empty_folders_above(name);
        Ok(())
    }

    /// The files that were removed since the last call, and not written again.
    pub fn take_removed(&mut self) -> Vec<String> {
        std::mem::take(&mut self.removed).into_iter().filter(|name| !self.directory().has(name)).collect()
    }

    /// Says what has become of files since the last call, but for removed ones that `will_return`.
    pub fn take_warnings(&mut self, will_return: impl Fn(&str) -> bool) -> Vec<String> {
        let removed = self.take_removed().into_iter().filter(|name| !will_return(name)).into_tree();
        let [edited, unknown, left] =
            [&mut self.edited, &mut self.unknown, &mut self.left].map(std::mem::take);
        let kept = self.directory().path_of(self.subfolder.as_deref().unwrap_or(""));
        let (folder, kept) = (self.directory().path().display(), kept.display());
        let warnings = [
            (format!("moved to {kept} the files that were changed after rockbluff wrote them"), edited, ""),
            (
                format!(
                    "moved to {kept} the files that may have been edited, since the folder has no hashes \
                     to check them against"
                ),
                unknown,
                "",
            ),
            (format!("left in {folder} what was edited"), left, "; delete a file to have it written again"),
            (format!("removed from {folder} the files that were out of date"), removed, ""),
        ];
        let warnings = warnings.into_iter().filter(|(_, names, _)| !names.is_empty());
        warnings.map(|(what, names, advice)| format!("{what}: {}{advice}", listed(names, "and"))).collect()
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if let Some(listen) = self.listener.take() {
            self.take_warnings(|_| false).into_iter().for_each(|warning| listen(&Message::new(warning)));
        }
    }
}
