//! The results of `threshold`, as its charts read them.

use std::collections::BTreeSet;

use super::rows::{ProbeRow, ThresholdRow};
use super::searches::{PointSearch, searches};
use crate::chart::data::Data;
use crate::chart::keys::{Slice, chosen_axes, is_in_slices};
use crate::chart::labels::{Labels, detail, number};
use crate::chart::mixture::is_as_wide_as_a_mixture;
use crate::chart::options::{PlotOptions, refusal};
use crate::chart::theme::{Estimate, rounded};
use crate::chart::values::ValueStyles;
use crate::error::{Error, Result};
use crate::order::{IntoTree, Order, as_people_count};
use crate::scenario::measure::is_in_points;
use crate::text::{advice, assignments};

pub(super) const MOST_PANELS: usize = 12;

/// One sweep point's search.
pub(super) struct DrawnSearch {
    pub row: ThresholdRow,
    /// The two values around each of several crossings.
    pub brackets: Vec<[f64; 2]>,
    pub starts_above: bool,
    /// There is one crossing, and its interval reaches an end of the range.
    pub is_at_an_end: bool,
    /// The measure at the scanned values, which rise.
    pub scan: Vec<(f64, Estimate)>,
    /// The scanned values and means at which the measure is a mixture of takeovers.
    pub mixtures: Vec<(f64, f64)>,
}

impl DrawnSearch {
    fn new(search: PointSearch) -> DrawnSearch {
        let is_at_an_end = search.row.estimate.is_some() && search.touches_an_end();
        let (starts_above, PointSearch { row, brackets, scan: probes }) = (search.starts_above(), search);
        let is_share = ["share.", "dominance."].iter().any(|own| row.measure.starts_with(own));
        let (mut scan, mut mixtures) = (Vec::new(), Vec::new());
        for ProbeRow { value, tournaments, mean, low, high, .. } in probes {
            let mean = Estimate::from([mean, low, high]);
            scan.push((value, mean));
            if is_share && is_as_wide_as_a_mixture(mean, tournaments.into()) {
                mixtures.push((value, mean.value));
            }
        }
        DrawnSearch { row, brackets, starts_above, is_at_an_end, scan, mixtures }
    }

    pub fn value(&self, key: &str) -> &str {
        self.row.keys.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| value)
    }

    /// The crossing with its interval. It is all NaN unless exactly one crossing was seen.
    pub fn crossing(&self) -> Estimate {
        let ThresholdRow { estimate: value, low, high, .. } = self.row;
        [value, value.and(low), value.and(high)].into()
    }

    /// Describes what was found in place of a single crossing.
    pub fn instead(&self) -> Option<&'static str> {
        Some(match self.row.verdict.as_str() {
            _ if self.row.estimate.is_some() => return None,
            "none" if self.starts_above => "always above",
            "none" => "always below",
            "several" => "several crossings",
            _ => "no crossing confirmed",
        })
    }

    /// What a reader must know beside the sweep point's name.
    pub fn remark(&self) -> Option<&'static str> {
        self.instead().or(self.is_at_an_end.then_some("interval reaches an end of the range"))
    }
}

pub(super) struct Searches {
    pub points: Vec<DrawnSearch>,
    /// The searched key, as an axis names it.
    pub key: String,
    pub range: [f64; 2],
    pub measure: String,
    pub is_in_points: bool,
    /// The level with its unit.
    pub level: String,
    pub labels: Labels,
    pub values: ValueStyles,
    /// The keys that were chosen to draw the boundary against, and to have a line for each value.
    pub x: Option<String>,
    pub lines: Option<String>,
    /// The keys that have one value at all of the sweep points, with that value.
    pub fixed: Vec<(String, String)>,
}

impl Searches {
    pub fn read(data: &Data, options: &PlotOptions) -> Result<Searches> {
        let mut points: Vec<_> = searches(data.results)?.into_iter().map(DrawnSearch::new).collect();
        data.cancel.check()?;
        points.order_by(|a, b| as_people_count(a.value("case"), b.value("case")));
        let unit = if data.results.count("in_percent") > 0 { " (%)" } else { "" };
        let keys: Vec<String> =
            points.iter().take(1).flat_map(|own| own.row.keys.iter()).map(|(key, _)| key.into()).collect();
        let labels = Labels::new(data, options, keys.iter().cloned().chain([detail(data, "key")]))?;
        let [x, _, lines] = chosen_axes(&keys, options)?.map(|key| key.map(|key| keys[key].clone()));
        keep_slices(&mut points, &keys, &options.slices)?;
        let is_fixed = |(key, value): &(&str, &str)| points.iter().all(|own| own.value(key) == *value);
        let fixed = points.iter().take(1).flat_map(|own| own.row.keys.iter()).filter(is_fixed);
        let (is_in_points, level) = (is_in_points(&detail(data, "measure")), number(data, "level"));
        Ok(Searches {
            fixed: fixed.map(|(key, value)| (key.into(), value.into())).collect(),
            points,
            key: labels.of(&detail(data, "key")) + unit,
            range: ["from", "to"].map(|end| number(data, end)),
            measure: labels.measure.clone(),
            is_in_points,
            level: if is_in_points {
                format!("{level} points")
            } else {
                format!("{}%", rounded(100.0 * level, 6))
            },
            labels,
            values: data.values.clone(),
            x,
            lines,
        })
    }

    /// A sweep point's values for the keys that differ between sweep points.
    pub fn varying<'a>(&'a self, search: &'a DrawnSearch) -> impl Iterator<Item = (&'a str, &'a str)> {
        search.row.keys.iter().filter(|(key, _)| self.fixed.iter().all(|(own, _)| own != key))
    }

    /// Keys by their labels, with their values.
    pub fn named<'a>(&self, values: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
        assignments(
            values.into_iter().map(|(key, value)| (self.labels.of(key), self.values.shown(key, value))),
        )
    }
}

/// Keeps the sweep points that are in every slice.
fn keep_slices(points: &mut Vec<DrawnSearch>, keys: &[String], typed: &[String]) -> Result<()> {
    let read = |typed: &String| {
        let slice = Slice::read(keys, typed)?;
        let values: BTreeSet<&str> = points.iter().map(|own| own.value(&keys[slice.key])).into_tree();
        if !values.iter().any(|value| slice.fits(value)) {
            let advice = advice(if slice.value.parse::<f64>().is_ok() { "" } else { &slice.value }, values);
            return Err(refusal("slices", typed, format!("no point has this value; {advice}")));
        }
        Ok(slice)
    };
    let slices = typed.iter().map(read).collect::<Result<Vec<_>>>()?;
    points.retain(|own| is_in_slices(&slices, |key| own.value(&keys[key])));
    if points.is_empty() && !slices.is_empty() {
        return Err(Error::in_option("slices", "no point has all of these values"));
    }
    Ok(())
}
