//! The sentences that the summary adds while it has room: payoffs, events, reputation and swept values.

use super::design::value_of;
use super::game::{parameters, written_payoff};
use super::markdown::name;
use super::model::{GameKind, Model, Points};
use crate::model::trust::Reputation;
use crate::scenario::setup::Setup;
use crate::scenario::shape::AxisSource;
use crate::text::{grouped, listed, number};

/// The most actions of a game, events, or values of a key that a summary spells out.
const FEW: usize = 5;

/// The sentences that apply, the most important first.
pub(super) fn particulars(model: &Model) -> Vec<String> {
    let points = model.points();
    let events = (model.games == GameKind::Tournaments).then(|| events(&points)).flatten();
    [payoffs(&points), events, reputation(&points), swept_values(model)].into_iter().flatten().collect()
}

fn payoffs(points: &Points) -> Option<String> {
    let matrix = |setup: &Setup| {
        let actions = Some(setup.matrix_game()?.actions.len()).filter(|&actions| actions <= FEW)?;
        let row = |own| (0..actions).filter_map(|foe| written_payoff(setup, [own, foe])).collect::<Vec<_>>();
        Some((0..actions).map(|own| row(own).join(", ")).collect::<Vec<_>>().join("; "))
    };
    let [Some(matrix)] = &points.distinct(|setup| Some(matrix(setup)))[..] else { return None };
    let values =
        parameters(points).into_iter().map(|(parameter, value)| format!(", and {parameter} was {value}"));
    Some(format!("Row by row, the payoff matrix was ({matrix}){}.", values.collect::<String>()))
}

fn events(points: &Points) -> Option<String> {
    let deeds = |setup: &Setup| {
        let each = setup.events.iter().map(|event| {
            let spelt = |own: &String| name(setup.spelt(own));
            let parts: [(&str, Vec<String>); 3] = [
                ("changed", event.assignments.iter().map(|(key, _)| name(key)).collect()),
                ("removed agents of", event.removals.iter().map(|(own, _)| spelt(own)).collect()),
                ("added agents of", event.additions.iter().map(|(own, _)| spelt(own)).collect()),
            ];
            let parts = parts.into_iter().filter(|(_, subjects)| !subjects.is_empty());
            (
                event.name.clone(),
                listed(parts.map(|(verb, subjects)| format!("{verb} {}", listed(subjects, "and"))), "and"),
            )
        });
        Some(each.collect::<Vec<_>>())
    };
    let [deeds] = &points.distinct(deeds)[..] else { return None };
    let sentences = deeds.iter().filter(|(_, deed)| !deed.is_empty()).map(|(title, deed)| {
        let round = |setup: &Setup| Some(grouped(setup.events.iter().find(|own| own.name == *title)?.round));
        format!("At round {}, an event {deed}.", points.some_value(&format!("events.{title}.round"), round))
    });
    (1..=FEW).contains(&deeds.len()).then(|| sentences.collect::<Vec<_>>().join(" "))
}

fn reputation(points: &Points) -> Option<String> {
    let points = points.having(|setup| setup.rules.reputation.is_some())?;
    let value = |of: fn(Reputation) -> String| points.few_values(|setup| setup.rules.reputation.map(of));
    let errors = [
        ("misperceived", value(|own| number(own.misperceived))),
        ("misjudged", value(|own| number(own.misjudged))),
    ];
    let chances = [("observed", value(|own| number(own.observed)))].into_iter();
    let chances = chances.chain(errors.into_iter().filter(|(_, chance)| chance.as_deref() != Some("0")));
    Some(format!(
        "The default norm was {}, and a fight was {}.",
        value(|own| own.norm.name().map_or(own.norm.to_string(), String::from)).unwrap_or("varied".into()),
        listed(
            chances.map(|(verb, chance)| match chance {
                Some(chance) => format!("{verb} with probability {chance}"),
                None => format!("{verb} with a varied probability"),
            }),
            "and"
        )
    ))
}

fn swept_values(model: &Model) -> Option<String> {
    let varied = model.scenario.varied().ok().filter(|_| model.covers_sweep)?;
    let keys = varied.iter().filter(|own| own.source == AxisSource::Sweep).flat_map(|own| &own.keys);
    // The sentence on payoffs has the values of parameters.
    let keys = keys.filter(|own| own.values.len() <= FEW && !own.key.starts_with("game.parameters."));
    let each: Vec<String> = keys
        .map(|own| {
            format!("{} was {}", name(&own.key), listed(own.values.iter().map(|value| value_of(value)), "or"))
        })
        .collect();
    (!each.is_empty()).then(|| format!("In the sweep, {}.", each.join(", and ")))
}
