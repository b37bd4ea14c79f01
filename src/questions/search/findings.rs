//! The findings of `search`.

use super::rows::ChampionRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::{SPECK, Score, three_decimals};
use crate::text::{counted, excerpt, percent};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let rows: Vec<ChampionRow> = results.rows()?;
    let scores: Vec<Score> =
        rows.iter().map(|row| Score::new(&row.strategy, row.mean, row.low, row.high)).collect();
    let Some(champion) = scores.first() else { return Ok(Vec::new()) };
    let (quantity, show): (_, fn(f64) -> String) = match rows[0].goal.as_str() {
        "points" => ("mean payoff a fight", three_decimals),
        "win" => ("win rate", percent),
        "invade" => ("mean chance of taking over", percent),
        other => (other, percent),
    };
    let mut sentences = vec![format!(
        "After {}, the champion has a {} of {}, on seeds that the search never used.",
        counted(results.count("generations"), "generation"),
        excerpt(quantity),
        champion.shown(show)
    )];
    sentences.extend(scores.get(1).map(|rival| {
        let relation = match (champion.is_above(rival), rival.is_above(champion)) {
            (true, _) => "is clearly better than",
            (_, true) => "is clearly worse than",
            _ if (champion.mean - rival.mean).abs() <= SPECK => "ties with",
            _ => "cannot be distinguished from",
        };
        format!(
            "The champion {relation} {}, the best built-in strategy in the same test, which scores {}.",
            rival.name,
            rival.shown(show)
        )
    }));
    sentences.push("A longer search, or one with another seed, may find a better machine.".into());
    Ok(sentences)
}
