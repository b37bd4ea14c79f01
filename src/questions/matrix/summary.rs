//! What `matrix` shows in a terminal.

use std::collections::HashMap;

use super::rows::{MatrixRow, RankingRow};
use crate::error::Result;
use crate::results::Results;
use crate::results::summary::Summary;
use crate::text::counted;

/// With more strategies than this, the table of pairs is too wide for a terminal.
const MOST_COLUMNS: usize = 12;

fn points(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let (fights, replicates) =
        (counted(results.count("fights"), "fight"), counted(results.replicates(), "replicate"));
    let method = if results.count("exact") > 0 { "exact between machines" } else { &replicates };
    summary.say(format!("Points per fight, in duels of {fights}; {method}.\n"));
    let ranking: Vec<RankingRow> = results.rows()?;
    let rows = ranking.iter().map(|row| {
        let [mean, low, high] = [row.points_mean, row.points_low, row.points_high].map(|x| points(x, 3));
        let interval = if row.points_low.is_none() { low } else { format!("{low:>6} to {high:>6}") };
        let faults =
            row.faults.filter(|&faults| faults > 0).map_or(String::new(), |faults| counted(faults, "fault"));
        [row.rank.to_string(), row.strategy.clone(), mean, interval, faults]
    });
    summary.table(["rank", "strategy", "mean", "95% interval", ""], [true, false, true, true, false], rows);
    if ranking.len() <= MOST_COLUMNS {
        let pairs: Vec<MatrixRow> = results.rows()?;
        let means: HashMap<_, _> =
            pairs.iter().map(|row| ([&row.strategy, &row.foe], row.points_mean)).collect();
        let letter = |column: usize| char::from(b'A' + column as u8);
        let line =
            |cells: Vec<String>| cells.iter().map(|cell| format!("{cell:>7}")).collect::<Vec<_>>().join(" ");
        let rows = ranking.iter().enumerate().map(|(row, own)| {
            let against = ranking
                .iter()
                .map(|foe| points(means.get(&[&own.strategy, &foe.strategy]).copied().flatten(), 2));
            [format!("{} {}", letter(row), own.strategy), line(against.collect())]
        });
        summary.say("");
        let foes = line((0..ranking.len()).map(|column| letter(column).into()).collect());
        summary.table(["against", &foes], [false, true], rows);
    }
    summary.say("");
    Ok(())
}
