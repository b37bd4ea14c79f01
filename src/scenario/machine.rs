//! Reading a strategy that is declared as a machine.

use std::collections::{BTreeMap, BTreeSet};

use super::field::or_default;
use super::tree::{Node, Value};
use crate::error::Result;
use crate::model::game::{MOVES, Outcome};
use crate::model::strategy::machine::{CERTAIN, Machine, Odds, State, Transition};
use crate::order::IntoTree;
use crate::text::{advice, excerpt, fold};

/// The name of the state of a machine that declares none.
pub(super) const ONLY_STATE: &str = "always";

/// The most that odds may add up to, since thirds that are rounded up come to a little over 1.
pub(super) const MOST_ODDS: f64 = 1.0 + 2e-9;

pub(super) const ITEMS: [&str; 3] = ["rock", "paper", "scissors"];

pub(super) fn read_machine(table: &Node) -> Result<Machine> {
    let [attack, defend, promise, states, start, memory, evolve, ..] = table.fields([
        "attack",
        "defend",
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
    let names: Vec<&str> = match states {
        None => vec![ONLY_STATE],
        Some(states) => states.entries()?.iter().map(Node::name).collect::<Result<_>>()?,
    };
    let names = StateNames { folded: names.iter().map(|name| fold(name)).collect(), typed: names };
    let states = match (states, attack.or(defend).or(promise)) {
        (None, _) => vec![read_state(ONLY_STATE, [attack, defend, promise, None], &names)?],
        (Some(_), Some(stray)) => return Err(stray.error("belongs in one of the strategy's states")),
        (Some(states), None) if !(1..=Machine::MOST_STATES).contains(&names.typed.len()) => {
            return Err(states.error(format!("a strategy has 1 to {} states", Machine::MOST_STATES)));
        }
        (Some(states), None) => {
            let state = |node: &Node| {
                read_state(node.name()?, node.fields(["attack", "defend", "promise", "on"])?, &names)
            };
            states.entries()?.iter().map(state).collect::<Result<_>>()?
        }
    };
    let start = match start {
        None if states.len() == 1 => 0,
        start => table.needs(start, "start").and_then(|start| names.find(start, start.text()?))?,
    };
    let shared = or_default(memory, false, |node| node.choice(&[("per-foe", false), ("shared", true)]))?;
    Ok(Machine { states, start, shared, step: or_default(evolve, None, read_evolve)? })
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

fn read_state(
    name: &str,
    [attack, defend, promise, on]: [Option<&Node>; 4],
    names: &StateNames,
) -> Result<State> {
    let moves =
        |entry, role: usize| or_default(entry, Odds::FIRST, |node| read_odds(node, MOVES[role], Odds::FIRST));
    Ok(State {
        name: name.into(),
        moves: [moves(attack, 0)?, moves(defend, 1)?],
        promise: or_default(promise, Odds::UNIFORM, |node| read_odds(node, ITEMS, Odds::UNIFORM))?,
        next: or_default(on, Default::default(), |on| read_transitions(on, names))?,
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

/// Reads a word or a table of odds. `spare` says where the odds that are left over go.
fn read_odds(node: &Node, words: [&str; 3], spare: Odds) -> Result<Odds> {
    if !matches!(*node.value, Value::Table(_)) {
        let certain = |index: usize| (words[index], Odds::only(index));
        return node.choice(&[certain(0), certain(1), certain(2), ("uniform", Odds::UNIFORM)]);
    }
    let (shares, left) = read_shares(node, node.fields(words)?)?;
    let [second, third] =
        [1, 2].map(|i| shares[i] + (u64::from(left) * u64::from(spare.0[i]) / u64::from(CERTAIN)) as u32);
    Ok(Odds([CERTAIN - second - third, second, third]))
}

/// The keys of `on` that fit a `fight`, which indexes a state's flattened transitions. The most specific is first.
pub(super) fn fitting_keys(fight: usize) -> [String; 4] {
    let (role, played) = (fight / 9, [fight / 3 % 3, fight % 3]);
    let (own, foe) = (played[role], played[1 - role]);
    let foe_move = MOVES[1 - role][foe];
    let outcome = Outcome::of(own as u8, foe as u8).name();
    [format!("{}/{foe_move}", MOVES[role][own]), foe_move.into(), outcome.into(), "else".into()]
}

fn read_transitions(on: &Node, names: &StateNames) -> Result<[[Transition; 9]; 2]> {
    let fitting: Vec<[String; 4]> = (0..18).map(fitting_keys).collect();
    let mut rules = BTreeMap::new();
    for entry in on.entries()? {
        let key = entry.label.folded.replace(' ', "");
        if !fitting.as_flattened().contains(&key) {
            let keys: BTreeSet<&String> = fitting.as_flattened().iter().into_tree();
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
