//! What an experiment played, as far as it is the same or differs between its sweep points.

use std::fmt::Display;

use super::markdown::{Page, name};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::scenario::Scenario;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::outline::FEW_VALUES;
use crate::scenario::setup::Setup;
use crate::text::{grouped, listed, number};

/// Conditions for [`Points::say`].
pub(super) const LIFE_CYCLE: &str = "under the life cycle";
pub(super) const PROCESS: &str = "under a standard update rule";
pub(crate) const SOMEWHERE: &str = "at some sweep points";

/// The sort of game that a command plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GameKind {
    Tournaments,
    Invasions,
    Duels,
}

/// Whose strategies play.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Players {
    Population,
    /// The population and a machine that is being evolved.
    WithCandidate,
    /// Bots that replace the population.
    Entries,
}

pub(crate) struct Model<'a> {
    pub results: &'a Results,
    pub scenario: Scenario,
    pub games: GameKind,
    pub players: Players,
    /// Whether the results are worked out from a matrix of payoffs, which duels give.
    pub rests_on_payoffs: bool,
    /// Whether those payoffs are measured in crowds instead, at every sweep point.
    pub measures_crowds: bool,
    /// Whether the scenario's process is solved as a Markov chain, so that it must be described even if it is not played.
    pub solves_process: bool,
    /// The sweep points as they were played, or enough of them to have all that differs.
    pub setups: Vec<Setup>,
    pub(super) covers_sweep: bool,
}

impl Model<'_> {
    /// The model of tournaments at every sweep point. `setups` gives some of those points.
    pub fn of_sweep(
        results: &Results,
        setups: impl FnOnce(&Scenario) -> Result<Vec<Setup>>,
    ) -> Result<Model<'_>> {
        let scenario = results.described_scenario()?;
        let (setups, games, players) = (setups(&scenario)?, GameKind::Tournaments, Players::Population);
        Ok(Model {
            results,
            scenario,
            games,
            players,
            rests_on_payoffs: false,
            measures_crowds: false,
            solves_process: false,
            setups,
            covers_sweep: true,
        })
    }

    /// The model of the one sweep point that the option `point` chose, or of all where the results have several.
    pub fn of_point(results: &Results, games: GameKind) -> Result<Model<'_>> {
        let (point, covers_sweep) = (results.count("--point") as u32, results.points() > 1);
        let mut model = Model::of_sweep(results, |own| match covers_sweep {
            true => own.representative_setups(),
            false => Ok(vec![own.setup(own.checked_point(point)?)?]),
        })?;
        model
            .setups
            .iter_mut()
            .filter(|_| games == GameKind::Invasions)
            .for_each(|setup| setup.rules.mutation = 0.0);
        Ok(Model { games, covers_sweep, ..model })
    }

    /// Has each tournament stop as soon as the option `measure` is decided, as it did in play.
    pub fn playing_for_measure(mut self) -> Self {
        for setup in &mut self.setups {
            let measure = setup.measure(&self.results.detail("measure").to_string());
            *setup = setup.clone().playing_for(measure.ok().as_slice());
        }
        self
    }

    /// The number of agents, if the one point is a crowd under a process. Such a crowd is just its founders.
    pub fn crowd_size(&mut self) -> Option<&mut u32> {
        let setup = &mut self.setups[0];
        (setup.process.is_some() && setup.space.is_none()).then_some(&mut setup.rules.capacity)
    }

    /// Whether some sweep point has a `[game]`.
    pub fn has_game(&self) -> bool {
        self.setups.iter().any(|setup| setup.game.is_some())
    }

    /// Whether the games were played by the methods of the first two releases.
    pub fn has_first_methods(&self) -> bool {
        self.setups[0].method_version == MethodVersion::First
    }

    /// One of the command's options or findings that is a count, with its thousands set apart.
    pub fn count(&self, detail: &str) -> String {
        match self.results.values_of(detail).len() {
            1 => grouped(self.results.count(detail)),
            _ => self.results.number_in_words(detail),
        }
    }

    /// An option or finding that is a number.
    pub fn number(&self, detail: &str) -> String {
        match self.results.values_of(detail).len() {
            1 => number(self.results.detail(detail).number().unwrap_or(f64::NAN)),
            _ => self.results.number_in_words(detail),
        }
    }

    /// An option or finding that is a name.
    pub fn name(&self, detail: &str) -> String {
        name(&self.results.detail(detail).to_string())
    }

    pub fn points(&self) -> Points<'_> {
        Points { setups: self.setups.iter().collect(), are_all: true }
    }

    /// The sweep points with tournaments or invasions, and so with a population.
    pub fn populations(&self) -> Option<Points<'_>> {
        self.points().having(|_| self.games != GameKind::Duels)
    }

    pub fn life_cycles(&self) -> Option<Points<'_>> {
        self.populations()?.having(|setup| setup.process.is_none())
    }

    pub fn processes(&self) -> Option<Points<'_>> {
        self.populations()?.having(|setup| setup.process.is_some())
    }
}

