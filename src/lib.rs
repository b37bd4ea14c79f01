//! A parallel evolutionary simulation workbench.

mod error;
mod text;

mod game;
mod random;

mod engine;

mod strategy;

mod outside;

mod store;

mod chart;

pub use error::{Cancel, Error, ErrorKind};
pub use game::{Attack, Item, Outcome};
pub use random::Dice;
pub use strategy::custom::{Agent, Name, Report, Setting, Strategy};

/// Rises whenever a seed would give other numbers. Results of two versions are never mixed.
pub const ENGINE_VERSION: u32 = 1;
