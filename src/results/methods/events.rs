//! The submodel of events.

use super::markdown::{Page, name, plain};
use super::model::{GameKind, Model, SOMEWHERE};
use crate::scenario::events::{ScenarioEvent, quota_in_words};
use crate::scenario::outline::Assignment;
use crate::scenario::setup::Setup;
use crate::text::grouped;

pub(super) fn events(model: &Model, page: &mut Page) {
    let points =
        model.points().having(|setup| model.games == GameKind::Tournaments && !setup.events.is_empty());
    let Some(points) = points else { return };
    points.say(
        page,
        SOMEWHERE,
        "events change a tournament just before their round is played, in the order of their rounds and \
         then of their names. The settings elsewhere in this text are those at the start of a tournament.",
    );
    let mut names: Vec<&String> = Vec::new();
    for event in points.setups.iter().flat_map(|setup| setup.events.iter()) {
        names.extend((!names.contains(&&event.name)).then_some(&event.name));
    }
    let row = |title: &&String| {
        let own = |setup: &Setup| setup.events.iter().find(|event| event.name == **title).cloned();
        let cell = |key: &str, of: fn(&Setup, ScenarioEvent) -> Vec<Assignment>| {
            let each = |setup: &Setup| {
                let pairs = of(setup, own(setup)?)
                    .into_iter()
                    .map(|(key, value)| format!("{} = {}", name(&key), plain(&value)));
                Some(pairs.collect::<Vec<_>>().join(", "))
                    .filter(|text| !text.is_empty())
                    .or(Some("nothing".into()))
            };
            points.some_value(&format!("events.{title}.{key}"), each)
        };
        [
            name(title),
            points.some_value(&format!("events.{title}.round"), |setup| Some(grouped(own(setup)?.round))),
            cell("set", |_, event| event.assignments),
            cell("remove", |setup, event| {
                event
                    .removals
                    .iter()
                    .map(|(own, quota)| (setup.spelt(own).into(), quota_in_words(*quota)))
                    .collect()
            }),
            cell("add", |setup, event| {
                event
                    .additions
                    .iter()
                    .map(|(own, count)| (setup.spelt(own).into(), grouped(*count)))
                    .collect()
            }),
        ]
    };
    page.table(["event", "round", "sets", "then removes", "then adds"], names.iter().map(row));
    if points.any(|setup| setup.events.iter().any(|event| !event.removals.is_empty())) {
        page.say(
            "Removed agents are chosen at random. A percentage refers to the strategy's living agents, and \
             a half is rounded up.",
        );
    }
    if points.any(|setup| setup.events.iter().any(|event| !event.additions.is_empty())) {
        page.say("Added agents are newborns that play in that round. They take any vacant places first, and then displace random agents that were there before.");
    }
    page.say("No tournament ends before its last event.");
}
