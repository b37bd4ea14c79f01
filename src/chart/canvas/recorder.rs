//! The backend that plotters draws on.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use plotters::style::{RGBAColor, RGBColor};
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle, FontTransform,
};

use super::font::Type;
use super::geometry::{Rect, STEPS_PER_UNIT, Spot, units};
use super::shape::DrawnShape;

/// A position in the whole steps that plotters works in.
type Steps = plotters_backend::BackendCoord;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub(crate) struct ShapeRecorder {
    pub(super) shapes: Rc<RefCell<Vec<DrawnShape>>>,
    pub(super) size: (u32, u32),
}

impl ShapeRecorder {
    fn add(&self, colour: BackendColor, shape: impl FnOnce(RGBAColor) -> DrawnShape) -> Drawn {
        let BackendColor { rgb: (red, green, blue), alpha } = colour;
        if alpha > 0.0 {
            self.shapes.borrow_mut().push(shape(RGBAColor(red, green, blue, alpha)));
        }
        Ok(())
    }
}

fn spot((x, y): Steps) -> Spot {
    (units(x), units(y))
}

/// Drops the corners inside level runs, which are most of a long time series.
fn simplified(corners: impl IntoIterator<Item = Steps>) -> Vec<Spot> {
    let mut path: Vec<Spot> = Vec::new();
    for next in corners.into_iter().map(spot) {
        if let [.., a, b] = path[..]
            && (a.1 == b.1 && b.1 == next.1)
            && (a.0 < b.0) == (b.0 < next.0)
        {
            path.pop();
        }
        path.push(next);
    }
    path
}

impl DrawingBackend for ShapeRecorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Steps, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Steps, to: Steps, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, a: Steps, b: Steps, style: &S, fill: bool) -> Drawn {
        if !fill {
            return self.draw_path([a, (b.0, a.1), b, (a.0, b.1), a], style);
        }
        self.add(style.color(), |colour| DrawnShape::Block { rect: Rect::between(spot(a), spot(b)), colour })
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Steps>>(&mut self, path: I, style: &S) -> Drawn {
        let width = units(style.stroke_width() as i32);
        self.add(style.color(), |colour| DrawnShape::Line {
            path: simplified(path),
            width,
            colour,
            dashes: &[],
        })
    }

    /// Every circle in these charts is filled.
    fn draw_circle<S: BackendStyle>(&mut self, centre: Steps, radius: u32, style: &S, _: bool) -> Drawn {
        let radius = units(radius as i32);
        self.add(style.color(), |colour| DrawnShape::Dot { centre: spot(centre), radius, colour })
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Steps>>(&mut self, path: I, style: &S) -> Drawn {
        self.add(style.color(), |colour| DrawnShape::Polygon { path: simplified(path), colour })
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: Steps) -> Drawn {
        self.add(style.color(), |RGBAColor(red, green, blue, _)| DrawnShape::Text {
            text: super::font::one_line(text),
            at: spot(at),
            style: Type {
                size: style.size() / STEPS_PER_UNIT,
                bold: matches!(style.style(), FontStyle::Bold),
                colour: RGBColor(red, green, blue),
                align: style.anchor().h_pos,
                upward: matches!(style.transform(), FontTransform::Rotate270),
            },
        })
    }
}
