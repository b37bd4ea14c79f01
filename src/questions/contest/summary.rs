//! What `contest` shows in a terminal.

use super::rows::{EntryRow, StandingRow};
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, percent};

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    if results.count("tournaments") > 0 {
        summary.say(format!(
            "{} of at most {}, with {} of each entry; ranked by dominance.\n",
            counted(results.count("tournaments"), "tournament"),
            counted(results.count("rounds"), "round"),
            counted(results.count("founders"), "founder"),
        ));
    }
    let rows = results.rows::<StandingRow>()?.into_iter().map(|row| match row.dominance.zip(row.win_rate) {
        Some((dominance, wins)) => {
            let faults = if row.faults > 0 { counted(row.faults, "fault") } else { String::new() };
            let interval = format!("{} to {}", row.rank_low, row.rank_high);
            [row.rank.to_string(), row.entry, interval, percent(dominance), percent(wins), faults]
        }
        None => [row.rank.to_string(), row.entry, String::new(), String::new(), String::new(), row.status],
    });
    let header = ["rank", "entry", "95% interval", "dominance", "wins", ""];
    summary.table(header, [true, false, true, true, true, false], rows);
    if results.count("disqualified") > 0 {
        summary.say("\nDisqualified:");
    }
    for EntryRow { entry, reason, .. } in results.rows()? {
        reason.into_iter().for_each(|reason| summary.say(format!("  {entry}: {reason}")));
    }
    summary.say("");
    Ok(())
}
