//! Time series, thinned as they are read so that a long one costs no more than a short one.

use crate::chart::data::{Data, Numbers};
use crate::chart::theme::{Curve, Estimate, Roster, extent, sums};
use crate::error::Result;
use crate::results::cursor::{Column, Cursor};

/// The most rounds that are kept, which is more than a chart has pixels for.
const MOST_ROUNDS: usize = 2048;

/// Rows grouped by round. Past a limit it keeps evenly spaced rounds, the first and the last.
pub(super) struct Rounds<T> {
    pub kept: Vec<(u64, Vec<T>)>,
    most: usize,
    stride: usize,
    seen: usize,
}

impl<T> Default for Rounds<T> {
    fn default() -> Rounds<T> {
        Rounds::at_most(MOST_ROUNDS)
    }
}

impl<T> Rounds<T> {
    pub fn at_most(most: usize) -> Rounds<T> {
        Rounds { kept: Vec::new(), most, stride: 1, seen: 0 }
    }

    /// Adds `row` to the round that the table's current row is in.
    pub fn add(&mut self, table: &Cursor, round: Column, row: T) -> Result<()> {
        self.push(table.count(round)?, row).ok_or_else(|| table.error(round, "rounds in rising order"))
    }

    fn push(&mut self, round: u64, row: T) -> Option<()> {
        match self.kept.last_mut() {
            Some((last, _)) if round < *last => return None,
            Some((last, rows)) if round == *last => rows.push(row),
            _ => {
                // The newest round is always held, in case it is the last.
                if self.seen > 0 && !(self.seen - 1).is_multiple_of(self.stride) {
                    self.kept.pop();
                }
                if self.kept.len() >= self.most {
                    self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
                    self.stride *= 2;
                }
                self.kept.push((round, vec![row]));
                self.seen += 1;
            }
        }
        Some(())
    }

    /// Repeats a record at the round of the first event before the next record, since a straight line between the two would
    /// show the event's effect too early. The rounds of `events` must be sorted.
    pub fn hold_until(&mut self, events: &[f64])
    where
        T: Clone,
    {
        for (round, rows) in std::mem::take(&mut self.kept) {
            if let Some((before, held)) = self.kept.last()
                && let Some(&event) = events.get(events.partition_point(|&event| event <= *before as f64))
                && event <= round as f64
            {
                self.kept.push((event as u64, held.clone()));
            }
            self.kept.push((round, rows));
        }
    }

    pub fn last_round(&self) -> f64 {
        self.kept.last().map_or(0.0, |(round, _)| *round as f64)
    }
}

/// `N` numbers for each strategy and round. An empty cell is NaN.
pub(super) type Series<const N: usize> = Rounds<(usize, [f64; N])>;

impl<const N: usize> Series<N> {
    /// One sweep point's rows of a table with a row for each round and strategy, if it has any.
    pub fn read(data: &Data, file: &str, point: u32, names: [&str; N]) -> Result<Option<Series<N>>> {
        let Some(mut table) = data.table(file)? else { return Ok(None) };
        let ([round, strategy], columns) =
            (table.columns(["round", "strategy"])?, Numbers::find(&table, names)?);
        let mut series = Series::default();
        while data.advance_within(&mut table, point)? {
            series.add(&table, round, (data.strategy(&table, strategy)?, columns.read(&table)?))?;
        }
        Ok(Some(series).filter(|series| !series.kept.is_empty()))
    }

    /// The titles and the series of the sweep points that have rows.
    pub fn read_each<'a>(
        data: &Data,
        file: &str,
        points: &'a [(u32, String)],
        names: [&str; N],
    ) -> Result<(Vec<&'a str>, Vec<Series<N>>)> {
        let mut found = (Vec::new(), Vec::new());
        for (point, title) in points {
            found.extend(Series::read(data, file, *point, names)?.map(|series| (title.as_str(), series)));
        }
        Ok(found)
    }

    /// Drops hidden strategies and merges each group's members. Only their first numbers can be added up.
    pub fn shown(mut self, roster: &Roster) -> Series<N> {
        let first_sum = |rows: &[[f64; N]]| {
            std::array::from_fn(|column| if column == 0 { sums(rows)[0] } else { f64::NAN })
        };
        self.kept.iter_mut().for_each(|(_, rows)| *rows = roster.shown_rows(rows, first_sum));
        self
    }

    pub fn rows(&self) -> impl Iterator<Item = &(usize, [f64; N])> {
        self.kept.iter().flat_map(|(_, rows)| rows)
    }

    pub fn strategies(&self) -> impl Iterator<Item = usize> {
        self.rows().map(|(strategy, _)| *strategy)
    }

    /// The round from which every strategy's first number stays near its last value.
    pub fn settling_round(&self) -> f64 {
        let tolerance = 0.05 * extent(self.rows().map(|(_, numbers)| numbers[0])).1;
        let Some((_, last)) = self.kept.last() else { return 0.0 };
        let is_near = |rows: &[(usize, [f64; N])]| {
            rows.iter().zip(last).all(|((_, a), (_, b))| (a[0] - b[0]).abs() <= tolerance)
        };
        let settled = self.kept.iter().rev().take_while(|(_, rows)| is_near(rows));
        settled.last().map_or(self.last_round(), |(round, _)| *round as f64)
    }

    pub fn curves(&self, estimate: impl Fn([f64; N]) -> Estimate) -> Vec<Curve> {
        Curve::by_strategy(self.kept.iter().flat_map(|(round, rows)| {
            rows.iter().map(|(strategy, numbers)| (*strategy, *round as f64, estimate(*numbers)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_even_rounds_and_both_ends() {
        let mut rounds = Rounds::at_most(8);
        for round in (0..=1001).flat_map(|round| [round, round]) {
            rounds.push(round, ()).unwrap();
        }
        let kept: Vec<(u64, usize)> = rounds.kept.iter().map(|(round, rows)| (*round, rows.len())).collect();
        assert_eq!(kept, [0, 256, 512, 768, 1001].map(|round| (round, 2)));
        assert_eq!(rounds.push(1000, ()), None);
    }

    #[test]
    fn a_record_is_held_until_the_first_event_before_the_next_record() {
        let mut rounds = Rounds::default();
        [0, 10, 20, 30].into_iter().for_each(|round| rounds.push(round, round).unwrap());
        rounds.hold_until(&[10.0, 24.0, 27.0, 31.0]);
        let kept: Vec<(u64, u64)> = rounds.kept.iter().map(|(round, rows)| (*round, rows[0])).collect();
        assert_eq!(kept, [(0, 0), (10, 0), (10, 10), (20, 20), (24, 20), (30, 30)]);
    }
}
