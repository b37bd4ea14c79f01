//! A result folder as values.

use std::path::Path;

use super::question;
use super::store::csv_reader;
use super::store::directory::Directory;
use super::store::manifest::{MANIFEST, Manifest};
use crate::error::{Error, Result};
use crate::results::Results;

/// The results in a finished folder, of this release or of any earlier one.
pub fn open(folder: impl AsRef<Path>) -> Result<Results, Error> {
    let (directory, manifest) = Manifest::open(folder.as_ref())?;
    results(&directory, &manifest.require_complete(folder.as_ref())?)
}

pub(crate) fn results(directory: &Directory, manifest: &Manifest) -> Result<Results> {
    let unknown = |cause| Error::reading(&directory.path_of(MANIFEST), cause);
    let mut manifest = manifest.clone();
    question::find(&manifest.metadata.command).map_err(unknown)?.upgrade(&mut manifest, directory);
    Ok(csv_reader::results(directory, &manifest))
}
