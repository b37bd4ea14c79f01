//! Redrawing a folder.

use std::path::Path;

use crate::chart::{self, PlotOptions};
use crate::error::{Cancel, Error};
use crate::store::folder::Folder;

/// Redraws the charts and the report of a finished result folder, and returns the files' names.
pub fn plot(folder: impl AsRef<Path>, options: &PlotOptions) -> Result<Vec<String>, Error> {
    chart::draw(&mut Folder::open(folder.as_ref())?, options, &Cancel::default())
}
