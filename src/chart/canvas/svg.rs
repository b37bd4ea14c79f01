//! Recorded shapes as SVG, with text that stays editable.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBAColor};

use super::font::{BASELINE, Type, one_line};
use super::raster::encode_png;
use super::shape::DrawnShape;
use super::shaping::is_right_to_left;
use super::sheet::{POINTS_PER_INCH, Sheet, Unit};
use super::{Canvas, SIGNATURE, Spot};
use crate::error::Result;

/// The fallbacks are about as wide as the font that the layout was measured in.
const FONTS: &str = "'DejaVu Sans Condensed', Helvetica, Arial, 'Liberation Sans', sans-serif";

impl Canvas {
    pub fn svg(&self, title: &str) -> Result<Vec<u8>> {
        let sheet = self.sheet;
        // On paper all lengths are in points, so that an editor shows the font size that was asked for.
        let writer =
            SvgWriter { scale: if sheet.unit == Unit::Pixel { 1.0 } else { sheet.points_per_unit() }, sheet };
        let elements =
            self.shapes.borrow().iter().map(|shape| writer.element(shape)).collect::<Result<Vec<_>>>()?;
        let [(width, across), (height, down)] = [sheet.size.0, sheet.size.1].map(|side| writer.side(side));
        let document = html! {
            svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
                width=(width) height=(height) viewBox={ "0 0 " (across) " " (down) }
                font-family=(FONTS) stroke-linecap="round" stroke-linejoin="round" {
                desc { (SIGNATURE) }
                title { (one_line(title)) }
                rect width="100%" height="100%" fill="#fff" {}
                @for element in elements { "\n" (element) }
            }
        };
        Ok((document.into_string() + "\n").into_bytes())
    }
}

/// A PNG file as a data URL.
pub(crate) fn png_link(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

struct SvgWriter {
    sheet: Sheet,
    /// The file's units for each layout unit.
    scale: f64,
}

impl SvgWriter {
    fn length(&self, length: f64) -> f64 {
        short(length * self.scale)
    }

    /// A side of the page with its unit, and in the file's own units.
    fn side(&self, length: f64) -> (String, f64) {
        let Sheet { unit, dpi, pixels_per_unit, .. } = self.sheet;
        if unit == Unit::Pixel {
            return ((length * pixels_per_unit).round().to_string(), short(length));
        }
        let side = (length * pixels_per_unit / unit.pixels(dpi) * 1e4).round() / 1e4;
        // Rounding up would show the text a trifle under its size.
        let points = (side * unit.pixels(POINTS_PER_INCH) * 1e4 + 1e-6).floor() / 1e4;
        (format!("{side}{}", unit.symbol()), points)
    }

    fn element(&self, shape: &DrawnShape) -> Result<Markup> {
        Ok(match shape {
            DrawnShape::Line { path, width, colour, dashes } => html! {
                polyline points=(self.points(path)) fill="none" stroke=(hex(colour)) stroke-width=(self.length(*width))
                    stroke-dasharray=[dashes.iter().map(|dash| self.length(*dash).to_string()).reduce(|all, dash| all + " " + &dash)]
                    opacity=[opacity(colour)] {}
            },
            DrawnShape::Polygon { path, colour } => html! {
                polygon points=(self.points(path)) fill=(hex(colour)) opacity=[opacity(colour)] {}
            },
            DrawnShape::Block { rect, colour } => html! {
                rect x=(self.length(rect.left)) y=(self.length(rect.top)) width=(self.length(rect.width)) height=(self.length(rect.height))
                    fill=(hex(colour)) opacity=[opacity(colour)] shape-rendering="crispEdges" {}
            },
            DrawnShape::Dot { centre: (x, y), radius, colour } => html! {
                circle cx=(self.length(*x)) cy=(self.length(*y)) r=(self.length(*radius)) fill=(hex(colour)) opacity=[opacity(colour)] {}
            },
            DrawnShape::Text { text, at, style } => self.text(text, *at, *style),
            DrawnShape::Image { rect, bitmap } => {
                let png =
                    encode_png(&bitmap.rgb(), (bitmap.columns as u32, bitmap.rows() as u32), self.sheet.dpi)?;
                html! {
                    image x=(self.length(rect.left)) y=(self.length(rect.top)) width=(self.length(rect.width)) height=(self.length(rect.height))
                        preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated"
                        xlink:href=(png_link(&png)) {}
                }
            }
        })
    }

    fn text(&self, text: &str, (x, y): Spot, style: Type) -> Markup {
        let anchor = match style.align {
            HPos::Left => None,
            HPos::Center => Some("middle"),
            HPos::Right => Some("end"),
        };
        let turn = style.upward.then(|| format!("rotate(-90 {} {})", self.length(x), self.length(y)));
        let (opening, closing) = if is_right_to_left(text) { ("\u{202b}", "\u{202c}") } else { ("", "") };
        html! {
            text x=(self.length(x)) y=(self.length(y + style.size * BASELINE)) font-size=(self.length(style.size))
                font-weight=[style.bold.then_some("bold")] fill=(hex(&style.colour)) text-anchor=[anchor]
                transform=[turn] { (opening) (text) (closing) }
        }
    }

    fn points(&self, path: &[Spot]) -> String {
        let pairs = path.iter().map(|(x, y)| format!("{},{}", self.length(*x), self.length(*y)));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn hex(colour: &impl Color) -> String {
    let (red, green, blue) = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn opacity(colour: &RGBAColor) -> Option<f64> {
    (colour.3 < 1.0).then(|| short(colour.3))
}
