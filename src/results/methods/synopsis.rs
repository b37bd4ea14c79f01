//! The section "Summary": one paragraph that can go into a paper, with the rest of the methods as its supplement.

use super::markdown::{Page, name, plain};
use super::model::{GameKind, Model, Players};
use super::particulars::particulars;
use crate::model::process::Rule;
use crate::results::metadata::Metadata;
use crate::scenario::setup::Setup;
use crate::scenario::space::Layout;
use crate::text::{counted, grouped, listed, number};

const MOST_WORDS: usize = 200;

/// More names than this are counted, and not listed.
const MOST_NAMES: usize = 8;

/// Writes the summary. `outcome` says what the question measured, and how precisely.
pub(super) fn synopsis(model: &Model, purpose: &str, outcome: &str, page: &mut Page) {
    let sentences = |is_brief: bool| {
        let first = [format!("We used an agent-based model to find {purpose}."), game(model, is_brief)];
        let last = [design(model, is_brief), outcome.into(), software(&model.results.metadata)];
        let middle = [population(model), dynamics(model), extras(model, is_brief)];
        first.into_iter().chain(middle).chain(last).filter(|own| !own.is_empty()).collect::<Vec<_>>()
    };
    let words =
        |sentences: &[String]| sentences.iter().map(|own| own.split_whitespace().count()).sum::<usize>();
    let mut kept =
        Some(sentences(false)).filter(|own| words(own) <= MOST_WORDS).unwrap_or_else(|| sentences(true));
    // Only a design that mixes many models is still too long. It keeps its purpose, its statistics and its software.
    while words(&kept) > MOST_WORDS {
        kept.remove(kept.len().saturating_sub(4));
    }
    for sentence in particulars(model) {
        if words(&kept) + sentence.split_whitespace().count() <= MOST_WORDS {
            kept.insert(kept.len().saturating_sub(2), sentence);
        }
    }
    kept.iter().for_each(|sentence| page.say(sentence));
}

pub(crate) fn software(Metadata { rockbluff_version, shape, scenario, .. }: &Metadata) -> String {
    let seed = if scenario.is_null() { String::new() } else { format!(", with seed {}", shape.seed) };
    format!("The software was rockbluff {}{seed}. The supplement has the details.", plain(rockbluff_version))
}

/// Some names as a list, or None if they are too many or too long for one.
fn few_names(names: &[String], is_brief: bool) -> Option<String> {
    (!is_brief && names.len() <= MOST_NAMES).then(|| listed(names.iter().map(|own| name(own)), "and"))
}

fn game(model: &Model, is_brief: bool) -> String {
    let games = model.points().distinct(|setup| {
        Some(match setup.matrix_game() {
            None => "rock-paper-scissors in which the attacker first promises an item and may lie".into(),
            Some(game) => match few_names(&game.actions, is_brief) {
                Some(actions) => format!("a symmetric two-player game with the actions {actions}"),
                None => "a symmetric two-player matrix game".into(),
            },
        })
    });
    let strategies = model.results.strategies();
    let strategies = match few_names(strategies, is_brief) {
        Some(names) if strategies.len() == 1 => format!("the strategy {names}"),
        Some(names) => format!("the strategies {names}"),
        None => format!("{} strategies", grouped(strategies.len() as u64)),
    };
    let candidate = if model.players == Players::WithCandidate { ", and an evolving candidate" } else { "" };
    format!("Agents played {}. They used {strategies}{candidate}.", listed(games, "or"))
}

fn population(model: &Model) -> String {
    let Some(points) = model.populations() else { return String::new() };
    let places = points.distinct(|setup| {
        Some(match setup.space.as_ref().map(|space| &space.layout) {
            None => "was well mixed",
            Some(Layout::Lattice { .. }) => "lived on a periodic square lattice",
            Some(Layout::SmallWorld { .. }) => "lived on a Watts–Strogatz graph",
            Some(Layout::ScaleFree { .. }) => "lived on a Barabási–Albert graph",
            Some(Layout::Listed { .. }) => "lived on a given network",
        })
    });
    let limit = if model.life_cycles().is_some() { "at most " } else { "" };
    let agents = points.counted("agent", |setup| setup.rules.capacity);
    format!("The population of {limit}{agents} {}.", listed(places.into_iter().map(String::from), "or"))
}

