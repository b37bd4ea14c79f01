//! Refuses outside agents on systems without process groups and pseudo-terminals.

use std::path::Path;
use std::time::Instant;

use super::declaration::{Outline, OutsideStrategy};
use super::protocol::Wire;
use super::provenance::Provenance;
use crate::error::{Cancel, Error, Result};
use crate::model::engine::{Halt, Rules};
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::OutsideAgents;

pub(crate) struct Hosts {
    pub(super) cancel: Cancel,
}

impl Hosts {
    pub fn new(cancel: Cancel) -> Hosts {
        Hosts { cancel }
    }

    /// No entry runs here, so none is left unconfined.
    pub fn check_sandbox() -> Result<()> {
        Ok(())
    }

    pub fn set_sandbox(&mut self, _: bool, _: Option<&Path>) {}

    pub fn prepare_for(&mut self, _: Outline, _: Option<String>) {}

    pub(super) fn exaggerate_unseeded(&mut self, _: bool) {}

    pub(super) fn take_output(&mut self) -> String {
        String::new()
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    pub fn take_doubt(&mut self) -> Option<Instant> {
        None
    }

    pub fn take_provenance(&mut self) -> Provenance {
        Provenance::default()
    }

    pub fn play<T>(
        &mut self,
        strategies: &[Option<&OutsideStrategy>],
        _: &Rules,
        _: Seed,
        _: Option<Wire<'_>>,
        _: &mut dyn FnMut(&mut dyn OutsideAgents) -> Result<T, Halt>,
    ) -> Result<T> {
        let names: Vec<&str> = strategies.iter().flatten().map(|strategy| strategy.name.as_str()).collect();
        Err(Error::input(format!(
            "outside agents ({}) need Linux, macOS or another Unix; on Windows, use WSL",
            names.join(", ")
        )))
    }
}

pub(crate) fn affordable_threads(_: u32, wanted: usize) -> Result<usize> {
    Ok(wanted)
}
