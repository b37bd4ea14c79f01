//! What every chart is made of: type, colours, the frame, axes and the common kinds of plot.

mod arrangement;
mod axis;
mod colours;
pub(crate) mod curves;
pub(crate) mod figure;
pub(crate) mod forest;
pub(crate) mod hatching;
pub(crate) mod heatmap;
pub(crate) mod height;
pub(crate) mod legend;
mod marks;
pub(crate) mod notes;
pub(crate) mod number;
pub(crate) mod palette;
pub(crate) mod panels;
pub(crate) mod plot;
pub(crate) mod ramp;
pub(crate) mod roster;
pub(crate) mod scale;

use plotters::style::RGBColor;

use super::canvas::font::Type;
pub(crate) use crate::results::stats::interval::Estimate;

pub(crate) const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub(crate) const SOFT_INK: RGBColor = RGBColor(0x55, 0x5c, 0x66);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);
/// Where there is nothing: no agent, no value.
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

impl From<[f64; 3]> for Estimate {
    fn from([value, low, high]: [f64; 3]) -> Estimate {
        Estimate { value, low, high }
    }
}
