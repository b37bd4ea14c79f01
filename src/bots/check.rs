//! Shows a bot's author how one agent answers every kind of request.

use std::cell::RefCell;

use super::declaration::OutsideStrategy;
use super::hosts::Hosts;
use super::repetition::{self, RepeatEffort};
use super::script::{AGENT, EVERY_REQUEST};
use crate::error::{Cancel, ErrorKind, Result};
use crate::model::engine::{Halt, Rules};
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::{Fault, OutsideAgents};

/// What [`check`] found.
#[derive(Debug)]
pub(crate) struct Checked {
    /// The exchanged lines, each after `> ` or `< `, up to the first wrong one.
    pub transcript: Vec<String>,
    /// What went wrong and what was expected.
    pub problem: Option<String>,
    /// Warnings, such as that the strategy does not repeat, with advice.
    pub warnings: Vec<String>,
}

/// Takes an agent through every kind of request.
pub(crate) fn check(strategy: &OutsideStrategy, rules: &Rules, cancel: &Cancel) -> Result<Checked> {
    check_in(&mut Hosts::new(cancel.clone()), strategy, rules)
}

/// Like [`check`], with `hosts` that the caller has set up.
pub(crate) fn check_in(hosts: &mut Hosts, strategy: &OutsideStrategy, rules: &Rules) -> Result<Checked> {
    let transcript = RefCell::new(Vec::new());
    let mut wire = |_, direction, line: &str| transcript.borrow_mut().push(format!("{direction} {line}"));
    let played = hosts.play(&[Some(strategy), None], rules, Seed::new(0), Some(&mut wire), &mut |agents| {
        transcript.borrow_mut().clear();
        agents.arrive(AGENT, rules.start_points.into())?;
        let fault = first_fault(agents, rules)?;
        let lines = transcript.borrow().len();
        agents.leave(AGENT)?;
        if fault.is_some() {
            transcript.borrow_mut().truncate(lines);
        }
        Ok(fault)
    });
    let problem = match played {
        Ok(fault) => fault.map(|fault| fault.detail),
        Err(error) if error.kind() == ErrorKind::Input => Some(error.to_string()),
        Err(error) => return Err(error),
    };
    let mut warnings = match problem {
        Some(_) => Vec::new(),
        None => repetition::warnings(hosts, [(strategy, rules)], RepeatEffort::Thorough)?,
    };
    warnings.extend(hosts.take_warnings());
    Ok(Checked { transcript: transcript.into_inner(), problem, warnings })
}

fn first_fault(agents: &mut dyn OutsideAgents, rules: &Rules) -> Result<Option<Fault>, Halt> {
    let mut points = rules.start_units();
    for fight in EVERY_REQUEST {
        if let Err(fault) = fight.play(agents, AGENT, &mut points, rules)? {
            return Ok(Some(*fault));
        }
    }
    Ok(None)
}
