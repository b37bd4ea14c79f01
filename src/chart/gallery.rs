//! The gallery, which gives every chart its size, its frame and its files.

use std::collections::BTreeMap;

use super::canvas::limits::Limits;
use super::canvas::sheet::{Sheet, SheetFormat};
use super::canvas::{Canvas, Rect};
use super::fit::{Fitted, fit};
use super::options::{LIMITS, PlotOptions};
use super::pictures::{Drawing, POINT_PREFIX, stem};
use super::size;
use super::theme::{Curves, Figure, Fill, Forest, Note, Panels};
use crate::error::{Cancel, Error, Result, option};
use crate::text::{excerpt, fold, grouped};

/// What a gallery does with its charts.
pub(crate) enum Purpose {
    Files,
    /// The charts are only listed, with their frames, so that a figure can make room for one.
    Survey(Vec<(String, Figure)>),
    /// The named chart is drawn on this part of a figure.
    Panel(Sheet, Option<Canvas>),
}

pub(crate) struct Gallery<'a> {
    pub options: &'a PlotOptions,
    pub purpose: Purpose,
    pub format: SheetFormat,
    /// The end of every caption: the replicates, the seed, and which sweep points are shown.
    pub source: String,
    /// A note that goes under every legend, and so stays on a bare chart.
    pub note: Option<Note>,
    pub drawing: Drawing,
    /// How many sweep points the next chart shows, if that is fewer than the source counts.
    drawn_points: Option<u64>,
    limits: [Option<Limits>; 2],
    /// The stems of all charts that these results have, drawn or not.
    offered: Vec<String>,
    /// The charts that the size cannot hold, with what each needs.
    left_out: Vec<(String, String)>,
    /// The charts that the size holds only in part, by the parts that they lost.
    trimmed: BTreeMap<&'static str, Vec<String>>,
    cancel: &'a Cancel,
}

