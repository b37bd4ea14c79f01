//! Agents in other processes: programs on the line protocol, and Python classes.

mod call;
mod check;
pub(crate) mod declaration;
mod host_source;
mod hosted;
mod instances;
mod one_by_one;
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
pub use host_source::HOST_MODULES;
pub use hosted::{HostedClasses, HostedPoints, Raised};
pub(crate) use hosts::{Hosts, affordable_threads};
pub(crate) use instances::WithInstances;
pub(crate) use practice::{Drill, Practice};
pub(crate) use probe::probe;
pub(crate) use protocol::{Direction, Wire};
pub(crate) use provenance::Provenance;
#[cfg(unix)]
pub(crate) use python::lead;

#[cfg(all(test, unix))]
mod tests;
