//! The paths that an entry may read, less the folders that are hidden from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Paths without links. A folder stands for everything below it.
#[derive(Default)]
pub(super) struct Readable {
    pub whole: BTreeSet<PathBuf>,
    /// Folders in which only the names can be read.
    pub listed: BTreeSet<PathBuf>,
}

impl Readable {
    /// Adds `path` if it exists. The `hidden` folders must have no links in their paths.
    ///
    /// Landlock has no rule that denies. So a folder that contains a hidden one is added child by child, without the
    /// child that leads there.
    pub fn add(&mut self, path: &Path, hidden: &[PathBuf]) {
        let Ok(path) = path.canonicalize() else { return };
        let leads_to_hidden = |path: &Path| hidden.iter().any(|folder| folder.starts_with(path));
        if !leads_to_hidden(&path) {
            self.whole.insert(path);
        } else if !hidden.contains(&path) {
            let children = path.read_dir().into_iter().flatten().flatten().map(|child| child.path());
            // A rule for a link would open its target, which may be hidden.
            self.whole.extend(children.filter(|child| !child.is_symlink() && !leads_to_hidden(child)));
            self.listed.insert(path);
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.whole.contains(folder))
    }
}
