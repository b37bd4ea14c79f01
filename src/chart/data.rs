//! Results as the charts read them.

use std::collections::HashMap;
use std::path::Path;

use super::naming::{self, GroupColumn};
use super::options::PlotOptions;
use super::theme::{COLOURS, Palette, Roster};
use super::values::ValueStyles;
use crate::error::{Cancel, Result};
use crate::results::Results;
use crate::results::cursor::{Column, Cursor};
use crate::scenario::shape::Shape;

/// With few sweep points most strategies end at 0, and only their timelines can rank them.
const MOST_POINTS_WEIGHED_OVER_TIME: u32 = 100;

/// Where a question's tables say more about the names in its charts.
pub(crate) struct Hints {
    /// Finds a table and its column of shares. The strategies with the largest get the colours.
    pub shares: fn(&Results) -> Option<[&'static str; 2]>,
    /// Finds the column that names the scenario's groups.
    pub groups: fn(&Results) -> Option<GroupColumn>,
}

impl Hints {
    pub const NONE: Hints = Hints { shares: |_| None, groups: |_| None };
}

/// Opens another result folder that an option names.
pub(crate) type OpenResults = fn(&Path) -> Result<Results>;

pub(crate) struct Data<'a> {
    pub results: &'a Results,
    pub cancel: &'a Cancel,
    pub palette: Palette,
    pub values: ValueStyles,
    pub open: OpenResults,
    numbers: HashMap<&'a str, usize>,
}

/// A strategy's numbers in one row of a table. An empty cell is NaN.
pub(super) type StrategyRow<const N: usize> = (usize, [f64; N]);

