//! Reading a strategy that is declared as a machine.

use std::collections::{BTreeMap, BTreeSet};

use super::declare::quoted;
use super::field::or_default;
use super::game::{by_action, place_of};
use super::move_names::{ITEMS, MoveNames};
use super::play::Play;
use super::tree::{Node, Value};
use crate::error::Result;
use crate::model::game::Outcome;
use crate::model::matrix_game::MixedStrategy;
use crate::model::strategy::machine::{CERTAIN, Condition, Machine, Odds, State, Transition};
use crate::order::IntoTree;
use crate::text::{advice, excerpt, fold};

/// The name of the state of a machine that declares none.
pub(super) const ONLY_STATE: &str = "always";

/// The most that odds may add up to, since thirds that are rounded up come to a little over 1.
pub(super) const MOST_ODDS: f64 = 1.0 + 2e-9;

/// The keys that say how a state plays.
pub(super) const MOVE_KEYS: [&str; 7] = [
    "attack",
    "defend",
    "play",
    "promise",
    Condition::Warned.key(),
    Condition::BothBad.key(),
    Condition::FoeBad.key(),
];

/// Reads a machine's declaration. In a game of many actions, that gives a mixed strategy.
pub(super) fn read_play(table: &Node, moves: &MoveNames) -> Result<Play> {
    // A table with `command` or `python` is no machine. Those are listed so that a typo in them gets advice.
    let others = ["states", "start", "memory", "evolve", "description", "cost", "norm", "command", "python"];
    table.refuse_unknown(&[&MOVE_KEYS[..], &others].concat())?;
    let [states, start, memory, evolve] = ["states", "start", "memory", "evolve"].map(|key| table.get(key));
    let written: Vec<(&str, &Node)> = match (states, MOVE_KEYS.iter().find_map(|key| table.get(key))) {
        (None, _) => vec![(ONLY_STATE, table)],
        (Some(_), Some(stray)) => return Err(stray.error("belongs in one of the strategy's states")),
        (Some(states), None) if !(1..=Machine::MOST_STATES).contains(&states.entries()?.len()) => {
            return Err(states.error(format!("a strategy has 1 to {} states", Machine::MOST_STATES)));
        }
        (Some(states), None) => {
            let keys = [&MOVE_KEYS[..], &["on"]].concat();
            let named = |node| Ok((Node::name(node)?, node.refuse_unknown(&keys).map(|()| node)?));
            states.entries()?.iter().map(named).collect::<Result<_>>()?
        }
    };
    let typed: Vec<&str> = written.iter().map(|(name, _)| *name).collect();
    let names = StateNames { folded: typed.iter().map(|name| fold(name)).collect(), typed };
    let start = || match start {
        None if written.len() == 1 => Ok(0),
        start => table.needs(start, "start").and_then(|start| names.find(start, start.text()?)),
    };
    let shared = or_default(memory, false, |node| node.choice(&[("per-foe", false), ("shared", true)]))?;
    let step = or_default(evolve, None, read_evolve)?;
    if moves.allows_machines() {
        let states = written
            .iter()
            .map(|(name, state)| read_state(name, state, &names, moves))
            .collect::<Result<_>>()?;
        return Ok(Play::Machine(Machine {
            states,
            start: start()?,
            shared,
            step,
            actions: moves.count() as u8,
        }));
    }
    let state = match (&written[..], step) {
        ([(_, state)], None) if state.get("on").is_none() => start().map(|_| *state)?,
        _ => return Err(table.error(format!("{}, with fixed odds", needs_one_state(moves)))),
    };
    if let Some(condition) =
        [Condition::BothBad, Condition::FoeBad].iter().find_map(|own| state.get(own.key()))
    {
        return Err(condition.error("needs [reputation], and so a game of two or three actions"));
    }
    let played = |odds: Vec<u32>| {
        let chances = odds.into_iter().map(|odds| f64::from(odds) / f64::from(CERTAIN));
        chances.enumerate().filter(|(_, chance)| *chance > 0.0).collect()
    };
    let [_, if_warned] = read_condition(state, Condition::Warned, moves)?;
    Ok(Play::Mixed(MixedStrategy {
        odds: read_moves(state, moves)?.map(played),
        if_warned: if_warned.map(played),
    }))
}

pub(super) fn needs_one_state(moves: &MoveNames) -> String {
    format!("in a game of {} actions a strategy has one state and no memory", moves.count())
}

