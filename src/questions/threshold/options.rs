//! The options of `threshold`.

use crate::error::{Error, Result, option};
use crate::option_set::OptionKind::Amount;
use crate::option_set::{OptionSet, OptionValues, checked, option_set};
use crate::scenario::measure::is_in_points;
use crate::text::{excerpt, grouped};

/// The least budget allows one look at every scanned value. The greatest is the limit on a sweep point's replicates.
const BUDGETS: std::ops::RangeInclusive<u32> = 300..=crate::model::engine::Rules::MOST;

option_set! {
    /// The options of [`Experiment::threshold`](crate::Experiment::threshold). Start from `new` and change fields.
    #[derive(Clone, Debug)]
    pub struct ThresholdOptions {
        /// The key to search along, such as rules.noise. The search replaces any sweep of this key in the
        /// scenario.
        pub key: String => flag("key", "K").needed(),
        /// One end of the range to search. If the key is a number of agents, this may be a percentage.
        pub from: f64 => flag("from", "A").kind(Amount).needed(),
        /// The other end of the range.
        pub to: f64 => flag("to", "B").kind(Amount).needed(),
        /// Whether the ends and `within` are percentages of the capacity, for a number of agents.
        pub in_percent: bool,
        /// The measure to study, such as dominance.wash, win.GROUP or lie_rate.
        pub measure: String => flag("measure", "M").needed(),
        /// Find where the measure's mean crosses this level. The default is 0.5.
        pub level: f64 = 0.5 => flag("level", "L"),
        /// The precision to reach: search until the crossing is known to within plus or minus this amount.
        /// The default is a hundredth of the range.
        pub within: Option<f64> => flag("within", "W").kind(Amount),
        /// The maximum number of tournaments for each sweep point. The default is 50,000. Repeat the command
        /// with a larger budget to continue the search in the result folder.
        pub budget: u32 = ThresholdOptions::BUDGET => flag("budget", "N").stored_as_replicates(),
    }
}

impl ThresholdOptions {
    /// The default budget.
    pub const BUDGET: u32 = 50_000;

    /// The defaults, for a `measure` along a `key`.
    pub fn new(key: &str, from: f64, to: f64, measure: &str) -> ThresholdOptions {
        ThresholdOptions { key: key.into(), from, to, measure: measure.into(), ..Default::default() }
    }

    /// The defaults, with the `ends` and `within` as people type them: numbers, or percentages such as `25%`.
    pub fn parse(
        key: &str,
        ends: [&str; 2],
        within: Option<&str>,
        measure: &str,
    ) -> Result<ThresholdOptions, Error> {
        let amount = |name, text: &str| {
            let digits = text.trim().strip_suffix('%');
            let cause = format!("expected a number, with a decimal point if any, found `{}`", excerpt(text));
            let number = digits.unwrap_or(text).trim().parse().map_err(|_| Error::in_option(name, cause))?;
            Ok::<(f64, bool), Error>((number, digits.is_some()))
        };
        let ((from, in_percent), to) = (amount("from", ends[0])?, amount("to", ends[1])?);
        let within = within.map(|text| amount("within", text)).transpose()?;
        if in_percent != to.1 || within.is_some_and(|within| within.1 && !in_percent) {
            let [from, to, within] = ["from", "to", "within"].map(option);
            return Err(Error::input(format!("{from}, {to} and {within} mix percentages and plain numbers")));
        }
        let within = within.map(|within| within.0);
        Ok(ThresholdOptions { in_percent, within, ..ThresholdOptions::new(key, from, to.0, measure) })
    }

    /// Reads `values` in which the ends and `within` may be texts, as [`ThresholdOptions::parse`] takes them.
    pub(super) fn from_amounts(values: &OptionValues) -> Result<ThresholdOptions> {
        let mut values = checked(ThresholdOptions::FIELDS, values)?;
        let mut take = |name: &str| {
            let value = values.get_mut(name).map(|value| std::mem::replace(value, 0.into()))?;
            Some(value.as_str().map_or_else(|| value.to_string(), String::from))
        };
        let ([from, to], within) = (["from", "to"].map(|end| take(end).unwrap_or_default()), take("within"));
        let ThresholdOptions { from, to, within, in_percent, .. } =
            ThresholdOptions::parse("", [&from, &to], within.as_deref(), "")?;
        let others = ThresholdOptions::from_values(&values)?;
        Ok(ThresholdOptions { from, to, within, in_percent: in_percent || others.in_percent, ..others })
    }

    /// Checks the options. Returns the ends in rising order, and the precision.
    pub(super) fn checked(&self) -> Result<([f64; 2], f64)> {
        let require = |name, holds: bool, expected: &str| {
            if holds { Ok(()) } else { Err(Error::in_option(name, format!("expected {expected}"))) }
        };
        for (name, end) in [("from", self.from), ("to", self.to)] {
            require(name, end.abs() <= 1e9, "a number from -1000000000 to 1000000000")?;
        }
        let ends = [self.from.min(self.to), self.from.max(self.to)];
        let range = ends[1] - ends[0];
        let apart = format!("a number that differs from {} by 0.000001 or more", option("from"));
        require("to", range >= 1e-6, &apart)?;
        let is_fraction = 0.0 < self.level && self.level < 1.0;
        require(
            "level",
            is_fraction || is_in_points(&self.measure),
            "a number between 0 and 1, as every measure but payoff is",
        )?;
        let within = self.within.unwrap_or(range / 100.0);
        require("within", within.is_finite() && within >= range / 1e6, "at least a millionth of the range")?;
        let [least, most] = [*BUDGETS.start(), *BUDGETS.end()].map(grouped);
        require("budget", BUDGETS.contains(&self.budget), &format!("{least} to {most} tournaments"))?;
        Ok((ends, within))
    }
}
