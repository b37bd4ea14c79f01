//! Outside agents, as real processes under the real binary. The agents are in `tests/agents`.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod arena;
mod both;
mod classes;
mod programs;
