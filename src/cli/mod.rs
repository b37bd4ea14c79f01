//! The command line: the only part that prints, handles signals or chooses an exit status.
//!
//! It uses nothing but the library's public items, so a program can do all that it does.

mod args;
mod check;
mod commands;
mod console;
mod context;
mod failure;
mod flags;
mod help;
mod init;
mod play;
mod plot;
mod progress;
mod questions;
mod signals;
mod slurm;
mod strategies;

pub use commands::{command_line, hosted_command_line};
