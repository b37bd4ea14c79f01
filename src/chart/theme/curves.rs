//! A line for each strategy, with its interval.

use plotters::style::WHITE;

use super::Estimate;
use super::figure::Figure;
use super::legend::Legend;
use super::palette::{Palette, blend};
use super::panels::{Panel, Panels};
use super::plot::Plot;
use super::scale::Scale;
use crate::chart::canvas::{Canvas, Rect};

/// More bands than this in one panel hide each other.
const MOST_BANDS: usize = 6;

#[derive(Clone)]
pub(in crate::chart) struct Curve {
    pub strategy: usize,
    pub path: Vec<(f64, Estimate)>,
}

impl Curve {
    fn values(&self) -> Vec<(f64, f64)> {
        self.path.iter().map(|(x, estimate)| (*x, estimate.value)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::chart) enum Marks {
    /// A line in a band.
    Line,
    /// The same, with a dot at each value.
    DottedLine,
    /// Columns topped by dots with error bars, side by side in each slot of an axis of names.
    Dots,
}

pub(in crate::chart) struct Curves<'a> {
    palette: &'a Palette,
    panels: Panels,
    contents: Vec<(Vec<Curve>, Marks)>,
    has_panel_for_each_strategy: bool,
}

impl<'a> Curves<'a> {
    /// Curves in the given panels. One panel becomes one for each strategy if its curves would hide
    /// each other.
    pub fn new(palette: &'a Palette, mut parts: Vec<(Panel, Vec<Curve>, Marks)>) -> Curves<'a> {
        for (panel, _, marks) in &mut parts {
            if panel.x.slots().is_some_and(|slots| slots.len() == 1) {
                *marks = Marks::Dots;
            }
        }
        let mut has_panel_for_each_strategy = false;
        if let [(Panel { x, y, .. }, curves, marks)] = &parts[..]
            && is_crowded(curves, y, *marks)
        {
            let groups = palette.groups(curves.iter().map(|curve| curve.strategy)).into_iter();
            let split = groups.map(|group| {
                let members = curves.iter().filter(|curve| group.members.contains(&curve.strategy));
                (
                    Panel { title: group.key.name.clone(), x: x.clone(), y: y.clone() },
                    members.cloned().collect(),
                    *marks,
                )
            });
            (parts, has_panel_for_each_strategy) = (split.collect(), true);
        }
        let (panels, contents) = (parts.into_iter())
            .map(|(panel, curves, marks)| (Panel { y: panel.y.with_headroom(), ..panel }, (curves, marks)))
            .unzip();
        Curves { palette, panels: Panels::new(panels), contents, has_panel_for_each_strategy }
    }

    /// Curves in titled panels that have the same axes.
    pub fn alike(
        palette: &'a Palette,
        parts: impl IntoIterator<Item = (impl Into<String>, Vec<Curve>)>,
        x: &Scale,
        y: &Scale,
        marks: Marks,
    ) -> Curves<'a> {
        let panel = |title: String| Panel { title, x: x.clone(), y: y.clone() };
        Curves::new(
            palette,
            parts.into_iter().map(|(title, curves)| (panel(title.into()), curves, marks)).collect(),
        )
    }

    /// The caption goes on to say what the `intervals` are, if any are drawn.
    pub fn figure(&self, title: &str, caption: &str, intervals: &str) -> Figure {
        let curves = || self.contents.iter().flat_map(|(curves, _)| curves);
        let is_drawn = |as_bars: bool| {
            let panels = self.contents.iter().filter(|(_, marks)| (*marks == Marks::Dots) == as_bars);
            let shown = panels.filter(|(curves, _)| as_bars || curves.len() <= MOST_BANDS);
            shown.flat_map(|(curves, _)| curves).flat_map(|curve| &curve.path).any(|(_, y)| y.low < y.high)
        };
        let caption = match (is_drawn(false), is_drawn(true)) {
            (false, false) => caption.into(),
            (true, false) => format!("{caption} Bands span {intervals}."),
            (false, true) => format!("{caption} Error bars span {intervals}."),
            (true, true) => format!("{caption} Bands and error bars span {intervals}."),
        };
        let named = curves().map(|curve| curve.strategy).filter(|_| !self.has_panel_for_each_strategy);
        Figure {
            title: title.into(),
            caption,
            legend: Legend::Keys(self.palette.keys(named)),
            height: self.panels.height(),
        }
    }

