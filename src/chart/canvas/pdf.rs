//! Recorded shapes as a vector PDF file of one page, with text that can be selected.

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, Str, TextStr};
use plotters::style::{Color, RGBAColor};

use super::font::{BASELINE, Type, one_line, share_before_anchor};
use super::pdf_font::{Subset, THOUSANDTHS, deflated};
use super::shape::DrawnShape;
use super::shaping::{FACES, FONT_UNITS_PER_EM, Glyph, is_right_to_left};
use super::{Bitmap, Canvas, Rect, SIGNATURE, Spot};
use crate::error::Result;

/// Viewers blur images, so a bitmap of up to this many cells is drawn as rectangles.
const MOST_VECTOR_CELLS: usize = 10_000;

impl Canvas {
    /// The canvas as a PDF file. The file has no date, so the same chart gives the same bytes.
    pub fn pdf(&self, title: &str) -> Result<Vec<u8>> {
        let (shapes, scale) = (self.shapes.borrow(), self.sheet.points_per_unit());
        let mut page = PdfPage {
            content: Content::new(),
            scale,
            height: self.size().1,
            fonts: Default::default(),
            opacities: vec![1.0],
            opacity: 1.0,
            images: Vec::new(),
        };
        page.content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        shapes.iter().for_each(|shape| page.draw(shape));
        let (right, top) = page.at((self.size().0, 0.0));

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        // Older versions of LaTeX warn of any later one.
        pdf.set_version(1, 5);
        let [about, catalogue, tree, leaf, content] = [(); 5].map(|()| next.bump());
        pdf.document_info(about).creator(TextStr(SIGNATURE)).title(TextStr(&one_line(title)));
        pdf.catalog(catalogue).pages(tree);
        pdf.pages(tree).kids([leaf]).count(1);
        let mut fonts = Vec::new();
        for (number, subset) in page.fonts.iter().enumerate().filter(|(_, subset)| !subset.is_empty()) {
            fonts.push((format!("F{number}"), subset.embed(&FACES[number], &mut pdf, &mut next)?));
        }
        let (mut states, mut images) = (Vec::new(), Vec::new());
        for (number, &opacity) in page.opacities.iter().enumerate() {
            let id = next.bump();
            pdf.ext_graphics(id).stroking_alpha(opacity as f32).non_stroking_alpha(opacity as f32);
            states.push((format!("G{number}"), id));
        }
        for (number, bitmap) in page.images.iter().enumerate() {
            let (id, samples) = (next.bump(), deflated(&bitmap.rgb()));
            let mut image = pdf.image_xobject(id, &samples);
            image.width(bitmap.columns as i32).height(bitmap.rows() as i32).bits_per_component(8);
            image.color_space_name(Name(b"DeviceRGB")).filter(Filter::FlateDecode);
            images.push((format!("I{number}"), id));
        }
        pdf.stream(content, &deflated(&page.content.finish())).filter(Filter::FlateDecode);

        let mut leaf = pdf.page(leaf);
        leaf.parent(tree).media_box(pdf_writer::Rect::new(0.0, 0.0, right, top)).contents(content);
        let mut resources = leaf.resources();
        resources.fonts().pairs(named(&fonts));
        resources.ext_g_states().pairs(named(&states));
        resources.x_objects().pairs(named(&images));
        resources.finish();
        leaf.finish();
        Ok(pdf.finish())
    }
}

fn named(objects: &[(String, Ref)]) -> impl Iterator<Item = (Name<'_>, Ref)> {
    objects.iter().map(|(name, id)| (Name(name.as_bytes()), *id))
}

fn short(number: f64) -> f32 {
    ((number * 1000.0).round() / 1000.0) as f32
}

struct PdfPage<'a> {
    content: Content,
    /// Points for each layout unit.
    scale: f64,
    height: f64,
    fonts: [Subset; 2],
    opacities: Vec<f64>,
    /// The current opacity.
    opacity: f64,
    images: Vec<&'a Bitmap>,
}

impl<'a> PdfPage<'a> {
    /// Converts a spot to points from the bottom left of the page.
    fn at(&self, (x, y): Spot) -> (f32, f32) {
        (short(x * self.scale), short((self.height - y) * self.scale))
    }

