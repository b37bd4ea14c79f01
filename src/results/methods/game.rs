//! The fight of a `[game]`: its actions, its noise and its payoffs.

use std::collections::BTreeSet;

use super::markdown::{Page, name};
use super::model::{Points, SOMEWHERE};
use crate::order::IntoTree;
use crate::scenario::setup::Setup;
use crate::text::{listed, number};

/// The payoffs of a game with more actions than this are not listed.
const MOST_LISTED: usize = 12;

pub(super) fn named_games(points: &Points, page: &mut Page) {
    for actions in points.distinct(|setup| Some(&setup.matrix_game()?.actions)) {
        let has_them = |setup: &Setup| setup.matrix_game().is_some_and(|game| game.actions == *actions);
        points.having(has_them).inspect(|points| describe(points, actions, page));
    }
}

fn describe(points: &Points, actions: &[String], page: &mut Page) {
    let choices = listed(actions.iter().map(|action| name(action)), "or");
    points.say(
        page,
        SOMEWHERE,
        format_args!("both sides choose an action at once: {choices}. One side is called the attacker and the other the \
         defender, and the payoffs are the same in both roles."),
    );
    match points.value("rules.noise", |setup| setup.rules.noise) {
        none if none == "0" => page.say("There is no noise: every action is played as it was chosen."),
        noise => page.say(format_args!(
            "With probability {noise}, noise changes an action to {}, and a fight is scored as it was \
             played.",
            if actions.len() == 2 { "the other one" } else { "one of the others, with equal chances" }
        )),
    }
    for (parameter, value) in parameters(points) {
        page.say(format_args!("The parameter {parameter} is {value}."));
    }
    if actions.len() > MOST_LISTED {
        let digest = points.some_value("game.payoffs", |setup| Some(name(&setup.matrix_game()?.digest)));
        return page.say(format_args!("The payoffs are in the scenario, and have the digest {digest}."));
    }
    page.say("The table gives the points that each action earns against each opposing action.");
    let row = |cell @ [own, foe]: [usize; 2]| {
        let written = |setup: &Setup| written_payoff(setup, cell);
        let key = format!("game.payoffs.{}.{}", actions[own], actions[foe]);
        [name(&actions[own]), name(&actions[foe]), points.some_value(&key, written)]
    };
    let cells = (0..actions.len()).flat_map(|own| (0..actions.len()).map(move |foe| [own, foe]));
    page.table(["action", "foe's action", "points"], cells.map(row));
}

/// Each parameter of the games, with its values in words.
pub(super) fn parameters(points: &Points) -> Vec<(String, String)> {
    let names = points.distinct(|setup| Some(setup.game.as_ref()?.parameters.keys().collect::<Vec<_>>()));
    let each = names.concat().into_iter().into_tree::<BTreeSet<_>>().into_iter().map(|parameter| {
        let value = |setup: &Setup| Some(number(*setup.game.as_ref()?.parameters.get(parameter)?));
        (name(parameter), points.some_value(&format!("game.parameters.{parameter}"), value))
    });
    each.collect()
}

/// An entry of a game's matrix as the scenario has it: a formula or a number.
pub(super) fn written_payoff(setup: &Setup, cell @ [own, foe]: [usize; 2]) -> Option<String> {
    let game = setup.game.as_ref()?;
    Some(game.formulas.get(&cell).map_or(number(game.matrix.payoffs[own][foe]), |formula| name(formula)))
}
