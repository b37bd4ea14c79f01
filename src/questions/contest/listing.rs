//! Listing the files of a submission, which the contest hashes and copies.

use std::io;
use std::path::{Path, PathBuf};

use crate::order::Order;

/// The most files of one entry. Each is hashed, and listed in the manifest.
const MOST_FILES: usize = 2000;
/// The deepest level of folders that is listed. This limit also ends a loop of links.
const DEEPEST: usize = 16;

/// Whether a tool or a system left the file or folder there.
pub(super) fn is_litter(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('.')
        || name.ends_with('~')
        || ["__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
        || path.join("pyvenv.cfg").exists()
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The paths in a folder, in the order of their names.
pub(super) fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|found| Ok(found?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.order();
    Ok(paths)
}

/// A folder that a student handed in, or one below it.
#[derive(Clone)]
pub(super) struct Subfolder {
    pub path: PathBuf,
    /// The path from the contest's folder, with a slash at the end.
    pub way: String,
    /// The folder that was handed in, without links.
    top: PathBuf,
}

impl Subfolder {
    pub fn top(path: &Path) -> Subfolder {
        let top = path.canonicalize().unwrap_or_else(|_| path.into());
        Subfolder { path: path.into(), way: name_of(path) + "/", top }
    }

    pub fn below(&self, path: &Path) -> Subfolder {
        Subfolder { path: path.into(), way: self.way_to(path) + "/", top: self.top.clone() }
    }

    pub fn way_to(&self, path: &Path) -> String {
        format!("{}{}", self.way, name_of(path))
    }

    /// Whether `path` links out of the submission. It could lead to a rival's file, which a copy would make its own.
    pub fn leads_out(&self, path: &Path) -> bool {
        path.is_symlink() && path.exists() && !self.holds(path)
    }

    /// Whether `path` is in the submission, once its links are followed.
    pub fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|target| target.starts_with(&self.top))
    }

    pub fn contents(&self) -> io::Result<Vec<PathBuf>> {
        Ok(contents(&self.path)?.into_iter().filter(|path| !is_litter(path)).collect())
    }

    /// The files to list, and the subfolders. Logs are left out, so that an entry can keep one and stay the same.
    fn parts(&self) -> io::Result<(Vec<String>, Vec<Subfolder>)> {
        let own = self.contents()?.into_iter().filter(|path| !self.leads_out(path));
        let (folders, files): (Vec<_>, Vec<_>) = own.partition(|path| path.is_dir());
        let is_listed = |path: &&PathBuf| path.is_file() && path.extension().is_none_or(|end| end != "log");
        let files = files.iter().filter(is_listed).map(|path| self.way_to(path));
        Ok((files.collect(), folders.iter().map(|path| self.below(path)).collect()))
    }

    /// Adds all the files below this folder. Returns None where they are too many, too deep or unreadable.
    fn list_whole(&self, files: &mut Vec<String>) -> Option<()> {
        let (own, folders) = self.parts().ok()?;
        files.extend(own);
        (files.len() <= MOST_FILES && self.way.matches('/').count() <= DEEPEST + 1).then_some(())?;
        folders.iter().try_for_each(|folder| folder.list_whole(files))
    }
}

pub(super) struct FileListing {
    pub files: Vec<String>,
    /// The folders that are not listed in full, such as a large `node_modules`.
    pub left_out: Vec<String>,
}

/// The `loose` files and those in the folders `tops`, as far as they fit in [`MOST_FILES`].
///
/// The file `bot` always fits. A folder that does not lead to it is listed whole or not at all, the smallest first.
pub(super) fn list(loose: Vec<String>, tops: &[Subfolder], bot: &str) -> FileListing {
    let (mut waiting, mut left_out) = (tops.to_vec(), Vec::new());
    let mut groups: Vec<_> = loose.into_iter().map(|file| (file.clone(), vec![file])).collect();
    while let Some(folder) = waiting.pop() {
        let (files, folders) = folder.parts().unwrap_or_default();
        groups.extend(files.into_iter().map(|file| (folder.way.clone(), vec![file])));
        for inner in folders {
            let mut files = Vec::new();
            if bot.starts_with(&inner.way) {
                waiting.push(inner);
            } else if inner.list_whole(&mut files).is_some() {
                groups.push((inner.way, files));
            } else {
                left_out.push(inner.way);
            }
        }
    }
    groups.order_by_key(|(_, files)| (*files != [bot], files.len()));
    let mut files = Vec::new();
    for (way, group) in groups {
        if files.len() + group.len() <= MOST_FILES { files.extend(group) } else { left_out.push(way) }
    }
    files.order_by(|first, second| Path::new(first).cmp(Path::new(second)));
    left_out.order();
    left_out.dedup();
    FileListing { files, left_out }
}
