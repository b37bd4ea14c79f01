//! An axis: its range, its label and its ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use super::number::{power_of_ten, rounded};
use crate::chart::canvas::limits::{AxisLimit, Limits};

#[derive(Clone, Debug, PartialEq)]
enum ScaleKind {
    Plain,
    Whole,
    Percent,
    Log,
    /// The logarithm of one more than the value, which has a place for 0.
    LogFromZero,
    /// The first name is at 0, the next at 1, and so on.
    Names(Vec<String>),
    Hidden,
}

/// A range that is always finite and never empty, since plotters hangs or panics on any other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    pub label: String,
    start: f64,
    end: f64,
    kind: ScaleKind,
}

/// The least and the greatest of the finite values; with none, 0 and 0.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    fn of(values: &mut dyn Iterator<Item = f64>) -> (f64, f64) {
        let finite = values.filter(|value| value.is_finite());
        finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 0.0))
    }
    of(&mut values.into_iter())
}

impl Scale {
    fn new(label: &str, kind: ScaleKind, values: impl IntoIterator<Item = f64>) -> Scale {
        Scale::covering(label, kind, &mut values.into_iter())
    }

    fn covering(label: &str, kind: ScaleKind, values: &mut dyn Iterator<Item = f64>) -> Scale {
        const LARGEST: f64 = 1e100;
        let (start, end) = extent(values.map(|value| value.clamp(-LARGEST, LARGEST)));
        let has_width = end - start > (end.abs() * 1e-9).max(1.0 / LARGEST);
        let end = if has_width { end } else { start + start.abs().max(1.0) };
        Scale { label: label.into(), start, end, kind }
    }

    /// A linear scale that just covers the values.
    pub fn linear(label: &str, values: impl IntoIterator<Item = f64>) -> Scale {
        Scale::new(label, ScaleKind::Plain, values)
    }

    /// A linear scale with ticks only on whole numbers if all the values are whole.
    pub fn of_values(label: &str, values: impl Iterator<Item = f64> + Clone) -> Scale {
        let is_whole = values.clone().all(|value| value.fract() == 0.0);
        Scale::new(label, if is_whole { ScaleKind::Whole } else { ScaleKind::Plain }, values)
    }

    /// A scale that covers 0 and the values, with ticks on whole numbers.
    pub fn counts(label: &str, values: impl IntoIterator<Item = f64>) -> Scale {
        Scale::new(label, ScaleKind::Whole, values.into_iter().chain([0.0, 1.0]))
    }

    /// A scale of ranks from the first to the `last`, with ticks on whole numbers.
    pub fn places(label: &str, last: f64) -> Scale {
        Scale::new(label, ScaleKind::Whole, [1.0, last.max(2.0)])
    }

    /// Shares from 0 to 1, shown as percentages.
    pub fn percent(label: &str) -> Scale {
        Scale::new(label, ScaleKind::Percent, [0.0, 1.0])
    }

    /// Shares from 0 to the round percentage that covers them.
    pub fn percent_covering(label: &str, shares: impl IntoIterator<Item = f64>) -> Scale {
        let greatest = extent(shares).1;
        let end = [0.1, 0.2, 0.3, 0.4, 0.6, 0.8].into_iter().find(|end| greatest > 0.0 && greatest <= *end);
        Scale::new(label, ScaleKind::Percent, [0.0, end.unwrap_or(1.0)])
    }

    /// A logarithmic scale that just covers the positive values.
    pub fn log(label: &str, values: impl IntoIterator<Item = f64>) -> Scale {
        let scale = Scale::new(label, ScaleKind::Log, values.into_iter().filter(|value| *value > 0.0));
        if scale.start > 0.0 { scale } else { Scale { kind: ScaleKind::Plain, ..scale } }
    }

    /// A scale from 0 to `end`, with more room for the small counts.
    pub fn log_counts(label: &str, end: f64) -> Scale {
        Scale { kind: ScaleKind::LogFromZero, ..Scale::counts(label, [end]) }
    }

    /// A slot of width 1 for each name, the first around 0.
    pub fn names(label: &str, names: impl IntoIterator<Item = impl Into<String>>) -> Scale {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let ends = [-0.5, names.len() as f64 - 0.5];
        Scale::new(label, ScaleKind::Names(names), ends)
    }

    /// A scale from 0 to 1, with no line and no ticks.
    pub fn hidden() -> Scale {
        Scale::new("", ScaleKind::Hidden, [0.0, 1.0])
    }

    /// Reverses the scale, as for names down the side of a table.
    pub fn reversed(self) -> Scale {
        Scale { start: self.end, end: self.start, ..self }
    }

    /// Adds a share of the range at each end.
    pub fn padded(self, before: f64, after: f64) -> Scale {
        Scale { start: self.value_at(-before), end: self.value_at(1.0 + after), ..self }
    }

