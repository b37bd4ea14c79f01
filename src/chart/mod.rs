//! The charts and the report of a result folder, drawn from its manifest and CSV files alone.

mod analysis;
mod canvas;
mod gallery;
mod options;
mod report;
mod results;
mod series;
mod single;
mod sweep;
mod theme;

pub use options::PlotOptions;

use crate::error::{Cancel, Error, Result};
use crate::store::folder::Folder;
use crate::store::manifest::Job;
use crate::text::counted;
use gallery::Gallery;
use results::Results;

/// Draws the charts that fit a folder, and its report. Returns the names of the files written.
///
/// They replace the earlier charts of the same subject: the whole folder, or one point of a sweep.
pub(crate) fn draw(folder: &mut Folder, options: &PlotOptions, cancel: &Cancel) -> Result<Vec<String>> {
    if let Some(shard) = folder.manifest.shard {
        let path = folder.path().display();
        return Err(Error::input(format!(
            "{path} holds only shard {shard} of a run; merge the shards, and plot that"
        )));
    }
    let shape = &folder.manifest.shape;
    let colours = options.chosen_colours(&shape.strategies)?;
    let mut results = Results::new(folder.path(), &folder.manifest, cancel)?;
    results.palette.choose(&colours);
    let mut source = format!("{}, seed {}.", counted(shape.replicates, "replicate"), shape.seed);
    if let Some(point) = folder.manifest.details.get("point").and_then(|point| point.as_str()) {
        source += &format!(" At {point}.");
    }
    let mut gallery = Gallery::new(options, source, cancel)?;
    let is_about_a_sweep = options.names_keys() || options.point.is_some() || !options.labels.is_empty();
    if folder.manifest.command != Job::Run && is_about_a_sweep {
        return Err(Error::input(
            "--x, --y, --where, --label and --point apply only to the folders of `run`",
        ));
    }
    match folder.manifest.command {
        Job::Run => sweep::draw(&results, &mut gallery)?,
        Job::Matrix => analysis::matrix(&results, &mut gallery)?,
        Job::Invade => analysis::invade(&results, &mut gallery)?,
        Job::Theory => analysis::theory(&results, &mut gallery)?,
        Job::Compare => analysis::compare(&results, &mut gallery)?,
    }
    if options.gif && !gallery.files.iter().any(|(name, _)| name.ends_with(".gif")) {
        let is_sweep = results.has("snapshots.csv") && options.point.is_none();
        let cause =
            if is_sweep { "choose a point with --point" } else { "there are no snapshots of a lattice" };
        return Err(Error::input(format!("--gif: {cause}")));
    }

    let kept = folder.manifest.files.iter().filter(|name| !gallery.replaces(name));
    let page = report::page(&results, &gallery.files, kept)?;
    gallery.files.push((report::FILE.into(), page));

    let names: Vec<String> = gallery.files.iter().map(|(name, _)| name.clone()).collect();
    folder.claim(&names)?;
    folder.remove_where(|name| gallery.replaces(name) && !names.iter().any(|new| new == name))?;
    gallery.files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    Ok(names)
}
