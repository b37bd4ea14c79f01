//! What a question declares about its charts, and drawing them for some results.

use super::data::{Data, Hints, OpenResults};
use super::gallery::{Gallery, Purpose};
use super::options::PlotOptions;
use super::pictures::Drawing;
use super::relabelling::Relabelling;
use super::sweep::main_result;
use super::sweep::selection::Selection;
use super::sweep::survey::SweepSurvey;
use super::sweep::view::Sweep;
use crate::error::{Cancel, Error, Result, option};
use crate::option_set::values_of;
use crate::results::Results;
use crate::results::cell::Cell;
use crate::results::main_result::MainResult;

/// The charts of one question.
pub(crate) struct ChartSet {
    /// Adds the charts that fit the results.
    pub draw: fn(&Data, &mut Gallery) -> Result<()>,
    /// The fields of [`PlotOptions`](crate::PlotOptions) that apply to these charts and not to those of every question.
    pub options: &'static [&'static str],
    pub hints: Hints,
    /// What is drawn against the swept keys, for a question whose other charts are of one sweep point.
    pub main_result: Option<&'static MainResult>,
}

impl ChartSet {
    pub const fn new(
        draw: fn(&Data, &mut Gallery) -> Result<()>,
        options: &'static [&'static str],
    ) -> ChartSet {
        ChartSet { draw, options, hints: Hints::NONE, main_result: None }
    }

    /// The main result, if the question has one and the `results` are of several sweep points.
    pub fn across_sweep(&self, results: &Results) -> Option<&'static MainResult> {
        self.main_result.filter(|_| results.points() > 1)
    }

    /// Whether an option that only some questions' charts have applies to these.
    pub fn takes(&self, option: &str) -> bool {
        const OF_A_SWEEP: [&str; 6] = ["lines", "x", "slices", "labels", "y", "point"];
        self.options.contains(&option) || (self.main_result.is_some() && OF_A_SWEEP.contains(&option))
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
    pub open: OpenResults,
}

/// Refuses an option that only other questions' charts have.
fn check_options(Drawable { results, charts, takers, .. }: &Drawable, options: &PlotOptions) -> Result<()> {
    for name in values_of(options).keys().filter(|name| !charts.takes(name)) {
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
    let Drawable { results, charts, extent, open, .. } = drawable;
    if let Some(shard) = results.shard() {
        let name = results.folder().map_or(results.name().into(), |folder| folder.display().to_string());
        return Err(Error::input(format!(
            "{name} holds only shard {shard} of a run; merge the shards, and plot that"
        )));
    }
    check_options(drawable, options)?;
    let data = Data::new(results, &charts.hints, options, *open, cancel)?;
    let source = |data: &Data| {
        let place = if let Cell::Text(point) = data.results.detail("point") {
            format!(" At {point}.")
        } else {
            String::new()
        };
        format!("{extent}, seed {}.{place}{}", results.metadata.shape.seed, data.roster().note())
    };
    let mut gallery = Gallery::new(options, source(&data), cancel)?;
    (gallery.purpose, gallery.drawing.relabelling) = (purpose, Relabelling::of(&data));
    let selection = charts.main_result.map(|_| Selection::new(data.shape(), options)).transpose()?;
    let Some((main, selection)) = charts.across_sweep(results).zip(selection) else {
        return (charts.draw)(&data, &mut gallery).map(|()| gallery);
    };
    let sweep = Sweep { data: &data, survey: SweepSurvey::take(&data, main.table, &selection)?, selection };
    if sweep.survey.points > 1 {
        return main_result::draw(main, &sweep, &mut gallery).map(|()| gallery);
    }
    let (point, _) = sweep.survey.first_points[0];
    let own = results.at_point(point, main.table)?;
    let data = Data::new(&own, &charts.hints, options, *open, cancel)?;
    gallery.source = source(&data);
    gallery.name_after_point(point);
    (charts.draw)(&data, &mut gallery).map(|()| gallery)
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