/// Some sweep points, at least one.
#[derive(Clone)]
pub(crate) struct Points<'a> {
    pub setups: Vec<&'a Setup>,
    /// Whether these are all of the sweep points that they were chosen from.
    are_all: bool,
}

impl<'a> Points<'a> {
    pub fn having(&self, holds: impl Fn(&Setup) -> bool) -> Option<Points<'a>> {
        let setups: Vec<&Setup> = self.setups.iter().copied().filter(|setup| holds(setup)).collect();
        (!setups.is_empty()).then_some(Points { are_all: setups.len() == self.setups.len(), setups })
    }

    pub fn any(&self, holds: impl Fn(&Setup) -> bool) -> bool {
        self.setups.iter().any(|setup| holds(setup))
    }

    /// The distinct values that `of` gives, in order, and at most one more than [`FEW_VALUES`].
    pub fn distinct<T: PartialEq>(&self, of: impl Fn(&'a Setup) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        for value in self.setups.iter().filter_map(|setup| of(setup)) {
            if found.len() <= FEW_VALUES && !found.contains(&value) {
                found.push(value);
            }
        }
        found
    }

    /// A setting's value, or its few values with the numbers in rising order. It is `None` if they are many.
    pub(super) fn few_values(&self, of: impl Fn(&Setup) -> Option<String>) -> Option<String> {
        let mut values = Some(self.distinct(of)).filter(|values| values.len() <= FEW_VALUES)?;
        let size = |value: &String| value.replace(',', "").parse().unwrap_or(f64::INFINITY);
        values.order_by(|a, b| size(a).total_cmp(&size(b)));
        Some(listed(values, "or"))
    }

    /// A setting's value or its few values, or else its `key`, which the design explains.
    pub fn some_value(&self, key: &str, of: impl Fn(&Setup) -> Option<String>) -> String {
        self.few_values(of).unwrap_or_else(|| format!("{} (varied)", name(key)))
    }

    pub fn value(&self, key: &str, of: impl Fn(&Setup) -> f64) -> String {
        self.some_value(key, |setup| Some(number(of(setup))))
    }

    /// A count with its `noun`. Many values name no key, since counts also follow from other keys than their own.
    pub fn counted(&self, noun: &str, of: impl Fn(&Setup) -> u32) -> String {
        match self.few_values(|setup| Some(grouped(of(setup)))) {
            Some(count) => format!("{count} {noun}{}", if count == "1" { "" } else { "s" }),
            None => format!("a varied number of {noun}s"),
        }
    }

    /// Says a sentence that holds for these sweep points, after the `condition` that sets them apart from any others.
    pub fn say(&self, page: &mut Page, condition: &str, sentence: impl Display) {
        match self.are_all {
            true => page.say(sentence),
            false => page.say(format_args!("{condition}, {sentence}")),
        }
    }

    /// Says each of the different sentences that `of` gives, each with its condition.
    pub fn say_each(&self, page: &mut Page, of: impl Fn(&Setup) -> Option<[&'static str; 2]>) {
        for both @ [condition, sentence] in self.distinct(&of) {
            self.having(|setup| of(setup) == Some(both))
                .inspect(|points| points.say(page, condition, sentence));
        }
    }
}
