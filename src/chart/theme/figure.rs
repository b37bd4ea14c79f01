//! The frame around every chart: title, legend, room for the data, and caption.

use super::legend::Legend;
use super::{NOTE, TITLE};
use crate::chart::canvas::font::Type;
use crate::chart::canvas::sheet::Sheet;
use crate::chart::canvas::{Canvas, Rect, Spot};

/// The width of a figure in layout units, unless there is a font size.
pub(crate) const WIDTH: f64 = 900.0;

/// The width that the data has, unless `--size` gives it another.
pub(crate) const BODY_WIDTH: f64 = WIDTH - 2.0 * ON_SCREEN.margin.0;

struct Style {
    margin: Spot,
    gap: f64,
    title: Type,
    most_title_lines: usize,
}

const ON_SCREEN: Style = Style { margin: (24.0, 18.0), gap: 12.0, title: TITLE, most_title_lines: 2 };

/// The style for print, where the page has margins of its own and little room.
const ON_PAPER: Style = Style {
    margin: (4.0, 4.0),
    gap: 6.0,
    title: Type { size: NOTE.size * 8.0 / 7.0, ..TITLE },
    most_title_lines: 5,
};

const MOST_CAPTION_LINES: usize = 30;

/// The height that a chart's data needs, axes included.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    /// The least legible height. It is infinite if no height makes up for the width.
    pub least: f64,
    pub wanted: f64,
}

/// The height that a chart's data needs at each width.
pub(crate) struct Height(Box<dyn Fn(f64) -> Need>);

impl Height {
    pub fn by_width(need: impl Fn(f64) -> Need + 'static) -> Height {
        Height(Box::new(need))
    }

    pub fn at(&self, width: f64) -> Need {
        let Need { least, wanted } = self.0(width);
        Need { least, wanted: if least.is_finite() { wanted.max(least) } else { wanted } }
    }
}

pub(crate) struct Figure {
    pub title: String,
    /// How to read the marks. The gallery adds where the data came from, on a line of its own.
    pub caption: String,
    pub legend: Legend,
    pub height: Height,
}

/// A figure's texts at one width.
struct Frame {
    style: Style,
    width: f64,
    title: Vec<String>,
    caption: Vec<String>,
    /// The distances from the top of the sheet to the legend, and from its bottom to the data.
    head: f64,
    foot: f64,
}

impl Figure {
    pub fn new(title: &str, caption: &str, legend: Legend, height: Height) -> Figure {
        Figure { title: title.into(), caption: caption.into(), legend, height }
    }

    fn set(&self, sheet_width: f64, has_font_size: bool) -> Frame {
        let style = if has_font_size { ON_PAPER } else { ON_SCREEN };
        let width = sheet_width - 2.0 * style.margin.0;
        let title = style.title.wrap(&self.title, width, style.most_title_lines);
        let caption = if has_font_size { self.caption.replace('\n', " ") } else { self.caption.clone() };
        let caption: Vec<String> =
            caption.lines().flat_map(|part| NOTE.wrap(part.trim(), width, MOST_CAPTION_LINES)).collect();
        let [head, foot] = [(&title, style.title), (&caption, NOTE)].map(|(lines, own)| {
            let gap = if lines.is_empty() && has_font_size { 0.0 } else { style.gap };
            style.margin.1 + lines.len() as f64 * own.line_height() + gap
        });
        Frame { style, width, title, caption, head, foot }
    }

    /// The height of the whole figure on a sheet of this width.
    pub fn need(&self, sheet_width: f64, has_font_size: bool) -> Need {
        let Frame { width, head, foot, .. } = self.set(sheet_width, has_font_size);
        let (frame, data) = (head + self.legend.height(width) + foot, self.height.at(width));
        Need { least: frame + data.least, wanted: frame + data.wanted }
    }

    /// Draws the frame, and returns the room that is left.
    pub fn frame(&self, sheet: Sheet) -> (Canvas, Rect) {
        let Frame { style, width, title, caption, head, foot } = self.set(sheet.size.0, sheet.has_font_size);
        let (canvas, (left, top), bottom) = (Canvas::new(sheet), style.margin, sheet.size.1);
        canvas.lines(&title, (left, top + title.len() as f64 * style.title.line_height() / 2.0), style.title);
        self.legend.draw(&canvas, (left, head), width);
        canvas.lines(&caption, (left, bottom - top - caption.len() as f64 * NOTE.line_height() / 2.0), NOTE);
        (canvas, Rect::between((left, head + self.legend.height(width)), (left + width, bottom - foot)))
    }
}
