//! The marks that stand for curves in one panel: lines in bands, or dots on bars.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use plotters::style::{Color, WHITE};

use super::colours::blend;
use super::palette::Palette;
use super::pattern::Pattern;
use super::plot::Plot;
use super::scale::Scale;
use super::{Estimate, SOFT_INK};
use crate::chart::canvas::Rect;

/// More bands than this in one panel hide each other.
pub(super) const MOST_BANDS: usize = 6;

/// The error bars of more lines than this hide each other.
const MOST_BARS: usize = 12;

/// A line with more values than this has no dots.
const MOST_DOTS: usize = 40;

#[derive(Clone)]
pub(crate) struct Curve {
    /// The curve's number in the palette.
    pub strategy: usize,
    pub path: Vec<(f64, Estimate)>,
    /// Whether each value is a mixture of takeovers. It may be empty.
    pub mixtures: Vec<bool>,
    /// Whether the curve is a theory's, which is a plain line under the marks of what was measured.
    pub is_prediction: bool,
}

impl Curve {
    pub fn new(strategy: usize, path: Vec<(f64, Estimate)>) -> Curve {
        Curve { strategy, path, mixtures: Vec::new(), is_prediction: false }
    }

    /// One curve for each strategy, in order of their numbers, from rows of a strategy, an x and an estimate.
    pub fn by_strategy(rows: impl Iterator<Item = (usize, f64, Estimate)>) -> Vec<Curve> {
        let mut paths = BTreeMap::<usize, Vec<_>>::new();
        rows.for_each(|(strategy, x, y)| paths.entry(strategy).or_default().push((x, y)));
        paths.into_iter().map(|(strategy, path)| Curve::new(strategy, path)).collect()
    }

    fn values(&self) -> Vec<(f64, f64)> {
        self.path.iter().map(|(x, estimate)| (*x, estimate.value)).collect()
    }

    fn pattern(&self, palette: &Palette, is_patterned: bool) -> Pattern {
        if is_patterned { palette.pattern(self.strategy) } else { Pattern(0) }
    }

    fn is_mixture(&self, place: usize) -> bool {
        self.mixtures.get(place) == Some(&true)
    }

