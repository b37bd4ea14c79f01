//! The options of `sensitivity`.

use crate::option_set::option_set;

option_set! {
    /// The options of [`Experiment::sensitivity`](crate::Experiment::sensitivity). Start from `new` and change fields.
    #[derive(Clone, Debug)]
    pub struct SensitivityOptions {
        /// The measure to study, such as dominance.wash, win.GROUP or lie_rate.
        pub measure: String => flag("measure", "M").needed(),
    }
}

impl SensitivityOptions {
    /// The defaults, for this measure.
    pub fn new(measure: &str) -> SensitivityOptions {
        SensitivityOptions { measure: measure.into() }
    }
}
