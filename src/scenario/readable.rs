//! Writing a machine as short TOML, as a person would, and reading that back.

use std::collections::BTreeSet;

use super::checked::Scenario;
use super::declare::{key, odds_table, quoted};
use super::field::{LONGEST_NAME, is_spelt};
use super::machine::read_play;
use super::move_names::ITEMS;
use super::move_names::{MoveNames, ROLE_KEYS};
use super::play::Play;
use super::tree::{Node, Source};
use crate::error::Result;
use crate::model::strategy::machine::{CERTAIN, Machine, Odds, State, Transition};
use crate::order::IntoTree;
use crate::text::fold;

/// The keys of a state's `on`, from the most specific to the least, each with where it leads.
pub(crate) type TransitionRules = Vec<(String, Transition)>;

fn commonest<'a>(transitions: impl Iterator<Item = &'a Transition> + Clone) -> &'a Transition {
    let count =
        |own: &&Transition| (transitions.clone().filter(|other| other == own).count(), own.is_empty());
    transitions.clone().max_by_key(count).expect("every key fits some fight")
}

/// A short list of rules that gives a state's transitions.
pub(crate) fn rules(state: &State, moves: &MoveNames) -> TransitionRules {
    let wanted = state.next.as_flattened();
    let mut keys: Vec<_> = (0..18).map(|fight| moves.fitting_keys(fight)).collect();
    // A rule on a game's outcomes would mean other fights under other payoffs.
    let specific = keys[0].len() - 2;
    keys.iter_mut()
        .filter(|keys| moves.has_game() && !keys.is_empty())
        .for_each(|keys| drop(keys.remove(specific)));
    let fitting = |level: usize, key: &String| {
        (0..18).filter(|&fight| keys[fight].get(level) == Some(key)).collect::<Vec<_>>()
    };
    // Each bit of `broad` says whether `else`, or one of the three outcomes, gets a rule. Finer rules mend the rest.
    let attempt = |broad: u32| {
        let (mut given, mut rules, mut bit) = (vec![Transition::new(); 18], Vec::new(), 0);
        for level in (0..keys[0].len()).rev() {
            let mut own: Vec<&String> = Vec::new();
            keys.iter().for_each(|keys| own.extend(keys.get(level).filter(|key| !own.contains(key))));
            for key in own.into_iter().rev() {
                let fights = fitting(level, key);
                let best = commonest(fights.iter().map(|&fight| &wanted[fight]));
                let hits =
                    |is_hit: &dyn Fn(usize) -> bool| fights.iter().filter(|&&fight| is_hit(fight)).count();
                let helps =
                    hits(&|fight| wanted[fight] == *best) > hits(&|fight| wanted[fight] == given[fight]);
                if helps && (level < specific || broad >> bit & 1 == 1) {
                    fights.iter().for_each(|&fight| given[fight] = best.clone());
                    rules.push((key.clone(), best.clone()));
                }
                bit += 1;
            }
        }
        rules.reverse();
        rules
    };
    (0..16).map(attempt).min_by_key(Vec::len).unwrap_or_default()
}

fn odds(words: Vec<&str>, odds: Odds) -> String {
    match odds.certain() {
        Some(only) => quoted(words[usize::from(only)]),
        None if odds == Odds::uniform(words.len() as u8) => quoted("uniform"),
        None => odds_table(words.into_iter().zip(odds.0).filter(|(_, odds)| *odds > 0)),
    }
}

fn state_body(state: &State, machine: &Machine, moves: &MoveNames) -> String {
    let [attack, defend] = [0, 1].map(|role| odds(moves.words(role), state.moves[role]));
    let mut body = match moves.has_game() && attack == defend {
        true => format!("play = {attack}\n"),
        false => format!("attack = {attack}\ndefend = {defend}\n"),
    };
    for (condition, role, own) in state.conditional_moves() {
        body += &format!("{}.{} = {}\n", condition.key(), ROLE_KEYS[role], odds(moves.words(role), own));
    }
    if state.promise != Odds::UNIFORM {
        body += &format!("promise = {}\n", odds(ITEMS.into(), state.promise));
    }
    let name = |target: u16| machine.states[usize::from(target)].name.as_str();
    let rule = |(on, transition): (String, Transition)| {
        let target = match transition[..] {
            [] => quoted(&state.name),
            [(target, CERTAIN)] => quoted(name(target)),
            _ => odds_table(transition.iter().map(|&(target, odds)| (name(target), odds))),
        };
        format!("on.{} = {target}\n", key(&on))
    };
    body + &rules(state, moves).into_iter().map(rule).collect::<String>()
}

