//! A result folder, held by one writer at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

use super::file::{PARTIAL, write_whole};
use super::manifest::{MANIFEST, Manifest};
use crate::error::{Error, Result};
use crate::text::excerpt;

const LOCK: &str = ".lock";

/// A locked result folder. Every file goes through [`Folder::claim`], so the manifest always lists
/// what rockbluff may replace.
pub(crate) struct Folder {
    path: PathBuf,
    pub manifest: Manifest,
    _lock: File,
}

impl Folder {
    /// Opens a finished folder, to draw in it.
    pub fn open(path: &Path) -> Result<Folder> {
        Manifest::read(path)?;
        let _lock = lock(path)?;
        Ok(Folder { path: path.into(), manifest: Manifest::read_complete(path)?, _lock })
    }

    /// Makes a folder for an experiment, or takes up the one that an earlier attempt left.
    ///
    /// A folder with another experiment is refused, unless `force` clears it of rockbluff's files.
    pub fn begin(path: &Path, mut manifest: Manifest, force: bool) -> Result<Folder> {
        fs::create_dir_all(path)
            .map_err(|cause| Error::input(format!("cannot make the folder {}: {cause}", path.display())))?;
        let _lock = lock(path)?;
        if path.join(MANIFEST).exists() {
            let earlier = Manifest::read(path).map_err(|error| {
                Error::input(format!("{error}; choose another --out, or remove the folder"))
            })?;
            if force {
                earlier.files.iter().try_for_each(|name| remove(path, name))?;
            } else {
                super::difference::require_same(path, &earlier, &manifest)?;
                (manifest.files, manifest.finished_replicates) = (earlier.files, earlier.finished_replicates);
            }
        }
        for entry in fs::read_dir(path).map_err(|cause| Error::reading(path, cause))?.flatten() {
            if let Some(name) = entry.file_name().to_str().filter(|name| name.ends_with(PARTIAL)) {
                remove(path, name)?;
            }
        }
        manifest.write(path)?;
        Ok(Folder { path: path.into(), manifest, _lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Lists files as rockbluff's before they are written. Refuses a name that a user's file has.
    pub fn claim<S: AsRef<str>>(&mut self, names: impl IntoIterator<Item = S>) -> Result<()> {
        let known = self.manifest.files.len();
        for name in names {
            let name = name.as_ref();
            if self.manifest.files.iter().any(|file| file == name) {
                continue;
            }
            if self.path.join(name).exists() {
                return Err(Error::input(format!(
                    "{} is in the way, and rockbluff did not write it; move it, or choose another --out",
                    self.path.join(name).display()
                )));
            }
            self.manifest.files.push(name.into());
        }
        if self.manifest.files.len() == known {
            return Ok(());
        }
        self.manifest.files.sort();
        self.manifest.write(&self.path)
    }

    /// Claims and writes one file.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.claim([name])?;
        write_whole(&self.path.join(name), bytes)
    }

    /// Removes those of rockbluff's files that `is_stale` picks.
    pub fn remove_where(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        let stale: Vec<String> = self.manifest.files.extract_if(.., |name| is_stale(name)).collect();
        if stale.is_empty() {
            return Ok(());
        }
        stale.iter().try_for_each(|name| remove(&self.path, name))?;
        self.manifest.write(&self.path)
    }

    /// Removes the charts and the report, whose tables are about to change.
    pub fn remove_charts(&mut self) -> Result<()> {
        self.remove_where(|name| {
            [".png", ".svg", ".gif", ".html"].iter().any(|ending| name.ends_with(ending))
        })
    }

    /// Whether charts were drawn here, and none has gone since.
    pub fn has_charts(&self) -> bool {
        let files = &self.manifest.files;
        files.iter().any(|name| name.ends_with(".html"))
            && files.iter().all(|name| self.path.join(name).exists())
    }

    /// Marks the tables as all there, and saves what was added to the manifest.
    pub fn finish(&mut self) -> Result<()> {
        self.manifest.complete = true;
        self.manifest.finished_replicates = self.manifest.shape.replicates;
        self.manifest.write(&self.path)
    }
}

/// Refuses to write into a folder that is being read, which `force` would clear.
pub(crate) fn refuse_as_output<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_out = |input: &&PathBuf| {
        out.canonicalize().is_ok_and(|out| input.canonicalize().is_ok_and(|own| own == out))
    };
    inputs.into_iter().find(is_out).map_or(Ok(()), |input| {
        Err(Error::input(format!(
            "--out {} is one of the folders to read; choose a folder of its own",
            input.display()
        )))
    })
}

/// The system drops the lock with the process, so a killed run leaves none behind.
fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let file = File::options().create(true).append(true).open(&path);
    let file =
        file.map_err(|cause| Error::input(format!("cannot write in {}: {cause}", folder.display())))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(Error::input(format!("another rockbluff is writing {}", folder.display())))
        }
        Err(TryLockError::Error(cause)) => Err(Error::failed(format!(
            "cannot lock {}: {cause}; use a file system that has locks",
            path.display()
        ))),
    }
}

fn remove(folder: &Path, name: &str) -> Result<()> {
    // The name comes from a manifest, which may have come from anyone.
    let mut parts = Path::new(name).components();
    if !matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None)) {
        let cause = format!("it lists `{}`, which is not a file of the folder", excerpt(name));
        return Err(Error::reading(&folder.join(MANIFEST), cause));
    }
    match fs::remove_file(folder.join(name)) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::writing(&folder.join(name), cause))
        }
        _ => Ok(()),
    }
}
