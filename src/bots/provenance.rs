//! What outside agents turned out to run, as they themselves report it.

use std::collections::BTreeMap;

/// The code and data behind outside agents. Results whose provenances disagree are never mixed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Provenance {
    /// The BLAKE3 hash of each file that was loaded, by its path from the scenario's folder.
    pub files: BTreeMap<String, String>,
    /// The version of each interpreter and installed package, under a name that a message can show.
    pub versions: BTreeMap<String, String>,
}
