//! The options of `invade`.

use crate::option_set::option_set;

option_set! {
    /// The options of [`Experiment::invade`](crate::Experiment::invade). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct InvadeOptions {
        /// Study only this sweep point, instead of all of them. Sweep points are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
    }
}
