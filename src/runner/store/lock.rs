//! One writer at a time. The system drops the lock with the process, so a killed run leaves none behind.

use std::fs::{File, TryLockError};
use std::io::Read;

use super::checkpoint::CHECKPOINT;
use super::directory::Directory;
use crate::error::{Error, Result};
use crate::scenario::file::EXPERIMENT;

const LOCK: &str = ".lock";

/// A folder's lock. Its file is never written, since it may be a user's.
pub(crate) struct Lock {
    pub directory: Directory,
    file: File,
}

impl Lock {
    pub fn take(directory: Directory) -> Result<Lock> {
        let folder = directory.path();
        let refusal = |what: &str| Error::input(format!("{what} {}", folder.display())).at_file(folder);
        let file =
            directory.open_to_change(LOCK).map_err(|cause| refusal("cannot write in").because(cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { directory, file }),
            Err(TryLockError::WouldBlock) => Err(refusal("another rockbluff is writing")),
            Err(TryLockError::Error(cause)) => {
                let error = Error::failed(format!("cannot lock {}", folder.display())).at_file(folder);
                Err(error.because(cause).reworded(|text| format!("{text}; use a file system that has locks")))
            }
        }
    }

    /// The names of rockbluff's files, which a folder of format 2 has in the lock's file.
    pub fn files_of_format_2(&self) -> Vec<String> {
        let mut text = String::new();
        let read = (&self.file).take(1 << 24).read_to_string(&mut text);
        let is_a_list = read.is_ok() && text.lines().any(|line| [CHECKPOINT, EXPERIMENT].contains(&line));
        text.lines().filter(|_| is_a_list).map(Into::into).collect()
    }

    /// Fails if the lock's file was removed, since another writer may then have taken the folder.
    pub fn check(&self) -> Result<()> {
        if self.directory.open_to_read(LOCK).is_ok_and(|now| is_same_file(&now, &self.file)) {
            return Ok(());
        }
        let cause = "the folder or its lock was removed while in use; repeat the command";
        Err(Error::writing(self.directory.path(), cause))
    }

    /// Whether the folder's name now leads elsewhere.
    pub fn has_moved(&self) -> bool {
        !File::open(self.directory.path_of(LOCK)).is_ok_and(|named| is_same_file(&named, &self.file))
    }
}

#[cfg(unix)]
fn is_same_file(first: &File, second: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |file: &File| file.metadata().map(|about| (about.dev(), about.ino())).ok();
    identity(first) == identity(second)
}

/// Windows cannot move a folder that is open, and keeps a removed file's name until it is closed.
#[cfg(not(unix))]
fn is_same_file(_: &File, _: &File) -> bool {
    true
}