struct StateNames<'a> {
    typed: Vec<&'a str>,
    folded: Vec<String>,
}

impl StateNames<'_> {
    fn find(&self, node: &Node, name: &str) -> Result<u16> {
        let missing =
            |_| node.error(format!("there is no state `{}`; {}", excerpt(name), advice(name, &self.typed)));
        self.folded.binary_search(&fold(name)).map(|index| index as u16).map_err(missing)
    }
}

fn read_evolve(node: &Node) -> Result<Option<u32>> {
    let [step] = match *node.value {
        Value::Bool(false) => return Ok(None),
        Value::Bool(true) => [None],
        Value::Table(_) => node.fields(["step"])?,
        _ => return Err(node.expected("true, false or a table like { step = 0.05 }")),
    };
    Ok(Some(billionths(or_default(step, 0.05, Node::probability)?)))
}

/// The odds of each move that a `table` names, as attacker and as defender.
fn read_roles(table: &Node, moves: &MoveNames) -> Result<[Option<Vec<u32>>; 2]> {
    let [attack, defend, play] = ["attack", "defend", "play"].map(|key| table.get(key));
    match play {
        Some(play) if !moves.has_game() => Err(play.error(
            "needs a [game]; here the two roles have moves of their own, so set `attack` and `defend`",
        )),
        Some(play) if attack.and(defend).is_some() => {
            Err(play.error("would have no effect, since `attack` and `defend` are both set"))
        }
        _ => {
            let of_role = |entry: Option<&Node>, role: usize| {
                entry.or(play).map(|node| read_odds(node, &moves.words(role), Spare::ToTheFirst)).transpose()
            };
            Ok([of_role(attack, 0)?, of_role(defend, 1)?])
        }
    }
}

/// The odds of each move of a `state`, as attacker and as defender.
fn read_moves(state: &Node, moves: &MoveNames) -> Result<[Vec<u32>; 2]> {
    let odds = read_roles(state, moves)?;
    if let Some(promise) = state.get("promise").filter(|_| moves.count() != 3) {
        return Err(
            promise.error("would have no effect, since only code sees it, and code needs three actions")
        );
    }
    Ok(odds.map(|odds| odds.unwrap_or_else(|| Spare::ToTheFirst.odds(moves.count()))))
}

/// The odds that a `state` has on a `condition`, for the roles that it names.
fn read_condition(state: &Node, condition: Condition, moves: &MoveNames) -> Result<[Option<Vec<u32>>; 2]> {
    let Some(table) = state.get(condition.key()) else { return Ok([None, None]) };
    // The roles of a `[game]` are alike, so its users seldom mean only one of them.
    let role = if moves.has_game() && condition != Condition::Warned { "play" } else { "defend" };
    let example = || format!("a table like {{ {role} = {} }}", quoted(moves.words(1)[1]));
    table.entries().map_err(|_| table.expected(example()))?;
    let [attack, ..] = table.fields(["attack", "defend", "play"])?;
    match (condition, attack, read_roles(table, moves)?) {
        (Condition::Warned, Some(attack), _) => {
            Err(attack.error("can never apply, since only defenders are warned"))
        }
        (.., [None, None]) => Err(table.error(format!("names no move; write {}", example()))),
        (Condition::Warned, _, [_, defence]) => Ok([None, defence]),
        (.., odds) => Ok(odds),
    }
}

fn read_state(name: &str, state: &Node, names: &StateNames, moves: &MoveNames) -> Result<State> {
    let of_three = |odds: Vec<u32>| Odds(std::array::from_fn(|own| odds.get(own).copied().unwrap_or(0)));
    let mut read = State::new(name, read_moves(state, moves)?.map(of_three));
    for condition in Condition::ALL {
        read.conditions[condition as usize] =
            read_condition(state, condition, moves)?.map(|odds| odds.map(of_three));
    }
    read.promise = or_default(state.get("promise"), read.promise, |node| {
        read_odds(node, &ITEMS, Spare::Evenly).map(of_three)
    })?;
    read.next = or_default(state.get("on"), read.next, |on| read_transitions(on, names, moves))?;
    Ok(read)
}

fn billionths(probability: f64) -> u32 {
    (probability * f64::from(CERTAIN)).round() as u32
}

