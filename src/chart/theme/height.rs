//! The height that a chart's data needs, which depends on the width that it gets.

/// Axes included.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    /// With less it cannot be read. This is infinite if no height makes up for the width.
    pub least: f64,
    pub wanted: f64,
}

pub(crate) struct Height(Box<dyn Fn(f64) -> Need>);

impl Height {
    pub fn by_width(need: impl Fn(f64) -> Need + 'static) -> Height {
        Height(Box::new(need))
    }

    pub fn at(&self, width: f64) -> Need {
        let Need { least, wanted } = self.0(width);
        Need { least, wanted: if least.is_finite() { wanted.max(least) } else { wanted } }
    }
}
