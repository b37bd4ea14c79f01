//! How many agents a run's tournaments end with. Shares hide that: one lone survivor has a share of 100%.

use super::rows::SummaryRow;
use crate::error::Result;
use crate::results::cursor::{Column, Cursor};
use crate::text::mean_count;

/// What [`is_collapse`] means, in words that follow "a population has collapsed if it".
pub(super) const COLLAPSE: &str = "ends with one agent or none, or with under a tenth of its starting number";

/// Whether a population that began with `founders` has collapsed. An extinction is a collapse too.
pub(super) fn is_collapse(founders: u64, alive: u64) -> bool {
    10 * alive < founders || alive <= 1 && alive < founders
}

/// The least and the greatest of some sweep points' mean numbers of agents, in words.
pub(super) fn range_of_means(ends: [f64; 2]) -> String {
    match ends.map(mean_count) {
        [fewest, most] if fewest == most => format!("{most} at every point"),
        [fewest, most] => format!("{fewest} to {most}, depending on the point"),
    }
}

/// Sums over the tournaments of one or more sweep points.
#[derive(Clone, Copy, Default)]
pub(super) struct Headcount {
    pub tournaments: u64,
    /// The tournaments with survivors. Tied winners share a win, so this is a whole number only once rounded.
    wins: f64,
    collapsed: u64,
    /// The tournaments that ended with nothing left that could change.
    pub frozen: u64,
    founders: f64,
    agents: f64,
}

impl Headcount {
    /// Adds the tournaments of another sweep point.
    pub fn merge(&mut self, other: Headcount) {
        self.tournaments += other.tournaments;
        self.wins += other.wins.round();
        self.collapsed += other.collapsed();
        self.frozen += other.frozen;
        self.founders += other.founders;
        self.agents += other.agents;
    }

    /// The tournaments in which everyone died.
    pub fn extinct(self) -> u64 {
        self.tournaments.saturating_sub(self.wins.round() as u64)
    }

    /// The tournaments that collapsed. A summary without the column `collapsed` shows only the extinctions.
    pub fn collapsed(self) -> u64 {
        self.collapsed.max(self.extinct())
    }

    /// Whether so many tournaments collapsed that no strategy is said to lead.
    pub fn has_collapsed(self) -> bool {
        self.tournaments > 0 && 2 * self.collapsed() >= self.tournaments
    }

    /// The mean number of agents at the start and at the end, if the summary has them.
    pub fn means(self) -> Option<[f64; 2]> {
        Some([self.founders, self.agents].map(|sum| sum / self.tournaments as f64))
            .filter(|[_, agents]| agents.is_finite())
    }
}

impl SummaryRow {
    /// Whether the population collapsed in at least half of the point's tournaments, so that no strategy leads it.
    pub fn has_collapsed(&self) -> bool {
        let (tournaments, collapsed) = (self.replicates.into(), self.collapsed.unwrap_or(0).into());
        Headcount { tournaments, wins: self.replicates.into(), collapsed, ..Headcount::default() }
            .has_collapsed()
    }
}

/// The columns of `summary.csv` that a [`Headcount`] is read from.
pub(super) struct HeadcountColumns {
    replicates: Column,
    win_rate: Column,
    /// `initial`, `final_mean`, `collapsed` and `frozen`, which folders of earlier releases lack.
    counts: Option<[Column; 4]>,
}

impl HeadcountColumns {
    pub fn find(summary: &Cursor) -> Result<HeadcountColumns> {
        let [replicates, win_rate] = summary.columns(["replicates", "win_rate"])?;
        let counts = summary.columns(["initial", "final_mean", "collapsed", "frozen"]).ok();
        Ok(HeadcountColumns { replicates, win_rate, counts })
    }

    /// Adds the current row to the headcount of its sweep point.
    pub fn add(&self, summary: &Cursor, point: &mut Headcount) -> Result<()> {
        let count = |column| summary.whole::<u32>(column).map(u64::from);
        let tournaments = count(self.replicates)?;
        let total = |column| summary.number(column).map(|mean| mean * tournaments as f64);
        point.tournaments = tournaments;
        point.wins += total(self.win_rate)?;
        let Some([initial, last, collapsed, frozen]) = self.counts else {
            point.agents = f64::NAN;
            return Ok(());
        };
        point.founders += total(initial)?;
        point.agents += total(last)?;
        (point.collapsed, point.frozen) = (count(collapsed)?, count(frozen)?);
        Ok(())
    }
}
