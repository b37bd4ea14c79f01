//! A line for each strategy, with its interval.

use plotters::style::{RGBColor, WHITE};

use super::Estimate;
use super::legend::Legend;
use super::palette::Palette;
use super::panels::Panels;
use super::plot::Plot;
use super::scale::Scale;
use crate::chart::canvas::{Canvas, Rect};

/// More bands than this in one panel hide each other.
pub(in crate::chart) const MOST_BANDS: usize = 6;

pub(in crate::chart) struct Curve {
    pub strategy: usize,
    pub path: Vec<(f64, Estimate)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::chart) enum Marks {
    /// A line in a band.
    Line,
    /// The same, with a dot at each value.
    DottedLine,
    /// Dots with error bars, side by side in each slot of an axis of names.
    Dots,
}

/// Draws one line in its band.
pub(in crate::chart) fn draw_banded(plot: &mut Plot, path: &[(f64, Estimate)], colour: RGBColor) {
    draw_interval(plot, path, colour);
    plot.line(&values(path), colour, line_width(plot));
}

/// Draws curves in one panel: the leaders over the rest, with intervals if there are few.
pub(in crate::chart) fn overlay(plot: &mut Plot, palette: &Palette, curves: &[&Curve], marks: Marks) {
    let (leaders, rest): (Vec<&Curve>, _) =
        curves.iter().partition(|curve| palette.is_leader(curve.strategy));
    if marks == Marks::Dots {
        return side_by_side(plot, palette, &[leaders, rest].concat());
    }
    for curve in rest {
        plot.line(&values(&curve.path), palette.colour(curve.strategy), 1.0);
    }
    if curves.len() <= MOST_BANDS {
        leaders.iter().for_each(|curve| draw_interval(plot, &curve.path, palette.colour(curve.strategy)));
    }
    let width = line_width(plot);
    for curve in leaders {
        let (path, colour) = (values(&curve.path), palette.colour(curve.strategy));
        plot.line(&path, colour, width);
        if marks == Marks::DottedLine && plot.rect.width > 12.0 * path.len() as f64 {
            path.iter().filter(|(_, y)| y.is_finite()).for_each(|at| plot.dot(*at, width * 1.6, colour));
        }
    }
}

fn side_by_side(plot: &mut Plot, palette: &Palette, curves: &[&Curve]) {
    let slot = plot.spot((1.0, 0.0)).0 - plot.spot((0.0, 0.0)).0;
    let step = (0.7 / curves.len() as f64).min(18.0 / slot);
    let radius = (step * slot * 0.5).clamp(2.0, 5.0);
    for (place, curve) in curves.iter().enumerate() {
        let (shift, colour) =
            ((place as f64 - (curves.len() - 1) as f64 / 2.0) * step, palette.colour(curve.strategy));
        for (x, estimate) in curve.path.iter().filter(|(_, estimate)| estimate.value.is_finite()) {
            draw_interval(plot, &[(x + shift, *estimate)], colour);
            plot.dot((x + shift, estimate.value), radius + 1.0, WHITE);
            plot.dot((x + shift, estimate.value), radius, colour);
        }
    }
}

fn draw_interval(plot: &mut Plot, path: &[(f64, Estimate)], colour: RGBColor) {
    match path {
        [(x, only)] if only.has_interval() => plot.line(&[(*x, only.low), (*x, only.high)], colour, 2.0),
        _ => plot.band(&path.iter().map(|(x, y)| (*x, y.low, y.high)).collect::<Vec<_>>(), colour),
    }
}

fn values(path: &[(f64, Estimate)]) -> Vec<(f64, f64)> {
    path.iter().map(|(x, estimate)| (*x, estimate.value)).collect()
}

fn line_width(plot: &Plot) -> f64 {
    if plot.rect.width > 300.0 { 2.2 } else { 1.6 }
}

/// Curves in one panel or, if their bands would hide each other, in a panel for each strategy.
pub(in crate::chart) struct Curves<'a> {
    palette: &'a Palette,
    panels: Panels,
    contents: Vec<Vec<&'a Curve>>,
    marks: Marks,
}

impl<'a> Curves<'a> {
    pub fn new(palette: &'a Palette, curves: &'a [Curve], x: Scale, y: Scale, marks: Marks) -> Curves<'a> {
        if curves.len() <= MOST_BANDS {
            return Curves {
                palette,
                panels: Panels::single(x, y),
                contents: vec![curves.iter().collect()],
                marks,
            };
        }
        let groups = palette.groups(curves.iter().map(|curve| curve.strategy));
        let among =
            |members: &[usize]| curves.iter().filter(|curve| members.contains(&curve.strategy)).collect();
        let contents = groups.iter().map(|group| among(&group.members)).collect();
        let panels = Panels::alike(groups.into_iter().map(|group| group.key.name), &x, &y);
        Curves { palette, panels, contents, marks }
    }

    /// Panels that are named after their strategies need none.
    pub fn legend(&self) -> Legend {
        match &self.contents[..] {
            [curves] => Legend::Keys(self.palette.keys(curves.iter().map(|curve| curve.strategy))),
            _ => Legend::NONE,
        }
    }

    pub fn height(&self) -> f64 {
        self.panels.height()
    }

    pub fn draw(&self, canvas: &Canvas, body: Rect) {
        self.panels
            .draw(canvas, body, |panel, plot| overlay(plot, self.palette, &self.contents[panel], self.marks));
    }
}
