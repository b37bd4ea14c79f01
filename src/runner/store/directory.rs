//! A directory by its handle, so that files go where the folder is even if it has been moved or replaced.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use cap_std::fs::{Dir, OpenOptions};

use crate::error::{Error, Result};
use crate::text::excerpt;

/// A large file is synced after this many bytes, while more is written, so that little is left to wait for at its end.
pub(super) const SYNC_BYTES: u64 = 4 << 20;

/// How the name of a file ends until it is whole.
const PARTIAL: &str = ".rockbluff-partial";

#[derive(Clone)]
pub(crate) struct Directory {
    /// Where the directory was when it was opened.
    path: PathBuf,
    handle: Arc<Dir>,
}

/// A file that appears whole on [`NewFile::commit`], or not at all.
pub(crate) struct NewFile<'a> {
    file: File,
    partial: PartialName<'a>,
    pub name: String,
    hasher: blake3::Hasher,
    unsynced: u64,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

/// The temporary name of a new file. Dropping it removes the file, unless that has been renamed.
struct PartialName<'a> {
    directory: &'a Directory,
    name: String,
}

impl Drop for PartialName<'_> {
    fn drop(&mut self) {
        let _ = self.directory.handle.remove_file(&self.name);
    }
}

impl Directory {
    pub fn open(path: &Path) -> Result<Directory> {
        let handle = Dir::open_ambient_dir(path, cap_std::ambient_authority());
        let handle = handle.map_err(|cause| Error::reading(path, cause))?;
        Ok(Directory { path: path.into(), handle: handle.into() })
    }

    pub fn create(path: &Path) -> Result<Directory> {
        std::fs::create_dir_all(path).map_err(|cause| {
            Error::input(format!("cannot make the folder {}", path.display())).at_file(path).because(cause)
        })?;
        Directory::open(path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file's path, for messages.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn write_error(&self, name: &str, cause: io::Error) -> Error {
        Error::writing(&self.path_of(name), cause)
    }

    /// Whether `name` is a bare file name. Names come from a manifest, which may have come from anyone.
    pub fn is_plain_name(name: &str) -> bool {
        let mut parts = Path::new(name).components();
        matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
    }

    pub fn has(&self, name: &str) -> bool {
        self.handle.symlink_metadata(name).is_ok()
    }

    /// Removes what killed writers left of their new files. Only the holder of the folder's lock may call it.
    pub fn remove_partial_files(&self) -> Result<()> {
        let entries = self.handle.entries().map_err(|cause| Error::reading(&self.path, cause))?;
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.ends_with(PARTIAL)).try_for_each(|name| self.remove(&name))
    }

    /// A handle refuses links that lead out of it, and tools that version data put such links in place of files.
    fn is_link(&self, name: &str) -> bool {
        self.handle.symlink_metadata(name).is_ok_and(|about| about.is_symlink())
    }

    pub fn open_to_read(&self, name: &str) -> Result<File> {
        let path = self.path_of(name);
        let file = match self.is_link(name) {
            true => File::open(&path),
            false => self.handle.open(name).map(|file| file.into_std()),
        };
        file.map_err(|cause| Error::reading(&path, cause))
    }

    /// Makes the file if it is not there. Windows can neither lock nor shorten a file that is open only to append.
    pub fn open_to_change(&self, name: &str) -> io::Result<File> {
        if self.is_link(name) {
            return File::options().read(true).write(true).open(self.path_of(name));
        }
        Ok(self.handle.open_with(name, OpenOptions::new().read(true).write(true).create(true))?.into_std())
    }

    /// Makes the file if it is not there.
    pub fn open_to_append(&self, name: &str) -> io::Result<File> {
        if self.is_link(name) {
            return File::options().append(true).open(self.path_of(name));
        }
        Ok(self.handle.open_with(name, OpenOptions::new().append(true).create(true))?.into_std())
    }

