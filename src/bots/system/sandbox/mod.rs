//! Confining entries. docs/sandbox.md says what is and is not confined.

mod confinement;
mod installed;
#[cfg_attr(not(target_os = "linux"), path = "no_landlock.rs")]
mod kernel;
mod paths;
mod scratch;
#[cfg(target_os = "linux")]
mod seccomp;

pub(in crate::bots) use confinement::{Confinement, Sandbox, agent_command};
