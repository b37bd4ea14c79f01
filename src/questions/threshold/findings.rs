//! The findings of `threshold`.

use std::collections::BTreeMap;

use super::rows::ThresholdRow;
use super::searches::{PointSearch, searches, unit};
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::MOST_NAMED;
use crate::scenario::measure::with_unit;
use crate::text::{counted, excerpt, grouped, listed};

/// What to do about an interval that reaches an end of the range, given the number of `tournaments` played.
pub(super) fn advice_at_an_end(tournaments: u32, results: &Results) -> &'static str {
    match tournaments >= results.replicates() {
        true => "the search ran out of tournaments, so raise the budget first",
        false => "the mean may cross back just outside the range, so widen the range if the key allows it",
    }
}

/// A crossing's estimate and interval, to as many decimals as were asked for.
fn crossing(row: &ThresholdRow, results: &Results) -> Option<String> {
    let decimals = (1.0 - results.detail("within").number()?.log10().floor()).clamp(1.0, 12.0) as usize;
    let (key, estimate, low, high, unit) =
        (excerpt(&row.key), row.estimate?, row.low?, row.high?, unit(results));
    Some(format!("{key} = {estimate:.decimals$}{unit} (95% interval {low}{unit} to {high}{unit})"))
}

/// What the mean does at one sweep point, as the rest of a sentence.
fn course(search @ PointSearch { row, brackets, scan }: &PointSearch, results: &Results) -> String {
    let (level, key, unit) = (with_unit(&row.measure, row.level), excerpt(&row.key), unit(results));
    let way =
        |number: usize| if search.starts_above() == number.is_multiple_of(2) { "falls" } else { "rises" };
    match (row.verdict.as_str(), crossing(row, results), &scan[..]) {
        ("several", ..) if brackets.is_empty() => format!("crosses {level} more than once along {key}"),
        ("several", ..) => {
            let each = brackets.iter().take(MOST_NAMED).enumerate();
            let each = each
                .map(|(number, [low, high])| format!("{} between {low}{unit} and {high}{unit}", way(number)));
            let rest = if brackets.len() > MOST_NAMED { "; thresholds.csv has the rest" } else { "" };
            let count = brackets.len();
            format!("crosses {level} at least {count} times along {key}: it {}{rest}", listed(each, "and"))
        }
        ("none", _, [first, .., last]) => format!(
            "stays {} {level} at the {} values of {key} that were tried, from {}{unit} to {}{unit}",
            if search.starts_above() { "above" } else { "below" },
            scan.len(),
            first.value,
            last.value
        ),
        (_, Some(crossing), _) => format!("{} through {level} at {crossing}", way(0)),
        (_, None, _) => format!("may cross {level} along {key}, but the search could not confirm that"),
    }
}

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let searches = searches(results)?;
    let Some(PointSearch { row: first, .. }) = searches.first() else { return Ok(Vec::new()) };
    let mean = format!("mean of {}", excerpt(&first.measure));
    if searches.len() > MOST_NAMED {
        let (level, key) = (with_unit(&first.measure, first.level), excerpt(&first.key));
        let claim = format!("The {mean} was found to cross {level} once along {key}");
        return Ok(many_thresholds(&searches, &claim, results));
    }
    let describe = |search: &PointSearch| {
        let claim = match (search.row.keys.to_string(), course(search, results)) {
            (keys, course) if keys.is_empty() => format!("The {mean} {course}."),
            (keys, course) => format!("With {keys}, the {mean} {course}."),
        };
        match search.touches_an_end() {
            true => {
                let advice = advice_at_an_end(search.row.tournaments, results);
                format!("{claim} The interval reaches an end of the range: {advice}.")
            }
            false => claim,
        }
    };
    Ok(searches.iter().map(describe).collect())
}

fn many_thresholds(searches: &[PointSearch], claim: &str, results: &Results) -> Vec<String> {
    let rows = || searches.iter().map(|search| &search.row);
    let found = || rows().filter(|row| row.estimate.is_some());
    let [count, all] = [found().count(), searches.len()].map(|count| grouped(count as u64));
    let mut sentences = vec![format!("{claim} at {count} of {all} sweep points.")];
    let order = |a: &&ThresholdRow, b: &&ThresholdRow| {
        a.estimate.unwrap_or(0.0).total_cmp(&b.estimate.unwrap_or(0.0))
    };
    let place = |row: &ThresholdRow| Some(format!("{} with {}", crossing(row, results)?, row.keys));
    let ends = [found().min_by(order), found().max_by(order)].map(|row| row.and_then(place));
    sentences.extend(match ends {
        [Some(least), Some(most)] if least != most => {
            Some(format!("The estimates run from {least} to {most}."))
        }
        [only, _] => only.map(|only| format!("The crossing is at {only}.")),
    });
    let mut others: BTreeMap<&str, u64> = BTreeMap::new();
    for search in searches.iter().filter(|search| search.row.estimate.is_none()) {
        let what = match search.row.verdict.as_str() {
            "several" => "crosses more than once",
            "none" if search.starts_above() => "is above the level at every value that was tried",
            "none" => "is below the level at every value that was tried",
            _ => "may or may not cross",
        };
        *others.entry(what).or_default() += 1;
    }
    for (what, points) in others {
        sentences.push(format!("At {}, it {what}.", counted(points, "point")));
    }
    for search in searches.iter().filter(|search| !search.brackets.is_empty()).take(MOST_NAMED) {
        sentences.push(format!("With {}, it {}.", search.row.keys, course(search, results)));
    }
    let at_an_end = || searches.iter().filter(|search| search.touches_an_end());
    if let Some(most) = at_an_end().map(|search| search.row.tournaments).max() {
        let (points, advice) =
            (counted(at_an_end().count() as u64, "point"), advice_at_an_end(most, results));
        sentences.push(format!("At {points}, a crossing's interval reaches an end of the range: {advice}."));
    }
    sentences
}
