//! Reading a strategy that is declared as a machine.

use std::collections::{BTreeMap, BTreeSet};

use super::field::or_default;
use super::game::{by_action, place_of};
use super::move_names::MoveNames;
use super::play::Play;
use super::tree::{Node, Value};
use crate::error::Result;
use crate::model::game::Outcome;
use crate::model::matrix_game::MixedStrategy;
use crate::model::strategy::machine::{CERTAIN, Machine, Odds, State, Transition};
use crate::order::IntoTree;
use crate::text::{advice, excerpt, fold};

/// The name of the state of a machine that declares none.
pub(super) const ONLY_STATE: &str = "always";

/// The most that odds may add up to, since thirds that are rounded up come to a little over 1.
pub(super) const MOST_ODDS: f64 = 1.0 + 2e-9;

pub(super) const ITEMS: [&str; 3] = ["rock", "paper", "scissors"];

/// Reads a machine's declaration. In a game of many actions, that gives a mixed strategy.
pub(super) fn read_play(table: &Node, moves: &MoveNames) -> Result<Play> {
    let [attack, defend, play, promise, states, start, memory, evolve, ..] = table.fields([
        "attack",
        "defend",
        "play",
        "promise",
        "states",
        "start",
        "memory",
        "evolve",
        "description",
        // A table with one of these two keys is no machine. They are listed so that a typo in them gets advice.
        "command",
        "python",
    ])?;
    let written: Vec<(&str, StateKeys)> = match (states, attack.or(defend).or(play).or(promise)) {
        (None, _) => vec![(ONLY_STATE, [attack, defend, play, promise, None])],
        (Some(_), Some(stray)) => return Err(stray.error("belongs in one of the strategy's states")),
        (Some(states), None) if !(1..=Machine::MOST_STATES).contains(&states.entries()?.len()) => {
            return Err(states.error(format!("a strategy has 1 to {} states", Machine::MOST_STATES)));
        }
        (Some(states), None) => {
            let keys = ["attack", "defend", "play", "promise", "on"];
            states
                .entries()?
                .iter()
                .map(|node| Ok((node.name()?, node.fields(keys)?)))
                .collect::<Result<_>>()?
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
            .map(|(name, keys)| read_state(name, *keys, &names, moves))
            .collect::<Result<_>>()?;
        return Ok(Play::Machine(Machine {
            states,
            start: start()?,
            shared,
            step,
            actions: moves.count() as u8,
        }));
    }
    let ([(_, keys @ [.., None])], None) = (&written[..], step) else {
        return Err(table.error(format!("{}, with fixed odds", needs_one_state(moves))));
    };
    let played = |odds: Vec<u32>| {
        let chances = odds.into_iter().map(|odds| f64::from(odds) / f64::from(CERTAIN));
        chances.enumerate().filter(|(_, chance)| *chance > 0.0).collect()
    };
    start().and_then(|_| Ok(Play::Mixed(MixedStrategy(read_moves(*keys, moves)?.map(played)))))
}

pub(super) fn needs_one_state(moves: &MoveNames) -> String {
    format!("in a game of {} actions a strategy has one state and no memory", moves.count())
}

/// A state's `attack`, `defend`, `play`, `promise` and `on`.
type StateKeys<'a> = [Option<&'a Node>; 5];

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

/// The odds of each move, as attacker and as defender.
fn read_moves([attack, defend, play, promise, _]: StateKeys, moves: &MoveNames) -> Result<[Vec<u32>; 2]> {
    match (play, promise) {
        (Some(play), _) if !moves.has_game() => {
            return Err(play.error(
                "needs a [game]; here the two roles have moves of their own, so set `attack` and `defend`",
            ));
        }
        (Some(play), _) if attack.and(defend).is_some() => {
            return Err(play.error("would have no effect, since `attack` and `defend` are both set"));
        }
        (_, Some(promise)) if moves.count() != 3 => {
            return Err(
                promise.error("would have no effect, since only code sees it, and code needs three actions")
            );
        }
        _ => {}
    }
    let of_role = |entry: Option<&Node>, role: usize| match entry.or(play) {
        Some(node) => read_odds(node, &moves.words(role), Spare::ToTheFirst),
        None => Ok(Spare::ToTheFirst.odds(moves.count())),
    };
    Ok([of_role(attack, 0)?, of_role(defend, 1)?])
}

fn read_state(
    name: &str,
    keys @ [.., promise, on]: StateKeys,
    names: &StateNames,
    moves: &MoveNames,
) -> Result<State> {
    let of_three = |odds: Vec<u32>| Odds(std::array::from_fn(|own| odds.get(own).copied().unwrap_or(0)));
    Ok(State {
        name: name.into(),
        moves: read_moves(keys, moves)?.map(of_three),
        promise: or_default(promise, Odds::UNIFORM, |node| {
            read_odds(node, &ITEMS, Spare::Evenly).map(of_three)
        })?,
        next: or_default(on, Default::default(), |on| read_transitions(on, names, moves))?,
    })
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
        return Err(table.error(format!("the odds add up to {total}, which is more than 1")));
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
