//! A plotters backend that records shapes, so that one drawing becomes a PNG, an SVG or a PDF file.

mod clip;
pub(super) mod font;
mod geometry;
pub(super) mod limits;
mod pdf;
mod pdf_font;
mod proof;
mod raster;
mod recorder;
mod shape;
mod shaping;
pub(crate) mod sheet;
mod svg;

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

use font::Type;
use geometry::STEPS_PER_UNIT;
pub(crate) use geometry::{Rect, Spot, steps, units};
use limits::Limits;
pub(super) use recorder::ShapeRecorder;
use shape::DrawnShape;
pub(crate) use shape::{Bitmap, Dashes, grey_of};
pub(super) use shaping::code;
use sheet::Sheet;
pub(crate) use svg::png_link;

/// Names the program that made a picture, in the file's metadata.
pub(crate) const SIGNATURE: &str = "Drawn by rockbluff";

fn grid_spot((x, y): Spot) -> (i32, i32) {
    (steps(x), steps(y))
}

pub(super) fn pen(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(steps(width) as u32)
}

/// Unwraps a plotters result, whose only errors are the backend's.
pub(super) fn recorded<T, E: std::fmt::Debug>(result: Result<T, E>) -> T {
    result.expect("recording a shape cannot fail")
}

/// A white sheet to draw on.
pub(crate) struct Canvas {
    root: DrawingArea<ShapeRecorder, Shift>,
    shapes: Rc<RefCell<Vec<DrawnShape>>>,
    pub sheet: Sheet,
    /// The user's limits for the horizontal axis and the vertical axis.
    pub limits: [Option<Limits>; 2],
}

impl Canvas {
    pub fn new(sheet: Sheet) -> Canvas {
        let (shapes, (width, height)) = (Rc::default(), grid_spot(sheet.size));
        let recorder = ShapeRecorder { shapes: Rc::clone(&shapes), size: (width as u32, height as u32) };
        Canvas { root: recorder.into_drawing_area(), shapes, sheet, limits: [None, None] }
    }

    /// The width and height in layout units.
    pub fn size(&self) -> (f64, f64) {
        self.sheet.size
    }

    /// Moves the edges onto whole pixels, where colours painted over one another leave no fringe.
    pub fn snapped(&self, rect: Rect) -> Rect {
        let snap = |edge: f64| (edge * self.sheet.pixels_per_unit).round() / self.sheet.pixels_per_unit;
        Rect::between((snap(rect.left), snap(rect.top)), (snap(rect.right()), snap(rect.bottom())))
    }

    /// A part of the sheet, for plotters to build a chart on.
    pub fn area(&self, rect: Rect) -> DrawingArea<ShapeRecorder, Shift> {
        self.root.clone().shrink(grid_spot((rect.left, rect.top)), grid_spot((rect.width, rect.height)))
    }

    pub fn line(&self, path: impl IntoIterator<Item = Spot>, colour: impl Color, width: f64) {
        let path: Vec<_> = path.into_iter().map(grid_spot).collect();
        recorded(self.root.draw(&PathElement::new(path, pen(colour, width))));
    }

    pub fn block(&self, rect: Rect, colour: impl Color) {
        recorded(self.root.draw(&Rectangle::new(rect.corners().map(grid_spot), colour.filled())));
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Spot>, colour: impl Color) {
        let corners: Vec<_> = corners.into_iter().map(grid_spot).collect();
        recorded(self.root.draw(&Polygon::new(corners, colour.filled())));
    }

    pub fn dot(&self, centre: Spot, radius: f64, colour: impl Color) {
        recorded(self.root.draw(&Circle::new(grid_spot(centre), steps(radius), colour.filled())));
    }

    /// Draws discs on top of one another, each with its radius.
    pub fn discs(&self, centre: Spot, layers: &[(f64, RGBColor)]) {
        layers.iter().for_each(|&(radius, colour)| self.dot(centre, radius, colour));
    }

    /// Writes one line of text, with the middle of its height at `at`.
    pub fn text(&self, text: &str, at: Spot, style: Type) {
        let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if style.upward { FontTransform::Rotate270 } else { FontTransform::None };
        let font = FontDesc::new(FontFamily::SansSerif, style.size * STEPS_PER_UNIT, weight).transform(turn);
        let style = font.color(&style.colour).pos(Pos::new(style.align, VPos::Center));
        recorded(self.root.draw_text(text, &style, grid_spot(at)));
    }

    /// Writes lines under one another, with the middle of them all at `at`.
    pub fn lines(&self, lines: &[String], (x, y): Spot, style: Type) {
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * style.line_height();
            self.text(line, if style.upward { (x + offset, y) } else { (x, y + offset) }, style);
        }
    }

    /// Stretches a bitmap over `rect`, which plotters' own bitmaps cannot do.
    pub fn image(&self, rect: Rect, bitmap: Bitmap) {
        self.shapes.borrow_mut().push(DrawnShape::Image { rect, bitmap });
    }

    /// Runs `draw`, and keeps only the parts of its shapes that lie within `frame`.
    pub fn clipped(&self, frame: Rect, draw: &dyn Fn()) {
        let before = self.shapes.borrow().len();
        draw();
        let mut shapes = self.shapes.borrow_mut();
        let drawn = shapes.split_off(before);
        shapes.extend(drawn.into_iter().flat_map(|shape| shape.within(frame)));
    }

    /// Runs `draw`, and gives its lines these `dashes`.
    pub fn dashed(&self, dashes: Dashes, draw: impl FnOnce()) {
        let before = self.shapes.borrow().len();
        draw();
        for shape in &mut self.shapes.borrow_mut()[before..] {
            if let DrawnShape::Line { dashes: own, .. } = shape {
                *own = dashes;
            }
        }
    }

    /// Replaces every colour by the grey that is as bright.
    pub fn turn_grey(&self) {
        self.shapes.borrow_mut().iter_mut().for_each(DrawnShape::turn_grey);
    }

    /// Moves all that is on another canvas onto this one.
    pub fn paste(&self, other: Canvas, corner: Spot) {
        let Rect { left, top, .. } = self.snapped(Rect::between(corner, corner));
        let mut shapes = other.shapes.take();
        shapes.iter_mut().for_each(|shape| shape.shift((left, top)));
        self.shapes.borrow_mut().extend(shapes);
    }
}
