//! Agents in other processes: programs on the line protocol, and Python classes.

mod check;
pub(crate) mod outsider;
mod protocol;

#[cfg(unix)]
mod fault;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod hosts;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod python;
#[cfg(unix)]
mod system;
#[cfg(unix)]
mod visit;

pub(crate) use check::{Checked, check, probe};
pub(crate) use hosts::{Hosts, affordable_threads};
pub(crate) use protocol::Direction;

use crate::strategy::custom::Name;

/// Hears each line to or from an agent, printable and without its ending.
pub(crate) type Wire<'a> = &'a mut dyn FnMut(Name, Direction, &str);
