//! What `theory` shows in a terminal.

use super::rows::{RestPointRow, StationaryRow};
use super::{equilibria, wording};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, grouped, percent};

const MOST_REST_POINTS: usize = 20;

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    if !wording::is_measured(results) {
        equilibria::summarise(results, summary)?;
        add_rest_points(results, summary)?;
        summary.say("");
    }
    summary.say(format!(
        "Long-run shares under {}, at {}:",
        wording::crowd(results),
        wording::mutation(results)
    ));
    let mut shares: Vec<StationaryRow> = results.rows()?;
    shares.order_by_descending(|own| own.share);
    if shares.iter().all(|row| row.share_low == row.share_high) {
        let rows = shares.into_iter().map(|row| [row.strategy, percent(row.share)]);
        summary.table(["strategy", "share"], [false, true], rows);
    } else {
        let rows = shares.into_iter().map(|row| {
            let [low, high] = [row.share_low, row.share_high].map(|end| percent(end.unwrap_or(row.share)));
            [row.strategy, percent(row.share), format!("{low} to {high}")]
        });
        summary.table(["strategy", "share", "95% interval"], [false, true, true], rows);
    }
    results.add_findings(summary)
}

fn add_rest_points(results: &Results, summary: &mut Summary) -> Result<()> {
    let fights = counted(results.count("fights"), "fight");
    summary.say(format!("Rest points of the replicator equation, from duels of {fights}:"));
    let rows: Vec<RestPointRow> = results.rows()?;
    let mut shown: Vec<&[RestPointRow]> = rows.chunk_by(|a, b| a.rest_point == b.rest_point).collect();
    let mut notes = Vec::new();
    if shown.len() > MOST_REST_POINTS {
        let all = grouped(shown.len() as u64);
        notes.push(format!("These are the {MOST_REST_POINTS} most stable; rest_points.csv has all {all}."));
        shown.order_by_key(|point| {
            ["stable", "neutral"].iter().position(|kind| *kind == point[0].stability).unwrap_or(2)
        });
        shown.truncate(MOST_REST_POINTS);
    }
    if shown.iter().any(|point| point[0].ends_a_line) {
        notes.push("* The end of a whole line of rest points, along which strategies earn the same.".into());
    }
    let rows = shown.into_iter().map(|point| {
        let shares = point.iter().map(|row| format!("{} {}", row.strategy, percent(row.share)));
        let stability = format!("{}{}", point[0].stability, if point[0].ends_a_line { "*" } else { "" });
        [stability, format!("{:.3}", point[0].points), shares.collect::<Vec<_>>().join(", ")]
    });
    summary.table(["stability", "points", "shares"], [false, true, false], rows);
    notes.iter().for_each(|note| summary.say(note));
    Ok(())
}
