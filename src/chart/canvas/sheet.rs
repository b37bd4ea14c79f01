//! The size of a picture: as it was asked for, and as it came out.

pub(crate) const POINTS_PER_INCH: f64 = 72.0;

/// The unit in which a size was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    Pixel,
    Millimetre,
    Centimetre,
    Inch,
    Point,
}

impl Unit {
    pub const ALL: [Unit; 5] = [Unit::Pixel, Unit::Millimetre, Unit::Centimetre, Unit::Inch, Unit::Point];

    pub fn symbol(self) -> &'static str {
        ["px", "mm", "cm", "in", "pt"][self as usize]
    }

    pub fn pixels(self, dpi: f64) -> f64 {
        dpi / [dpi, 25.4, 2.54, 1.0, POINTS_PER_INCH][self as usize]
    }
}

/// The size that was asked for. Its sides are in pixels, which need not be whole.
#[derive(Clone, Copy)]
pub(crate) struct SheetFormat {
    pub width: f64,
    /// Without a height, a picture is as tall as it needs.
    pub height: Option<f64>,
    /// The scale that a font size sets, to which the layout must adapt. Without one, the layout is scaled to fit.
    pub pixels_per_unit: Option<f64>,
    pub dpi: f64,
    pub unit: Unit,
}

impl SheetFormat {
    pub fn sheet(&self, height: f64, pixels_per_unit: f64) -> Sheet {
        Sheet {
            size: (self.width / pixels_per_unit, height / pixels_per_unit),
            pixels_per_unit,
            dpi: self.dpi,
            unit: self.unit,
            has_font_size: self.pixels_per_unit.is_some(),
        }
    }

    /// Writes a length of so many pixels in the unit of the size, rounded up.
    pub fn at_least(&self, pixels: f64) -> String {
        let steps = if matches!(self.unit, Unit::Inch | Unit::Centimetre) { 10.0 } else { 1.0 };
        format!("{}{}", (pixels / self.unit.pixels(self.dpi) * steps).ceil() / steps, self.unit.symbol())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    /// The width and height in layout units.
    pub size: (f64, f64),
    pub pixels_per_unit: f64,
    pub dpi: f64,
    pub unit: Unit,
    /// Whether text has a size in points, and so may not shrink.
    pub has_font_size: bool,
}

impl Sheet {
    pub fn pixels(&self) -> (u32, u32) {
        [self.size.0, self.size.1].map(|side| (side * self.pixels_per_unit).round() as u32).into()
    }

    pub(super) fn points_per_unit(&self) -> f64 {
        self.pixels_per_unit / Unit::Point.pixels(self.dpi)
    }
}