    /// A rectangle's bottom left corner, width and height, in points.
    fn frame(&self, rect: Rect) -> [f32; 4] {
        let (x, y) = self.at((rect.left, rect.bottom()));
        [x, y, short(rect.width * self.scale), short(rect.height * self.scale)]
    }

    fn draw(&mut self, shape: &'a DrawnShape) {
        match shape {
            DrawnShape::Line { path, .. } | DrawnShape::Polygon { path, .. } if path.len() < 2 => {}
            DrawnShape::Line { path, width, colour, dashes } => {
                let [red, green, blue] = self.ink(*colour);
                self.content.set_stroke_rgb(red, green, blue).set_line_width(short(width * self.scale));
                if dashes.is_empty() {
                    self.path(path).stroke();
                    return;
                }
                self.content.set_dash_pattern(dashes.iter().map(|dash| short(dash * self.scale)), 0.0);
                self.path(path).stroke().set_dash_pattern([], 0.0);
            }
            DrawnShape::Polygon { path, colour } => {
                self.fill_with(*colour);
                self.path(path).fill_nonzero();
            }
            DrawnShape::Block { rect, colour } => self.block(*rect, *colour),
            DrawnShape::Dot { centre, radius, colour } => self.dot(*centre, *radius, *colour),
            DrawnShape::Text { text, at, style } => self.text(text, *at, *style),
            DrawnShape::Image { rect, bitmap } if bitmap.cells.len() <= MOST_VECTOR_CELLS => {
                self.cells(*rect, bitmap)
            }
            DrawnShape::Image { rect, bitmap } => {
                self.set_opacity(1.0);
                let ([x, y, width, height], name) = (self.frame(*rect), format!("I{}", self.images.len()));
                self.content.save_state().transform([width, 0.0, 0.0, height, x, y]);
                self.content.x_object(Name(name.as_bytes())).restore_state();
                self.images.push(bitmap);
            }
        }
    }

    fn set_opacity(&mut self, opacity: f64) {
        if std::mem::replace(&mut self.opacity, opacity) != opacity {
            let number = self.opacities.iter().position(|own| *own == opacity).unwrap_or_else(|| {
                self.opacities.push(opacity);
                self.opacities.len() - 1
            });
            self.content.set_parameters(Name(format!("G{number}").as_bytes()));
        }
    }

    /// Sets a colour's opacity, and returns its red, green and blue.
    fn ink(&mut self, RGBAColor(red, green, blue, opacity): RGBAColor) -> [f32; 3] {
        self.set_opacity(opacity);
        [red, green, blue].map(|channel| short(f64::from(channel) / 255.0))
    }

    fn fill_with(&mut self, colour: RGBAColor) {
        let [red, green, blue] = self.ink(colour);
        self.content.set_fill_rgb(red, green, blue);
    }

    fn path(&mut self, path: &[Spot]) -> &mut Content {
        for (place, spot) in path.iter().enumerate() {
            let (x, y) = self.at(*spot);
            if place == 0 {
                self.content.move_to(x, y)
            } else {
                self.content.line_to(x, y)
            };
        }
        &mut self.content
    }

    fn block(&mut self, rect: Rect, colour: RGBAColor) {
        // A viewer would show a block without an area as a hairline.
        if rect.width > 0.0 && rect.height > 0.0 {
            self.fill_with(colour);
            let [x, y, width, height] = self.frame(rect);
            self.content.rect(x, y, width, height).fill_nonzero();
        }
    }

