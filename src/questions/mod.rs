//! A folder for each question: its options, plan, rows, findings, methods, charts and summary.

pub(crate) mod compare;
pub(crate) mod contest;
pub(crate) mod exploit;
pub(crate) mod invade;
pub(crate) mod matrix;
pub(crate) mod run;
pub(crate) mod search;
pub(crate) mod sensitivity;
pub(crate) mod theory;
pub(crate) mod threshold;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::option_set::OptionValues;
use crate::results::Results;
use crate::runner::experiment::Experiment;
use crate::runner::question::{Profile, Question};
use crate::scenario::Scenario;

/// Makes [`Command`], [`ALL`] and [`rows`] of one list.
macro_rules! register {
    ($($(#[$about:meta])* $command:ident => $folder:ident::$question:ident,)*) => {
        /// The question that some results answer. `merge` and `slurm` give those of the question that they spread.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Command {
            $($(#[$about])* $command,)*
        }

        impl Command {
            /// Every question, in the order of `--help`.
            pub const ALL: &[Command] = &[$(Command::$command),*];
        }

        /// The question of each [`Command`], in the same order.
        pub(crate) const ALL: &[&dyn Question] = &[$(&$folder::$question),*];

        /// A type for the rows of each table, for [`Results::rows`].
        ///
        /// Fields are named as the columns of the CSV files, which the manual describes. `None` is an empty cell.
        pub mod rows {
            pub use crate::results::fault_row::GameFaultRow;
            pub use crate::results::row::AtPoint;
            $(pub use super::$folder::rows::*;)*
        }
    };
}

// The first is the question that a plain scenario file asks.
register! {
    /// Tournaments.
    Run => run::RunQuestion,
    /// Differences between results of `run`.
    Compare => compare::CompareQuestion,
    /// Where a measure crosses a level.
    Threshold => threshold::ThresholdQuestion,
    /// How much each sampled key matters to a measure.
    Sensitivity => sensitivity::SensitivityQuestion,
    /// Duels of every pair.
    Matrix => matrix::MatrixQuestion,
    /// Invasions of every pair.
    Invade => invade::InvadeQuestion,
    /// Duels, and what game theory makes of them.
    Theory => theory::TheoryQuestion,
    /// An evolved machine.
    Search => search::SearchQuestion,
    /// The best reply to each strategy.
    Exploit => exploit::ExploitQuestion,
    /// A ranking of the bots in a folder.
    Contest => contest::ContestQuestion,
}

impl Command {
    /// The question with this name on the command line.
    pub fn named(name: &str) -> Option<Command> {
        Command::ALL.iter().copied().find(|command| command.profile().name == name)
    }

    /// What a front end needs to know to offer the question.
    pub fn profile(self) -> &'static Profile {
        ALL[self as usize].profile()
    }
}

/// The question that a plain scenario file asks.
impl Default for Command {
    fn default() -> Command {
        Command::ALL[0]
    }
}

/// The name on the command line.
impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.profile().name)
    }
}

impl Experiment {
    /// Asks any question about a scenario, with its `options` by name.
    pub fn ask(command: Command, scenario: &Scenario, options: &OptionValues) -> Result<Experiment, Error> {
        Experiment::new(ALL[command as usize].plan(scenario, options)?)
    }

    /// The question that the experiment asks.
    pub fn command(&self) -> Command {
        Command::named(&self.metadata.command).expect("an experiment is made by a question")
    }
}

impl Results {
    /// The question that these results answer.
    pub fn command(&self) -> Command {
        Command::named(self.question().profile().name).expect("every question is registered")
    }
}
