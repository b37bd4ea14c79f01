//! Evolutionary tournaments of rock-paper-scissors in which the attacker promises an item, and may lie.
//!
//! A [`Loader`] makes a [`Scenario`] of a file, a text or values. An [`Experiment`] asks a question of it, and plays
//! that on every core, in memory or into a folder of CSV files and charts. Its [`Results`] are typed [`rows`].
//! Implement [`Agent`] for a strategy that a scenario cannot declare as data.
//!
//! ```
//! use rockbluff::{Experiment, Loader, Options, rows::SummaryRow};
//!
//! let scenario = Loader::new().parse("duel", "population = { angel = 50, lucifer = 50 }")?;
//! let results = Experiment::run(&scenario)?.play(&Options::new())?;
//! for row in results.rows::<SummaryRow>()? {
//!     println!("{} wins {:.0}%", row.strategy, 100.0 * row.win_rate);
//! }
//! assert_eq!(results.count("tournaments"), 100);
//! # Ok::<(), rockbluff::Error>(())
//! ```

// Each module imports only from those above it. Blank lines keep the formatter from sorting them.

mod error;

pub mod text;

mod order;

mod option_set;

mod model;

// Without Unix, only the declaration of an outside agent is read.
#[cfg_attr(not(unix), allow(dead_code))]
mod bots;

mod scenario;

mod results;

mod chart;

mod runner;

mod questions;

mod cli;

// These serve only the Python package, and may change in any release.
#[doc(hidden)]
pub use bots::{HOST_MODULES, HostedClasses, HostedPoints, Raised};
#[doc(hidden)]
pub use questions::run::replay::{Duellist, SingleDuel};
#[cfg(unix)]
#[doc(hidden)]
pub use runner::tournament::leading::lead_tournament;

pub use chart::{Picture, PlotOptions};
pub use cli::{command_line, hosted_command_line};
pub use error::{Cancel, Error, ErrorKind, Message, Place};
pub use model::game::{Attack, Item, Outcome};
pub use model::random::Dice;
pub use model::strategy::custom::{Agent, Name, Report, Setting, Strategy};
pub use model::trust::Cues;
pub use option_set::{OptionField, OptionKind, OptionSet, OptionValues};
pub use questions::compare::{CompareOptions, compare};
pub use questions::contest::{ContestOptions, check_entry};
pub use questions::exploit::ExploitOptions;
pub use questions::invade::InvadeOptions;
pub use questions::matrix::MatrixOptions;
pub use questions::run::replay::{Fight, Fighter, Line, Replay, Round};
pub use questions::search::{Goal, SearchOptions};
pub use questions::sensitivity::SensitivityOptions;
pub use questions::theory::TheoryOptions;
pub use questions::threshold::ThresholdOptions;
pub use questions::{Command, rows};
pub use results::Results;
pub use results::cell::{Cell, Keys};
pub use results::metadata::Shard;
pub use results::row::Row;
pub use results::table::{ColumnType, Table};
pub use runner::check::{AgentCheck, Check, check};
pub use runner::experiment::Experiment;
pub use runner::forecast::Forecast;
pub use runner::merge::merge;
pub use runner::open::open;
pub use runner::options::{Options, Progress};
pub use runner::plot::Plotted;
pub use runner::question::{Profile, QuestionInput};
pub use runner::slurm::{SlurmOptions, Submitted};
pub use scenario::Scenario;
pub use scenario::loader::{KnownStrategy, Loader};

/// The runner finds a stored folder's question in this list, by its name, and so never has to name one itself.
const QUESTIONS: &[&dyn runner::question::Question] = questions::ALL;

/// Rises whenever a seed would give other numbers. Results of two versions are never mixed.
pub const ENGINE_VERSION: u32 = 1;

/// Runs the programs of the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
