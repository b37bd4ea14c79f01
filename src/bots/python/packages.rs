//! The versions of installed packages, from the metadata that installers leave beside them.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::order::Order;

#[derive(Clone)]
pub(super) struct Package {
    pub name: String,
    pub version: String,
    /// The package's `.dist-info` or `.egg-info`.
    metadata: PathBuf,
}

/// One folder of installed packages.
pub(super) struct Site {
    packages: Vec<Package>,
    /// Indices into `packages`, by the file or folder at the top of the site.
    owners: FxHashMap<String, Vec<usize>>,
}

/// A package's name in one spelling. Installers write it with either case, and with any of three separators.
fn normalised(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

pub(super) fn is_metadata(entry: &str) -> bool {
    entry.ends_with(".dist-info") || entry.ends_with(".egg-info")
}

impl Site {
    pub fn read(folder: &Path) -> Site {
        let packages = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
            let file = entry.file_name().into_string().ok().filter(|file| is_metadata(file))?;
            let mut parts = file.rsplit_once('.')?.0.split('-');
            let (name, version) = (normalised(parts.next()?), parts.next()?.to_owned());
            Some(Package { name, version, metadata: entry.path() })
        });
        let mut packages: Vec<Package> = packages.collect();
        packages.order_by(|a, b| a.metadata.cmp(&b.metadata));
        Site { packages, owners: FxHashMap::default() }
    }

    /// The packages that installed `top`, a file or folder of the site. Several can share a folder.
    pub fn owners(&mut self, top: &str) -> impl Iterator<Item = &Package> {
        let packages = &self.packages;
        let owners = self.owners.entry(top.to_owned()).or_insert_with(|| {
            let module = top.split('.').next().unwrap_or(top);
            match packages.iter().rposition(|package| package.name == normalised(module)) {
                Some(index) => vec![index],
                None => (0..packages.len()).filter(|&index| packages[index].lists(top, module)).collect(),
            }
        });
        owners.iter().map(|&index| &packages[index])
    }
}

impl Package {
    fn lists(&self, top: &str, module: &str) -> bool {
        let read = |name| fs::read_to_string(self.metadata.join(name)).unwrap_or_default();
        read("top_level.txt").lines().any(|line| line == module)
            || read("RECORD").lines().any(|line| line.split(['/', ',']).next() == Some(top))
    }
}
