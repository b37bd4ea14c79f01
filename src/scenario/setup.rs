//! One sweep point of an experiment, resolved: all that a tournament needs but its replicate number.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::catalogue::{Fitting, built_in_under};
use super::definition::Definition;
use super::events::ScenarioEvent;
use super::game::NamedGame;
use super::method_version::MethodVersion;
use super::move_names::MoveNames;
use super::record::Record;
use super::space::{Layout, SpaceSettings};
use crate::model::engine::{Graph, Rules, Stop};
use crate::model::matrix_game::MatrixGame;
use crate::model::process::{Fitness, Structure, UpdateSettings};
use crate::model::strategy::machine::{Machine, Odds};

#[derive(Clone)]
pub(crate) struct Member {
    pub strategy: Arc<Definition>,
    pub count: u32,
}

/// `[process]`: a standard process in place of the life cycle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProcessSettings {
    pub update: UpdateSettings,
    /// The duels that each side opens where payoffs are measured, or None to choose by their cost.
    pub duels: Option<u32>,
    /// The rounds of fights before each update, where there are reputations.
    pub fight_rounds: u32,
}

impl ProcessSettings {
    pub fn has_linear_fitness(&self) -> bool {
        self.update.rule.uses_fitness() && self.update.fitness == Fitness::Linear
    }
}

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    /// The members' folded names. A sweep point need not have them all.
    pub members: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Precision {
    /// The wanted half-width of an interval.
    pub within: f64,
    /// The measures' names as typed. A sweep point need not have them all.
    pub(super) measures: Vec<String>,
}

/// `[measure]`, `[groups]` and `[precision]`: what is measured of each tournament, and how precisely.
#[derive(Clone)]
pub(crate) struct Measuring {
    /// The first round of the window, which ends at `rounds`.
    pub from_round: u32,
    pub groups: Vec<Group>,
    pub precision: Option<Precision>,
}

#[derive(Clone)]
pub(crate) struct Setup {
    /// The rules. Under a process, their capacity is the number of agents.
    pub rules: Rules,
    /// The `[game]`, if one replaces the game of promises.
    pub game: Option<Arc<NamedGame>>,
    pub process: Option<ProcessSettings>,
    pub stop: Stop,
    pub record: Record,
    pub measuring: Measuring,
    pub space: Option<SpaceSettings>,
    /// The strategies, sorted by folded name. A strategy's index here is its kind.
    pub population: Vec<Member>,
    /// The events, in the order in which they happen.
    pub events: Arc<[ScenarioEvent]>,
    pub method_version: MethodVersion,
}

impl Setup {
    pub(super) fn strategies(&self) -> impl Iterator<Item = &Definition> {
        self.population.iter().map(|member| &*member.strategy)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.population.iter().map(|member| member.strategy.name.as_str())
    }

    /// The process, if it gets its payoffs from fights. With reputations there is no matrix of payoffs.
    pub fn fought_process(&self) -> Option<ProcessSettings> {
        self.process.filter(|_| self.rules.reputation.is_some())
    }

    /// Whether tournaments are played fight by fight.
    pub fn has_fights(&self) -> bool {
        self.process.is_none() || self.rules.reputation.is_some()
    }

