//! `check`: putting a scenario's outside agents through the protocol.

use crate::bots::{self, Checked};
use crate::error::{Cancel, Error, Message};
use crate::scenario::Scenario;

/// How one outside strategy did in scripted fights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AgentCheck {
    /// The strategy's name.
    pub strategy: String,
    /// The lines to the agent (`>`) and from it (`<`), up to the first wrong one.
    pub transcript: Vec<String>,
    /// What went wrong, if anything did.
    pub problem: Option<String>,
}

/// What [`check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The check of each declared program or Python class.
    pub agents: Vec<AgentCheck>,
    /// Strategies that are never played, have states that they never reach, or do not repeat.
    pub warnings: Vec<Message>,
}

/// Takes one agent of each outside strategy through every kind of request. That runs its code.
pub fn check(scenario: &Scenario, cancel: &Cancel) -> Result<Check, Error> {
    let idle =
        scenario.unused().map(|unused| format!("`{}` is declared, but not in [population]", unused.name));
    let mut check = Check {
        agents: Vec::new(),
        warnings: idle.chain(scenario.survey.unreachable_states()).map(Message::new).collect(),
    };
    let first = scenario.setup(0)?;
    let unused = scenario.unused().filter_map(|unused| Some((unused.outside()?, &first.rules)));
    for (strategy, rules) in
        scenario.survey.outside.iter().map(|(strategy, rules)| (strategy, rules)).chain(unused)
    {
        let Checked { transcript, problem, warnings } = bots::check(strategy, rules, cancel)?;
        check.warnings.extend(warnings.into_iter().map(Message::new));
        check.agents.push(AgentCheck { strategy: strategy.name.clone(), transcript, problem });
    }
    Ok(check)
}
