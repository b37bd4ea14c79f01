//! The private folder in which a confined entry runs.
//!
//! It has links to the entry's own files. So relative paths read those, and new files can be written beside them.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use tempfile::TempDir;

use crate::bots::declaration::Home;

/// The part of a scratch folder that stands for the entry's subfolder, or for the folder of all entries.
const MIRROR: &str = "entry";

pub(super) struct ScratchFolder {
    root: TempDir,
    /// The folder that the entry runs in, from the root.
    working: PathBuf,
    /// Each link's path from the root, and its target.
    links: Vec<(PathBuf, PathBuf)>,
}

impl ScratchFolder {
    /// `folder` is where the entry would run unconfined.
    pub fn new(home: &Home, folder: &Path) -> io::Result<ScratchFolder> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("rockbluff-").permissions(Permissions::from_mode(0o700));
        let root = builder.tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let mut scratch = ScratchFolder { root, working: MIRROR.into(), links: Vec::new() };
        for own in &home.own {
            match own.canonicalize() {
                Ok(top) if !home.is_shared => scratch.mirror(&top, folder),
                _ => scratch.link(own.clone()),
            }
        }
        scratch.reset().map(|()| scratch)
    }

    fn link(&mut self, target: PathBuf) {
        self.links.extend(target.file_name().map(|name| (self.working.join(name), target.clone())));
    }

    /// Links what is in `real`, but makes true folders on the way down to `folder`, so that `..` works there.
    fn mirror(&mut self, real: &Path, folder: &Path) {
        let children = real.read_dir().into_iter().flatten().flatten().map(|child| child.path());
        // An entry that was handed in with its log must still be able to write one.
        let children = children.filter(|child| child.extension().is_none_or(|ending| ending != "log"));
        let (next, others): (Vec<_>, Vec<_>) = children.partition(|child| folder.starts_with(child));
        others.into_iter().for_each(|child| self.link(child));
        for child in next {
            self.working.extend(child.file_name());
            self.mirror(&child, folder);
        }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn working_folder(&self) -> PathBuf {
        self.root().join(&self.working)
    }

    /// Removes what the entry wrote, so that no game depends on those that its thread played before.
    ///
    /// The entry can change anything here at any time. `Dir` follows no link that leads out.
    pub fn reset(&self) -> io::Result<()> {
        let root = Dir::open_ambient_dir(self.root(), cap_std::ambient_authority())?;
        let emptied = self.empty(&root, Path::new(""));
        root.create_dir_all(&self.working)?;
        self.links.iter().try_for_each(|(link, target)| root.symlink_contents(target, link)).and(emptied)
    }

    /// Empties `folder`, but keeps the folders down to the working one, in which a Python host waits between games.
    fn empty(&self, folder: &Dir, way: &Path) -> io::Result<()> {
        folder.entries()?.try_for_each(|child| {
            let child = child?;
            let (name, way) = (child.file_name(), way.join(child.file_name()));
            match child.file_type()?.is_dir() {
                false => child.remove_file(),
                true if self.working.starts_with(&way) => self.empty(&child.open_dir()?, &way),
                true => folder.remove_dir_all(name),
            }
        })
    }
}
