//! The units and the limits of tournaments that have reputations, costs or events.

use super::definition::Definition;
use super::events::Phase;
use super::setup::Member;
use super::setup::Setup;
use super::space::Layout;

use crate::error::{Error, Result};
use crate::model::engine::{Rules, most_fights_in_arena};
use crate::model::process::{Aggregate, Fitness, UpdateSettings};
use crate::model::trust::Reputation;
use crate::text::{excerpt, grouped, number, significant};
use std::sync::Arc;

impl Setup {
    /// The sweep point with one agent of each of these two strategies as its population.
    pub fn with_pair(&self, pair: [Arc<Definition>; 2]) -> Result<Setup> {
        for strategy in &pair {
            let fits = strategy.check_game(&self.rules.points, &self.move_names());
            fits.map_err(|cause| Error::input(format!("{} {cause}", excerpt(&strategy.name))))?;
        }
        let mut setup =
            Setup { population: pair.map(|strategy| Member { strategy, count: 1 }).into(), ..self.clone() };
        setup.choose_units();
        Ok(setup)
    }

    /// Makes the unit of points fine enough for the costs, and for the payoffs that events bring.
    pub(super) fn choose_units(&mut self) {
        let mut amounts: Vec<f64> =
            self.strategies().map(|strategy| strategy.cost).filter(|&cost| cost > 0.0).collect();
        for Phase { rules: Rules { points, .. }, .. } in self.events.iter().flat_map(|event| &event.phase) {
            amounts.extend(
                points.entries().flat_map(|(_, gains)| gains).map(|units| points.to_points(units.into())),
            );
        }
        if !amounts.is_empty() {
            self.rules.fineness = self.rules.fineness_for(&amounts);
        }
    }

    /// The most fights that one agent can have in a round of the ring or of a space.
    fn most_fights_in_a_round(&self) -> f64 {
        let meetings = match self.layout() {
            None => 2,
            Some(Layout::Lattice { .. } | Layout::Listed { .. }) => self.degrees().end() + 1,
            Some(_) => self.rules.capacity,
        };
        f64::from(meetings) * f64::from(self.rules.bouts)
    }

    /// The most units that one fight can add or take away.
    fn largest_gain(&self) -> f64 {
        let [least, most] = self.range_of_gains();
        least.abs().max(most.abs()) * self.rules.units_in_a_point()
    }

    /// Refuses more opinions than can be held, and costs that are out of all proportion to the payoffs.
    pub fn check_limits(&self) -> Result<()> {
        self.check_phase()?;
        self.later_phases().try_for_each(|(round, phase)| {
            phase
                .check_phase()
                .and_then(|()| phase.check_units())
                .map_err(|error| error.within(format_args!("from round {round}")))
        })
    }

    /// Refuses the payoffs of a later phase if the units of the start cannot count them.
    fn check_units(&self) -> Result<()> {
        let Rules { points, fineness, .. } = self.rules;
        let is_lost = |units: i32| {
            (f64::from(units) * fineness - (f64::from(units) * fineness).round()).abs()
                > 1e-6 * self.largest_gain()
        };
        let is_too_small = points.entries().flat_map(|(_, gains)| gains).any(is_lost);
        match self.has_fights() && (is_too_small || self.largest_gain() > Rules::MOST_GAIN) {
            true => Err(Error::input(
                "the payoffs differ too much in size from the others to be counted beside them",
            )),
            false => Ok(()),
        }
    }

    fn check_phase(&self) -> Result<()> {
        let Rules { reputation, capacity, .. } = self.rules;
        if reputation.is_some_and(|own| own.is_private) && capacity > Reputation::MOST_PRIVATE_AGENTS {
            let [agents, most] = [capacity, Reputation::MOST_PRIVATE_AGENTS].map(grouped);
            return Err(Error::input(format!(
                "private opinions have a limit of {most} agents, but there is room for {agents}"
            )));
        }
        if self.greatest_cost() > 0.0 && self.has_fights() && self.largest_gain() > Rules::MOST_GAIN {
            return Err(Error::input(format!(
                "a cost of {} is too large to be counted beside payoffs so small",
                number(self.greatest_cost())
            )));
        }
        self.fought_process()
            .map_or(Ok(()), |process| self.check_fights(process.update, process.fight_rounds))
    }

    /// Refuses an `update` rule that cannot take its payoffs from so many `rounds` of fights.
    pub fn check_fights(&self, update: UpdateSettings, rounds: u32) -> Result<()> {
        let (in_a_round, most) = (self.most_fights_in_a_round(), most_fights_in_arena(self.largest_gain()));
        if in_a_round * f64::from(rounds) > most {
            return Err(Error::input(format!(
                "an agent could have more than the limit of {} fights before an update; lower rules.bouts or process.fight_rounds",
                grouped(most as u64)
            )));
        }
        let least = self.range_of_gains()[0] * if update.payoff == Aggregate::Sum { in_a_round } else { 1.0 };
        if update.rule.uses_fitness()
            && update.fitness == Fitness::Linear
            && update.linear_fitness(least) < 0.0
        {
            return Err(Error::input(format!(
                "linear fitness could be negative, since fights can give a payoff of {}; lower process.selection to {}, or \
                 use exponential fitness",
                number(least),
                significant(0.995 / (1.0 - least), 3)
            )));
        }
        Ok(())
    }
}
