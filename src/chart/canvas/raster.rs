//! Recorded shapes as anti-aliased pixels.

use ab_glyph::{Font, point};
use plotters::style::{RGBAColor, RGBColor};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::font::{BASELINE, Type, share_before_anchor};
use super::shape::DrawnShape;
use super::shaping::FONT_UNITS_PER_EM;
use super::{Bitmap, Canvas, Dashes, Rect, SIGNATURE, Spot};
use crate::error::{Error, Result, option};

const INCHES_PER_METRE: f64 = 1000.0 / 25.4;
const MOST_PIXELS: u64 = 150_000_000;

impl Canvas {
    /// Red, green and blue bytes, row by row.
    pub fn rgb(&self) -> Result<Vec<u8>> {
        let (width, height) = self.sheet.pixels();
        let is_too_large = u64::from(width) * u64::from(height) > MOST_PIXELS;
        let Some(pixmap) = (!is_too_large).then(|| Pixmap::new(width, height)).flatten() else {
            let [size, dpi] = ["size", "dpi"].map(option);
            let cause =
                format!("a chart of {width}x{height} pixels is too large to draw; lower {size} or {dpi}");
            return Err(Error::input(cause));
        };
        let mut raster = Raster { pixmap, scale: self.sheet.pixels_per_unit };
        raster.pixmap.data_mut().fill(u8::MAX);
        self.shapes.borrow().iter().for_each(|shape| raster.draw(shape));
        let pixels = raster.pixmap.data().as_chunks::<4>().0.iter();
        Ok(pixels.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened())
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        encode_png(&self.rgb()?, self.sheet.pixels(), self.sheet.dpi)
    }
}

pub(super) fn encode_png(rgb: &[u8], (width, height): (u32, u32), dpi: f64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let [xppu, yppu] = [(dpi * INCHES_PER_METRE).round() as u32; 2];
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
    (encoder.add_text_chunk("Comment".into(), SIGNATURE.into()))
        .and_then(|()| encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(rgb).and_then(|()| writer.finish()))
        .map_err(|cause| Error::failed(format!("cannot encode a chart: {cause}")))?;
    Ok(bytes)
}

struct Raster {
    pixmap: Pixmap,
    scale: f64,
}

impl Raster {
    fn draw(&mut self, shape: &DrawnShape) {
        match shape {
            DrawnShape::Line { path, width, colour, dashes } => match path[..] {
                [from, to] if dashes.is_empty() && (from.0 == to.0 || from.1 == to.1) => {
                    self.rule(from, to, *width, *colour)
                }
                _ => self.stroke(path, *width, dashes, *colour),
            },
            DrawnShape::Polygon { path, colour } => self.fill(self.path(path), *colour),
            DrawnShape::Block { rect, colour } => self.block(self.edges(*rect), *colour),
            DrawnShape::Dot { centre, radius, colour } => {
                let [x, y, radius] = [centre.0, centre.1, *radius].map(|length| (length * self.scale) as f32);
                self.fill(PathBuilder::from_circle(x, y, radius), *colour);
            }
            DrawnShape::Text { text, at, style } => self.text(text, *at, *style),
            DrawnShape::Image { rect, bitmap } => self.image(*rect, bitmap),
        }
    }

    fn path(&self, spots: &[Spot]) -> Option<Path> {
        let mut spots = spots.iter().map(|(x, y)| ((x * self.scale) as f32, (y * self.scale) as f32));
        let mut builder = PathBuilder::new();
        let (x, y) = spots.next()?;
        builder.move_to(x, y);
        spots.for_each(|(x, y)| builder.line_to(x, y));
        builder.finish()
    }

