//! The means that `summary.csv` and `measures.csv` hold.

use rustc_hash::FxHashMap;

use super::reading::{Reader, Reading};
use crate::chart::data::{Data, Numbers};
use crate::chart::theme::Role;
use crate::error::Result;
use crate::questions::run::headcount::{Headcount, HeadcountColumns};
use crate::results::cursor::{Column, Cursor};
use crate::scenario::measure::{FRACTION, QUANTITIES, Quantity};
use crate::text::fold;

pub(super) struct SummaryTable {
    columns: [Column; 2],
    /// Each quantity's estimate, and its deviation if there is a column for that.
    quantities: Vec<(Quantity, Numbers<3>, Option<Column>)>,
    readings: Vec<Reading>,
}

impl SummaryTable {
    pub fn new(table: &Cursor, wanted: &[Quantity]) -> Result<SummaryTable> {
        let shares = Numbers::find(table, ["share_mean", "share_low", "share_high"])?;
        let wins = Numbers::find(table, ["win_rate", "win_low", "win_high"])?;
        let mut quantities =
            vec![(Quantity::Share, shares, table.column("share_sd").ok()), (Quantity::Win, wins, None)];
        // Format 1 has no dominance.
        let dominance = Numbers::find(table, ["dominance_mean", "dominance_low", "dominance_high"]);
        quantities.extend(dominance.map(|columns| (Quantity::Dominance, columns, None)));
        quantities.retain(|(quantity, ..)| wanted.contains(quantity));
        let columns = table.columns(["strategy", "replicates"])?;
        Ok(SummaryTable { columns, quantities, readings: Vec::new() })
    }
}

impl Reader for SummaryTable {
    type Found = Vec<Reading>;

    fn add(&mut self, data: &Data, table: &Cursor) -> Result<()> {
        let [strategy, replicates] = self.columns;
        let (subject, replicates) = (data.strategy(table, strategy)?, table.number(replicates)?);
        if self.readings.iter().any(|earlier| earlier.subject == subject) {
            return Err(table.error(strategy, "one row for each strategy"));
        }
        for (quantity, numbers, deviation) in &self.quantities {
            let deviation = deviation.map_or(Ok(None), |column| table.optional(column))?.unwrap_or(f64::NAN);
            let estimate = numbers.read(table)?.into();
            self.readings.push(Reading {
                quantity: *quantity,
                subject,
                replicates,
                estimate,
                deviation,
                bounds: FRACTION,
            });
        }
        Ok(())
    }

    fn finish(&mut self, _: &Data) -> Vec<Reading> {
        std::mem::take(&mut self.readings)
    }
}

pub(super) struct Headcounts(HeadcountColumns, Headcount);

impl Headcounts {
    pub fn new(summary: &Cursor) -> Result<Headcounts> {
        Ok(Headcounts(HeadcountColumns::find(summary)?, Headcount::default()))
    }
}

impl Reader for Headcounts {
    type Found = Headcount;

    fn add(&mut self, _: &Data, summary: &Cursor) -> Result<()> {
        self.0.add(summary, &mut self.1)
    }

    fn finish(&mut self, _: &Data) -> Headcount {
        std::mem::take(&mut self.1)
    }
}

pub(super) struct MeasureTable {
    name: Column,
    numbers: Numbers<5>,
    wanted: Vec<Quantity>,
    /// What each name that has come up stands for, if it is wanted.
    meanings: FxHashMap<String, Option<(Quantity, usize)>>,
    readings: Vec<Reading>,
}

impl MeasureTable {
    pub fn new(table: &Cursor, wanted: &[Quantity]) -> Result<MeasureTable> {
        Ok(MeasureTable {
            name: table.column("measure")?,
            numbers: Numbers::find(table, ["mean", "low", "high", "replicates", "sd"])?,
            wanted: wanted.into(),
            meanings: FxHashMap::default(),
            readings: Vec::new(),
        })
    }

    fn meaning(&self, data: &Data, measure: &str) -> Option<(Quantity, usize)> {
        let (word, name) = measure.split_once('.').unwrap_or((measure, ""));
        let (quantity, _, has_subject) = QUANTITIES.into_iter().find(|(_, own, _)| *own == word)?;
        // A `--group` may have other members than the scenario's group of that name.
        let subject =
            data.roster().0.iter().position(|own| own.role != Role::Group && fold(&own.name) == fold(name));
        self.wanted.contains(&quantity).then_some((quantity, if has_subject { subject? } else { 0 }))
    }
}

impl Reader for MeasureTable {
    type Found = Vec<Reading>;

    fn add(&mut self, data: &Data, table: &Cursor) -> Result<()> {
        let name = table.text(self.name);
        if !self.meanings.contains_key(name) {
            self.meanings.insert(name.into(), self.meaning(data, name));
        }
        if let Some((quantity, subject)) = self.meanings[name] {
            let (numbers, bounds) = match quantity {
                Quantity::Payoff => (
                    self.numbers.of_any_size().read(table)?,
                    Numbers::find(table, ["least", "greatest"])?.read(table)?,
                ),
                _ => (self.numbers.read(table)?, FRACTION),
            };
            let [value, low, high, replicates, deviation] = numbers;
            let estimate = [value, low, high].into();
            self.readings.push(Reading { quantity, subject, replicates, estimate, deviation, bounds });
        }
        Ok(())
    }

    fn finish(&mut self, _: &Data) -> Vec<Reading> {
        std::mem::take(&mut self.readings)
    }
}
