//! The hashes of the files that rockbluff has written in a directory, by which it tells its own bytes from a user's.

use std::collections::BTreeMap;
use std::io::Write;

use super::directory::Directory;
use crate::error::Result;

const LEDGER: &str = ".rockbluff-files";
const LARGEST: u64 = 256 << 20;

/// The ledger of one directory. Each line of its file is a JSON pair of a name and a BLAKE3 hash.
///
/// A line is appended before its file appears, and earlier lines stay. So after a kill both the old and the new
/// bytes are known. A line that is lost only makes a file count as a user's.
pub(crate) struct Ledger {
    pub directory: Directory,
    /// The hashes of each file, from the oldest to the newest.
    hashes: BTreeMap<String, Vec<String>>,
}

fn line(name: &str, hash: &str) -> String {
    format!("{}\n", serde_json::json!([name, hash]))
}

impl Ledger {
    pub fn read(directory: &Directory) -> Result<Ledger> {
        let bytes = if directory.has(LEDGER) { directory.read(LEDGER, LARGEST)? } else { Vec::new() };
        let mut hashes = BTreeMap::<String, Vec<String>>::new();
        let lines = bytes.split(|&byte| byte == b'\n');
        for (name, hash) in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            hashes.entry(name).or_default().push(hash);
        }
        Ok(Ledger { directory: directory.clone(), hashes })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.hashes.keys()
    }

    /// The hash of what was last written under `name`.
    pub fn latest(&self, name: &str) -> Option<&str> {
        self.hashes.get(name)?.last().map(String::as_str)
    }

    /// Whether rockbluff has written bytes with this `hash` under `name`.
    pub fn lists(&self, name: &str, hash: &str) -> bool {
        self.hashes.get(name).is_some_and(|hashes| hashes.iter().any(|own| own == hash))
    }

    /// Whether the file is there, with bytes that rockbluff wrote.
    pub fn is_unchanged(&self, name: &str) -> bool {
        self.hashes.contains_key(name)
            && self.directory.hash(name).is_some_and(|hash| self.lists(name, &hash))
    }

    pub fn record(&mut self, name: &str, hash: &str) -> Result<()> {
        if self.latest(name) != Some(hash) {
            let file = self.directory.open_to_append(LEDGER);
            let written = file.and_then(|mut file| file.write_all(line(name, hash).as_bytes()));
            written.map_err(|cause| self.directory.write_error(LEDGER, cause))?;
            self.hashes.entry(name.into()).or_default().push(hash.into());
        }
        Ok(())
    }

    /// Forgets the files that are gone, and all but the latest hash of the others.
    pub fn compact(&mut self) -> Result<()> {
        self.hashes.retain(|name, _| self.directory.has(name));
        self.hashes.values_mut().for_each(|hashes| drop(hashes.drain(..hashes.len() - 1)));
        let text: String = self.hashes.iter().map(|(name, hashes)| line(name, &hashes[0])).collect();
        self.directory.write(LEDGER, text.as_bytes())
    }
}
