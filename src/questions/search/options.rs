//! The options of `search`.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::evolution::judge::Aim;
use crate::error::{Error, Result, option};
use crate::model::engine::Rules;
use crate::model::strategy::machine::Machine;
use crate::option_set::{OptionKind, OptionType, option_set};
use crate::runner::study::{MOST_SEARCHED_FIGHTS, Study, checked_count};
use crate::scenario::catalogue::built_ins;
use crate::scenario::readable::read_declaration;
use crate::text::{advice, decode, excerpt, fold, read_bytes};

const MOST_STATES: u32 = 64;
const MOST_GENERATIONS: u32 = 100_000;
const COUNT: u32 = 10;
const LARGEST_START: u64 = 4 << 20;

/// What a search makes as large as it can. It is written and parsed as on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Goal {
    /// The mean points a fight, over duels with each strategy.
    #[default]
    Points,
    /// The win rate, with its agents added to the founders.
    Win,
    /// The dominance, in the same tournaments.
    Dominance,
    /// The mean chance that one of its agents takes over a population of each strategy.
    Invade,
}

impl OptionType for Goal {
    const KIND: OptionKind = OptionKind::Text;
    const WORDS: &'static [&'static str] = &["points", "win", "dominance", "invade"];
}

impl Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal, Error> {
        serde_json::from_value(fold(text).into())
            .map_err(|_| Error::input("expected points, win, dominance or invade"))
    }
}

option_set! {
    /// The options of [`Experiment::search`](crate::Experiment::search). Start from `new` and change fields.
    #[derive(Clone, Debug)]
    pub struct SearchOptions {
        /// What to maximise: points, win, dominance or invade.
        pub goal: Goal => flag("goal", "GOAL").needed(),
        /// The sweep point to study, if the scenario has several. Sweep points are numbered as in runs.csv.
        pub point: Option<u32> => flag("point", "P"),
        /// For the goal `points`: the number of fights in a duel. The default is `rules.bouts` if the
        /// scenario sets that key or uses a standard process, and otherwise 200.
        pub fights: Option<u32> => flag("fights", "N"),
        /// For the goals `win` and `dominance`: how many agents of the candidate are added to the starting
        /// population. The default is 10.
        pub count: Option<u32> => flag("count", "N"),
        /// The maximum number of states in the machine. The default is 8.
        pub states: u32 = 8 => flag("states", "N"),
        /// The number of generations to evolve. The default is 200, or 20 with outside agents.
        pub generations: Option<u32> => flag("generations", "N"),
        /// A machine to start from: a strategy's name, or a .toml file that declares exactly one strategy.
        pub start: Option<String> => flag("start", "STRATEGY"),
    }
}

impl SearchOptions {
    /// The defaults, for this goal.
    pub fn new(goal: Goal) -> SearchOptions {
        SearchOptions { goal, ..Default::default() }
    }

    pub(super) fn checked(&self, study: &Study) -> Result<Aim> {
        checked_count("states", self.states, MOST_STATES)?;
        checked_count("generations", self.generations.unwrap_or(1), MOST_GENERATIONS)?;
        let count = checked_count("count", self.count.unwrap_or(COUNT), Rules::MOST_AGENTS)?;
        let idle = |name| {
            Err(Error::in_option(name, format!("it does not go with {} {}", option("goal"), self.goal)))
        };
        match self.goal {
            Goal::Points | Goal::Invade if self.count.is_some() => idle("count"),
            Goal::Points => {
                study.refuse_reputation(&format!("{} points", option("goal"))).and(study.refuse_events())?;
                Ok(Aim::Points { fights: study.fights(self.fights, MOST_SEARCHED_FIGHTS)? })
            }
            _ if self.fights.is_some() => idle("fights"),
            Goal::Win => Ok(Aim::Win { count }),
            Goal::Dominance => Ok(Aim::Dominance { count }),
            Goal::Invade => study.refuse_events().and(study.refuse_places()).map(|()| Aim::Invade),
        }
    }

    pub(super) fn start_in(&self, study: &Study) -> Result<Option<Machine>> {
        let Some(name) = &self.start else { return Ok(None) };
        if fold(name).ends_with(".toml") {
            let path = Path::new(name);
            let text = decode(&read_bytes(path, LARGEST_START)?, path)?;
            return read_declaration(name, &text, &study.setup.move_names()).map(Some);
        }
        let played =
            study.setup.population.iter().map(|member| &member.strategy).find(|own| own.folded == fold(name));
        let found = played
            .cloned()
            .or(study.scenario.declared_in(name, &study.setup)?)
            .or_else(|| study.setup.built_in(name)?.ok());
        let cause = match found {
            Some(strategy) if strategy.machine().is_some() => return Ok(strategy.machine().cloned()),
            Some(strategy) => format!(
                "{} is not a finite-state machine, so the search cannot change it",
                excerpt(&strategy.name)
            ),
            None => {
                let names = study.setup.names().chain(built_ins().iter().map(|own| own.name.as_str()));
                format!("unknown strategy `{}`; {}", excerpt(name), advice(name, names))
            }
        };
        Err(Error::in_option("start", cause))
    }
}
