//! Tries each outside strategy before any tournament.

use super::declaration::OutsideStrategy;
use super::hosts::Hosts;
use super::provenance::Provenance;
use super::repetition::{self, RepeatEffort};
use super::script::{AGENT, EVERY_REQUEST, ScriptedFight};
use crate::error::{Cancel, Error, Result};
use crate::model::engine::Rules;
use crate::model::random::Seed;
use crate::text::excerpt;

/// What [`probe`] found.
#[derive(Debug)]
pub(crate) struct Probed {
    pub provenance: Provenance,
    /// A warning for each strategy that does not repeat, and for each class that assigns its `points` or `children`.
    pub warnings: Vec<String>,
}

/// Refuses a strategy whose newborns can neither attack nor defend, and warns of one that does not repeat.
pub(crate) fn probe(strategies: &[(OutsideStrategy, Rules)], cancel: &Cancel) -> Result<Probed> {
    let mut hosts = Hosts::new(cancel.clone());
    let strategies = strategies.iter().map(|(strategy, rules)| (strategy, rules));
    strategies.clone().try_for_each(|(strategy, rules)| ensure_it_plays(&mut hosts, strategy, rules))?;
    let mut warnings = repetition::warnings(&mut hosts, strategies, RepeatEffort::Quick)?;
    warnings.extend(hosts.take_warnings());
    Ok(Probed { provenance: hosts.take_provenance(), warnings })
}

fn ensure_it_plays(hosts: &mut Hosts, strategy: &OutsideStrategy, rules: &Rules) -> Result<()> {
    let mut first_fault = |fight: ScriptedFight| {
        hosts.play(&[Some(strategy), None], rules, Seed::new(0), None, &mut |agents| {
            agents.arrive(AGENT, rules.start_points.into())?;
            let fault = fight.ask(agents, AGENT, rules)?.err();
            agents.leave(AGENT)?;
            Ok(fault)
        })
    };
    match first_fault(EVERY_REQUEST[0])? {
        Some(fault) if first_fault(EVERY_REQUEST[1])?.is_some() => {
            Err(Error::input(format!("strategy `{}` cannot play: {}", excerpt(&strategy.name), fault.detail)))
        }
        _ => Ok(()),
    }
}
