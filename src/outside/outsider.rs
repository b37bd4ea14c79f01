//! An outside strategy as a scenario declares it.

use std::path::PathBuf;
use std::time::Duration;

/// Which version of the game's interface an agent was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    Classic,
    Ucc2010,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    /// A program and its arguments. Never empty.
    Program(Vec<String>),
    /// A class in a file. Without an `interpreter`, Python is found on `PATH`.
    Python { file: PathBuf, class: String, interpreter: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Outsider {
    /// The strategy's name, for messages.
    pub name: String,
    pub code: Code,
    pub dialect: Dialect,
    /// The limit for one whole reply.
    pub timeout: Duration,
    /// The limit for starting and giving the first reply.
    pub startup_timeout: Duration,
    /// The scenario's folder, absolute. The agent runs in it, and relative paths start from it.
    pub folder: PathBuf,
}
