//! Lie detection, reputations and costs.

#[path = "../common/mod.rs"]
mod common;

mod audit;
#[cfg(unix)]
mod bots;
mod commands;
mod duels;
mod input;
mod processes;
mod reference;
