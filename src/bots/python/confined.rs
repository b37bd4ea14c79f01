//! Checking the notes of a confined host, which also name the files that it was denied.

use std::path::{Path, PathBuf};

use super::notes::{Notes, Usage};
use crate::bots::system::sandbox::Confinement;

/// Keeps only the files that the entry can read, since rockbluff hashes and copies them with all its rights.
///
/// The entry's own files get the names that they have from `folder`, where it would run unconfined. Returns the paths
/// by which the host loaded its own sources.
pub(super) fn keep_readable(notes: &mut Notes, confinement: &Confinement, folder: &Path) -> Vec<String> {
    let mut sources = Vec::new();
    notes.files.retain_mut(|file| {
        let Some(original) = confinement.own_file(&file.path) else {
            file.name = name_from(folder, &file.path);
            return confinement.can_read_in_place(&file.path);
        };
        file.name = name_from(folder, &original);
        let seen_as = std::mem::replace(&mut file.path, original);
        if file.usage == Usage::Module && file.site.is_none() && file.name.ends_with(".py") {
            sources.extend(seen_as.to_str().map(String::from));
        }
        true
    });
    sources
}

/// The path of `file` from `folder`. It stays absolute if they share only the root, as `host/locations.py` has it.
fn name_from(folder: &Path, file: &Path) -> String {
    let mut ancestors = folder.ancestors().filter(|above| above.parent().is_some()).enumerate();
    let name = ancestors.find_map(|(steps, above)| {
        Some(PathBuf::from("../".repeat(steps)).join(file.strip_prefix(above).ok()?))
    });
    name.unwrap_or(file.into()).to_string_lossy().into()
}
