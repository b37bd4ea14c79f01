//! The findings of `compare`.

use super::rows::{ComparisonRow, DominanceDifferenceRow};
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::Score;
use crate::scenario::measure::is_in_points;
use crate::text::{counted, excerpt, grouped};

/// Differences whose intervals hold together.
#[derive(Default)]
struct Family {
    all: u64,
    clear: u64,
    /// The largest clear difference, with the number of its comparison.
    largest: Option<(u32, Score)>,
    /// How far from 0 any interval reaches.
    reach: f64,
    is_in_points: bool,
}

impl Family {
    fn add(&mut self, comparison: u32, name: impl FnOnce() -> String, estimate: [Option<f64>; 3]) {
        let [Some(mean), Some(low), Some(high)] = estimate else { return };
        (self.all, self.reach) = (self.all + 1, self.reach.max(-low).max(high));
        if low > 0.0 || high < 0.0 {
            self.clear += 1;
            if self.largest.as_ref().is_none_or(|(_, largest)| mean.abs() > largest.mean.abs()) {
                self.largest = Some((comparison, Score { name: name(), mean, interval: Some([low, high]) }));
            }
        }
    }

    fn describe(&self, of: &str, results: &Results) -> Result<Vec<String>> {
        let all = format!("{} in {of}", counted(self.all, "difference"));
        let (points, unit): (fn(f64) -> String, _) = match self.is_in_points {
            true => (|gap| format!("{gap:+.3}"), "points"),
            false => (|gap| format!("{:+.1}", 100.0 * gap), "percentage points"),
        };
        let Some((comparison, largest)) = &self.largest else {
            let reach = points(self.reach).replace('+', "");
            let none = format!(
                "None of {all} is clear, but the intervals allow differences of up to {reach} {unit}."
            );
            return Ok(Vec::from_iter((self.all > 0).then_some(none)));
        };
        let is_its =
            |row: &Result<ComparisonRow>| row.as_ref().map_or(true, |row| row.comparison == *comparison);
        let sides = results.iter::<ComparisonRow>()?.find(is_its).transpose()?.map(|row| {
            let place =
                Some(row.keys.to_string()).filter(|keys| !keys.is_empty()).map(|keys| format!(" at {keys}"));
            format!(" from {} to {}{}", excerpt(&row.first), excerpt(&row.second), place.unwrap_or_default())
        });
        Ok(vec![format!(
            "Of {all}, {} {} clear, with simultaneous 95% intervals. The largest estimate is for {}{}: {} \
             {unit}.",
            grouped(self.clear),
            if self.clear == 1 { "is" } else { "are" },
            largest.name,
            sides.unwrap_or_default(),
            largest.shown(points)
        )])
    }
}

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let ([mut usual, mut dominance], mut has_measures) = (<[Family; 2]>::default(), false);
    let mut payoff = Family { is_in_points: true, ..Family::default() };
    for row in results.iter::<ComparisonRow>()? {
        let ComparisonRow { comparison, strategy, measure, difference, low, high, .. } = row?;
        let quantity = match measure.as_str() {
            "share" => Some("final share"),
            "win_rate" => Some("win rate"),
            _ => None,
        };
        has_measures |= quantity.is_none() && !is_in_points(&measure);
        let name =
            || quantity.map_or(excerpt(&measure), |words| format!("the {words} of {}", excerpt(&strategy)));
        if is_in_points(&measure) { &mut payoff } else { &mut usual }.add(
            comparison,
            name,
            [difference, low, high],
        );
    }
    if results.count("dominance_intervals") > 0 {
        for row in results.iter::<DominanceDifferenceRow>()? {
            let row = row?;
            dominance.add(row.comparison, || excerpt(&row.strategy), [row.difference, row.low, row.high]);
        }
    }
    let of =
        if has_measures { "win rate, final share or the added measures" } else { "win rate or final share" };
    Ok([
        dominance.describe("dominance", results)?,
        usual.describe(of, results)?,
        payoff.describe("payoff", results)?,
    ]
    .concat())
}
