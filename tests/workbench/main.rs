//! The engine, scenarios, result folders and commands, as a user meets them.

#[path = "../common/mod.rs"]
mod common;

mod reference;
