//! The charts and the report of a result folder, drawn from its manifest and CSV files alone.

mod canvas;
mod gallery;
mod options;
mod report;
mod results;
mod series;
mod single;
mod theme;

pub use options::PlotOptions;

use crate::error::{Cancel, Result};
use crate::store::folder::Folder;
use crate::store::manifest::Job;
use crate::text::counted;
use gallery::Gallery;
use results::Results;

/// Begins the names of the charts of one point of a sweep.
const POINT_PREFIX: &str = "point-";

/// Draws the charts that fit a folder, and its report. Returns the names of the files written.
///
/// They replace the earlier charts of the same subject: the whole folder, or one point of a sweep.
pub(crate) fn draw(folder: &mut Folder, options: &PlotOptions, cancel: &Cancel) -> Result<Vec<String>> {
    let results = Results::new(folder.path(), &folder.manifest, cancel)?;
    let shape = &folder.manifest.shape;
    let source = format!("{}, seed {}.", counted(shape.replicates, "replicate"), shape.seed);
    let mut gallery = Gallery::new(options, source, cancel)?;
    match folder.manifest.command {
        Job::Run => single::draw(&results, options.point.unwrap_or(0), &mut gallery)?,
        Job::Matrix | Job::Invade | Job::Theory | Job::Compare => {}
    }

    let Gallery { prefix, mut files, .. } = gallery;
    let is_replaced = |name: &str| {
        let has_same_subject =
            name.starts_with(&prefix) && name.starts_with(POINT_PREFIX) != prefix.is_empty();
        has_same_subject && [".png", ".svg", ".gif"].iter().any(|ending| name.ends_with(ending))
    };
    let kept = folder.manifest.files.iter().filter(|name| !is_replaced(name));
    files.push((report::FILE.into(), report::page(&results, &files, kept)?));

    let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
    folder.claim(&names)?;
    folder.remove_where(|name| is_replaced(name) && !names.iter().any(|new| new == name))?;
    files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    Ok(names)
}