    /// Whether this curve would cover the other along its whole length.
    pub(super) fn hides(&self, under: &Curve, y: &Scale) -> bool {
        let gap = |a: &Estimate, b: &Estimate| (y.fraction(a.value) - y.fraction(b.value)).abs();
        self.path.len() == under.path.len()
            && self.path.iter().zip(&under.path).all(|(a, b)| a.0 == b.0 && gap(&a.1, &b.1) < 0.005)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marks {
    /// A line in a band.
    Line,
    /// A line in a band, with a dot at each value.
    DottedLine,
    /// Dots with error bars and no line, for sweep points that differ in other keys too.
    Scatter,
    /// Columns topped by dots with error bars, side by side in each slot of an axis of names.
    Dots,
    /// `Dots` on their side, with the names down the left.
    Rows,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intervals {
    Bands,
    Bars,
}

impl Marks {
    /// How a panel with these curves shows their intervals, if it has room to.
    pub(super) fn intervals(self, curves: &[impl Borrow<Curve>]) -> Option<Intervals> {
        let has_dots = curves.iter().all(|curve| self.has_dots(curve.borrow()));
        match self {
            Marks::Line | Marks::DottedLine if curves.len() <= MOST_BANDS => Some(Intervals::Bands),
            Marks::Line | Marks::DottedLine => {
                (has_dots && curves.len() <= MOST_BARS).then_some(Intervals::Bars)
            }
            _ => Some(Intervals::Bars),
        }
    }

    /// Whether a curve has dots. Otherwise it has only a few markers.
    fn has_dots(self, curve: &Curve) -> bool {
        self != Marks::Line && (self != Marks::DottedLine || curve.path.len() <= MOST_DOTS)
    }

    /// Draws the curves of one panel, whose horizontal and vertical scales are `axes`. Unless the chart `is_patterned`, all
    /// lines are solid and all markers round.
    pub(super) fn draw(
        self,
        plot: &mut Plot,
        axes: &[Scale; 2],
        palette: &Palette,
        curves: &[Curve],
        is_patterned: bool,
    ) {
        for curve in curves.iter().filter(|curve| curve.is_prediction) {
            plot.dashed_line(
                &curve.values(),
                palette.line_colour(curve.strategy),
                0.7 * plot.curve_width(),
                curve.pattern(palette, is_patterned),
            );
        }
        // The grey of the strategies without a colour goes underneath.
        let (leaders, rest): (Vec<&Curve>, _) = curves
            .iter()
            .filter(|curve| !curve.is_prediction)
            .partition(|curve| palette.is_leader(curve.strategy));
        match self {
            Marks::Dots => {
                draw_slots(plot, &axes[0], false, palette, is_patterned, &[leaders, rest].concat())
            }
            Marks::Rows => draw_slots(plot, &axes[1], true, palette, is_patterned, &[leaders, rest].concat()),
            Marks::Scatter => draw_scatter(plot, palette, is_patterned, &[rest, leaders].concat()),
            _ => self.draw_lines(plot, &axes[1], palette, is_patterned, &[rest, leaders].concat()),
        }
    }

    fn draw_lines(
        self,
        plot: &mut Plot,
        y: &Scale,
        palette: &Palette,
        is_patterned: bool,
        curves: &[&Curve],
    ) {
        let intervals = self.intervals(curves);
        if intervals == Some(Intervals::Bars) {
            draw_thin_bars(plot, palette, curves);
        }
        for curve in curves.iter().filter(|_| intervals == Some(Intervals::Bands)) {
            plot.band(&curve.path, palette.line_colour(curve.strategy));
        }
        for (place, curve) in curves.iter().enumerate() {
            let (path, colour, pattern) =
                (curve.values(), palette.line_colour(curve.strategy), curve.pattern(palette, is_patterned));
            let is_leader = palette.is_leader(curve.strategy);
            // A line under others is wider, so that it shows on both sides of them.
            let covers = curves[place + 1..].iter().filter(|over| over.hides(curve, y)).take(3).count();
            plot.dashed_line(
                &path,
                colour,
                if is_leader { plot.curve_width() + 2.2 * covers as f64 } else { 1.0 },
                pattern,
            );
            if !(self.has_dots(curve) && plot.rect.width > 14.0 * path.len() as f64) {
                if (is_leader && is_patterned) || curve.mixtures.contains(&true) {
                    plot.mark_sparsely(&path, colour, pattern, &|place| curve.is_mixture(place));
                }
                continue;
            }
            let radius = 1.7 * plot.curve_width() + 1.1 * covers as f64;
            for (place, at) in path.iter().enumerate().filter(|(_, (_, y))| y.is_finite()) {
                if is_leader || curve.is_mixture(place) {
                    plot.mark(*at, radius, colour, pattern, curve.is_mixture(place));
                }
            }
        }
    }
}

fn draw_thin_bars(plot: &mut Plot, palette: &Palette, curves: &[&Curve]) {
    for curve in curves {
        let colour = blend(palette.line_colour(curve.strategy), WHITE, 0.4);
        for (x, y) in curve.path.iter().filter(|(_, y)| y.low < y.high) {
            plot.line(&[(*x, y.low), (*x, y.high)], colour, 1.0);
        }
    }
}

fn draw_scatter(plot: &mut Plot, palette: &Palette, is_patterned: bool, curves: &[&Curve]) {
    let radius = 1.5 * plot.curve_width();
    draw_thin_bars(plot, palette, curves);
    for curve in curves {
        for (place, at) in curve.values().into_iter().enumerate().filter(|(_, (_, y))| y.is_finite()) {
            plot.mark(
                at,
                radius,
                palette.line_colour(curve.strategy),
                curve.pattern(palette, is_patterned),
                curve.is_mixture(place),
            );
        }
    }
}

/// Draws columns with dots. Each curve has its own lane in every slot of `names`.
fn draw_slots(
    plot: &mut Plot,
    names: &Scale,
    is_sideways: bool,
    palette: &Palette,
    is_patterned: bool,
    curves: &[&Curve],
) {
    let slots = names.slots().map_or(1, <[String]>::len);
    let slot = if is_sideways { plot.rect.height } else { plot.rect.width } / slots as f64;
    if slots > 2 {
        draw_stripes(plot, slots, is_sideways);
    }
    let at = |along: f64, value: f64| if is_sideways { (value, along) } else { (along, value) };
    let step = (0.75 / curves.len() as f64).min(56.0 / slot);
    let radius = (step * slot * 0.3).clamp(2.8, 5.5);
    for (lane, curve) in curves.iter().enumerate() {
        let shift = (lane as f64 - (curves.len() - 1) as f64 / 2.0) * step;
        let colour = palette.colour(curve.strategy);
        for (place, (x, Estimate { value, low, high })) in curve.path.iter().copied().enumerate() {
            let x = x + shift;
            if value > 0.0 {
                plot.block([at(x - 0.45 * step, value), at(x + 0.45 * step, 0.0)], blend(colour, WHITE, 0.6));
            }
            let (colour, pattern) =
                (palette.line_colour(curve.strategy), curve.pattern(palette, is_patterned));
            plot.dot_on_bar(at(x, value), [at(x, low), at(x, high)], radius, colour, pattern);
            if curve.is_mixture(place) {
                plot.mark(at(x, value), radius, colour, pattern, true);
            }
        }
    }
}

/// Shades every second slot, so that no mark seems to belong to its neighbour's name.
fn draw_stripes(plot: &Plot, slots: usize, is_sideways: bool) {
    let rect = plot.rect;
    for slot in (0..slots).step_by(2) {
        let (start, size) = (slot as f64 / slots as f64, 1.0 / slots as f64);
        let stripe = match is_sideways {
            true => Rect { top: rect.top + start * rect.height, height: size * rect.height, ..rect },
            false => Rect { left: rect.left + start * rect.width, width: size * rect.width, ..rect },
        };
        plot.canvas.block(stripe, SOFT_INK.mix(0.08));
    }
}