    fn fill(&mut self, path: Option<Path>, colour: RGBAColor) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn stroke(&mut self, spots: &[Spot], width: f64, dashes: Dashes, colour: RGBAColor) {
        let width = (width * self.scale) as f32;
        // Round joins cost twice as much, and cannot be seen between many short segments.
        let line_join = if spots.len() > 200 { LineJoin::Bevel } else { LineJoin::Round };
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join, ..Stroke::default() };
        let dash = StrokeDash::new(dashes.iter().map(|dash| (dash * self.scale) as f32).collect(), 0.0);
        let path = self
            .path(spots)
            .and_then(|path| if let Some(dash) = &dash { path.dash(dash, 1.0) } else { Some(path) });
        self.fill(path.and_then(|path| path.stroke(&stroke, 1.0)), colour);
    }

    /// A rectangle's left, top, right and bottom in whole pixels, so that neighbouring blocks leave no seam.
    fn edges(&self, rect: Rect) -> [f64; 4] {
        [rect.left, rect.top, rect.right(), rect.bottom()].map(|edge| (edge * self.scale).round())
    }

    fn block(&mut self, edges: [f64; 4], colour: RGBAColor) {
        let [left, top, right, bottom] = edges.map(|edge| edge as f32);
        if let Some(rect) =
            tiny_skia::Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)
        {
            let paint = Paint { anti_alias: false, ..paint(colour) };
            self.pixmap.fill_rect(rect, &paint, Transform::identity(), None);
        }
    }

    /// Draws a horizontal or vertical line on whole pixels, so that all such lines look equally sharp.
    fn rule(&mut self, from: Spot, to: Spot, width: f64, colour: RGBAColor) {
        let thickness = (width * self.scale).round().max(1.0);
        let [left, top, right, bottom] = self.edges(Rect::between(from, to));
        let before = (thickness / 2.0).floor();
        let after = thickness - before;
        self.block([left - before, top - before, right + after, bottom + after], colour);
    }

    fn text(&mut self, text: &str, at: Spot, style: Type) {
        let style = Type { size: style.size * self.scale, ..style };
        let (line, face, scale) =
            (style.face().set(text), &style.face().outlines, style.size / FONT_UNITS_PER_EM);
        let (width, height) = (line.width * scale, face.height_unscaled() * scale as f32);
        let (anchor_x, anchor_y) = ((at.0 * self.scale).round() as i64, (at.1 * self.scale).round() as i64);
        let (start, baseline) = (-width * share_before_anchor(style.align), (style.size * BASELINE).round());
        for glyph in line.glyphs {
            let place = point((start + glyph.along * scale) as f32, (baseline - glyph.rise * scale) as f32);
            let glyph = glyph.id.with_scale_and_position(height, place);
            let Some(outline) = face.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (along, down) = (corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y));
                let (x, y) = if style.upward { (down, -along) } else { (along, down) };
                self.blend(anchor_x + x, anchor_y + y, style.colour, coverage.min(1.0));
            });
        }
    }

    /// Gives each pixel the mean colour of the cells under it, so small cells are not lost.
    fn image(&mut self, rect: Rect, bitmap: &Bitmap) {
        let [left, top, right, bottom] = self.edges(rect).map(|edge| edge as i64);
        let spans = |pixels: i64, cells: usize| -> Vec<std::ops::Range<usize>> {
            let first_cell = |pixel: i64| pixel as usize * cells / pixels as usize;
            (0..pixels)
                .map(|pixel| first_cell(pixel)..first_cell(pixel + 1).max(first_cell(pixel) + 1))
                .collect()
        };
        let across = spans(right - left, bitmap.columns);
        for (y, rows) in (top..).zip(spans(bottom - top, bitmap.rows())) {
            for (x, columns) in (left..).zip(&across) {
                let cells =
                    rows.clone().flat_map(|row| &bitmap.cells[row * bitmap.columns..][columns.clone()]);
                let sums = cells.fold([0; 3], |[red, green, blue], cell| {
                    [red + u32::from(cell.0), green + u32::from(cell.1), blue + u32::from(cell.2)]
                });
                let [red, green, blue] = sums.map(|sum| (sum / (rows.len() * columns.len()) as u32) as u8);
                self.blend(x, y, RGBColor(red, green, blue), 1.0);
            }
        }
    }

    fn blend(&mut self, x: i64, y: i64, RGBColor(red, green, blue): RGBColor, opacity: f32) {
        let (width, height) = (i64::from(self.pixmap.width()), i64::from(self.pixmap.height()));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let pixel = &mut self.pixmap.data_mut()[(y * width + x) as usize * 4..];
            for (old, new) in pixel.iter_mut().zip([red, green, blue]) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * opacity + 0.5) as u8;
            }
        }
    }
}

fn paint(RGBAColor(red, green, blue, opacity): RGBAColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0).round() as u8);
    paint
}
