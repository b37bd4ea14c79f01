//! What `threshold` shows in a terminal.

use super::findings::advice_at_an_end;
use super::rows::{ProbeRow, ThresholdRow};
use super::searches::unit;
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::scenario::measure::with_unit;
use crate::text::{counted, excerpt, grouped};

const MOST_ROWS: usize = 40;

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let mut rows = results.iter::<ThresholdRow>()?;
    let shown = rows.by_ref().take(MOST_ROWS).collect::<Result<Vec<_>>>()?;
    let Some(ThresholdRow { key, measure, level, .. }) = shown.first() else { return Ok(()) };
    let (key, measure) = (excerpt(key), excerpt(measure));
    summary.say(format!("Where the mean of {measure} crosses {}:\n", with_unit(&measure, *level)));
    let within = results.detail("within").number().unwrap_or(1.0);
    let decimals = (1.0 - within.log10().floor()).max(1.0) as usize;
    let unit = unit(results);
    let is_shown = |probe: &ProbeRow| shown.iter().any(|row| row.point >= probe.point);
    let probes: Vec<ProbeRow> = results.iter()?.flatten().take_while(is_shown).collect();
    let lines = shown.iter().enumerate().map(|(index, row)| {
        let is_first = index == 0 || shown[index - 1].point != row.point;
        let once = |text: String| if is_first { text } else { String::new() };
        let interval = row.low.zip(row.high).map(|(low, high)| format!("{low}{unit} to {high}{unit}"));
        let tried: Vec<_> = probes.iter().filter(|probe| probe.point == row.point).collect();
        [
            once(row.keys.to_string()),
            row.estimate.map(|estimate| format!("{estimate:.decimals$}{unit}")).unwrap_or_default(),
            interval.unwrap_or_default(),
            once(grouped(row.tournaments)),
            format!("{}: {}", row.verdict, explain(row, &tried, unit)),
        ]
    });
    let title =
        |title, is_filled: fn(&ThresholdRow) -> bool| if shown.iter().any(is_filled) { title } else { "" };
    let header = [
        if results.keys().is_empty() { "" } else { "point" },
        title(&key, |row| row.low.is_some()),
        title("95% interval", |row| row.low.is_some()),
        "tournaments",
        "verdict",
    ];
    summary.table(header, [false, true, true, true, false], lines);
    if rows.next().is_some() {
        summary.say(format!("… thresholds.csv has the rest, for {}.", counted(results.points(), "point")));
    }
    if shown.iter().any(|row| row.verdict == "several") {
        summary.say(
            "\nThe mean crosses more than once. To locate a crossing more precisely, search again \
                 within its interval.",
        );
    }
    let ends = ["from", "to"].map(|end| results.detail(end).number());
    let at_an_end =
        shown.iter().filter(|row| row.verdict == "edge" || row.low == ends[0] || row.high == ends[1]);
    if let Some(most) = at_an_end.map(|row| row.tournaments).max() {
        summary
            .say(format!("\nAn interval reaches an end of the range: {}.", advice_at_an_end(most, results)));
    }
    summary.say("");
    Ok(())
}

/// Explains a row's verdict. `tried` has the values of the row's sweep point, in rising order.
fn explain(row: &ThresholdRow, tried: &[&ProbeRow], unit: &str) -> String {
    match (row.verdict.as_str(), &row.direction, tried) {
        ("edge", Some(direction), _) => format!("it {direction}, perhaps at an end of the range"),
        (_, Some(direction), _) => format!("it {direction}"),
        ("none", _, [first, .., last]) => format!(
            "it stays {} at the {} values tried, from {}{unit} to {}{unit}",
            if first.mean > Some(row.level) { "above" } else { "below" },
            tried.len(),
            first.value,
            last.value
        ),
        ("several", ..) => "it crosses more than once".into(),
        _ => "a crossing was neither confirmed nor ruled out".into(),
    }
}
