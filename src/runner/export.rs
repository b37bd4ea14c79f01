//! Writing pictures into a folder of the user's, in which nothing is removed.

use std::path::Path;

use super::store::directory::Directory;
use super::store::keeper::Keeper;
use super::store::manifest::Manifest;
use crate::chart::Picture;
use crate::error::{Error, Result};

/// Its manifest would not list the pictures, and its own would be overwritten.
pub(super) fn refuse_result_folder(out: &Path) -> Result<()> {
    if Manifest::open(out).is_err() {
        return Ok(());
    }
    let cause =
        format!("{} is a result folder; choose another, or leave this out to draw in place", out.display());
    Err(Error::in_option("out", cause))
}

impl Picture {
    /// Writes `pictures`, each a file's name and its bytes, into `folder`, which it makes if need be.
    ///
    /// It replaces only bytes that rockbluff wrote there, and writes nothing if any other file is in the way.
    pub fn save_all(pictures: &[(&str, &[u8])], folder: &Path) -> Result<(), Error> {
        let directory = Directory::create(if folder == Path::new("") { Path::new(".") } else { folder })?;
        let mut keeper = Keeper::new(&directory, None)?;
        for (name, bytes) in pictures {
            let is_there = || directory.hash(name) == Some(blake3::hash(bytes).to_string());
            if keeper.is_edited(name) && !is_there() {
                let (path, advice) = (folder.join(name), "move or delete it, or write elsewhere");
                let cause =
                    format!("{} is in the way, and is not as rockbluff drew it; {advice}", path.display());
                return Err(Error::input(cause).at_file(path));
            }
        }
        pictures.iter().try_for_each(|(name, bytes)| keeper.write(name, bytes))
    }
}