    fn dot(&mut self, (x, y): Spot, radius: f64, colour: RGBAColor) {
        /// How far the handles of a Bézier curve reach, for a quarter of a circle.
        const HANDLE: f64 = 0.5523;
        self.fill_with(colour);
        self.path(&[(x + radius, y)]);
        for (cos, sin) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let [a, b, end] = [(1.0, HANDLE), (HANDLE, 1.0), (0.0, 1.0)]
                .map(|(u, v)| self.at((x + radius * (u * cos - v * sin), y + radius * (u * sin + v * cos))));
            self.content.cubic_to(a.0, a.1, b.0, b.1, end.0, end.1);
        }
        self.content.fill_nonzero();
    }

    /// Draws a bitmap as rectangles. Each run of a colour reaches under the later cells, which leaves no seams.
    fn cells(&mut self, rect: Rect, bitmap: &Bitmap) {
        let (width, height) = (rect.width / bitmap.columns as f64, rect.height / bitmap.rows() as f64);
        for (row, cells) in bitmap.cells.chunks(bitmap.columns).enumerate() {
            let (mut left, top) = (rect.left, rect.top + row as f64 * height);
            for run in cells.chunk_by(|a, b| a == b) {
                let right = left + run.len() as f64 * width;
                let corner = ((right + width).min(rect.right()), (top + 2.0 * height).min(rect.bottom()));
                self.block(Rect::between((left, top), corner), run[0].to_rgba());
                left = right;
            }
        }
    }

    fn text(&mut self, text: &str, (x, y): Spot, style: Type) {
        let (line, font) = (style.face().set(text), usize::from(style.bold));
        if line.glyphs.is_empty() {
            return;
        }
        let start = -line.width * style.size / FONT_UNITS_PER_EM * share_before_anchor(style.align);
        let drop = style.size * BASELINE;
        let (x, y) = self.at(if style.upward { (x + drop, y - start) } else { (x + start, y + drop) });
        let (cos, sin) = if style.upward { (0.0, 1.0) } else { (1.0, 0.0) };
        self.fill_with(style.colour.to_rgba());
        self.content.begin_text().set_text_matrix([cos, sin, 0.0 - sin, cos, x, y]);
        self.content.set_font(Name(format!("F{font}").as_bytes()), short(style.size * self.scale));

        // Glyphs that together stand for one character are marked with it, so that it is what gets copied.
        let clusters: Vec<&[Glyph]> = line.glyphs.chunk_by(|a, b| a.source == b.source).collect();
        let mut caret = 0.0;
        for stretch in clusters.chunk_by(|a, b| (a.len() > 1) == (b.len() > 1)) {
            let is_marked = stretch[0].len() > 1;
            if is_marked {
                let actual: String = stretch.iter().map(|cluster| &text[cluster[0].source.clone()]).collect();
                let mut mark = self.content.begin_marked_content_with_properties(Name(b"Span"));
                mark.properties().actual_text(TextStr(&actual));
            }
            let glyphs: Vec<&Glyph> = stretch.iter().copied().flatten().collect();
            for level in glyphs.chunk_by(|a, b| a.rise == b.rise) {
                self.show(level, text, style, &mut caret);
            }
            if is_marked {
                self.content.end_marked_content();
            }
        }
        self.content.end_text();
    }

    /// Writes glyphs that have one rise. The `caret` is in the font's units.
    fn show(&mut self, glyphs: &[&Glyph], text: &str, style: Type, caret: &mut f64) {
        let rise = short(glyphs[0].rise * style.size * self.scale / FONT_UNITS_PER_EM);
        if rise != 0.0 {
            self.content.set_rise(rise);
        }
        let (face, subset) = (style.face(), &mut self.fonts[usize::from(style.bold)]);
        let mut shown = self.content.show_positioned();
        let mut items = shown.items();
        for run in glyphs.chunk_by(|a, b| a.along + face.advance(a.id) == b.along) {
            if run[0].along != *caret {
                items.adjust(short((*caret - run[0].along) * THOUSANDTHS));
            }
            let mut codes = Vec::new();
            for glyph in run {
                let own = &text[glyph.source.clone()];
                let meaning = match glyph.in_code {
                    Some(character) => character.into(),
                    // Readers turn such text back letter by letter, and so a ligature's letters too.
                    None if is_right_to_left(own) => own.chars().rev().collect(),
                    None => own.into(),
                };
                codes.extend(subset.code(glyph.id, meaning).to_be_bytes());
                *caret = glyph.along + face.advance(glyph.id);
            }
            items.show(Str(&codes));
        }
        items.finish();
        shown.finish();
        if rise != 0.0 {
            self.content.set_rise(0.0);
        }
    }
}
