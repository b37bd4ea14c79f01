//! A result folder as the charts read it.

use std::collections::HashMap;
use std::path::Path;

use super::theme::palette::{COLOURS, Palette};
use crate::error::{Cancel, Result};
use crate::store::manifest::{Job, Manifest};
use crate::store::table::{Column, Table};

/// Among few points most strategies end at 0, and only their past can rank them.
const MOST_POINTS_WEIGHED_OVER_TIME: u32 = 100;

pub(super) struct Results<'a> {
    pub path: &'a Path,
    pub manifest: &'a Manifest,
    pub cancel: &'a Cancel,
    pub palette: Palette,
    numbers: HashMap<&'a str, usize>,
}

/// A strategy's numbers in one row of a table. An empty cell is NaN.
pub(super) type StrategyRow<const N: usize> = (usize, [f64; N]);

impl<'a> Results<'a> {
    pub fn new(path: &'a Path, manifest: &'a Manifest, cancel: &'a Cancel) -> Result<Results<'a>> {
        let names = &manifest.shape.strategies;
        let numbers = names.iter().enumerate().map(|(number, name)| (name.as_str(), number)).collect();
        let mut results = Results { path, manifest, cancel, palette: Palette::new(names, |_| 0.0), numbers };
        if names.len() > COLOURS.len() && manifest.command == Job::Run {
            let mut weights = results.peak_shares("summary.csv", "share_mean")?;
            if manifest.shape.points <= MOST_POINTS_WEIGHED_OVER_TIME {
                let on_the_way = results.peak_shares("timeline.csv", "share_mean")?;
                weights.iter_mut().zip(on_the_way).for_each(|(weight, peak)| *weight += peak);
            }
            results.palette = Palette::new(names, |strategy| weights[strategy]);
        } else if manifest.command == Job::Theory {
            let weights = results.peak_shares("replicator.csv", "share")?;
            results.palette = Palette::new(names, |strategy| weights[strategy]);
        }
        Ok(results)
    }

    /// Each strategy's greatest mean share in a table.
    fn peak_shares(&self, file: &str, column: &str) -> Result<Vec<f64>> {
        let mut peaks = vec![0.0_f64; self.manifest.shape.strategies.len()];
        if let Some(mut table) = self.table(file)? {
            let [strategy, share] = table.columns(["strategy", column])?;
            while self.advance(&mut table)? {
                let peak = &mut peaks[self.strategy(&table, strategy)?];
                *peak = peak.max(table.number(share)?);
            }
        }
        Ok(peaks)
    }

    /// Opens a table, unless it is absent or empty.
    pub fn table(&self, file: &str) -> Result<Option<Table>> {
        self.has(file).then(|| Table::open(self.path, file)).transpose()
    }

    pub fn has(&self, file: &str) -> bool {
        self.path.join(file).metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
    }

    /// Moves to the next row, unless the work was cancelled.
    pub fn advance(&self, table: &mut Table) -> Result<bool> {
        self.cancel.check()?;
        table.advance()
    }

    /// Moves to the next row of one point.
    pub fn advance_within(&self, table: &mut Table, point: u32) -> Result<bool> {
        let column = table.column("point")?;
        while self.advance(table)? {
            let found = table.count(column)?;
            if found >= point.into() {
                return Ok(found == u64::from(point));
            }
        }
        Ok(false)
    }

    /// The number of the strategy that a cell names.
    pub fn strategy(&self, table: &Table, column: Column) -> Result<usize> {
        let number = self.numbers.get(table.text(column)).copied();
        number.ok_or_else(|| table.error(column, "one of the strategies in manifest.json"))
    }

    /// One point's rows of a table that has a row for each strategy.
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
pub(super) struct Numbers<const N: usize> {
    columns: [Column; N],
    is_share: [bool; N],
}

impl<const N: usize> Numbers<N> {
    pub fn find(table: &Table, names: [&str; N]) -> Result<Numbers<N>> {
        const SHARES: [&str; 6] = ["share_mean", "win_rate", "survival", "lie_rate", "trust_rate", "mean"];
        Ok(Numbers { columns: table.columns(names)?, is_share: names.map(|name| SHARES.contains(&name)) })
    }

    /// The cells of the current row, with NaN for an empty one.
    pub fn read(&self, table: &Table) -> Result<[f64; N]> {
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