fn dynamics(model: &Model) -> String {
    let life_cycle = model.life_cycles().map(|points| {
        let spawn = points.some_value("rules.spawn_points", |setup| Some(grouped(setup.rules.spawn_points)));
        let age = if points.any(|setup| setup.rules.max_age.is_some()) { " or of old age" } else { "" };
        format!("gained or lost points in each fight, reproduced at {spawn} points and died at 0{age}")
    });
    let process = model.processes().map(|points| {
        let rules = points.distinct(|setup| {
            Some(match setup.process?.update.rule {
                Rule::Moran => "Moran birth–death",
                Rule::DeathBirth => "death–birth",
                Rule::Fermi => "Fermi",
                Rule::WrightFisher => "Wright–Fisher",
                Rule::ImitateBest => "imitate-the-best",
            })
        });
        let selection =
            |setup: &Setup| setup.process.map(|own| own.update).filter(|own| own.rule != Rule::ImitateBest);
        let strength = points.having(|setup| selection(setup).is_some()).map_or(String::new(), |points| {
            let value =
                points.some_value("process.selection", |setup| Some(number(selection(setup)?.selection)));
            format!(" with selection strength {value}")
        });
        format!("were updated by the {} rule{strength}", listed(rules.into_iter().map(String::from), "or"))
    });
    match (life_cycle, process) {
        (Some(life_cycle), Some(process)) => format!("Agents either {life_cycle}, or {process}."),
        (Some(only), None) | (None, Some(only)) => format!("Agents {only}."),
        (None, None) => String::new(),
    }
}

/// The parts of the model that are off by default.
fn extras(model: &Model, is_brief: bool) -> String {
    let (points, has_population) = (model.points(), model.games != GameKind::Duels);
    let valued = |words: &str, of: fn(&Setup) -> f64, default: f64| {
        points.any(|setup| of(setup) != default).then(|| {
            match points.few_values(|setup| Some(number(of(setup)))) {
                Some(values) if !is_brief => format!("{words} ({values})"),
                _ => words.into(),
            }
        })
    };
    let named = |words: &str, holds: fn(&Setup) -> bool| points.any(holds).then(|| words.to_owned());
    let of_populations = [
        valued("mutation", |setup| setup.rules.mutation, 0.0),
        valued("migration", |setup| setup.space.as_ref().map_or(0.0, |own| own.migration), 0.0),
        valued("repeated fights in each meeting", |setup| setup.rules.bouts.into(), 1.0),
        named("heritable probabilities of moves", |setup| setup.evolving().next().is_some()),
        named("scheduled interventions", |setup| !setup.events.is_empty()),
    ];
    let parts = [valued("execution errors", |setup| setup.rules.noise, 0.0)].into_iter();
    let parts = parts.chain(of_populations.into_iter().filter(|_| has_population)).chain([
        named("public reputations", |setup| setup.rules.reputation.is_some_and(|own| !own.is_private)),
        named("private reputations", |setup| setup.rules.reputation.is_some_and(|own| own.is_private)),
        named("detection of cheating", |setup| setup.rules.detection.is_some()),
        named("costs of strategies", |setup| setup.greatest_cost() > 0.0),
    ]);
    let parts: Vec<String> = parts.flatten().collect();
    if parts.is_empty() { String::new() } else { format!("The model included {}.", listed(parts, "and")) }
}

fn design(model: &Model, is_brief: bool) -> String {
    let (points, keys) = (model.results.points(), model.results.keys());
    match few_names(&keys, is_brief) {
        _ if points < 2 => String::new(),
        Some(keys) => {
            format!("We varied {keys} over {}.", counted(points, "setting")).replace("`case`", "the case")
        }
        None => format!("We studied {}.", counted(points, "setting")),
    }
}

/// How many tournaments each setting had and how long they lasted, as the start of a sentence.
pub(crate) fn tournaments(model: &Model) -> String {
    let rounds = model.points().counted("round", |setup| setup.stop.rounds);
    let each = if model.results.points() > 1 { "At each setting we" } else { "We" };
    let runs = model.results.metadata.replicates_in_words().replace("replicate", "independent run");
    format!("{each} made {runs} of at most {rounds}")
}

/// The measure that the option `measure` names, in words that need no manual.
pub(crate) fn measure_in_words(model: &Model) -> String {
    let measure = model.results.detail("measure").to_string();
    let Some((quantity, subject)) = measure.split_once('.') else {
        // The names of the two rates suit only the game of promises.
        return match measure.ends_with("_rate") && model.has_game() {
            true => name(&measure),
            false => plain(&measure.replace('_', " ")),
        };
    };
    let quantity = match quantity {
        "dominance" => "dominance (share over time)",
        "share" => "final share",
        "win" => "win rate",
        other => other,
    };
    format!("{} of {}", plain(quantity), name(subject))
}
