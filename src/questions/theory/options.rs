//! The options of `theory`.

use crate::option_set::option_set;

option_set! {
    /// The options of [`Experiment::theory`](crate::Experiment::theory). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct TheoryOptions {
        /// Study only this sweep point, and not all of them. They are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// The fights of the duels that give the payoffs. By default they are `rules.bouts`.
        pub fights: Option<u32> => flag("fights", "N"),
        /// The size of the population in the Markov chain. By default it is the scenario's capacity, or the agents
        /// of its process.
        pub agents: Option<u32> => flag("agents", "N"),
        /// The strength of selection in that chain, for each point a fight; 0 is neutral drift. By default it
        /// is that of the scenario's process, or 0.05.
        pub selection: Option<f64> => flag("selection", "B"),
    }
}
