//! What every chart is made of: type, colours, the frame, axes and the common kinds of plot.

mod arrangement;
mod axis;
mod colours;
mod curves;
mod figure;
mod forest;
mod hatching;
mod heatmap;
mod legend;
pub(crate) mod marks;
mod notes;
pub(crate) mod number;
mod palette;
mod panels;
mod pattern;
mod plot;
mod ramp;
mod roster;
mod scale;

use plotters::style::RGBColor;

use super::canvas::font::Type;
pub(crate) use crate::results::stats::interval::Estimate;
pub(crate) use arrangement::Panel;
pub(crate) use colours::{ACCENTS, COLOURS, OTHERS, blend, line_colours};
pub(crate) use curves::{CurvePanel, Curves};
pub(crate) use figure::{BODY_WIDTH, Figure, Height, Need, WIDTH};
pub(crate) use forest::{Forest, ForestPanel, cut_rows, height_of_rows};
pub(crate) use hatching::write_on;
pub(crate) use heatmap::{HeatmapCells, mark_of_mixtures};
pub(crate) use legend::{Legend, LegendKey};
pub(crate) use marks::{Curve, Marks};
pub(crate) use notes::{Note, Symbol};
pub(crate) use number::{percent, rounded, signed, whole_percent};
pub(crate) use palette::{ColourGroup, Palette};
pub(crate) use panels::{EventMarks, Fill, Panels};
pub(crate) use pattern::Pattern;
pub(crate) use plot::Plot;
pub(crate) use ramp::Ramp;
pub(crate) use roster::{Role, Roster, Subject, sums};
pub(crate) use scale::{Scale, extent};

pub(crate) const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub(crate) const SOFT_INK: RGBColor = RGBColor(0x55, 0x5c, 0x66);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);
/// The colour for no agent or no value.
pub(crate) const BLANK: RGBColor = RGBColor(0xea, 0xec, 0xef);

/// All text but titles has this size, so that on paper it is the size that was asked for.
pub(super) const TEXT_SIZE: f64 = 14.5;

pub(super) const TITLE: Type = Type::new(22.0, INK).bold();
pub(crate) const HEADING: Type = Type::new(TEXT_SIZE, INK).bold();
pub(crate) const LABEL: Type = Type::new(TEXT_SIZE, INK);
pub(crate) const TICK: Type = Type::new(TEXT_SIZE, INK);
pub(crate) const NOTE: Type = Type::new(TEXT_SIZE, SOFT_INK);

impl Estimate {
    fn has_interval(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }
}

/// A missing number becomes NaN.
impl From<[Option<f64>; 3]> for Estimate {
    fn from(numbers: [Option<f64>; 3]) -> Estimate {
        numbers.map(|number| number.unwrap_or(f64::NAN)).into()
    }
}

impl From<[f64; 3]> for Estimate {
    fn from([value, low, high]: [f64; 3]) -> Estimate {
        Estimate { value, low, high }
    }
}
