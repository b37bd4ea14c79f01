//! Reading `--size`, `--font-size` and `--dpi`.

use std::ops::RangeInclusive;

use super::canvas::sheet::{SheetFormat, Unit};
use super::options::{PlotOptions, refusal};
use super::theme::TEXT_SIZE;
use crate::error::Result;
use crate::text::fold;

const PIXELS: RangeInclusive<f64> = 300.0..=8000.0;
const MILLIMETRES: RangeInclusive<f64> = 20.0..=600.0;
const POINTS: RangeInclusive<f64> = 4.0..=36.0;
const DOTS_AN_INCH: RangeInclusive<u32> = 72..=1200;

const DEFAULT_WIDTH: f64 = 1800.0;
const DEFAULT_DPI: u32 = 300;

/// The smallest type that journals commonly take.
pub(super) const DEFAULT_FONT_SIZE: f64 = 7.0;

/// Parses a number that may have a decimal comma. `1,800` is refused, since its comma is ambiguous.
fn number(text: &str) -> Option<f64> {
    let is_ambiguous = text.split_once(',').is_some_and(|(_, decimals)| decimals.trim().len() > 2);
    text.trim().replacen(',', ".", 1).parse().ok().filter(|_| !is_ambiguous)
}

fn side(text: &str) -> Option<(f64, Option<Unit>)> {
    let with = |unit: Unit| Some((text.trim().strip_suffix(unit.symbol())?, Some(unit)));
    let (digits, unit) = Unit::ALL.into_iter().find_map(with).unwrap_or((text, None));
    Some((number(digits)?, unit))
}

/// The width and any height in pixels, and the unit of the width. One unit may stand for both sides.
fn sides(typed: &str, dpi: f64) -> Option<(f64, Option<f64>, Unit)> {
    let text = fold(typed).replace("inches", "in").replace("inch", "in").replace('"', "in").replace('×', "x");
    let cross = text.match_indices('x').find(|(at, _)| !text[..*at].ends_with('p'));
    let (width, height) = match cross {
        Some((at, _)) => (side(&text[..at])?, Some(side(&text[at + 1..])?)),
        None => (side(&text).filter(|(_, unit)| unit.is_some())?, None),
    };
    let unit = width.1.or(height.and_then(|height| height.1)).unwrap_or(Unit::Pixel);
    let pixels = |(length, own): (f64, Option<Unit>)| {
        let own = own.unwrap_or(unit);
        let is_allowed = match (unit, own) {
            (Unit::Pixel, Unit::Pixel) => PIXELS.contains(&length) && length.fract() == 0.0,
            (Unit::Pixel, _) | (_, Unit::Pixel) => false,
            _ => MILLIMETRES.contains(&(length * own.pixels(25.4))),
        };
        is_allowed.then(|| length * own.pixels(dpi))
    };
    let height = height.map_or(Some(None), |height| pixels(height).map(Some))?;
    Some((pixels(width)?, height, unit))
}

pub(super) fn format(options: &PlotOptions) -> Result<SheetFormat> {
    let dpi = options.dpi.unwrap_or(DEFAULT_DPI);
    if !DOTS_AN_INCH.contains(&dpi) {
        let cause = format!("expected {} to {} dots per inch", DOTS_AN_INCH.start(), DOTS_AN_INCH.end());
        return Err(refusal("dpi", &dpi.to_string(), cause));
    }
    let dpi = f64::from(dpi);
    let size = |typed: &String| {
        let [pixels, paper] =
            [PIXELS, MILLIMETRES].map(|range| format!("{} to {}", range.start(), range.end()));
        let cause = format!(
            "expected a width and a height from {pixels} pixels, as in 2400x1500, or from {paper} mm, as in \
             86x60mm or 3.4x2.4in, or a width alone with its unit, as in 86mm"
        );
        sides(typed, dpi).ok_or_else(|| refusal("size", typed, cause))
    };
    let (width, height, unit) = options.size.as_ref().map_or(Ok((DEFAULT_WIDTH, None, Unit::Pixel)), size)?;
    let font_size = |typed: &String| {
        let cause = format!("expected a size from {} to {} points", POINTS.start(), POINTS.end());
        let points = number(fold(typed).trim_end_matches("pt")).filter(|points| POINTS.contains(points));
        points.ok_or_else(|| refusal("font_size", typed, cause))
    };
    let points = options.font_size.as_ref().map(font_size).transpose()?;
    let points = points.or((unit != Unit::Pixel).then_some(DEFAULT_FONT_SIZE));
    let pixels_per_unit = points.map(|points| points * Unit::Point.pixels(dpi) / TEXT_SIZE);
    Ok(SheetFormat { width, height, pixels_per_unit, dpi, unit })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_read_as_people_write_it() {
        let rounded =
            |typed| sides(typed, 254.0).map(|(width, height, _)| (width.round(), height.map(f64::round)));
        for typed in [
            "86x60mm",
            "86mm x 60mm",
            "8.6 × 6 CM",
            "8,6x6cm",
            "86mmx60",
            "86mmx6cm",
            "860pxx600px",
            "860X600",
        ] {
            assert_eq!(rounded(typed), Some((860.0, Some(600.0))), "{typed}");
        }
        assert_eq!(["3.5in", "3.5\"", "252pt", "889px"].map(rounded), [Some((889.0, None)); 4]);
        for typed in
            ["86", "86x60", "86x", "x60mm", "86x60x2mm", "nanmm", "-86mm", "700mm", "86mmx600px", "1,800x900"]
        {
            assert_eq!(rounded(typed), None, "{typed}");
        }
    }
}
