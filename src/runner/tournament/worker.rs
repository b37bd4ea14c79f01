//! What one thread keeps between tournaments.

use std::sync::Arc;

use crate::bots::Hosts;
use crate::error::Cancel;
use crate::results::record::BehaviourCounts;

/// Buffers that a tournament needs only while it is recorded. The next tournament reuses them.
#[derive(Default)]
pub(super) struct Scratch {
    pub behaviour: BehaviourCounts,
    pub shares: Vec<[f64; 2]>,
}

pub(crate) struct Worker {
    pub hosts: Hosts,
    /// Each world clones this `Arc`. Clones of the flag itself would have all threads write to one cache line.
    pub cancel: Arc<Cancel>,
    /// Whether an outside agent's fault fails the work.
    pub(super) strict: bool,
    pub(super) scratch: Option<Box<Scratch>>,
}

impl Worker {
    pub fn new(cancel: &Cancel, strict: bool) -> Worker {
        Worker { hosts: Hosts::new(cancel.clone()), cancel: cancel.clone().into(), strict, scratch: None }
    }
}
