//! The options of `theory`.

use crate::option_set::option_set;

option_set! {
    /// The options of [`Experiment::theory`](crate::Experiment::theory). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct TheoryOptions {
        /// Study only this sweep point, instead of all of them. Sweep points are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// The number of fights in the duels from which the payoffs are taken. The default is `rules.bouts`.
        pub fights: Option<u32> => flag("fights", "N"),
        /// The population size in the Markov chain. The default is the scenario's capacity, or its number of
        /// agents under a standard process.
        pub agents: Option<u32> => flag("agents", "N"),
        /// The strength of selection in the Markov chain, with payoffs in points per fight; 0 is neutral
        /// drift. The default is the selection strength of the scenario's standard process, or 0.05 without
        /// one.
        pub selection: Option<f64> => flag("selection", "B"),
    }
}
