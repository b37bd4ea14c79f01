//! What a Python host says about itself and the files that it opens. `host/files.py` writes these.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::bots::declaration::Home;
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    /// Loaded as code.
    Module,
    Read,
    Written,
    /// Opened for both, as a database is. Whether it changes tells which.
    ReadOrWritten,
}

#[derive(Debug)]
pub(super) struct OpenedFile {
    pub usage: Usage,
    /// As a [`Provenance`](crate::bots::provenance::Provenance) has it.
    pub name: String,
    pub path: PathBuf,
    /// The folder of installed packages that it is in.
    pub site: Option<PathBuf>,
    /// Its [`stamp`] when it was opened.
    pub stamp: String,
}

/// One host's notes of one attempt at a tournament.
#[derive(Debug, Default)]
pub(in crate::bots) struct Notes {
    /// As the scenario names it.
    pub(super) interpreter: Option<String>,
    pub(super) version: Option<String>,
    pub(super) files: Vec<OpenedFile>,
    pub(super) warnings: Vec<String>,
}

impl Notes {
    pub(super) fn parse(bytes: &[u8], interpreter: Option<String>) -> Notes {
        let mut notes = Notes { interpreter, ..Notes::default() };
        let fields: Vec<&[u8]> = bytes.split(|&byte| byte == 0).collect();
        let text = |field| String::from_utf8_lossy(field).into_owned();
        let path = |field| PathBuf::from(OsStr::from_bytes(field));
        for &[usage, name, file, site, stamp] in fields.as_chunks().0 {
            let usage = match usage {
                b"module" => Usage::Module,
                b"read" => Usage::Read,
                b"written" => Usage::Written,
                b"either" => Usage::ReadOrWritten,
                b"version" => {
                    notes.version = Some(text(name));
                    continue;
                }
                b"warning" => {
                    notes.warnings.push(printable(&text(name)));
                    continue;
                }
                _ => continue,
            };
            let site = (!site.is_empty()).then(|| path(site));
            notes.files.push(OpenedFile {
                usage,
                name: text(name),
                path: path(file),
                site,
                stamp: text(stamp),
            });
        }
        notes
    }

    /// Makes them those of a contest's entry, whose host names files from the entry's own folder.
    pub(super) fn move_to(&mut self, Home { way, is_shared, is_copy, .. }: &Home) {
        // The contest hashes all of a subfolder itself, and must not stop because an entry rewrites its own data.
        let is_own =
            |file: &OpenedFile| !is_shared && !file.name.starts_with('/') && !file.name.starts_with("../");
        self.files.retain(|file| (file.usage == Usage::Module && !is_copy) || !is_own(file));
        let relative = self.files.iter_mut().filter(|file| !file.name.starts_with('/'));
        relative.for_each(|file| file.name.insert_str(0, way));
        // A version manager may give an entry another Python, by a file in its folder.
        self.interpreter = (!way.is_empty()).then(|| format!("python3 in {way}"));
    }
}

/// Differs once a file has changed, unless within one tick of the file system's clock.
pub(super) fn stamp(file: &Metadata) -> String {
    let nanoseconds = |whole: i64, part: i64| i128::from(whole) * 1_000_000_000 + i128::from(part);
    let (modified, changed) =
        (nanoseconds(file.mtime(), file.mtime_nsec()), nanoseconds(file.ctime(), file.ctime_nsec()));
    format!("{} {} {modified} {changed}", file.ino(), file.size())
}
