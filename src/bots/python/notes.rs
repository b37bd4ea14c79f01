//! What a Python host says about itself and the files that it opens. `host/files.py` writes these.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::bots::declaration::Home;
use crate::bots::system::sandbox::Confinement;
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
    /// The file's name in a [`Provenance`](crate::bots::provenance::Provenance).
    pub name: String,
    pub path: PathBuf,
    /// The folder of installed packages that holds the file.
    pub site: Option<PathBuf>,
    /// The file's [`stamp`] when it was opened.
    pub stamp: String,
}

impl OpenedFile {
    /// Whether the file is a Python source of the user's, which a host can compile in advance.
    pub fn is_own_source(&self) -> bool {
        self.usage == Usage::Module && self.site.is_none() && self.name.ends_with(".py")
    }
}

/// One host's notes of one attempt at a tournament.
#[derive(Debug, Default)]
pub(in crate::bots) struct Notes {
    /// The interpreter, as the scenario names it.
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
        for &[tag, name, file, site, stamp] in fields.as_chunks().0 {
            let site = (!site.is_empty()).then(|| path(site));
            let opened =
                |usage| OpenedFile { usage, name: text(name), path: path(file), site, stamp: text(stamp) };
            match tag {
                b"module" => notes.files.push(opened(Usage::Module)),
                b"read" => notes.files.push(opened(Usage::Read)),
                b"written" => notes.files.push(opened(Usage::Written)),
                b"either" => notes.files.push(opened(Usage::ReadOrWritten)),
                b"version" => notes.version = Some(text(name)),
                b"warning" => notes.warnings.push(printable(&text(name))),
                _ => {}
            }
        }
        notes
    }

    /// Keeps only the files that a confined entry can read, since rockbluff hashes and copies them with all its rights.
    ///
    /// The entry's own files get the names that they have from `folder`, where it would run unconfined. Returns the
    /// paths by which the host loaded its own sources.
    pub(super) fn keep_readable(&mut self, confinement: &Confinement, folder: &Path) -> Vec<String> {
        let mut sources = Vec::new();
        self.files.retain_mut(|file| {
            let Some(original) = confinement.own_file(&file.path) else {
                file.name = name_from(folder, &file.path);
                return confinement.can_read_in_place(&file.path);
            };
            file.name = name_from(folder, &original);
            let seen_as = std::mem::replace(&mut file.path, original);
            if file.is_own_source() {
                sources.extend(seen_as.to_str().map(String::from));
            }
            true
        });
        sources
    }

    /// Names an entry's files from the scenario's folder. Its host names them from the entry's own folder.
    pub(super) fn move_to(&mut self, Home { way, is_shared, is_copy, .. }: &Home) {
        // An entry's subfolder is hashed as a whole elsewhere, and rewriting its own data must not stop the run.
        let is_own =
            |file: &OpenedFile| !is_shared && !file.name.starts_with('/') && !file.name.starts_with("../");
        self.files.retain(|file| (file.usage == Usage::Module && !is_copy) || !is_own(file));
        let relative = self.files.iter_mut().filter(|file| !file.name.starts_with('/'));
        relative.for_each(|file| file.name.insert_str(0, way));
        // A version manager may give an entry another Python, by a file in its folder.
        self.interpreter = (!way.is_empty()).then(|| format!("python3 in {way}"));
    }
}

/// The path of `file` from `folder`. It stays absolute if they share only the root, as `host/locations.py` has it.
fn name_from(folder: &Path, file: &Path) -> String {
    let mut ancestors = folder.ancestors().filter(|above| above.parent().is_some()).enumerate();
    let name = ancestors.find_map(|(steps, above)| {
        Some(PathBuf::from("../".repeat(steps)).join(file.strip_prefix(above).ok()?))
    });
    name.unwrap_or(file.into()).to_string_lossy().into()
}

/// A text that differs once the file has changed, unless within one tick of the file system's clock.
pub(super) fn stamp(file: &Metadata) -> String {
    let nanoseconds = |whole: i64, part: i64| i128::from(whole) * 1_000_000_000 + i128::from(part);
    let (modified, changed) =
        (nanoseconds(file.mtime(), file.mtime_nsec()), nanoseconds(file.ctime(), file.ctime_nsec()));
    format!("{} {} {modified} {changed}", file.ino(), file.size())
}
