//! What `compare` shows in a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rows::{ComparisonRow, DominanceDifferenceRow, SettingRow};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, excerpt, grouped, percent};

/// With more comparisons than this, only those with the most clear differences are printed.
const MOST_TABLES: usize = 6;
const MOST_SETTINGS: usize = 20;

/// The measures that every strategy has a row for.
const USUAL: [&str; 2] = ["win_rate", "share"];

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let mut clear: BTreeMap<u32, u64> = BTreeMap::new();
    for row in results.iter::<ComparisonRow>()? {
        row.map(|row| *clear.entry(row.comparison).or_default() += u64::from(row.differs == Some(true)))?;
    }
    let (dominances, clear_others) = (results.count("dominance_intervals"), clear.values().sum::<u64>());
    let dominance_rows = || {
        let rows = (dominances > 0).then(|| results.iter::<DominanceDifferenceRow>()).transpose();
        rows.map(|rows| rows.into_iter().flatten())
    };
    let mut clear_dominance: BTreeMap<u32, u64> = BTreeMap::new();
    for row in dominance_rows()? {
        row.map(|row| {
            *clear_dominance.entry(row.comparison).or_default() += u64::from(row.differs == Some(true))
        })?;
    }
    let mut shown: Vec<u32> = clear.keys().copied().collect();
    if shown.len() > MOST_TABLES {
        summary.say(format!(
            "The {MOST_TABLES} of {} with the most clear differences (comparison.csv has all):\n",
            counted(shown.len() as u64, "comparison")
        ));
        shown.order_by_key(|number| Reverse((clear_dominance.get(number).copied(), clear[number])));
        shown.truncate(MOST_TABLES);
    }
    let rows = results
        .iter::<ComparisonRow>()?
        .filter(|row| row.as_ref().map_or(true, |row| shown.contains(&row.comparison)));
    let settings = results
        .iter::<SettingRow>()?
        .filter(|row| row.as_ref().map_or(true, |row| shown.contains(&row.comparison)));
    let (rows, settings) = (rows.collect::<Result<Vec<_>>>()?, settings.collect::<Result<Vec<_>>>()?);
    let mut dominance = Vec::new();
    for row in dominance_rows()? {
        let row = row?;
        dominance.extend(shown.contains(&row.comparison).then_some(row));
    }
    for number in shown {
        let own: Vec<_> = rows.iter().filter(|row| row.comparison == number).collect();
        add_one(
            &own,
            &dominance.iter().filter(|row| row.comparison == number).collect::<Vec<_>>(),
            &settings.iter().filter(|row| row.comparison == number).collect::<Vec<_>>(),
            summary,
        )?;
    }
    let among = |clear: u64, all: u64| format!("{} of {}", grouped(clear), counted(all, "difference"));
    let others = among(clear_others, results.count("intervals"));
    summary.say(match dominances {
        0 => format!("Clear (*): {others}, in percentage points. All the intervals hold together at 95%."),
        _ => format!(
            "Clear (*): {} in dominance, and {others} in the other tables, in percentage points.\n\
             The intervals of dominance hold together at 95%, and so do all the others.",
            among(clear_dominance.values().sum(), dominances)
        ),
    });
    Ok(())
}

fn add_one(
    rows: &[&ComparisonRow],
    dominance: &[&DominanceDifferenceRow],
    settings: &[&SettingRow],
    summary: &mut Summary,
) -> Result<()> {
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
            cells(name, [row.first_mean, row.second_mean, row.difference, row.low, row.high], row.differs)
        })
        .collect()
    };
    let dominance = dominance.iter().map(|row| {
        cells(
            &row.strategy,
            [row.first_mean, row.second_mean, row.difference, row.low, row.high],
            row.differs,
        )
    });
    let tables = [
        ("dominance", dominance.collect()),
        ("win rate", of(&|measure| measure == USUAL[0])),
        ("final share", of(&|measure| measure == USUAL[1])),
        ("measure", of(&|measure| !USUAL.contains(&measure))),
    ];
    for (title, mut rows) in tables.into_iter().filter(|(_, rows): &(_, Vec<_>)| !rows.is_empty()) {
        rows.order_by(|[a, ..], [b, ..]| weight(b).total_cmp(&weight(a)));
        summary.say("");
        let header = [title, &first, &second, "difference", "interval", ""];
        summary.table(header, [false, true, true, true, true, false], rows);
    }
    summary.say("");
    Ok(())
}

fn cells(
    name: &str,
    [first, second, difference, low, high]: [Option<f64>; 5],
    differs: Option<bool>,
) -> [String; 6] {
    let [first, second] = [first, second].map(|mean| mean.map_or("absent".into(), percent));
    let points = |fraction: f64| format!("{:+6.1}", 100.0 * fraction);
    let interval = low.zip(high).map(|(low, high)| format!("{} to {}", points(low), points(high)));
    let star = if differs == Some(true) { "*" } else { "" };
    [
        name.into(),
        first,
        second,
        difference.map(points).unwrap_or_default(),
        interval.unwrap_or_default(),
        star.into(),
    ]
}
