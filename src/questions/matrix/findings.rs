//! The findings of `matrix`.

use super::rows::{MatrixRow, RankingRow};
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::{Score, contenders, lead, some_of, three_decimals};
use crate::text::{counted, excerpt};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let score =
        |row: &RankingRow| Some(Score::new(&row.strategy, row.points_mean?, row.points_low, row.points_high));
    let scores: Vec<Score> = results.rows()?.iter().filter_map(score).collect();
    let quantity = format!("mean payoff per fight in duels of {}", counted(results.count("fights"), "fight"));
    let mut sentences = Vec::from_iter(lead(&scores, "strategy", &quantity, three_decimals));
    if let ([best], [_, _, ..]) = (&contenders(&scores)[..], &scores[..]) {
        let pairs: Vec<MatrixRow> = results.rows()?;
        let score = |row: &MatrixRow| {
            Some(Score::new(&row.strategy, row.points_mean?, row.points_low, row.points_high))
        };
        let own: Vec<&MatrixRow> = pairs.iter().filter(|row| excerpt(&row.strategy) == best.name).collect();
        let stronger = pairs.iter().filter(|row| excerpt(&row.foe) == best.name).filter_map(|row| {
            let (foe, own) = (score(row)?, score(own.iter().find(|own| own.foe == row.strategy)?)?);
            foe.is_above(&own).then_some(foe.name)
        });
        sentences.push(match some_of(stronger) {
            none if none.is_empty() => {
                format!("No foe clearly earns more than {} in their own duels.", best.name)
            }
            foes => format!("However, head to head, {} clearly earns less than {foes}.", best.name),
        });
    }
    Ok(sentences)
}