impl<'a> Gallery<'a> {
    pub fn new(options: &'a PlotOptions, source: String, cancel: &'a Cancel) -> Result<Gallery<'a>> {
        Ok(Gallery {
            options,
            format: size::format(options)?,
            source,
            note: None,
            drawn_points: None,
            purpose: Purpose::Files,
            drawing: Drawing::of_selection(!options.charts.is_empty()),
            limits: options.limits()?,
            offered: Vec::new(),
            left_out: Vec::new(),
            trimmed: BTreeMap::new(),
            cancel,
        })
    }

    /// Names the files after one point of a sweep, so that they sit beside the whole sweep's.
    pub fn name_after_point(&mut self, point: u32) {
        self.drawing.prefix = format!("{POINT_PREFIX}{point}-");
    }

    /// Frames a figure, has `draw` fill the room for its data, and keeps it as `stem` with each ending.
    /// No text of the user's may go into `stem`.
    pub fn add(&mut self, stem: &str, figure: Figure, draw: &dyn Fn(&Canvas, Rect)) -> Result<()> {
        self.cancel.check()?;
        self.offered.push(stem.into());
        if !self.wants(stem) {
            return Ok(());
        }
        let (title, figure) = (figure.title.clone(), self.dressed(figure));
        let Fitted { figure, sheet, dropped } = match &mut self.purpose {
            Purpose::Survey(found) => {
                found.push((stem.into(), figure));
                return Ok(());
            }
            Purpose::Panel(sheet, _) => Fitted { figure, sheet: *sheet, dropped: None },
            Purpose::Files => match fit(figure, &self.format) {
                Ok(fitted) => fitted,
                Err(need) => {
                    self.left_out.push((stem.into(), need));
                    return Ok(());
                }
            },
        };
        dropped.into_iter().for_each(|part| self.trimmed.entry(part).or_default().push(stem.into()));
        let (mut canvas, body) = figure.frame(sheet);
        canvas.limits = self.limits.clone();
        draw(&canvas, body);
        for (name, limits) in LIMITS.into_iter().zip(&canvas.limits) {
            if let Some(cause) = limits.as_ref().and_then(|limits| limits.refusal.get()) {
                return Err(Error::in_option(name, format!("in {stem}, {cause}")));
            }
        }
        match &mut self.purpose {
            Purpose::Panel(_, drawn) => *drawn = Some(canvas),
            _ => self.drawing.add(stem, &title, &canvas, self.options)?,
        }
        Ok(())
    }

    /// Adds a figure of panels, whose data `fill` draws one panel at a time.
    pub fn add_panels(&mut self, stem: &str, figure: Figure, panels: &Panels, fill: Fill) -> Result<()> {
        self.add(stem, figure, &|canvas, body| drop(panels.draw(canvas, body, fill)))
    }

    pub fn add_curves(&mut self, stem: &str, figure: Figure, curves: &Curves) -> Result<()> {
        self.add(stem, figure, &|canvas, body| curves.draw(canvas, body))
    }

    pub fn add_forest(&mut self, stem: &str, title: &str, caption: &str, forest: Forest) -> Result<()> {
        self.add(stem, forest.figure(title, caption), &|canvas, body| forest.draw(canvas, body))
    }

    /// Calls `add` for charts that show only `drawn` of the `selected` sweep points, so that their captions say so.
    pub fn of_points(
        &mut self,
        drawn: u64,
        selected: u64,
        add: impl FnOnce(&mut Gallery) -> Result<()>,
    ) -> Result<()> {
        let outer = self.drawn_points;
        self.drawn_points = (drawn < selected).then_some(drawn).into_iter().chain(outer).min();
        add(self).inspect(|()| self.drawn_points = outer)
    }

    pub fn wants(&self, chart: &str) -> bool {
        self.options.charts.is_empty() || self.options.charts.iter().any(|typed| self.is_called(chart, typed))
    }

    /// Whether `typed` names a chart, by its stem or by its file's name.
    fn is_called(&self, chart: &str, typed: &str) -> bool {
        let typed = fold(typed).replace('_', "-");
        stem(typed.strip_prefix(&self.drawing.prefix).unwrap_or(&typed)) == chart
    }

    /// Refuses a chart name that these results do not have.
    pub fn check_names(&self) -> Result<()> {
        let is_known = |typed: &&String| self.offered.iter().any(|chart| self.is_called(chart, typed));
        if let Some(typed) = self.options.charts.iter().find(|typed| !is_known(typed)) {
            let all = if self.offered.is_empty() { "none".into() } else { self.offered.join(", ") };
            let cause =
                format!("there is no chart `{}`; with these options the results have {all}", excerpt(typed));
            return Err(Error::in_option("charts", cause));
        }
        Ok(())
    }

    /// Returns the drawing, with a warning or an error for each chart that the size could not hold.
    pub fn finish(mut self) -> Result<Drawing> {
        self.check_names()?;
        for (stem, need) in &self.left_out {
            if self.drawing.is_selection || self.left_out.len() == self.offered.len() {
                return Err(Error::input(format!("{stem} {need}")).at_key("size"));
            }
            self.drawing.warnings.push(format!("{stem} is not drawn, since it {need}"));
        }
        for (part, stems) in &self.trimmed {
            self.drawing.warnings.push(format!(
                "this size has no room for the {part} of {}; give {} a width alone, or leave them all out with {}",
                stems.join(", "),
                option("size"),
                option("bare")
            ));
        }
        Ok(self.drawing.finished())
    }

    /// Adds the source to a figure's caption. Under `--bare`, only its legend stays.
    pub fn dressed(&self, figure: Figure) -> Figure {
        let legend = if self.options.no_legend { figure.legend.without_keys() } else { figure.legend };
        let figure = Figure { legend: legend.noting(self.note.clone()), ..figure };
        if self.options.bare {
            return Figure { title: String::new(), caption: String::new(), ..figure };
        }
        let part = self.drawn_points.map_or(String::new(), |drawn| format!("{} of ", grouped(drawn)));
        Figure { caption: format!("{}\n{part}{}", figure.caption, self.source), ..figure }
    }
}
