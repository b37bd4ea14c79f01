//! The options of `matrix`.

use crate::option_set::option_set;
use crate::runner::study::AS_IN_SCENARIO;

option_set! {
    /// The options of [`Experiment::matrix`](crate::Experiment::matrix). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct MatrixOptions {
        /// Study only this sweep point, and not all of them. They are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// The fights of a duel. By default they are `rules.bouts` if the scenario sets that or a process, and
        /// otherwise 200.
        pub fights: u32 = AS_IN_SCENARIO => flag("fights", "N"),
        /// Work out the expected points between machines, without sampling. Other pairs are still played.
        pub exact: bool => switch("exact"),
    }
}
