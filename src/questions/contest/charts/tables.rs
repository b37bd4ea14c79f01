//! A contest's tables, joined by entry.

use crate::error::{Error, Result};
use crate::questions::contest::pages::page_names;
use crate::questions::contest::rows::{EntryRow, StandingRow};
use crate::results::Results;
use crate::results::stats::interval::Estimate;
use crate::text::excerpt;

pub(super) struct Entrant {
    pub standing: StandingRow,
    pub details: EntryRow,
    /// The entry's place among the manifest's strategies.
    pub number: usize,
    /// The file name of the entry's page. It is computed again, since a table could name any path.
    pub page: String,
}

impl Entrant {
    /// All entrants, in order of rank.
    pub fn all(results: &Results) -> Result<Vec<Entrant>> {
        let (details, pages) = (results.rows::<EntryRow>()?, page_names(results.strategies()));
        let join = |standing: StandingRow| {
            let number = results.strategies().iter().position(|name| *name == standing.entry);
            let Some((number, details)) = number.zip(details.iter().find(|row| row.entry == standing.entry))
            else {
                let entry = excerpt(&standing.entry);
                return Err(Error::input(format!(
                    "standings.csv has `{entry}`, which entries.csv or the manifest lacks"
                )));
            };
            Ok(Entrant { standing, details: details.clone(), number, page: pages[number].clone() })
        };
        results.rows()?.into_iter().map(join).collect()
    }

    pub fn has_played(&self) -> bool {
        self.standing.dominance.is_some()
    }

    pub fn dominance(&self) -> Estimate {
        [self.standing.dominance, self.details.dominance_low, self.details.dominance_high].into()
    }

    pub fn rank(&self) -> Estimate {
        [self.standing.rank, self.standing.rank_low, self.standing.rank_high].map(f64::from).into()
    }

    /// The interval of the entry's rank, as in "2 to 5".
    pub fn ranks(&self) -> String {
        match (self.standing.rank_low, self.standing.rank_high) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low} to {high}"),
        }
    }
}
