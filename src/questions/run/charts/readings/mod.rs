//! The means at each sweep point of a run, from whichever table has them.

mod computed;
mod reading;
mod stored;

use std::ops::RangeInclusive;

use super::tournaments;
use crate::chart::data::Data;
use crate::chart::theme::Role;
use crate::error::Result;
use crate::questions::run::headcount::Headcount;
use crate::results::cursor::Cursor;
use crate::scenario::measure::Quantity;
use computed::{Computed, Method};
use reading::Reader;
pub(super) use reading::Reading;
use stored::{Headcounts, MeasureTable, SummaryTable};

/// The sweep points to read.
pub(super) struct WantedPoints<'a> {
    pub numbers: RangeInclusive<u32>,
    /// Selects a sweep point by its values for `case` and for each swept key.
    pub includes: &'a dyn Fn(&[String]) -> bool,
}

impl WantedPoints<'_> {
    pub fn only(point: u32) -> Self {
        WantedPoints { numbers: point..=point, includes: &|_| true }
    }
}

/// Receives a sweep point's number, its values for the keys, and some of its readings, maybe more than once.
pub(super) type Take<'a, T = Vec<Reading>> = &'a mut dyn FnMut(u32, &[String], T);

/// Either [`outcomes`] or [`measures`].
pub(super) type ReadPoints = fn(&Data, &WantedPoints, &[Quantity], Take) -> Result<()>;

/// The shares, win rates and dominance of the strategies as they are drawn, and the dominance of the scenario's groups.
pub(super) fn outcomes(data: &Data, points: &WantedPoints, wanted: &[Quantity], take: Take) -> Result<()> {
    let roster = data.roster();
    // Only `measures.csv` has the groups' dominance, and how much any dominance varies.
    let measures = if wanted.contains(&Quantity::Dominance) { data.table("measures")? } else { None };
    if roster.has_groups() {
        let table = tournaments::open(data)?;
        each_point(data, &mut Computed::new(&table, Method::Summary, wanted)?, table, points, take)?;
    } else {
        let (table, mut wanted) = (data.needed_table("summary")?, wanted.to_vec());
        wanted.retain(|quantity| *quantity != Quantity::Dominance || measures.is_none());
        each_point(data, &mut SummaryTable::new(&table, &wanted)?, table, points, take)?;
    }
    let Some(table) = measures else { return Ok(()) };
    let mut reader = MeasureTable::new(&table, &[Quantity::Coexistence, Quantity::Dominance])?;
    each_point(data, &mut reader, table, points, &mut |point, values, readings| {
        // As in the summary, a dominance must be of all replicates. Those of format 1 have none.
        let all = readings.iter().map(|reading| reading.replicates).fold(0.0, f64::max);
        let is_wanted = |own: &Reading| {
            let is_known = roster.has_groups() && roster.0[own.subject].role != Role::Measured;
            own.quantity == Quantity::Dominance && own.replicates == all && !is_known
        };
        take(point, values, readings.into_iter().filter(is_wanted).collect());
    })
}

/// The measures of every strategy and group, as `measures.csv` defines them.
pub(super) fn measures(data: &Data, points: &WantedPoints, wanted: &[Quantity], take: Take) -> Result<()> {
    let stored = data.table("measures")?;
    let is_of_groups_only = stored.is_some();
    if let Some(table) = stored {
        each_point(data, &mut MeasureTable::new(&table, wanted)?, table, points, take)?;
    }
    if is_of_groups_only && !data.roster().has_groups() {
        return Ok(());
    }
    let table = tournaments::open(data)?;
    let mut reader = Computed::new(&table, Method::Measures { is_of_groups_only }, wanted)?;
    each_point(data, &mut reader, table, points, take)
}

/// All the readings that `read` finds at one sweep point.
pub(super) fn at_point(
    data: &Data,
    read: ReadPoints,
    point: u32,
    wanted: &[Quantity],
) -> Result<Vec<Reading>> {
    let mut found = Vec::new();
    read(data, &WantedPoints::only(point), wanted, &mut |_, _, readings| found.extend(readings))?;
    Ok(found)
}

/// How many agents each sweep point's tournaments end with.
pub(super) fn headcounts(data: &Data, points: &WantedPoints, take: Take<Headcount>) -> Result<()> {
    let table = data.needed_table("summary")?;
    each_point(data, &mut Headcounts::new(&table)?, table, points, take)
}

fn each_point<T>(
    data: &Data,
    reader: &mut dyn Reader<Found = T>,
    mut table: Cursor,
    points: &WantedPoints,
    take: Take<T>,
) -> Result<()> {
    let point = table.column("point")?;
    let keys = data.results.keys().iter().map(|key| table.column(key)).collect::<Result<Vec<_>>>()?;
    // `values` is set while the current sweep point is a wanted one.
    let (mut current, mut values) = (None, None::<Vec<String>>);
    loop {
        let number = data.advance(&mut table)?.then(|| table.whole::<u32>(point)).transpose()?;
        if number != current {
            if let Some((point, values)) = current.zip(values.take()) {
                take(point, &values, reader.finish(data));
            }
            current = number;
            values = (number.filter(|number| points.numbers.contains(number)))
                .map(|_| keys.iter().map(|key| table.text(*key).into()).collect::<Vec<_>>())
                .filter(|values| (points.includes)(values));
        }
        match number {
            Some(number) if number <= *points.numbers.end() => {}
            _ => return Ok(()),
        }
        if values.is_some() {
            reader.add(data, &table)?;
        }
    }
}