/// A `[strategies]` block. The states are numbered unless their names tell them apart.
pub(crate) fn readable(name: &str, description: &str, machine: &Machine, moves: &MoveNames) -> String {
    let (mut machine, table) = (machine.clone(), format!("strategies.{}", key(name)));
    let named: BTreeSet<String> = machine.states.iter().map(|state| state.name.clone()).into_tree();
    if named.len() < machine.states.len() || named.contains("") {
        (1..).zip(&mut machine.states).for_each(|(number, state)| state.name = format!("s{number}"));
    }
    let mut text = format!("[{table}]\ndescription = {}\n", quoted(description));
    if let [state] = &machine.states[..] {
        return text + &state_body(state, &machine, moves);
    }
    text += if machine.shared { "memory = \"shared\"\n" } else { "" };
    text += &format!("start = {}\n", quoted(&machine.states[usize::from(machine.start)].name));
    for state in &machine.states {
        text += &format!("\n[{table}.states.{}]\n{}", key(&state.name), state_body(state, &machine, moves));
    }
    text
}

/// A name for a new strategy that neither the `scenario` nor `taken` has. It is `stem` and then `suffix`, with the
/// stem cut to fit and a number added if need be.
pub(crate) fn unused_name(scenario: &Scenario, stem: &str, suffix: &str, taken: &[String]) -> String {
    let name = |number: u32| {
        let suffix = if number == 1 { suffix.into() } else { format!("{suffix}-{number}") };
        stem.chars().take(LONGEST_NAME - suffix.len()).collect::<String>() + &suffix
    };
    let groups = scenario.base.entries_of("groups").unwrap_or_default();
    let others = scenario
        .strategies()
        .iter()
        .chain(taken)
        .chain(scenario.survey.games.iter().flatten().flat_map(|actions| actions.iter()))
        .chain(groups.iter().map(|group| &group.label.name));
    let is_free = |name: &String| {
        let folded = fold(name);
        scenario.declared(name).is_none() && !others.clone().any(|other| is_spelt(&fold(other), &folded))
    };
    (1..).map(name).find(is_free).expect("there is no end of numbers")
}

/// A declaration that [`readable`] wrote, under another `name`.
pub(crate) fn renamed(declaration: &str, name: &str) -> String {
    let heading = declaration.lines().next().and_then(|line| line.strip_suffix(']')).unwrap_or_default();
    let rename = |line: &str| match line.strip_prefix(heading) {
        Some(rest) => format!("[strategies.{}{rest}", key(name)),
        None => line.into(),
    };
    declaration.split_inclusive('\n').map(rename).collect()
}

/// The machine of a text that declares just one.
pub(crate) fn read_declaration(file: &str, text: &str, moves: &MoveNames) -> Result<Machine> {
    let root = Node::parse(Source { name: file.into(), text: text.into() })?;
    match root.needs(root.get("strategies"), "strategies")?.entries()? {
        [table] => match read_play(table, moves)? {
            Play::Machine(machine) => Ok(machine),
            _ => Err(table.error("is no machine")),
        },
        tables => Err(root.error(format!("declares {} strategies, and not one", tables.len()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::catalogue::built_ins;

    #[test]
    fn every_built_in_machine_is_read_back_as_it_was_from_few_rules() {
        for (name, machine) in built_ins().iter().filter_map(|own| Some((&own.name, own.machine()?))) {
            let all: Vec<u16> = (0..machine.states.len() as u16).collect();
            let plain = |machine: &Machine| machine.reduced(&all, |state| state).definition();
            let text = readable(name, "", &machine.reduced(&all, |state| state), &MoveNames::default());
            assert_eq!(
                plain(&read_declaration("", &text, &MoveNames::default()).unwrap()),
                plain(machine),
                "{text}"
            );
            assert!(text.matches("\non.").count() <= 4 * all.len(), "{text}");
        }
    }
}
