//! `check`: validate a scenario, and put its outside agents through the protocol; or check one bot.

use super::Context;
use super::args::ScenarioArgs;
use super::console::{Console, warn};
use super::failure::{Failure, Result};
use crate::Check;
use crate::text::counted;

pub(super) fn check(args: &ScenarioArgs, context: &Context) -> Result<()> {
    let Context { loader, console, cancel, .. } = context;
    if let Some(path) = &args.scenario
        && let Some(check) = crate::check_entry(&args.overrides.apply(loader), path, cancel)?
    {
        console
            .say("This is a bot. It is checked first with these fights, and then with the practice game.")?;
        return report(check, console);
    }
    let scenario = args.load(loader)?;
    let (points, tournaments) =
        (counted(scenario.points(), "sweep point"), counted(scenario.tournaments(), "tournament"));
    console.say(format!(
        "The scenario is valid: {points}, {tournaments}, among {}.",
        scenario.strategies().join(", ")
    ))?;
    scenario.notes().iter().try_for_each(|note| console.say(note))?;
    report(crate::check(&scenario, cancel)?, console)
}

fn report(check: Check, console: &Console) -> Result<()> {
    let mut problems = Vec::new();
    for agent in check.agents {
        console.say(format!("\n{}:", agent.strategy))?;
        agent.transcript.iter().try_for_each(|line| console.say(format!("  {line}")))?;
        console.say(if agent.problem.is_some() { "  failed" } else { "  passed" })?;
        problems
            .extend(agent.problem.map(|problem| format!("{} failed the check: {problem}", agent.strategy)));
    }
    check.warnings.iter().for_each(warn);
    if problems.is_empty() { Ok(()) } else { Err(Failure::input(problems.join("\n"))) }
}
