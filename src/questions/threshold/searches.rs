//! The two tables of `threshold`, joined into what the search found at each sweep point.

use super::rows::{ProbeRow, ThresholdRow};
use crate::error::Result;
use crate::results::Results;

/// What the search found at one sweep point.
pub(super) struct PointSearch {
    /// The point's first row. It has `low` and `high` only if a crossing was seen.
    pub row: ThresholdRow,
    /// If the verdict is `several`, the two values around each crossing. Folders of format 2 lack them.
    pub brackets: Vec<[f64; 2]>,
    /// The scanned values, in rising order.
    pub scan: Vec<ProbeRow>,
}

impl PointSearch {
    /// Whether the mean is above the level before its first crossing, or everywhere if it has none.
    pub fn starts_above(&self) -> bool {
        match &self.row.direction {
            Some(direction) => direction == "falls",
            None => self.scan.first().and_then(|probe| probe.mean) > Some(self.row.level),
        }
    }

    /// Whether a crossing's interval reaches the first or the last value of the range.
    pub fn touches_an_end(&self) -> bool {
        let ends = [self.scan.first(), self.scan.last()].map(|probe| probe.map(|probe| probe.value));
        let own = self.row.low.iter().chain(&self.row.high).chain(self.brackets.as_flattened());
        own.into_iter().any(|&value| ends.contains(&Some(value)))
    }
}

/// The searches, by sweep point.
pub(super) fn searches(results: &Results) -> Result<Vec<PointSearch>> {
    let mut searches: Vec<PointSearch> = Vec::new();
    for row in results.iter::<ThresholdRow>()? {
        let mut row = row?;
        let bracket = row.low.zip(row.high).filter(|_| row.verdict == "several").map(<[f64; 2]>::from);
        if row.estimate.is_none() && bracket.is_none() {
            // Folders of format 2 have the span of the undecided values here.
            (row.low, row.high) = (None, None);
        }
        match searches.last_mut().filter(|last| last.row.point == row.point) {
            Some(search) => search.brackets.extend(bracket),
            None => searches.push(PointSearch { row, brackets: Vec::from_iter(bracket), scan: Vec::new() }),
        }
    }
    for probe in results.iter::<ProbeRow>()? {
        let probe = probe?;
        let place = searches.binary_search_by_key(&probe.point, |search| search.row.point);
        if let Some(place) = place.ok().filter(|_| probe.scanned) {
            searches[place].scan.push(probe);
        }
    }
    Ok(searches)
}

/// The unit that follows each value of the searched key.
pub(super) fn unit(results: &Results) -> &'static str {
    if results.count("in_percent") > 0 { "%" } else { "" }
}
