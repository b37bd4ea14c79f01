//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// The ending of a file that is still being written.
pub(super) const PARTIAL: &str = ".rockbluff-partial";

/// A file written under another name, and removed unless it is committed.
pub(crate) struct WholeFile {
    file: File,
    partial: PathBuf,
    path: PathBuf,
}

impl WholeFile {
    pub fn create(path: &Path) -> Result<WholeFile> {
        let mut partial = path.as_os_str().to_owned();
        partial.push(PARTIAL);
        let file = File::create(&partial).map_err(|cause| Error::writing(path, cause))?;
        Ok(WholeFile { file, partial: partial.into(), path: path.into() })
    }

    pub fn commit(self) -> Result<()> {
        // Without the sync, a power cut could leave the new name on an empty file.
        self.file
            .sync_data()
            .and_then(|()| std::fs::rename(&self.partial, &self.path))
            .map_err(|cause| Error::writing(&self.path, cause))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for WholeFile {
    fn drop(&mut self) {
        // After a commit there is nothing to remove.
        let _ = std::fs::remove_file(&self.partial);
    }
}

pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = WholeFile::create(path)?;
    file.write_all(bytes).map_err(|cause| Error::writing(path, cause))?;
    file.commit()
}
