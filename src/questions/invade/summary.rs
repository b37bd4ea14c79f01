//! What `invade` shows in a terminal.

use super::rows::InvasionRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, grouped};

/// With more pairs than this, each resident's row is its strongest invader.
const MOST_ROWS: usize = 60;

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let (invasions, capacity) = (results.rows::<InvasionRow>()?, results.count("capacity"));
    summary.say(format!(
        "One invader among {}, {} of each pair. Neutral drift takes over 1 time in {}.\n",
        counted(capacity - 1, "resident"),
        counted(results.replicates(), "replicate"),
        grouped(capacity)
    ));

    let mut shown: Vec<&InvasionRow> = invasions.iter().collect();
    if shown.len() > MOST_ROWS {
        summary.say("Each resident's strongest invader (invasion.csv has every pair):");
        let by_resident = invasions.chunk_by(|a, b| a.resident == b.resident);
        shown = by_resident.filter_map(|own| own.iter().max_by_key(|row| row.fixed)).collect();
    }
    let rows = shown.iter().map(|row| {
        [
            row.resident.clone(),
            row.invader.clone(),
            grouped(row.fixed),
            grouped(row.lost),
            grouped(row.unfinished),
            row.extinct.map(grouped).unwrap_or_default(),
            format!("{:.4}", row.probability),
            format!("{:.4} to {:.4}", row.low, row.high),
            format!("{:.2}", row.drift_multiple),
            row.verdict.clone(),
        ]
    });
    let header = [
        "resident",
        "invader",
        "fixed",
        "lost",
        "unfinished",
        "all died",
        "probability",
        "95% interval",
        "× drift",
        "verdict",
    ];
    summary.table(header, [false, false, true, true, true, true, true, true, true, false], rows);
    results.add_findings(summary)
}
