//! A parallel evolutionary simulation workbench.

mod error;
mod text;

mod game;
mod random;

mod equilibrium;

mod engine;

mod strategy;

mod outside;

mod stats;

mod store;

mod scenario;

mod chart;

mod runner;

mod analysis;

mod cli;

pub use chart::PlotOptions;
pub use cli::command_line;
pub use error::{Cancel, Error, ErrorKind};
pub use game::{Attack, Item, Outcome};
pub use random::Dice;
pub use runner::plot::plot;
pub use runner::run::{Finished, RunOptions, run};
pub use scenario::Scenario;
pub use scenario::loader::Loader;
pub use strategy::custom::{Agent, Name, Report, Setting, Strategy};

/// Rises whenever a seed would give other numbers. Results of two versions are never mixed.
pub const ENGINE_VERSION: u32 = 1;