/// The odds in these entries of `table`, and what is left over.
fn read_shares<'a>(
    table: &Node,
    entries: impl IntoIterator<Item = Option<&'a Node>>,
) -> Result<(Vec<u32>, u32)> {
    let shares: Vec<f64> =
        entries.into_iter().map(|entry| or_default(entry, 0.0, Node::probability)).collect::<Result<_>>()?;
    let total: f64 = shares.iter().sum();
    if total > MOST_ODDS {
        let total = (total * 1e9).round() / 1e9;
        return Err(table.error(format!("the probabilities add up to {total}, which is more than 1")));
    }
    let mut left = CERTAIN;
    let take = |share: f64| {
        let taken = billionths(share).min(left);
        left -= taken;
        taken
    };
    Ok((shares.into_iter().map(take).collect(), left))
}

/// Where the odds go that a table leaves over.
#[derive(Clone, Copy, PartialEq)]
enum Spare {
    ToTheFirst,
    Evenly,
}

impl Spare {
    /// The odds of so many `choices`, if all are left over.
    fn odds(self, choices: usize) -> Vec<u32> {
        let each = if self == Spare::Evenly { CERTAIN / choices as u32 } else { 0 };
        with_the_rest_first(vec![each; choices])
    }
}

fn with_the_rest_first(mut odds: Vec<u32>) -> Vec<u32> {
    odds[0] = CERTAIN - odds[1..].iter().sum::<u32>();
    odds
}

/// Reads one of the `words`, `uniform`, or a table of odds.
fn read_odds(node: &Node, words: &[&str], spare: Spare) -> Result<Vec<u32>> {
    if !matches!(*node.value, Value::Table(_)) {
        let choices = [words, &["uniform"]].concat();
        return match place_of(&node.show(), &choices).ok_or_else(|| node.unknown_word(&choices))? {
            uniform if uniform == words.len() => Ok(Spare::Evenly.odds(words.len())),
            only => Ok((0..words.len()).map(|own| CERTAIN * u32::from(own == only)).collect()),
        };
    }
    let (shares, left) = read_shares(node, by_action(node, words)?)?;
    let with_spare =
        |(share, spare): (u32, u32)| share + (u64::from(left) * u64::from(spare) / u64::from(CERTAIN)) as u32;
    Ok(with_the_rest_first(shares.into_iter().zip(spare.odds(words.len())).map(with_spare).collect()))
}

fn read_transitions(on: &Node, names: &StateNames, moves: &MoveNames) -> Result<[[Transition; 9]; 2]> {
    let plain = |key: &str| fold(key).replace(' ', "").replace('_', "-");
    let fitting: Vec<Vec<String>> =
        (0..18).map(|fight| moves.fitting_keys(fight).iter().map(|key| plain(key)).collect()).collect();
    // Payoffs may leave no fight with some outcome, and a sweep over them must not fail there.
    let outcomes = [Outcome::Won, Outcome::Lost, Outcome::Tied].map(Outcome::name);
    let known = || fitting.iter().flatten().map(String::as_str).chain(outcomes);
    let mut rules = BTreeMap::new();
    for entry in on.entries()? {
        let key = plain(&entry.label.folded);
        if !known().any(|own| own == key) {
            let keys: BTreeSet<&str> =
                known().filter(|own| !own.contains(':') || key.contains(':')).into_tree();
            return Err(entry.error(format!("no fight fits this key; {}", advice(&key, keys))));
        }
        if rules.insert(key, read_transition(entry, names)?).is_some() {
            return Err(entry.error("is given twice"));
        }
    }
    let decide =
        |fight: usize| fitting[fight].iter().find_map(|key| rules.get(key)).cloned().unwrap_or_default();
    Ok([0, 9].map(|role| std::array::from_fn(|moves| decide(role + moves))))
}

fn read_transition(node: &Node, names: &StateNames) -> Result<Transition> {
    match &*node.value {
        Value::Text(state) => Ok(vec![(names.find(node, state)?, CERTAIN)]),
        Value::Table(entries) => {
            let (odds, _) = read_shares(node, entries.iter().map(Some))?;
            let target = |entry: &Node| names.find(entry, &entry.label.name);
            entries.iter().zip(odds).map(|(entry, odds)| Ok((target(entry)?, odds))).collect()
        }
        _ => Err(node.expected("a state, or a table of states and odds")),
    }
}
