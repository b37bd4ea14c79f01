//! `[game]`: named actions, and payoffs that are numbers or formulas of parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::field::{LONGEST_NAME, is_spelt};
use super::formula::{evaluate, is_parameter_name};
use super::tree::{Label, Node, Value, table_of};
use crate::error::Result;
use crate::model::matrix_game::MatrixGame;
use crate::text::{advice, counted, excerpt, fold, number};

const MOST_ACTIONS: usize = 250;

/// The words that a machine's keys already use.
const RESERVED: [&str; 5] = ["uniform", "won", "lost", "tied", "else"];

/// The bounds on the size of the largest payoff, within which its square is still a finite number above 0.
const SIZES: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

pub(crate) struct NamedGame {
    pub matrix: MatrixGame,
    /// The payoffs that were written as formulas, by row and column.
    pub formulas: BTreeMap<[usize; 2], String>,
    /// The parameters that the formulas use, by their folded names.
    pub parameters: BTreeMap<String, f64>,
}

/// The place among `actions` of the one that is meant by `typed`.
pub(super) fn place_of(typed: &str, actions: &[impl AsRef<str>]) -> Option<usize> {
    let typed = fold(typed);
    actions.iter().position(|action| is_spelt(&typed, &fold(action.as_ref())))
}

/// Reads a table whose keys are `actions`, into an entry or None for each action.
pub(super) fn by_action<'a>(table: &'a Node, actions: &[impl AsRef<str>]) -> Result<Vec<Option<&'a Node>>> {
    let mut found = vec![None; actions.len()];
    for entry in table.entries()? {
        let unknown = || entry.error(format!("unknown key; {}", advice(&entry.label.name, actions)));
        let place = place_of(&entry.label.name, actions).ok_or_else(unknown)?;
        if found[place].replace(entry).is_some() {
            return Err(entry.error("is given twice"));
        }
    }
    Ok(found)
}

