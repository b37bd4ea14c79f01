//! What `sensitivity` shows in a terminal.

use super::rows::SensitivityRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, excerpt};

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    summary.say(format!(
        "What affects the mean of {}, over {} of {} each:\n",
        excerpt(&results.detail("measure").to_string()),
        counted(results.count("rows"), "base point"),
        counted(results.replicates(), "replicate")
    ));
    let index = |value: f64| format!("{value:.3}");
    let rows = results.rows::<SensitivityRow>()?.into_iter().map(|row| {
        let interval = |low, high| format!("{} to {}", index(low), index(high));
        let (first, total) =
            (interval(row.first_low, row.first_high), interval(row.total_low, row.total_high));
        [row.key, index(row.first), first, index(row.total), total]
    });
    let header = ["key", "alone (first)", "95% interval", "with others (total)", "95% interval"];
    summary.table(header, [false, true, true, true, true], rows);
    results.add_findings(summary)
}
