//! Refusing linear fitness that could be negative.

use std::ops::RangeInclusive;

use super::definition::Definition;
use super::setup::Setup;
use super::tree::Node;
use crate::error::{Cancel, Error, Result};
use crate::model::process::Process;
use crate::model::theory::duel::ExactDuel;

impl Setup {
    /// The sweep point's process on these `payoffs`, by strategy and foe, if there is a process.
    pub fn process_on(&self, payoffs: &[Vec<f64>]) -> Option<Process> {
        Some(Process::new(
            self.process?.update,
            payoffs,
            self.rules.mutation,
            self.structure(),
            self.migration(),
        ))
    }

    /// A meeting, as the duel whose expected points are a process's payoffs.
    pub fn meeting(&self) -> ExactDuel {
        ExactDuel {
            points: self.rules.points,
            noise: self.rules.noise,
            detection: self.rules.detection.unwrap_or_default(),
            fights: self.rules.bouts,
        }
    }

    /// Refuses linear fitness that could be negative. `degrees` are those of the graph, if one was generated.
    pub fn check_fitness(&self, process: &Process, degrees: Option<RangeInclusive<u32>>) -> Result<()> {
        let degrees = degrees.unwrap_or_else(|| self.degrees());
        let Some(worst) = process.negative_fitness(degrees) else { return Ok(()) };
        let [own, foe] = [worst.strategy, worst.foe].map(|place| &self.population[place].strategy.name);
        // The selection is rounded down, so that the advice can be followed.
        let scale = 10f64.powi(2 - worst.most_selection.log10().floor() as i32);
        let (payoff, most) =
            ((worst.payoff * 1e6).round() / 1e6, (worst.most_selection * scale + 1e-9).floor() / scale);
        Err(Error::input(format!(
            "linear fitness could be negative, since {own} has a payoff of {payoff} among neighbours that are all \
             {foe}; lower process.selection to {most}, or use exponential fitness"
        )))
    }
}

/// Checks fitness where payoffs are quick to compute. Other sweep points are checked once their payoffs are known.
pub(super) fn check_early(root: &Node, setup: &Setup) -> Result<()> {
    check_phase(root, setup)?;
    setup.later_phases().try_for_each(|(round, phase)| {
        check_phase(root, &phase)
            .map_err(|error| error.reworded(|text| format!("{text}\n  from round {round}, after an event")))
    })
}

fn check_phase(root: &Node, setup: &Setup) -> Result<()> {
    if setup.population.is_empty()
        || setup.has_fights()
        || !setup.process.is_some_and(|process| process.has_linear_fitness())
    {
        return Ok(());
    }
    // No payoff is below the worst outcome of a fight, which settles weak selection without any duel.
    let [least, _] = setup.range_of_gains();
    let worst = setup.process_on(&[vec![least]]);
    if worst.is_some_and(|process| process.negative_fitness(setup.degrees()).is_none()) {
        return Ok(());
    }
    if !setup.strategies().all(Definition::is_small_machine) {
        return Ok(());
    }
    let count = setup.population.len();
    let (mut payoffs, cancel) = (vec![vec![0.0; count]; count], Cancel::default());
    for pair @ [own, foe] in (0..count).flat_map(|own| (own..count).map(move |foe| [own, foe])) {
        let found = match pair.map(|place| setup.population[place].strategy.machine()) {
            [Some(own), Some(foe)] => setup
                .meeting()
                .expected([own, foe], &cancel)?
                .map(|found| setup.after_costs(pair, found.points)),
            _ => setup.mixed_payoffs(pair),
        };
        let Some(points) = found else { return Ok(()) };
        [payoffs[own][foe], payoffs[foe][own]] = points;
    }
    let Some(process) = setup.process_on(&payoffs) else { return Ok(()) };
    let node = root.get("process").and_then(|table| table.get("selection").or(table.get("fitness")));
    setup.check_fitness(&process, None).map_err(|error| node.unwrap_or(root).error(error))
}
