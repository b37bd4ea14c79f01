//! `plot`: the files that were written, one to a line, and those that were removed.

use std::path::Path;

use clap::ArgMatches;

use super::console::{Console, remark, warn};
use super::failure::Result;
use super::flags::{path, values};
use crate::{OptionSet, PlotOptions};

pub(super) fn plot(dir: &Path, matches: &ArgMatches, console: &Console) -> Result<()> {
    let mut options = PlotOptions::from_values(&values(PlotOptions::FIELDS, matches))?;
    (options.figure, options.out) = (path("figure", matches), path("out", matches));
    let plotted = options.plot(dir)?;
    let folder = plotted.folder.as_deref().unwrap_or(dir);
    plotted.pictures.iter().try_for_each(|picture| console.say(folder.join(&picture.name).display()))?;
    // Standard output stays a list of files that exist.
    plotted.removed.iter().for_each(|name| remark(format!("removed {}", folder.join(name).display())));
    plotted.warnings.iter().for_each(warn);
    Ok(())
}