    /// Keeps lines at the very ends clear of the axis and the edge.
    pub fn with_headroom(self) -> Scale {
        self.padded(0.025, 0.03)
    }

    /// This scale cut to the user's limits.
    pub fn within(&self, limits: &Limits) -> Result<Scale, &'static str> {
        const LEAST_PART: f64 = 1e-3;
        if !self.is_numeric() {
            return Err(Limits::NO_AXIS);
        }
        let value = |AxisLimit { number, is_percentage }| match self.kind {
            ScaleKind::Percent if is_percentage => Ok(number / 100.0),
            ScaleKind::Percent if number.abs() > 1.5 => {
                Err("this axis has shares; write a half as 50% or as 0.5")
            }
            _ if is_percentage && !self.label.contains("(%)") => Err("this axis has no percentages"),
            ScaleKind::Log if number <= 0.0 => Err("this axis is logarithmic, so its limits must be above 0"),
            ScaleKind::LogFromZero if number < 0.0 => {
                Err("this axis is logarithmic, so its limits cannot be below 0")
            }
            _ => Ok(number),
        };
        let [low, high] = limits.ends;
        let (start, end) = (low.map_or(Ok(self.start), value)?, high.map_or(Ok(self.end), value)?);
        if start >= end {
            return Err("the low end is not below the high end");
        }
        let has_few_wholes = self.kind == ScaleKind::Whole && end - start < 2.0;
        let kind = if has_few_wholes { ScaleKind::Plain } else { self.kind.clone() };
        let limited = Scale { label: self.label.clone(), start, end, kind };
        let (whole, [from, to]) = self.around(&limited);
        if to - from < LEAST_PART || whole.fraction(self.end) - whole.fraction(self.start) < LEAST_PART {
            return Err("the limits are over 1,000 times as narrow or as wide as the data, or far from it");
        }
        Ok(limited)
    }

    /// The scale that covers this one and a `part`, and how far along it the ends of that part lie.
    pub fn around(&self, part: &Scale) -> (Scale, [f64; 2]) {
        if self == part {
            return (self.clone(), [0.0, 1.0]);
        }
        let whole = Scale { start: self.start.min(part.start), end: self.end.max(part.end), ..self.clone() };
        let ends = [part.start, part.end].map(|end| whole.fraction(end));
        (whole, ends)
    }

    /// Whether the same limits make sense for both scales.
    pub fn has_the_unit_of(&self, other: &Scale) -> bool {
        self.label == other.label || self.kind == ScaleKind::Percent && other.kind == ScaleKind::Percent
    }

    /// The logarithm of one more than the start, and the distance from there to that of the end.
    fn log_span(&self) -> (f64, f64) {
        let start = self.start.max(0.0).ln_1p();
        (start, self.end.ln_1p() - start)
    }

    pub fn value_at(&self, fraction: f64) -> f64 {
        match self.kind {
            ScaleKind::Log => self.start * (self.end / self.start).powf(fraction),
            ScaleKind::LogFromZero => (self.log_span().0 + self.log_span().1 * fraction).exp_m1(),
            _ => self.start + (self.end - self.start) * fraction,
        }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let fraction = match self.kind {
            ScaleKind::Log => (value.max(f64::MIN_POSITIVE) / self.start).ln() / (self.end / self.start).ln(),
            ScaleKind::LogFromZero => (value.max(0.0).ln_1p() - self.log_span().0) / self.log_span().1,
            _ => (value - self.start) / (self.end - self.start),
        };
        fraction.clamp(0.0, 1.0)
    }

    pub fn slots(&self) -> Option<&[String]> {
        if let ScaleKind::Names(names) = &self.kind { Some(names) } else { None }
    }

    /// How many names must all be written: none if they are numbers in order, which can be read from their neighbours.
    pub fn words(&self) -> usize {
        let is_number = |name: &String| name.chars().all(|c| c.is_numeric() || ".,−×⁻".contains(c));
        let is_in_order = |names: &[String]| {
            let numbers =
                || names.iter().flat_map(|name| name.replace(',', "").replace('−', "-").parse::<f64>());
            numbers().is_sorted() || numbers().rev().is_sorted()
        };
        self.slots()
            .filter(|names| !(names.iter().all(is_number) && is_in_order(names)))
            .map_or(0, <[String]>::len)
    }

    pub fn is_numeric(&self) -> bool {
        !matches!(self.kind, ScaleKind::Names(_) | ScaleKind::Hidden)
    }

    /// At most `most` round values, or evenly spaced names, each with its text.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(3);
        let written = |values: Vec<f64>, write: &dyn Fn(f64) -> String| {
            values.into_iter().map(|value| (value, write(value))).collect()
        };
        match &self.kind {
            ScaleKind::Hidden => Vec::new(),
            ScaleKind::Names(names) => {
                let stride = names.len().div_ceil(most).max(1);
                names.iter().enumerate().step_by(stride).map(|(at, name)| (at as f64, name.clone())).collect()
            }
            ScaleKind::Percent => {
                let quarters =
                    most == 5 && (-0.2..=0.0).contains(&self.start) && (1.0..1.2).contains(&self.end);
                let values = if quarters { vec![0.0, 0.25, 0.5, 0.75, 1.0] } else { self.round_values(most) };
                written(values, &|share| rounded(share * 100.0, 9) + "%")
            }
            ScaleKind::Log => {
                let values = self.log_values(most);
                let is_tiny = values.first().is_some_and(|least| *least < 0.99e-4);
                written(values, &|value| if is_tiny { power_of_ten(value) } else { rounded(value, 9) })
            }
            ScaleKind::LogFromZero => {
                let from_one = Scale::log("", [self.start.max(1.0), self.end]).log_values(most - 1);
                let values =
                    [0.0].into_iter().chain(from_one).filter(|at| (self.start..=self.end).contains(at));
                written(values.collect(), &|value| rounded(value, 10))
            }
            ScaleKind::Plain | ScaleKind::Whole => {
                let mut values = self.round_values(most);
                values.retain(|value| self.kind == ScaleKind::Plain || value.fract() == 0.0);
                written(values, &|value| rounded(value, 10))
            }
        }
    }

    fn round_values(&self, most: usize) -> Vec<f64> {
        let (low, high) = extent([self.start, self.end]);
        // plotters fails on very small ranges, so it gets this one in units of its own size.
        let unit = 10_f64.powf((high - low).log10().floor());
        // The slack keeps a tick at the very end from being lost to rounding.
        let slack = 1e-6;
        let range = RangedCoordf64::from(low / unit - slack..high / unit + slack);
        let values = (most..).map(|most| range.key_points(most)).take(8).find(|values| values.len() > 2);
        let tidy = |value: f64| match value.abs() < slack {
            true => 0.0,
            false => format!("{:.11e}", value * unit).parse().unwrap_or(f64::NAN),
        };
        values.unwrap_or_default().into_iter().map(tidy).collect()
    }

    /// 1, 2 and 5 in each decade if there is room, and otherwise powers of ten.
    fn log_values(&self, most: usize) -> Vec<f64> {
        let (low, high) = extent([self.start, self.end]);
        let multiples = |leading: &[u8]| -> Vec<f64> {
            (low.log10().floor() as i32..=high.log10().ceil() as i32)
                .flat_map(|power| {
                    leading.iter().filter_map(move |digit| format!("{digit}e{power}").parse().ok())
                })
                .filter(|value| (low * 0.999_999..=high * 1.000_001).contains(value))
                .collect()
        };
        let (fine, decades) = (multiples(&[1, 2, 5]), multiples(&[1]));
        match fine.len() {
            0..3 => self.round_values(most),
            count if count <= most && decades.len() <= 3 || decades.len() < 2 => fine,
            _ => decades.iter().copied().step_by(decades.len().div_ceil(most)).collect(),
        }
    }
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * self.fraction(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks(hint.max_num_points()).into_iter().map(|(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.start..self.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, most: usize) -> Vec<String> {
        scale.ticks(most).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Scale::linear("", [-0.13, 0.3]), 6), ["−0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(Scale::counts("", [2.0]), 9), ["0", "1", "2"]);
        assert_eq!(labels(Scale::log_counts("", 1500.0), 9), ["0", "1", "10", "100", "1,000"]);
        assert_eq!(labels(Scale::percent(""), 3), ["0%", "50%", "100%"]);
        assert_eq!(labels(Scale::log("", [0.001, 0.1]), 5), ["0.001", "0.01", "0.1"]);
    }

    #[test]
    fn numbers_out_of_order_are_names_that_must_all_be_written() {
        let words = |names: [&str; 3]| Scale::names("", names).words();
        assert_eq!([["−1", "0.5", "1,000"], ["1", "10", "2"], ["1", "2", "x"]].map(words), [0, 3, 3]);
    }

    #[test]
    fn any_values_give_a_usable_range() {
        let awkward =
            [0.0, -1.0, 5e-324, 1e-99, 1.0, 1.0 + 2e-9, 1e18, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
        for ends in awkward.into_iter().flat_map(|a| awkward.map(|b| [a, b])) {
            for scale in [Scale::linear("", ends), Scale::counts("", ends), Scale::log("", ends)] {
                assert!(scale.start < scale.end && (scale.end - scale.start).is_finite(), "{scale:?}");
                assert!((1..20).contains(&scale.ticks(6).len()), "{scale:?}");
            }
        }
    }
}