impl<'a> Data<'a> {
    pub fn new(
        results: &'a Results,
        hints: &Hints,
        options: &PlotOptions,
        open: OpenResults,
        cancel: &'a Cancel,
    ) -> Result<Data<'a>> {
        let (names, roster) =
            (results.strategies(), naming::roster(results, (hints.groups)(results), options, cancel)?);
        let colours = options.chosen_colours(&roster.names())?;
        let numbers = names.iter().enumerate().map(|(number, name)| (name.as_str(), number)).collect();
        let mut data = Data {
            results,
            cancel,
            palette: Palette::of_keys(&[]),
            values: ValueStyles::new(results, options)?,
            open,
            numbers,
        };
        let weights =
            (hints.shares)(results).map(|place| data.weights(place)).transpose()?.unwrap_or_default();
        data.palette = Palette::new(roster, &results.actions().unwrap_or_default(), |subject| {
            weights.get(subject).copied().unwrap_or(0.0)
        });
        data.palette.choose(&colours);
        if options.greyscale {
            data.palette.turn_grey();
        }
        Ok(data)
    }

    /// How much each strategy deserves a colour.
    fn weights(&self, [table, column]: [&str; 2]) -> Result<Vec<f64>> {
        // Reading all of the table also shows that it is whole.
        let mut weights = self.peak_shares(self.needed_table(table)?, column)?;
        let is_weighed_over_time =
            weights.len() > COLOURS.len() && self.shape().points <= MOST_POINTS_WEIGHED_OVER_TIME;
        if is_weighed_over_time && let Some(timeline) = self.table("timeline")? {
            let peaks = self.peak_shares(timeline, "share_mean")?;
            weights.iter_mut().zip(peaks).for_each(|(weight, peak)| *weight += peak);
        }
        Ok(weights)
    }

    pub fn roster(&self) -> &Roster {
        &self.palette.roster
    }

    /// The label of the strategy or group that a table names, or `None` if it is hidden.
    pub fn shown_name<'b>(&'b self, name: &'b str) -> Option<&'b str> {
        match self.roster().0.iter().find(|subject| subject.name == name) {
            Some(subject) => (!subject.is_hidden).then_some(&subject.label),
            None => Some(name),
        }
    }

    /// A measure's name with the label of its strategy or group, or `None` if that is hidden.
    pub fn shown_measure(&self, measure: &str) -> Option<String> {
        let Some((quantity, name)) = measure.split_once('.') else { return Some(measure.into()) };
        Some(format!("{quantity}.{}", self.shown_name(name)?))
    }

    pub fn shape(&self) -> &'a Shape {
        &self.results.metadata.shape
    }

    /// Each strategy's greatest mean share in a table.
    fn peak_shares(&self, mut table: Cursor, column: &str) -> Result<Vec<f64>> {
        let (mut peaks, [strategy, share]) =
            (vec![0.0_f64; self.numbers.len()], table.columns(["strategy", column])?);
        while self.advance(&mut table)? {
            let peak = &mut peaks[self.strategy(&table, strategy)?];
            *peak = peak.max(table.number(share)?);
        }
        Ok(peaks)
    }

    /// Opens a table that was not recorded everywhere, or that a user may have deleted.
    pub fn table(&self, name: &str) -> Result<Option<Cursor<'a>>> {
        self.results.source.open(name)
    }

    pub fn needed_table(&self, name: &str) -> Result<Cursor<'a>> {
        self.results.cursor(name)
    }

    /// Moves to the next row, unless the work was cancelled.
    pub fn advance(&self, table: &mut Cursor) -> Result<bool> {
        self.cancel.check()?;
        table.advance()
    }

    /// Moves to the next row of one sweep point.
    pub fn advance_within(&self, table: &mut Cursor, point: u32) -> Result<bool> {
        let column = table.column("point")?;
        while self.advance(table)? {
            let found = table.count(column)?;
            if found >= point.into() {
                return Ok(found == u64::from(point));
            }
        }
        Ok(false)
    }

    /// The number of the strategy with this name.
    pub fn number_of(&self, strategy: &str) -> Option<usize> {
        self.numbers.get(strategy).copied()
    }

    /// The number of the strategy that a cell names.
    pub fn strategy(&self, table: &Cursor, column: Column) -> Result<usize> {
        self.number_of(table.text(column))
            .ok_or_else(|| table.error(column, "one of the strategies in manifest.json"))
    }

    /// One sweep point's rows of a table that has a row for each strategy.
    pub fn by_strategy<const N: usize>(
        &self,
        file: &str,
        point: u32,
        names: [&str; N],
    ) -> Result<Vec<StrategyRow<N>>> {
        let Some(mut table) = self.table(file)? else { return Ok(Vec::new()) };
        let (strategy, columns) = (table.column("strategy")?, Numbers::find(&table, names)?);
        let mut rows: Vec<StrategyRow<N>> = Vec::new();
        while self.advance_within(&mut table, point)? {
            let number = self.strategy(&table, strategy)?;
            if rows.iter().any(|(earlier, _)| *earlier == number) {
                return Err(table.error(strategy, "one row for each strategy"));
            }
            rows.push((number, columns.read(&table)?));
        }
        Ok(rows)
    }
}

/// Columns of numbers that are read together.
pub(crate) struct Numbers<const N: usize> {
    columns: [Column; N],
    is_share: [bool; N],
}

impl<const N: usize> Numbers<N> {
    pub fn find(table: &Cursor, names: [&str; N]) -> Result<Numbers<N>> {
        const SHARES: [&str; 7] =
            ["share_mean", "dominance_mean", "win_rate", "survival", "lie_rate", "trust_rate", "mean"];
        Ok(Numbers { columns: table.columns(names)?, is_share: names.map(|name| SHARES.contains(&name)) })
    }

    /// The same columns, with no check that a mean is a share.
    pub fn of_any_size(&self) -> Numbers<N> {
        Numbers { columns: self.columns, is_share: [false; N] }
    }

    /// The cells of the current row, with NaN for an empty one.
    pub fn read(&self, table: &Cursor) -> Result<[f64; N]> {
        let mut numbers = [f64::NAN; N];
        for ((number, column), is_share) in numbers.iter_mut().zip(self.columns).zip(self.is_share) {
            match table.optional(column)? {
                Some(found) if is_share && !(-1e-6..=1.0 + 1e-6).contains(&found) => {
                    return Err(table.error(column, "a number from 0 to 1"));
                }
                found => *number = found.unwrap_or(f64::NAN),
            }
        }
        Ok(numbers)
    }
}
