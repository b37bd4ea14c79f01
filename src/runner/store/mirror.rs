//! Where the copies of agents' files go: into a tree that keeps the relative paths between them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::scenario::inputs::Paths;

/// The places of a scenario's folder and of its agents' files, none of which has `..` in it.
pub(super) struct Mirror {
    /// The deepest folder that has all the others.
    pub root: PathBuf,
    pub folder: PathBuf,
    /// Each file's place by its name, and whether that name leads to it from the scenario's folder.
    pub files: BTreeMap<String, (PathBuf, bool)>,
}

/// The path with the links in its folder followed, but not the file's own, since a program may go by its name.
fn resolved(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or_else(|| plain(path), |(folder, name)| folder.join(name))
}

/// The path without `..`, as if no part of it were a link.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            part => whole.push(part),
        }
    }
    whole
}

impl Mirror {
    pub fn new<'a>(paths: &Paths, names: impl Iterator<Item = &'a String>) -> Mirror {
        let folder = paths.folder.canonicalize().unwrap_or_else(|_| plain(&paths.folder));
        let (mut root, mut files) = (folder.clone(), BTreeMap::new());
        for name in names {
            let parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
            let up = parts.clone().take_while(|part| *part == Component::ParentDir).count();
            let top = folder.ancestors().nth(up).filter(|_| {
                !paths.moved.contains_key(name)
                    && parts.skip(up).all(|part| matches!(part, Component::Normal(_)))
            });
            let place = if top.is_some() { plain(&folder.join(name)) } else { resolved(&paths.locate(name)) };
            while !(place.starts_with(&root) && top.is_none_or(|top| top.starts_with(&root))) && root.pop() {}
            files.insert(name.clone(), (place, top.is_some()));
        }
        Mirror { root, folder, files }
    }

    pub fn places(&self) -> impl Iterator<Item = &Path> {
        self.files.values().map(|(place, _)| place.as_path())
    }

    /// A place's path in the result folder, where the root is called `tree`.
    pub fn in_tree(&self, tree: &str, place: &Path) -> String {
        let below = place.strip_prefix(&self.root).unwrap_or(place).components();
        let parts = below.filter(|part| matches!(part, Component::Normal(_)));
        parts.fold(tree.into(), |path, part| format!("{path}/{}", part.as_os_str().to_string_lossy()))
    }
}

/// Whether a program belongs to the system or to an environment, and would not work if it were copied alone.
pub(super) fn is_installed(name: &str, paths: &Paths) -> bool {
    let path = paths.locate(name);
    let is_bin = |folder: &&Path| folder.ends_with("bin") || folder.ends_with("sbin");
    path.parent().filter(is_bin).and_then(Path::parent).is_some_and(|prefix| {
        let is_elsewhere = Path::new(name).is_absolute() && !prefix.starts_with(&paths.folder);
        let is_environment = ["pyvenv.cfg", "conda-meta"].iter().any(|mark| prefix.join(mark).exists());
        is_environment || (is_elsewhere && !paths.moved.contains_key(name) && prefix.join("lib").is_dir())
    })
}

/// Whether the file belongs to an installed Python package.
pub(super) fn is_in_a_package(name: &str) -> bool {
    Path::new(name).iter().any(|part| part == "site-packages" || part == "dist-packages")
}
