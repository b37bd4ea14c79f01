//! A submission, as it is found in the folder and kept in the manifest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::results::metadata::Metadata;
use crate::text::excerpt;

/// The finding that lists the entries.
pub(super) const ENTRIES: &str = "entries";
/// The finding that lists the built-ins which each entry meets in practice. Early contests have none.
pub(super) const PARTNERS: &str = "practice_partners";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Bot {
    Class,
    /// A class of the `ucc2010` dialect.
    Ucc2010,
    Program,
    /// Why there is nothing to run.
    Unfit(String),
}

/// One submission. Its paths start from the contest's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: String,
    /// The file that is run, or else the one that was handed in.
    pub file: String,
    pub bot: Bot,
    /// All that was handed in, less any folder that is too large to list.
    pub files: Vec<String>,
    /// The loose files that a learning platform has renamed, by the names that the entry's code knows them by.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub original_names: BTreeMap<String, String>,
}

impl Entry {
    pub fn all_in(metadata: &Metadata) -> Option<Vec<Entry>> {
        Vec::deserialize(metadata.details.get(ENTRIES)?).ok()
    }
}

/// The plainest of the [`Entry::original_names`] of a file that a learning platform has renamed.
pub(super) fn original_name<'a>(names: &'a BTreeMap<String, String>, stored: &str) -> Option<&'a str> {
    let originals = names.iter().filter(|(_, file)| *file == stored);
    originals.map(|(name, _)| name.as_str()).min_by_key(|name| name.len())
}

/// A line for each entry in which two contests differ, apart from what its files hold, and for their practice.
pub(crate) fn changed_entries(there: &Metadata, here: &Metadata) -> Vec<String> {
    let practice = (there.details.get(PARTNERS) != here.details.get(PARTNERS))
        .then(|| "the practice game meets other built-ins".to_owned());
    let [there, here] = [there, here].map(|side| Entry::all_in(side).unwrap_or_default());
    let gone = there.iter().filter(|old| here.iter().all(|new| new.name != old.name));
    let gone = gone.map(|old| (old, "is gone".to_owned()));
    let changed = here.iter().filter_map(|new| match there.iter().find(|old| old.name == new.name) {
        None => Some((new, "is new".into())),
        Some(old) => match new.files.iter().find(|file| !old.files.contains(file)) {
            Some(file) => Some((new, format!("has a new file, {}", excerpt(file)))),
            None => (old != new).then(|| (new, "has changed".into())),
        },
    });
    let lines = gone.chain(changed).map(|(entry, how)| format!("the entry {} {how}", excerpt(&entry.name)));
    lines.chain(practice).collect()
}
