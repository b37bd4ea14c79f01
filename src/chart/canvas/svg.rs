//! Recorded shapes as SVG, with text that stays editable.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBAColor};

use super::font::{BASELINE, Type, one_line};
use super::raster::encode_png;
use super::{Canvas, Shape, Spot};
use crate::error::Result;

/// The fallbacks are about as wide as the font that the layout was measured in.
const FONTS: &str = "'DejaVu Sans Condensed', Helvetica, Arial, 'Liberation Sans', sans-serif";

impl Canvas {
    pub fn svg(&self, title: &str) -> Result<Vec<u8>> {
        let (width, height) = self.size();
        let elements = self.shapes.borrow().iter().map(element).collect::<Result<Vec<_>>>()?;
        let document = html! {
            svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
                width=(self.pixels.0) height=(self.pixels.1) viewBox={ "0 0 " (short(width)) " " (short(height)) }
                font-family=(FONTS) stroke-linecap="round" stroke-linejoin="round" {
                title { (one_line(title)) }
                rect width="100%" height="100%" fill="#fff" {}
                @for element in elements { "\n" (element) }
            }
        };
        Ok((document.into_string() + "\n").into_bytes())
    }
}

/// A PNG file as a link that holds it.
pub(in crate::chart) fn png_link(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

fn element(shape: &Shape) -> Result<Markup> {
    Ok(match shape {
        Shape::Line { path, width, colour } => html! {
            polyline points=(points(path)) fill="none" stroke=(hex(colour)) stroke-width=(short(*width))
                opacity=[opacity(colour)] {}
        },
        Shape::Polygon { path, colour } => html! {
            polygon points=(points(path)) fill=(hex(colour)) opacity=[opacity(colour)] {}
        },
        Shape::Block { rect, colour } => html! {
            rect x=(short(rect.left)) y=(short(rect.top)) width=(short(rect.width)) height=(short(rect.height))
                fill=(hex(colour)) opacity=[opacity(colour)] shape-rendering="crispEdges" {}
        },
        Shape::Dot { centre: (x, y), radius, colour } => html! {
            circle cx=(short(*x)) cy=(short(*y)) r=(short(*radius)) fill=(hex(colour)) opacity=[opacity(colour)] {}
        },
        Shape::Text { text, at, style } => text_element(text, *at, *style),
        Shape::Image { rect, bitmap } => {
            let rgb: Vec<u8> = bitmap.cells.iter().flat_map(|cell| [cell.0, cell.1, cell.2]).collect();
            let png = encode_png(&rgb, (bitmap.columns as u32, bitmap.rows() as u32))?;
            html! {
                image x=(short(rect.left)) y=(short(rect.top)) width=(short(rect.width)) height=(short(rect.height))
                    preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated"
                    xlink:href=(png_link(&png)) {}
            }
        }
    })
}

fn text_element(text: &str, (x, y): Spot, style: Type) -> Markup {
    let anchor = match style.align {
        HPos::Left => None,
        HPos::Center => Some("middle"),
        HPos::Right => Some("end"),
    };
    let turn = style.upward.then(|| format!("rotate(-90 {} {})", short(x), short(y)));
    html! {
        text x=(short(x)) y=(short(y + style.size * BASELINE)) font-size=(short(style.size))
            font-weight=[style.bold.then_some("bold")] fill=(hex(&style.colour)) text-anchor=[anchor]
            transform=[turn] { (text) }
    }
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn points(path: &[Spot]) -> String {
    path.iter().map(|(x, y)| format!("{},{}", short(*x), short(*y))).collect::<Vec<_>>().join(" ")
}

fn hex(colour: &impl Color) -> String {
    let (red, green, blue) = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn opacity(colour: &RGBAColor) -> Option<f64> {
    (colour.3 < 1.0).then(|| short(colour.3))
}
