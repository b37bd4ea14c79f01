//! Forest plots: a row for each name, with a dot, an interval and their values.

use plotters::style::RGBColor;

use super::arrangement::Panel;
use super::figure::Figure;
use super::legend::{Legend, LegendKey};
use super::notes::Note;
use super::number::{percent, signed};
use super::pattern::Pattern;
use super::scale::{Scale, extent};
use super::{Estimate, GRID, NOTE, Panels, SOFT_INK, TICK};
use crate::chart::canvas::{Canvas, Rect};

/// Charts with more rows than this show the first ones, and say so.
const MOST_ROWS: usize = 40;

/// With more panels than this, there is no room to write the intervals out.
const MOST_WITH_INTERVALS: usize = 2;

const GAP: f64 = 8.0;
const WIDEST_NUMBER: f64 = 90.0;

/// One panel of a forest plot.
pub(crate) struct ForestPanel {
    title: String,
    scale: Scale,
    /// One estimate for each row.
    estimates: Vec<Estimate>,
    /// A value to mark with a line, such as zero for differences.
    reference: Option<f64>,
    write: fn(f64) -> String,
}

impl ForestPanel {
    pub fn new(scale: Scale, estimates: Vec<Estimate>, write: fn(f64) -> String) -> ForestPanel {
        ForestPanel { title: String::new(), scale, estimates, reference: None, write }
    }

    /// Shares, on an axis from 0 to 100%.
    pub fn percent(label: &str, estimates: Vec<Estimate>) -> ForestPanel {
        ForestPanel::new(Scale::percent(label), estimates, percent)
    }

    /// Points per fight, on an axis that covers them and has a line at zero.
    pub fn points(estimates: Vec<Estimate>) -> ForestPanel {
        let ends = estimates.iter().flat_map(|own| [own.value, own.low, own.high]).chain([0.0]);
        let scale = Scale::linear("Points per fight", ends);
        ForestPanel::new(scale, estimates, |points| signed(points, 2)).with_reference(Some(0.0))
    }

    pub fn titled(self, title: &str) -> ForestPanel {
        ForestPanel { title: title.into(), ..self }
    }

    pub fn with_reference(self, reference: Option<f64>) -> ForestPanel {
        ForestPanel { reference, ..self }
    }

    fn texts(&self, estimate: Estimate) -> (String, String) {
        let write = |value| TICK.shorten(&(self.write)(value), WIDEST_NUMBER);
        let value = if estimate.value.is_finite() { write(estimate.value) } else { "–".into() };
        let [low, high] = [estimate.low, estimate.high].map(|end| write(end).replace('%', ""));
        (value, if estimate.has_interval() { format!("[{low}, {high}]") } else { String::new() })
    }

    /// The widths of the column of values and the column of intervals.
    fn text_widths(&self) -> (f64, f64) {
        let (values, intervals): (Vec<_>, Vec<_>) = self.estimates.iter().map(|one| self.texts(*one)).unzip();
        (TICK.widest(values), NOTE.widest(intervals))
    }
}

pub(crate) struct Forest {
    colours: Vec<RGBColor>,
    measures: Vec<ForestPanel>,
    panels: Panels,
    notes: Vec<Note>,
}

impl Forest {
    /// Rows are drawn in the order given, and measures side by side.
    pub fn new(rows: Vec<LegendKey>, measures: Vec<ForestPanel>) -> Forest {
        let (names, colours): (Vec<String>, Vec<RGBColor>) =
            rows.into_iter().map(|row| (row.name, row.colour)).unzip();
        let y = Scale::names("", names).reversed();
        let panel = |own: &ForestPanel| Panel::new(&own.title, &own.scale.clone().padded(0.02, 0.02), &y);
        let (values, intervals): (Vec<f64>, Vec<f64>) = measures.iter().map(ForestPanel::text_widths).unzip();
        let widths = [values, intervals].map(|widths| extent(widths).1);
        // Where room is short the intervals are not written out, and then not the values either.
        let mut gutters = vec![3.0 * GAP + widths[0] + widths[1], 2.0 * GAP + widths[0], 0.0];
        if measures.len() > MOST_WITH_INTERVALS {
            gutters.remove(0);
        }
        let panels =
            Panels::new(measures.iter().map(panel).collect()).columns(measures.len()).gutters(gutters);
        let panels = panels.panel_height(height_of_rows(colours.len()));
        Forest { colours, measures, panels, notes: Vec::new() }
    }

    pub fn noting(self, notes: impl IntoIterator<Item = Note>) -> Forest {
        Forest { notes: notes.into_iter().collect(), ..self }
    }

    pub fn figure(&self, title: &str, caption: &str) -> Figure {
        self.panels.figure(title, caption, Legend::NONE.noting(self.notes.clone()))
    }

    pub fn draw(&self, canvas: &Canvas, body: Rect) {
        let (places, gutter) = self.panels.draw(canvas, body, &|panel, plot| {
            let (measure, rect) = (&self.measures[panel], plot.rect);
            if let Some(reference) = measure.reference {
                let x = plot.spot((reference, 0.0)).0;
                canvas.line([(x, rect.top), (x, rect.bottom())], SOFT_INK, 1.0);
            }
            let largest = if rect.width > 160.0 { 6.0 } else { 4.5 };
            let radius = (0.36 * rect.height / self.colours.len() as f64).min(largest);
            for (row, (estimate, colour)) in measure.estimates.iter().zip(&self.colours).enumerate() {
                let row = row as f64;
                let y = plot.spot((0.0, row)).1;
                canvas.line([(rect.left, y), (rect.right(), y)], GRID, 0.5);
                let ends = [(estimate.low, row), (estimate.high, row)];
                plot.dot_on_bar((estimate.value, row), ends, radius, *colour, Pattern(0));
            }
        });
        let mut widths = self.measures.iter().map(ForestPanel::text_widths);
        let has_intervals = widths.all(|(values, intervals)| 2.5 * GAP + values + intervals < gutter);
        for (measure, rect) in self.measures.iter().zip(places).filter(|_| gutter > 0.0) {
            let values_end = rect.right() + 2.0 * GAP + measure.text_widths().0;
            for (row, estimate) in measure.estimates.iter().enumerate() {
                let y = rect.top + rect.height * (row as f64 + 0.5) / self.colours.len() as f64;
                let (value, interval) = measure.texts(*estimate);
                canvas.text(&value, (values_end, y), TICK.right());
                if has_intervals {
                    canvas.text(&interval, (values_end + GAP, y), NOTE);
                }
            }
        }
    }
}

/// The height of a panel with this many named rows.
pub(crate) fn height_of_rows(rows: usize) -> f64 {
    rows as f64 * (520.0 / rows.max(1) as f64).clamp(23.0, 50.0)
}

/// Keeps as many rows as a chart has room for, and returns what its caption must say about that.
pub(crate) fn cut_rows<T>(rows: &mut Vec<T>) -> String {
    let all = rows.len();
    rows.truncate(MOST_ROWS);
    if all > MOST_ROWS { format!(" The first {MOST_ROWS} of {all} are shown.") } else { String::new() }
}
