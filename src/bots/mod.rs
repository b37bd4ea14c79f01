//! Agents in other processes: programs on the line protocol, and Python classes.

mod check;
pub(crate) mod declaration;
pub(crate) mod outline;
mod practice;
mod probe;
mod protocol;
mod provenance;
mod repetition;
mod script;

#[cfg(unix)]
mod attempt;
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

pub(crate) use check::{Checked, check, check_in};
pub(crate) use hosts::{Hosts, affordable_threads};
pub(crate) use practice::{Drill, Practice};
pub(crate) use probe::probe;
pub(crate) use protocol::{Direction, Wire};
pub(crate) use provenance::Provenance;

#[cfg(all(test, unix))]
mod tests;
