//! The options of `contest`.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::model::engine::Rules;
use crate::option_set::option_set;
use crate::runner::study::checked_count;

const MOST_PRACTICE: u32 = 10_000_000;

option_set! {
    /// The options of [`Experiment::contest`](crate::Experiment::contest). Start from the default and change fields.
    #[derive(Clone, Debug)]
    pub struct ContestOptions {
        /// The scenario file whose rules are played. The entries replace its population. The default is the
        /// classic rules, with 10 fights in a meeting and 4 rounds.
        #[serde(skip_serializing)]
        pub scenario: Option<PathBuf> => flag("scenario", "FILE"),
        /// The sweep point to study, if the scenario has several. Sweep points are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// The number of agents that each entry starts with. By default the entries share half the capacity
        /// of a well-mixed population, or all the cells of a space.
        pub founders: Option<u32> => flag("founders", "N"),
        /// The number of fights against random moves in each entry's practice game. The default is 5,000. The
        /// entry then meets the built-in strategies. Any fault in practice disqualifies it.
        pub practice: u32 = 5000 => flag("practice", "N"),
        /// The time limit for one reply, in seconds. The default is 1. An entry gets 10 more seconds to
        /// start.
        pub timeout: f64 = 1.0 => flag("timeout", "S"),
        /// Use the informed dialect of the protocol for entries that are programs. It also tells them
        /// standings (reputations) and warnings of lies.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub informed: bool => switch("informed"),
    }
}

impl ContestOptions {
    pub(super) fn check(&self) -> Result<()> {
        checked_count("founders", self.founders.unwrap_or(1), Rules::MOST_AGENTS)?;
        checked_count("practice", self.practice, MOST_PRACTICE)?;
        if !(0.001..=86_400.0).contains(&self.timeout) {
            let cause = format!("expected 0.001 to 86,400, found {}", self.timeout);
            return Err(Error::in_option("timeout", cause));
        }
        Ok(())
    }
}
