//! The table `events`.

use super::Point;
use crate::questions::run::rows::EventRow;
use crate::results::sink::Sink;
use crate::scenario::events::quota_in_words;

pub(super) fn add_rows(point: &Point, sink: &mut dyn Sink) {
    let setup = &point.setup;
    let cell = |pairs: Vec<(&str, String)>| {
        let each: Vec<String> = pairs.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        (!each.is_empty()).then(|| each.join("; "))
    };
    for event in setup.events.iter() {
        sink.push(EventRow {
            point: point.number,
            keys: point.keys(),
            event: event.name.clone(),
            round: event.round,
            set: cell(event.assignments.iter().map(|(key, value)| (key.as_str(), value.clone())).collect()),
            remove: cell(
                event
                    .removals
                    .iter()
                    .map(|(name, quota)| (setup.spelt(name), quota_in_words(*quota)))
                    .collect(),
            ),
            add: cell(
                event.additions.iter().map(|(name, count)| (setup.spelt(name), count.to_string())).collect(),
            ),
        });
    }
}