    /// What the two strategies of a `pair` earn a fight, from the `points` that they make before their costs.
    pub fn after_costs(&self, pair: [usize; 2], points: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|side| points[side] - self.population[pair[side]].strategy.cost)
    }

    pub fn greatest_cost(&self) -> f64 {
        self.strategies().map(|strategy| strategy.cost).fold(0.0, f64::max)
    }

    /// The least and the most that a side can get from one fight, after costs.
    pub fn range_of_gains(&self) -> [f64; 2] {
        let points = self.rules.points;
        let gains: Vec<f64> = match self.matrix_game() {
            Some(game) => game.payoffs.concat(),
            None => points
                .entries()
                .flat_map(|(_, gains)| gains)
                .map(|units| points.to_points(units.into()))
                .collect(),
        };
        let [least, most] = gains
            .into_iter()
            .fold([f64::MAX, f64::MIN], |[least, most], own| [least.min(own), most.max(own)]);
        [least - self.greatest_cost(), most]
    }

    pub fn matrix_game(&self) -> Option<&MatrixGame> {
        self.game.as_ref().map(|game| &game.matrix)
    }

    pub fn move_names(&self) -> MoveNames {
        MoveNames::new(self.matrix_game(), &self.rules.points)
    }

    /// The built-in strategy of this name, as it plays the sweep point's game.
    pub fn built_in(&self, name: &str) -> Option<Fitting> {
        built_in_under(name, &self.rules.points, &self.move_names())
    }

    /// What the two strategies at these places earn from each other, if the game has too many actions for fights.
    pub fn mixed_payoffs(&self, pair: [usize; 2]) -> Option<[f64; 2]> {
        let [own, foe] = pair.map(|place| self.population[place].strategy.mixed());
        let (game, own, foe) = (self.matrix_game()?, own?, foe?);
        let warning = |action| self.rules.detection.unwrap_or_default().chance(action);
        Some(self.after_costs(
            pair,
            [[own, foe], [foe, own]].map(|both| game.expected(both, self.rules.noise, warning)),
        ))
    }

    pub(super) fn layout(&self) -> Option<&Layout> {
        self.space.as_ref().map(|space| &space.layout)
    }

    pub fn structure(&self) -> Structure {
        match self.layout() {
            None => Structure::Crowd(self.rules.capacity),
            Some(&Layout::Lattice { width, height, neighbours }) => {
                Structure::Lattice { width, height, neighbours }
            }
            Some(_) => Structure::Graph(self.rules.capacity),
        }
    }

    /// The fewest and the most neighbours of an agent, as far as that is known before a graph is generated.
    pub(super) fn degrees(&self) -> RangeInclusive<u32> {
        match self.layout() {
            None => self.rules.capacity - 1..=self.rules.capacity - 1,
            Some(Layout::Listed { graph, .. }) => graph.degrees(),
            // On a torus less than three cells wide, some neighbours are the same cell.
            Some(&Layout::Lattice { width, height, neighbours }) => {
                Graph::lattice(width.min(3), height.min(3), neighbours).degrees()
            }
            // Some agent has at least so many neighbours.
            Some(&Layout::SmallWorld { neighbours, .. }) => neighbours..=neighbours,
            Some(&Layout::ScaleFree { links, .. }) => links..=links,
        }
    }

    /// The mean number of an agent's neighbours, which is the same in every graph that may be generated.
    pub(super) fn mean_degree(&self) -> f64 {
        let edges = match self.layout() {
            Some(Layout::Listed { graph, .. }) => graph.edges(),
            Some(&Layout::ScaleFree { nodes, links }) => u64::from(links) * u64::from(nodes - links),
            _ => return (*self.degrees().end()).into(),
        };
        2.0 * edges as f64 / f64::from(self.rules.capacity)
    }

    /// The sweep point with only these strategies, in this order and number, and without mutation, events or chosen
    /// places.
    ///
    /// Its seed comes from what is left, so the scenario's other strategies cannot change its games.
    pub fn narrowed(&self, counts: &[(usize, u32)]) -> Setup {
        let member = |&(place, count): &(usize, u32)| Member { count, ..self.population[place].clone() };
        let mut setup = Setup { population: counts.iter().map(member).collect(), ..self.clone() };
        (setup.rules.mutation, setup.events) = (0.0, Arc::default());
        setup.space.iter_mut().for_each(|space| space.start = None);
        setup
    }

    /// The strategies whose odds are heritable.
    pub fn evolving(&self) -> impl Iterator<Item = (&str, &Machine)> {
        let machines = self.strategies().filter_map(|own| Some((own.name.as_str(), own.machine()?)));
        machines.filter(|(_, machine)| machine.step.is_some())
    }

    /// The machine that plays as the strategy at `place` does in so many `fights` between two newborn agents, if any.
    pub fn machine_in_duel(&self, place: usize, fights: u32) -> Option<&Machine> {
        let strategy = &self.population[place].strategy;
        // A learner makes the first move until it has had a fight in the same role, and roles alternate.
        static NAIVE: LazyLock<[Machine; 2]> =
            LazyLock::new(|| [2, 3].map(|actions| Machine::memoryless("", [Odds::FIRST; 2], actions)));
        let is_naive = strategy.learning().is_some() && fights <= 2;
        match is_naive && self.method_version > MethodVersion::First {
            true => Some(&NAIVE[usize::from(self.rules.points.actions) - 2]),
            false => strategy.machine(),
        }
    }

    /// The number of heritable odds of all evolving strategies.
    pub fn traits(&self) -> usize {
        self.evolving().map(|(_, machine)| 6 * machine.states.len()).sum()
    }
}
