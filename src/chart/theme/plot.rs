//! The inside of one panel, drawn in the data's own coordinates.

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;

use super::Estimate;
use super::pattern::Pattern;
use super::scale::Scale;
use crate::chart::canvas::{Canvas, Rect, ShapeRecorder, Spot, pen, recorded, units};

pub(crate) struct Plot<'a> {
    pub canvas: &'a Canvas,
    pub rect: Rect,
    chart: ChartContext<'static, ShapeRecorder, Cartesian2d<Scale, Scale>>,
}

impl<'a> Plot<'a> {
    /// Where limits have made the axes that are `shown` shorter than the `data`'s, plotters draws on an area that
    /// reaches past `rect`, since it would move what lies outside onto the edge.
    pub fn new(canvas: &'a Canvas, rect: Rect, data: [&Scale; 2], shown: [&Scale; 2]) -> Plot<'a> {
        let [(x, [left, right]), (y, [bottom, top])] = [0, 1].map(|axis| data[axis].around(shown[axis]));
        let (width, height) = (rect.width / (right - left), rect.height / (top - bottom));
        let area =
            Rect { left: rect.left - left * width, top: rect.top - (1.0 - top) * height, width, height };
        let chart = recorded(ChartBuilder::on(&canvas.area(area)).build_cartesian_2d(x, y));
        Plot { canvas, rect, chart }
    }

    /// Where a pair of values lies on the canvas.
    pub fn spot(&self, values: (f64, f64)) -> Spot {
        let (x, y) = self.chart.backend_coord(&values);
        (units(x), units(y))
    }

    /// A line that breaks at missing values. A value with no neighbour becomes a dot.
    pub fn line(&mut self, path: &[(f64, f64)], colour: RGBColor, width: f64) {
        for run in path.split(|(_, y)| !y.is_finite()) {
            match run {
                [] => {}
                [alone] => self.dot(*alone, width * 1.6, colour),
                _ => {
                    recorded(self.chart.draw_series(LineSeries::new(run.to_vec(), pen(colour, width))));
                }
            }
        }
    }

    /// A line with the dashes of a `pattern`.
    pub fn dashed_line(&mut self, path: &[(f64, f64)], colour: RGBColor, width: f64, pattern: Pattern) {
        let canvas = self.canvas;
        canvas.dashed(pattern.dashes(), || self.line(path, colour, width));
    }

    pub fn mark(
        &mut self,
        centre: (f64, f64),
        radius: f64,
        colour: RGBColor,
        pattern: Pattern,
        is_hollow: bool,
    ) {
        match is_hollow {
            true => pattern.mark_hollow(self.canvas, self.spot(centre), radius, colour),
            false => pattern.mark(self.canvas, self.spot(centre), radius, colour),
        }
    }

    /// Puts markers on some of a line's values, far enough apart to hide nothing. Each stretch of values for which
    /// `is_hollow` holds gets at least one.
    pub fn mark_sparsely(
        &mut self,
        path: &[(f64, f64)],
        colour: RGBColor,
        pattern: Pattern,
        is_hollow: &dyn Fn(usize) -> bool,
    ) {
        let gap = (self.rect.width / 7.0).max(60.0);
        // Each line starts elsewhere, so that the markers of lines that run together take turns.
        let mut next = self.rect.left + gap * (0.2 + 0.382 * pattern.0 as f64).fract();
        for (place, at) in path.iter().enumerate().filter(|(_, (_, y))| y.is_finite()) {
            let (x, _) = self.spot(*at);
            if x >= next || (is_hollow(place) && (place == 0 || !is_hollow(place - 1))) {
                self.mark(*at, 1.7 * self.curve_width(), colour, pattern, is_hollow(place));
                next = x + gap;
            }
        }
    }

    /// A line of data that has many values, with its dashes and a few markers.
    pub fn patterned_curve(&mut self, path: &[(f64, f64)], colour: RGBColor, weight: f64, pattern: Pattern) {
        self.dashed_line(path, colour, weight * self.curve_width(), pattern);
        self.mark_sparsely(path, colour, pattern, &|_| false);
    }

    /// A line of data, as thick as suits the panel.
    pub fn curve(&mut self, path: &[(f64, f64)], colour: RGBColor) {
        self.line(path, colour, self.curve_width());
    }

    pub fn curve_width(&self) -> f64 {
        if self.rect.width > 300.0 { 2.2 } else { 1.7 }
    }

    /// An estimate on its error bar. Either may be missing.
    pub fn dot_on_bar(
        &mut self,
        centre: (f64, f64),
        ends: [(f64, f64); 2],
        radius: f64,
        colour: RGBColor,
        pattern: Pattern,
    ) {
        let is_known = |(x, y): (f64, f64)| (x + y).is_finite();
        if ends.into_iter().all(is_known) {
            self.line(&ends, colour, radius / 2.0);
        }
        if is_known(centre) {
            self.mark(centre, radius + 1.0, WHITE, pattern, false);
            self.mark(centre, radius, colour, pattern, false);
        }
    }

    /// Fills from the path down to zero.
    pub fn area(&mut self, path: Vec<(f64, f64)>, colour: RGBColor) {
        recorded(self.chart.draw_series(AreaSeries::new(path, 0.0, colour)));
    }

    /// Shades between the low and the high value at each x, and breaks where they are missing.
    pub fn band(&mut self, path: &[(f64, Estimate)], colour: RGBColor) {
        let runs = path.split(|(_, y)| !(y.low + y.high).is_finite()).filter(|run| run.len() > 1);
        let outlines = runs.map(|run| {
            let (upper, lower) =
                (run.iter().map(|(x, y)| (*x, y.high)), run.iter().map(|(x, y)| (*x, y.low)));
            Polygon::new(upper.chain(lower.rev()).collect::<Vec<_>>(), colour.mix(0.18))
        });
        recorded(self.chart.draw_series(outlines));
    }

    pub fn block(&mut self, corners: [(f64, f64); 2], colour: RGBColor) {
        recorded(self.chart.draw_series([Rectangle::new(corners, colour.filled())]));
    }

    /// Draws a small triangle that points up or down, to what lies beyond. It stays in the panel whatever the limits.
    pub fn triangle(&mut self, centre: (f64, f64), is_up: bool, colour: RGBColor) {
        let ((x, y), rise) = (self.spot(centre), if is_up { 6.0 } else { -6.0 });
        let y = y.min(self.rect.bottom() - 6.0).max(self.rect.top + 6.0);
        self.canvas.polygon(vec![(x, y - rise), (x - 5.5, y + rise), (x + 5.5, y + rise)], colour);
    }

    pub fn dot(&mut self, centre: (f64, f64), radius: f64, colour: RGBColor) {
        self.canvas.dot(self.spot(centre), radius, colour);
    }
}
