//! What a question declares about its charts, and drawing them for some results.

use super::data::{Data, Hints};
use super::gallery::{Gallery, Purpose};
use super::options::PlotOptions;
use super::pictures::Drawing;
use crate::results::Results;

use crate::error::{Cancel, Error, Result, option};
use crate::option_set::values_of;
use crate::results::cell::Cell;

/// The charts of one question.
pub(crate) struct ChartSet {
    /// Adds the charts that fit the results.
    pub draw: fn(&Data, &mut Gallery) -> Result<()>,
    /// The fields of [`PlotOptions`](crate::PlotOptions) that apply to these charts and not to those of every question.
    pub options: &'static [&'static str],
    pub hints: Hints,
}

impl ChartSet {
    pub const fn new(
        draw: fn(&Data, &mut Gallery) -> Result<()>,
        options: &'static [&'static str],
    ) -> ChartSet {
        ChartSet { draw, options, hints: Hints::NONE }
    }
}

/// Results that are ready to be drawn.
pub(crate) struct Drawable {
    pub results: Results,
    pub charts: &'static ChartSet,
    /// How much was played, as a caption says it.
    pub extent: String,
    /// Lists the questions that take an option, for the error if this question does not.
    pub takers: fn(&str) -> Vec<&'static str>,
}

/// Refuses an option that only other questions' charts have.
fn check_options(Drawable { results, charts, takers, .. }: &Drawable, options: &PlotOptions) -> Result<()> {
    for name in values_of(options).keys().filter(|name| !charts.options.contains(&name.as_str())) {
        let commands: Vec<String> = takers(name).iter().map(|own| format!("`{own}`")).collect();
        if !commands.is_empty() {
            let (commands, own) = (commands.join(", "), &results.metadata.command);
            let cause = format!("it applies to the results of {commands}, not of `{own}`");
            return Err(Error::in_option(name, cause));
        }
    }
    Ok(())
}

pub(super) fn fill<'a>(
    drawable: &Drawable,
    options: &'a PlotOptions,
    purpose: Purpose,
    cancel: &'a Cancel,
) -> Result<Gallery<'a>> {
    let Drawable { results, charts, extent, .. } = drawable;
    if let Some(shard) = results.shard() {
        let name = results.folder().map_or(results.name().into(), |folder| folder.display().to_string());
        return Err(Error::input(format!(
            "{name} holds only shard {shard} of a run; merge the shards, and plot that"
        )));
    }
    check_options(drawable, options)?;
    let data = Data::new(results, &charts.hints, options, cancel)?;
    let mut source = format!("{extent}, seed {}.", results.metadata.shape.seed);
    if let Cell::Text(point) = results.detail("point") {
        source += &format!(" At {point}.");
    }
    let mut gallery = Gallery::new(options, source + &data.roster().note(), cancel)?;
    gallery.purpose = purpose;
    (charts.draw)(&data, &mut gallery)?;
    Ok(gallery)
}

pub(super) fn draw(drawable: &Drawable, options: &PlotOptions, cancel: &Cancel) -> Result<Drawing> {
    let drawing = fill(drawable, options, Purpose::Files, cancel)?.finish()?;

    if options.gif && !drawing.pictures.iter().any(|picture| picture.name.ends_with(".gif")) {
        return Err(match drawable.results.source.open("snapshots")?.is_some() && options.point.is_none() {
            true => Error::in_option("gif", format!("choose a point with {}", option("point"))),
            false => Error::in_option("gif", "there are no snapshots of a lattice"),
        });
    }
    Ok(drawing)
}
