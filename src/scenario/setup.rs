//! One point of an experiment, resolved: all that a tournament needs but its replicate number.

use std::sync::Arc;

use super::catalogue::built_in;
use super::definition::Definition;
use super::measuring::Measuring;
use super::method_version::MethodVersion;
use super::process::{self, ProcessSettings};
use super::record::Record;
use super::space::SpaceSettings;
use crate::model::engine::{Rules, Stop};
use crate::model::process::Structure;
use crate::model::strategy::machine::Machine;

#[derive(Clone)]
pub(crate) struct Member {
    pub strategy: Arc<Definition>,
    pub count: u32,
}

#[derive(Clone)]
pub(crate) struct Setup {
    /// Under a process, the capacity is the number of agents.
    pub rules: Rules,
    pub process: Option<ProcessSettings>,
    pub stop: Stop,
    pub record: Record,
    pub measuring: Measuring,
    pub space: Option<SpaceSettings>,
    /// Sorted by folded name. A strategy's place here is its kind.
    pub population: Vec<Member>,
    pub method_version: MethodVersion,
}

impl Setup {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.population.iter().map(|member| member.strategy.name.as_str())
    }

    pub fn structure(&self) -> Structure {
        process::structure(self.space.as_ref(), &self.rules)
    }

    /// The point with only these strategies, in this order and number, and without mutation.
    ///
    /// Its seed comes from what is left, so the scenario's other strategies cannot change its games.
    pub fn narrowed(&self, counts: &[(usize, u32)]) -> Setup {
        let member = |&(place, count): &(usize, u32)| Member { count, ..self.population[place].clone() };
        let mut setup = Setup { population: counts.iter().map(member).collect(), ..self.clone() };
        setup.rules.mutation = 0.0;
        setup
    }

    /// The strategies whose odds are heritable.
    pub fn evolving(&self) -> impl Iterator<Item = (&str, &Machine)> {
        let machines =
            self.names().zip(&self.population).map(|(name, member)| (name, member.strategy.machine()));
        machines.filter_map(|(name, machine)| Some((name, machine.filter(|machine| machine.step.is_some())?)))
    }

    /// The machine that plays as the strategy at `place` does in so many `fights` between two newborn agents, if any.
    pub fn machine_in_duel(&self, place: usize, fights: u32) -> Option<&Machine> {
        let strategy = &self.population[place].strategy;
        // A learner is honest until it has had a fight in the same role, and roles alternate.
        let is_naive = strategy.learning().is_some() && fights <= 2;
        match is_naive && self.method_version > MethodVersion::First {
            true => built_in("angel")?.machine(),
            false => strategy.machine(),
        }
    }

    /// How many odds they have in all.
    pub fn traits(&self) -> usize {
        self.evolving().map(|(_, machine)| 6 * machine.states.len()).sum()
    }
}
