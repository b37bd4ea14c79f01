//! Colours for numbers.

use plotters::style::RGBColor;

use super::scale::{Scale, extent};

#[derive(Clone)]
pub(crate) struct Ramp {
    pub scale: Scale,
    gradient: colorous::Gradient,
}

impl Ramp {
    /// A ramp from pale at the scale's start to dark at its end.
    pub fn rising(scale: Scale) -> Ramp {
        Ramp { scale, gradient: colorous::YELLOW_GREEN_BLUE }
    }

    /// Red for losses and blue for gains, centred on zero. Those are equally dark, so in grey it rises instead.
    pub fn signed(label: &str, values: impl IntoIterator<Item = f64>, is_grey: bool) -> Ramp {
        let largest = extent(values.into_iter().map(f64::abs)).1;
        let reach = if largest > 1e-9 { largest } else { 1.0 };
        Ramp {
            scale: Scale::linear(label, [-reach, reach]),
            gradient: if is_grey { colorous::GREYS } else { colorous::RED_BLUE },
        }
    }

    pub fn colour(&self, value: f64) -> RGBColor {
        let colour = self.gradient.eval_continuous(self.scale.fraction(value));
        RGBColor(colour.r, colour.g, colour.b)
    }
}
