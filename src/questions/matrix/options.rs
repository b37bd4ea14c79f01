//! The options of `matrix`.

use crate::option_set::option_set;
use crate::runner::study::AS_IN_SCENARIO;

option_set! {
    /// The options of [`Experiment::matrix`](crate::Experiment::matrix). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct MatrixOptions {
        /// Study only this sweep point, instead of all of them. Sweep points are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// The number of fights in a duel. The default is `rules.bouts` if the scenario sets that key or uses
        /// a standard process, and otherwise 200.
        pub fights: u32 = AS_IN_SCENARIO => flag("fights", "N"),
        /// Compute the expected payoffs between finite-state machines exactly, without sampling. Other pairs
        /// are still simulated.
        pub exact: bool => switch("exact"),
    }
}
