//! What `search` shows in a terminal.

use super::rows::ChampionRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::{counted, percent};

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    summary.say(results.text("champion.toml")?.unwrap_or_default());
    let (rows, goal) = (results.rows::<ChampionRow>()?, results.detail("goal").to_string());
    summary.say(format!(
        "After {}, on seeds that the search never used, compared with the best built-in strategy in the \
         same test:\n",
        counted(results.count("generations"), "generation")
    ));
    let write = |value: f64| if goal == "points" { format!("{value:.3}") } else { percent(value) };
    let lines = rows
        .into_iter()
        .map(|row| [row.strategy, write(row.mean), format!("{} to {}", write(row.low), write(row.high))]);
    summary.table(["strategy", &goal, "95% interval"], [false, true, true], lines);
    summary.say("");
    Ok(())
}
