//! What `compare` shows in a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rows::{ComparisonRow, DominanceDifferenceRow, SettingRow};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::lead::out_of;
use crate::results::row::Row;
use crate::results::summary::Summary;
use crate::scenario::measure::{is_in_points, with_unit};
use crate::text::{counted, excerpt};

/// With more comparisons than this, only those with the most clear differences are printed.
const MOST_TABLES: usize = 6;
const MOST_SETTINGS: usize = 20;

/// The measures that every strategy has a row for.
const USUAL: [&str; 2] = ["win_rate", "share"];

/// The number of clear differences in each comparison. `outcome` gives a row's comparison and its `differs`.
fn count_clear<R: Row>(
    results: &Results,
    outcome: fn(R) -> (u32, Option<bool>),
) -> Result<BTreeMap<u32, u64>> {
    let mut clear = BTreeMap::new();
    for row in results.iter()? {
        let (comparison, differs) = outcome(row?);
        *clear.entry(comparison).or_default() += u64::from(differs == Some(true));
    }
    Ok(clear)
}

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let dominances = results.count("dominance_intervals");
    let clear = count_clear(results, |row: ComparisonRow| (row.comparison, row.differs))?;
    let clear_dominance = match dominances {
        0 => BTreeMap::new(),
        _ => count_clear(results, |row: DominanceDifferenceRow| (row.comparison, row.differs))?,
    };
    let mut shown: Vec<u32> = clear.keys().copied().collect();
    if shown.len() > MOST_TABLES {
        summary.say(format!(
            "The {MOST_TABLES} of {} with the most clear differences (comparison.csv has all):\n",
            counted(shown.len() as u64, "comparison")
        ));
        shown.order_by_key(|number| Reverse((clear_dominance.get(number).copied(), clear[number])));
        shown.truncate(MOST_TABLES);
    }
    let rows = results.rows_where(|row: &ComparisonRow| shown.contains(&row.comparison))?;
    let settings = results.rows_where(|row: &SettingRow| shown.contains(&row.comparison))?;
    let dominance = match dominances {
        0 => Vec::new(),
        _ => results.rows_where(|row: &DominanceDifferenceRow| shown.contains(&row.comparison))?,
    };
    for number in shown {
        add_one(
            &Vec::from_iter(rows.iter().filter(|row| row.comparison == number)),
            &Vec::from_iter(dominance.iter().filter(|row| row.comparison == number)),
            &Vec::from_iter(settings.iter().filter(|row| row.comparison == number)),
            summary,
        );
    }
    let others = out_of(clear.values().sum::<u64>(), results.count("intervals"), "difference");
    summary.say(match dominances {
        0 => format!(
            "Clear (*): {others}, in percentage points. The intervals have a simultaneous coverage of 95%."
        ),
        _ => format!(
            "Clear (*): {} in dominance, and {others} in the other tables, in percentage points.\nThe \
             intervals of dominance have a simultaneous coverage of 95%. So do all the other intervals, as \
             a separate family.",
            out_of(clear_dominance.values().sum::<u64>(), dominances, "difference")
        ),
    });
    Ok(())
}

fn add_one(
    rows: &[&ComparisonRow],
    dominance: &[&DominanceDifferenceRow],
    settings: &[&SettingRow],
    summary: &mut Summary,
) {
    let (first, second, place) =
        (excerpt(&rows[0].first), excerpt(&rows[0].second), rows[0].keys.to_string());
    summary.say(format!("From {first} to {second}{}{place}\n", if place.is_empty() { "" } else { ", " }));
    let changes = settings.iter().take(MOST_SETTINGS).map(|row| {
        let [there, here] =
            [&row.first, &row.second].map(|value| value.as_deref().map_or("not set".into(), excerpt));
        [excerpt(&row.setting), there, here]
    });
    match settings.len() {
        0 => summary.say("No setting differs."),
        _ => summary.table(["setting that differs", &first, &second], [false; 3], changes),
    }
    if settings.len() > MOST_SETTINGS {
        summary.say(format!("… and {} more in settings.csv", settings.len() - MOST_SETTINGS));
    }
    // Every table has the strategies in one order: that of their dominance on both sides together.
    let weight = |name: &str| {
        let own = dominance.iter().find(|row| row.strategy == name);
        own.map_or(0.0, |row| row.first_mean.unwrap_or(0.0) + row.second_mean.unwrap_or(0.0))
    };
    let of = |is_shown: &dyn Fn(&str) -> bool| -> Vec<_> {
        let rows = rows.iter().filter(|row| is_shown(&row.measure));
        rows.map(|row| {
            let name = if USUAL.contains(&row.measure.as_str()) { &row.strategy } else { &row.measure };
            cells(
                name,
                &row.measure,
                [row.first_mean, row.second_mean, row.difference, row.low, row.high],
                row.differs,
            )
        })
        .collect()
    };
    let dominance = dominance.iter().map(|row| {
        let numbers = [row.first_mean, row.second_mean, row.difference, row.low, row.high];
        cells(&row.strategy, "", numbers, row.differs)
    });
    let tables = [
        ("dominance", dominance.collect()),
        ("win rate", of(&|measure| measure == USUAL[0])),
        ("final share", of(&|measure| measure == USUAL[1])),
        ("measure", of(&|measure| !USUAL.contains(&measure) && !is_in_points(measure))),
        ("measure in points", of(&is_in_points)),
    ];
    for (title, mut rows) in tables.into_iter().filter(|(_, rows): &(_, Vec<_>)| !rows.is_empty()) {
        rows.order_by_descending(|[name, ..]| weight(name));
        summary.say("");
        let header = [title, &first, &second, "difference", "interval", ""];
        summary.table(header, [false, true, true, true, true, false], rows);
    }
    summary.say("");
}

/// One line of a table. `numbers` are the two means, their difference and its interval.
fn cells(name: &str, measure: &str, numbers: [Option<f64>; 5], differs: Option<bool>) -> [String; 6] {
    let [first, second, difference, low, high] = numbers;
    let [first, second] =
        [first, second].map(|mean| mean.map_or("absent".into(), |mean| with_unit(measure, mean)));
    let points =
        |gap: f64| if is_in_points(measure) { format!("{gap:+.3}") } else { format!("{:+6.1}", 100.0 * gap) };
    let interval = low.zip(high).map(|(low, high)| format!("{} to {}", points(low), points(high)));
    let star = if differs == Some(true) { "*" } else { "" };
    let difference = difference.map(points).unwrap_or_default();
    [name.into(), first, second, difference, interval.unwrap_or_default(), star.into()]
}
