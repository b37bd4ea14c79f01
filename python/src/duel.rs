//! A duel in the caller's own thread.

use pyo3::prelude::*;
use rockbluff::{Cancel, Duellist, SingleDuel};

use crate::classes::PythonClasses;
use crate::columns::{Columns, columns};
use crate::errors::{Failure, Result};
use crate::keywords::Keywords;
use crate::scenario::Scenario;
use crate::waiting::wait;

/// The sources of the host's modules, each after those that it imports.
#[pyfunction]
pub fn host_modules() -> Vec<(&'static str, &'static str)> {
    rockbluff::HOST_MODULES.into()
}

/// Each side has a strategy's name, and what seats its instance or else None.
#[pyfunction]
pub fn duel<'py>(
    scenario: &Scenario,
    host: Bound<'py, PyAny>,
    sides: [(String, Bound<'py, PyAny>); 2],
    keywords: &str,
) -> Result<Columns> {
    let (py, mut given, scenario) = (host.py(), Keywords::new(keywords)?, scenario.0.clone());
    let seaters: Vec<_> = sides.iter().map(|(_, seater)| seater.clone()).collect();
    let sides = sides.map(
        |(name, seater)| if seater.is_none() { Duellist::Named(name) } else { Duellist::Instance(name) },
    );
    let duel = SingleDuel { sides, point: given.count("point")?, fights: given.count("fights")? };
    // Ctrl-C is noticed only while Python's code runs, or while it waits.
    if seaters.iter().all(|seater| seater.is_none()) {
        return wait(py, None, move |options| {
            Ok(columns(&duel.play(&scenario, None, &options.cancel)?, |_| None))
        });
    }
    let mut instances = PythonClasses::new(host, seaters)?;
    let table = duel.play(&scenario, Some(&mut instances), &Cancel::default());
    instances.raised.map_or_else(|| Ok(columns(&table?, |_| None)), |error| Err(Failure(error)))
}