    /// Whether the name leads to a regular file. Opening a named pipe would wait for ever.
    pub fn has_file(&self, name: &str) -> bool {
        if self.is_link(name) { self.path_of(name).is_file() } else { self.handle.is_file(name) }
    }

    /// The BLAKE3 hash of a file, if there is one that can be read.
    pub fn hash(&self, name: &str) -> Option<String> {
        let file = self.has_file(name).then(|| self.open_to_read(name))?.ok()?;
        Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_string())
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        crate::text::read_limited(self.open_to_read(name)?, &self.path_of(name), limit)
    }

    /// The `name` may be a path into subfolders, which are made when the file is committed.
    pub fn new_file(&self, name: &str) -> Result<NewFile<'_>> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        loop {
            let partial =
                format!(".{}-{}{PARTIAL}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let opened = self.handle.open_with(&partial, OpenOptions::new().write(true).create_new(true));
            let file = match opened {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => continue,
                opened => opened.map_err(|cause| self.write_error(name, cause))?.into_std(),
            };
            let partial = PartialName { directory: self, name: partial };
            let hasher = blake3::Hasher::new();
            return Ok(NewFile { file, partial, name: name.into(), hasher, unsynced: 0, syncing: None });
        }
    }

    pub fn new_file_with(&self, name: &str, bytes: &[u8]) -> Result<NewFile<'_>> {
        let mut file = self.new_file(name)?;
        file.write(bytes).map(|()| file)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.new_file_with(name, bytes)?.commit()
    }

    /// Makes the subfolders that the new name needs.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let made = to.rsplit_once('/').map_or(Ok(()), |(folder, _)| self.handle.create_dir_all(folder));
        let renamed = made.and_then(|()| self.handle.rename(from, &self.handle, to));
        renamed.map_err(|cause| self.write_error(to, cause))
    }

    /// Refuses a path from a manifest that does not lead into the directory.
    pub fn check_inside(&self, path: &str) -> Result<()> {
        if !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Ok(());
        }
        let cause = format!("its manifest lists `{}`, which is not a file of the folder", excerpt(path));
        Err(Error::reading(&self.path, cause))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match self.handle.remove_file(name) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(self.write_error(name, cause)),
            _ => Ok(()),
        }
    }

    pub fn remove_empty_folders_above(&self, path: &str) {
        let folders = Path::new(path).ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        folders.take_while(|folder| self.handle.remove_dir(folder).is_ok()).for_each(drop);
    }
}

impl NewFile<'_> {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.hasher.update(bytes);
        self.unsynced += bytes.len() as u64;
        let written = self.file.write_all(bytes).and_then(|()| self.start_sync_if_due());
        written.map_err(|cause| self.partial.directory.write_error(&self.name, cause))
    }

    /// The BLAKE3 hash of what has been written.
    pub fn hash(&self) -> String {
        self.hasher.finalize().to_string()
    }

    pub fn set_permissions(&self, permissions: Permissions) -> Result<()> {
        self.file
            .set_permissions(permissions)
            .map_err(|cause| self.partial.directory.write_error(&self.name, cause))
    }

    fn start_sync_if_due(&mut self) -> io::Result<()> {
        if self.unsynced >= SYNC_BYTES && self.syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.finish_sync()?;
            let file = self.file.try_clone()?;
            // If no thread can be had, `commit` does it all.
            (self.unsynced, self.syncing) = (0, thread::Builder::new().spawn(move || file.sync_data()).ok());
        }
        Ok(())
    }

    /// Waits for the background sync. The system may report a failed write only to the first sync after it.
    fn finish_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |syncing| syncing.join().expect("a sync does not panic"))
    }

    pub fn commit(mut self) -> Result<()> {
        // Without the sync, a power cut could leave the new name on an empty file.
        let synced = self.finish_sync().and_then(|()| self.file.sync_data());
        synced.map_err(|cause| self.partial.directory.write_error(&self.name, cause))?;
        self.partial.directory.rename(&self.partial.name, &self.name)
    }
}
