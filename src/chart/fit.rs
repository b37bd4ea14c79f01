//! Fitting a figure to the size that was asked for.

use super::canvas::sheet::{Sheet, SheetFormat};
use super::theme::{Figure, Need, WIDTH};
use crate::error::option;

/// The data keeps this share of the height that it could do without, before a caption gets any.
const KEPT_FOR_DATA: f64 = 0.2;

pub(crate) struct Fitted {
    pub figure: Figure,
    pub sheet: Sheet,
    /// The parts that were left out for lack of room.
    pub dropped: Option<&'static str>,
}

/// The narrowest sheet on which a figure can be read, in layout units.
pub(super) fn least_width(figure: &Figure, too_narrow: f64) -> f64 {
    const WIDEST: usize = 20_000;
    let widths: Vec<usize> = (too_narrow as usize..WIDEST).collect();
    let place = widths.partition_point(|width| figure.need(*width as f64, true).least.is_infinite());
    widths.get(place).map_or(WIDEST, |width| width + 1) as f64
}

/// The message for a size that is too narrow, with the remedy.
pub(super) fn too_narrow(format: &SheetFormat, pixels: f64) -> String {
    let (width, [size, font_size]) = (format.at_least(pixels), ["size", "font_size"].map(option));
    format!("needs a width of at least {width}; widen {size} or lower {font_size}")
}

pub(super) fn too_low(format: &SheetFormat, pixels: f64) -> String {
    let (height, [size, font_size]) = (format.at_least(pixels), ["size", "font_size"].map(option));
    format!(
        "needs a height of at least {height} at this width; raise {size}, give it a width alone, or lower {font_size}"
    )
}

/// Without a font size, a figure is scaled until it fits, and the data takes up the spare room. With one, the figure
/// drops its caption and then its title, and fails if that is not enough.
pub(crate) fn fit(mut figure: Figure, format: &SheetFormat) -> Result<Fitted, String> {
    let Some(scale) = format.pixels_per_unit else {
        let (scale, wanted) = (format.width / WIDTH, figure.need(WIDTH, false).wanted);
        let sheet = match format.height {
            Some(height) => format.sheet(height, scale.min(height / wanted)),
            None => format.sheet((wanted.ceil() * scale).round(), scale),
        };
        return Ok(Fitted { figure, sheet, dropped: None });
    };
    let width = format.width / scale;
    let Need { least, wanted } = figure.need(width, true);
    if least.is_infinite() {
        return Err(too_narrow(format, least_width(&figure, width) * scale));
    }
    let height = format.height.unwrap_or((wanted * scale).ceil());
    let mut dropped = None;
    if height / scale < least + KEPT_FOR_DATA * (wanted - least) - 1e-6 && !figure.caption.is_empty() {
        (figure.caption, dropped) = (String::new(), Some("caption"));
    }
    let least = |figure: &Figure| figure.need(width, true).least * scale;
    if dropped.is_some() && height < least(&figure) {
        (figure.title, dropped) = (String::new(), Some("title and caption"));
    }
    match least(&figure) {
        least if height < least - 1e-6 => Err(too_low(format, least)),
        _ => Ok(Fitted { figure, sheet: format.sheet(height, scale), dropped }),
    }
}
