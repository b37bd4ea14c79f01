//! The command line: the only part that prints, handles signals or chooses an exit status.
//!
//! It uses nothing but the library's public items, so a program can do all that it does.

mod args;
mod check;
mod commands;
mod console;
mod failure;
mod flags;
mod help;
mod init;
mod play;
mod progress;
mod questions;
mod signals;
mod slurm;

pub use commands::{command_line, hosted_command_line};

use self::console::Console;
use crate::{Cancel, Loader};

/// What every command works with.
struct Context {
    loader: Loader,
    console: Console,
    cancel: Cancel,
    /// The words that start this command on a cluster's node, unless that is this executable.
    program: Vec<String>,
}
