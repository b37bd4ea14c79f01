//! The compiled part of the Python package: it hands values to the library's public API, and columns back.

mod charts;
mod classes;
mod columns;
mod duel;
mod errors;
mod experiment;
mod keywords;
mod results;
mod scenario;
mod waiting;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::scenario::Loader;

/// Is the `rockbluff` command, and returns its exit status.
#[pyfunction]
fn command_line(py: Python, loader: &Loader, program: Vec<String>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| rockbluff::hosted_command_line(loader.0.clone(), program, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::charts::{Plotted, draw, plot, save};
    #[pymodule_export]
    use super::classes::lead;
    #[pymodule_export]
    use super::command_line;
    #[pymodule_export]
    use super::duel::{duel, host_modules};
    #[pymodule_export]
    use super::experiment::Experiment;
    #[pymodule_export]
    use super::results::{Results, compare, load, merge, replay, unpack};
    #[pymodule_export]
    use super::scenario::{Loader, Scenario};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const WARNING: &str = rockbluff::Results::WARNING;
    #[pymodule_export]
    const ENGINE_VERSION: u32 = rockbluff::ENGINE_VERSION;
}
