//! The findings of `contest`.

use super::rows::{EntryRow, StandingRow};
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::{Score, some_of};
use crate::text::{counted, excerpt, percent};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let (rows, entries) = (results.rows::<StandingRow>()?, results.rows::<EntryRow>()?);
    let (played, out): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.dominance.is_some());
    let tournaments = counted(results.count("tournaments"), "tournament");
    let with_dominance =
        |row: &&StandingRow| format!("{} at {}", excerpt(&row.entry), percent(row.dominance.unwrap_or(0.0)));
    let mut sentences = Vec::from_iter(match &played[..] {
        [] | [_] => None,
        [best, next, ..] if best.rank_high == 1 => {
            let interval = entries.iter().find(|own| own.entry == best.entry);
            let [low, high] = interval.map_or([None; 2], |own| [own.dominance_low, own.dominance_high]);
            let best = Score::new(&best.entry, best.dominance.unwrap_or(0.0), low, high);
            Some(format!(
                "Over {tournaments}, {} is clearly first of {} entries, with a dominance of {}, ahead of {}.",
                best.name,
                played.len(),
                best.shown(percent),
                with_dominance(next)
            ))
        }
        [best, ..] => Some(format!(
            "Over {tournaments}, none of {} entries is clearly first. The entry with the highest dominance \
             is {}, whose rank has the 95% interval {} to {}.",
            played.len(),
            with_dominance(best),
            best.rank_low,
            best.rank_high
        )),
    });
    if !out.is_empty() {
        let (names, verb) =
            (some_of(out.iter().map(|row| excerpt(&row.entry))), if out.len() == 1 { "was" } else { "were" });
        sentences.push(format!("{names} {verb} disqualified."));
    }
    Ok(sentences)
}
