//! Writing a machine as TOML, with every odds and transition spelt out.

use serde::Serializer;
use toml::ser::ValueSerializer;

use super::move_names::{ITEMS, MoveNames, ROLE_KEYS};
use crate::model::strategy::machine::{CERTAIN, Machine, Odds, State};

/// A name as a TOML key, whose quoting differs from that of a string.
pub(super) fn key(name: &str) -> String {
    let entry = toml::Table::from_iter([(name.into(), true.into())]).to_string();
    entry.trim_end().trim_end_matches(" = true").into()
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn odds_table<'a>(odds: impl Iterator<Item = (&'a str, u32)>) -> String {
    let share = |odds: u32| match odds % CERTAIN {
        0 => toml::Value::from(odds / CERTAIN),
        _ => toml::Value::from(f64::from(odds) / f64::from(CERTAIN)),
    };
    let shares = odds.map(|(name, odds)| (name, share(odds)));
    let mut text = String::new();
    ValueSerializer::new(&mut text).collect_map(shares).expect("names and numbers are a table");
    text
}

fn state_body(state: &State, states: &[State], moves: &MoveNames) -> String {
    let line = |key, words: Vec<&str>, odds: Odds| {
        format!("{key} = {}\n", odds_table(words.into_iter().zip(odds.0)))
    };
    let mut body =
        line("attack", moves.words(0), state.moves[0]) + &line("defend", moves.words(1), state.moves[1]);
    for (condition, role, odds) in state.conditional_moves() {
        body += &format!("{}.{}", condition.key(), line(ROLE_KEYS[role], moves.words(role), odds));
    }
    if state.promise != Odds::UNIFORM {
        body += &line("promise", ITEMS.into(), state.promise);
    }
    for (fight, transition) in state.next.as_flattened().iter().enumerate() {
        if states.len() > 1 && !transition.is_empty() {
            let targets =
                transition.iter().map(|&(target, odds)| (states[usize::from(target)].name.as_str(), odds));
            body += &format!("on.{} = {}\n", quoted(&moves.fitting_keys(fight)[0]), odds_table(targets));
        }
    }
    body
}

/// A `[strategies]` block for a machine whose odds are fixed.
pub(crate) fn declaration(name: &str, description: &str, machine: &Machine, moves: &MoveNames) -> String {
    let table = format!("strategies.{}", key(name));
    let mut text = format!("[{table}]\ndescription = {}\n", quoted(description));
    if let [state] = &machine.states[..] {
        return text + &state_body(state, &machine.states, moves);
    }
    let (memory, start) =
        (if machine.shared { "shared" } else { "per-foe" }, &machine.states[usize::from(machine.start)]);
    text += &format!("memory = \"{memory}\"\nstart = {}\n", quoted(&start.name));
    for state in &machine.states {
        text +=
            &format!("[{table}.states.{}]\n{}", key(&state.name), state_body(state, &machine.states, moves));
    }
    text
}