    pub fn draw(&self, canvas: &Canvas, body: Rect) {
        self.panels.draw(canvas, body, |panel, plot| {
            let (curves, marks) = &self.contents[panel];
            // The grey of the strategies without a colour goes underneath.
            let (leaders, rest): (Vec<&Curve>, _) =
                curves.iter().partition(|curve| self.palette.is_leader(curve.strategy));
            match marks {
                Marks::Dots => self.draw_dots(plot, &[leaders, rest].concat()),
                _ => self.draw_lines(plot, &[rest, leaders].concat(), *marks),
            }
        });
    }

    fn draw_lines(&self, plot: &mut Plot, curves: &[&Curve], marks: Marks) {
        for curve in curves.iter().filter(|_| curves.len() <= MOST_BANDS) {
            let spans: Vec<_> = curve.path.iter().map(|(x, y)| (*x, y.low, y.high)).collect();
            plot.band(&spans, self.palette.colour(curve.strategy));
        }
        for curve in curves {
            let (path, colour) = (curve.values(), self.palette.colour(curve.strategy));
            if !self.palette.is_leader(curve.strategy) {
                plot.line(&path, colour, 1.0);
                continue;
            }
            plot.curve(&path, colour);
            if marks == Marks::DottedLine && plot.rect.width > 14.0 * path.len() as f64 {
                let radius = 1.7 * plot.curve_width();
                path.iter().filter(|(_, y)| y.is_finite()).for_each(|at| plot.dot(*at, radius, colour));
            }
        }
    }

    fn draw_dots(&self, plot: &mut Plot, curves: &[&Curve]) {
        let slot = plot.rect.width / curves.first().map_or(1, |curve| curve.path.len()) as f64;
        let step = (0.75 / curves.len() as f64).min(56.0 / slot);
        let radius = (step * slot * 0.3).clamp(2.5, 5.5);
        for (place, curve) in curves.iter().enumerate() {
            let shift = (place as f64 - (curves.len() - 1) as f64 / 2.0) * step;
            let colour = self.palette.colour(curve.strategy);
            for (x, Estimate { value, low, high }) in curve.path.iter().map(|(x, y)| (x + shift, *y)) {
                if value > 0.0 {
                    plot.block([(x - 0.45 * step, value), (x + 0.45 * step, 0.0)], blend(colour, WHITE, 0.6));
                }
                plot.dot_on_bar((x, value), [(x, low), (x, high)], radius, colour);
            }
        }
    }
}

/// Whether there are too many curves, or bands that would be mud, or a line wholly under another.
fn is_crowded(curves: &[Curve], y: &Scale, marks: Marks) -> bool {
    let mean_band = |curve: &Curve| {
        let bands = curve.path.iter().filter(|(_, estimate)| estimate.has_interval());
        bands.map(|(_, estimate)| y.fraction(estimate.high) - y.fraction(estimate.low)).sum::<f64>()
            / curve.path.len() as f64
    };
    let hides = |over: &Curve, under: &Curve| {
        let gap = |a: &Estimate, b: &Estimate| (y.fraction(a.value) - y.fraction(b.value)).abs();
        over.path.iter().zip(&under.path).all(|((_, a), (_, b))| gap(a, b) < 0.005)
    };
    let is_hidden = |under: usize| curves[under + 1..].iter().any(|over| hides(over, &curves[under]));
    curves.len() > MOST_BANDS
        || marks != Marks::Dots
            && (curves.iter().map(mean_band).sum::<f64>() > 1.0 || (0..curves.len()).any(is_hidden))
}