/// The actions of a scenario's `[game]`, or None if it has no game.
pub(super) fn read_actions(root: &Node) -> Result<Option<Vec<String>>> {
    let Some(table) = root.get("game") else { return Ok(None) };
    let [list, ..] = table.fields(["actions", "payoffs", "parameters"])?;
    let list = table.needs(list, "actions")?;
    let Value::List(items) = &*list.value else {
        return Err(list.expected(r#"a list of names, like ["cooperate", "defect"]"#));
    };
    if !(2..=MOST_ACTIONS).contains(&items.len()) {
        return Err(list.error(format!("a game has 2 to {MOST_ACTIONS} actions, not {}", items.len())));
    }
    let mut actions: Vec<String> = Vec::new();
    for item in items {
        let name = if item.number().is_some() { item.show() } else { item.text()?.trim().into() };
        let is_odd = |c: char| c.is_control() || "/:\"".contains(c);
        let cause = if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(is_odd) {
            format!("an action's name has 1 to {LONGEST_NAME} characters, none of them /, : or \"")
        } else if place_of(&name, &RESERVED).is_some() {
            format!("`{name}` has a meaning of its own in a machine; give the action another name")
        } else if place_of(&name, &actions).is_some() {
            format!("has `{}` twice", excerpt(&name))
        } else {
            actions.push(name);
            continue;
        };
        return Err(item.error(cause));
    }
    Ok(Some(actions))
}

/// The rows of the payoffs, or the payoffs of a row, in the order of the `actions` and labelled with them.
fn parts(node: &Node, actions: &[String], noun: &str) -> Result<Vec<Node>> {
    match &*node.value {
        Value::List(items) if items.len() == actions.len() => {
            let labelled = |(item, action): (&Node, &String)| Node {
                label: Label::new(&node.label.key, action),
                ..item.clone()
            };
            Ok(items.iter().zip(actions).map(labelled).collect())
        }
        Value::List(items) => {
            let (found, wanted) = (counted(items.len() as u64, noun), actions.len());
            Err(node.error(format!("has {found}, but needs one for each of the {wanted} actions")))
        }
        Value::Table(_) => {
            let entries = by_action(node, actions)?.into_iter().zip(actions);
            entries.map(|(entry, action)| node.needs(entry.cloned(), action)).collect()
        }
        _ => Err(node.expected(format!("a list with a {noun} for each action"))),
    }
}

pub(super) fn read_game(root: &Node) -> Result<Option<NamedGame>> {
    let (Some(table), Some(actions)) = (root.get("game"), read_actions(root)?) else { return Ok(None) };
    if let Some(points) = root.get("points") {
        return Err(
            points.error("cannot be used with [game], whose payoffs replace it; remove one of the two")
        );
    }
    let declared = table.entries_of("parameters")?;
    for parameter in declared {
        if !is_parameter_name(&parameter.label.folded) {
            return Err(parameter.error(
                "a parameter's name has only letters, digits and _, and does not start with a digit",
            ));
        }
        parameter.number().ok_or_else(|| parameter.expected("a number"))?;
    }

    let (mut formulas, mut parameters, mut payoffs) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    let mut value_of = |name: &str| match declared.iter().find(|own| own.label.folded == fold(name)) {
        Some(own) => {
            Ok(*parameters.entry(own.label.folded.clone()).or_insert(own.number().unwrap_or_default()))
        }
        None if declared.is_empty() => Err(format!("`{name}` needs a value in game.parameters")),
        None => Err(format!(
            "there is no parameter `{name}`; {}",
            advice(name, declared.iter().map(|own| &own.label.name))
        )),
    };
    let matrix = table.needs(table.get("payoffs"), "payoffs")?;
    for (own, row) in parts(matrix, &actions, "row")?.iter().enumerate() {
        let mut read = |(foe, cell): (usize, &Node)| {
            let payoff = match &*cell.value {
                Value::Text(formula) => {
                    formulas.insert([own, foe], formula.trim().to_owned());
                    evaluate(formula, &mut value_of)
                        .map_err(|cause| cell.error(format!("in \"{}\", {cause}", excerpt(formula))))?
                }
                _ => cell.number().ok_or_else(|| cell.expected("a number, or a formula in quotes"))?,
            };
            // Rounding gives 0.3 - 0.1 the seeds of 0.2, and adding 0 turns -0 into 0.
            let rounded = format!("{payoff:.14e}").parse().unwrap_or(payoff) + 0.0;
            let too_large = || cell.error(format!("is larger than the limit of {}", number(*SIZES.end())));
            Some(rounded).filter(|own: &f64| own.abs() <= *SIZES.end()).ok_or_else(too_large)
        };
        payoffs.push(
            parts(row, &actions, "payoff")?
                .iter()
                .enumerate()
                .map(&mut read)
                .collect::<Result<Vec<f64>>>()?,
        );
    }
    let largest = payoffs.iter().flatten().fold(0.0, |largest, payoff| payoff.abs().max(largest));
    if largest != 0.0 && !SIZES.contains(&largest) {
        return Err(matrix.error(format!(
            "unless all payoffs are 0, one must be at least {} in size",
            number(*SIZES.start())
        )));
    }
    Ok(Some(NamedGame { matrix: MatrixGame::new(actions.into(), payoffs), formulas, parameters }))
}

/// Prepares a scenario for setting a part of its payoffs: rewrites their lists as tables, down to the `path` of an
/// action and perhaps its foe. Returns that path in the game's own spelling, or None if the payoffs are malformed.
pub(super) fn open_payoffs(root: &mut Node, path: &[Arc<Label>]) -> Option<Vec<Arc<Label>>> {
    let (actions, mut opened) = (read_actions(root).ok()??, path[..2].to_vec());
    for label in &path[2..] {
        if let Some(list) = opened.iter().try_fold(&*root, |table, part| table.get(&part.folded))
            && matches!(*list.value, Value::List(_))
        {
            let table = table_of(parts(list, &actions, "").ok()?).ok()?;
            root.put(&opened, &Node::new(list.label.clone(), &list.origin.clone(), table));
        }
        let name = place_of(&label.name, &actions).map_or(&label.name, |place| &actions[place]);
        opened.push(Label::new(&opened[opened.len() - 1].key, name));
    }
    Some(opened)
}
