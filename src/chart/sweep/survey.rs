//! A first pass over a table with rows for every sweep point, to learn which values the selected sweep points have.

use std::collections::HashMap;

use super::selection::{Selection, SweptKey};
use crate::chart::data::Data;
use crate::chart::keys::is_in_slices;
use crate::chart::theme::extent;
use crate::error::{Error, Result, option};
use crate::order::{Order, as_people_count};
use crate::text::{advice, counted, excerpt, swept_number};

/// Up to this many sweep points, or cases, get a panel each.
pub(crate) const FEW_POINTS: usize = 12;

/// The most values of one key that are kept, which is more than any chart shows one by one.
pub(crate) const MOST_DISTINCT: usize = 2000;

/// The most words, or rows of a table, that an axis names.
pub(crate) const MOST_NAMES: usize = 100;

const MOST_LISTED: usize = 20;

/// The values of one key.
pub(crate) struct Values {
    /// The values in order of appearance, cut at [`MOST_DISTINCT`]. Cases are sorted as people count.
    pub distinct: Vec<String>,
    /// How many sweep points have each value.
    counts: HashMap<String, u64>,
    /// The least and the greatest value, if all are numbers.
    pub range: Option<[f64; 2]>,
}

impl Values {
    fn new() -> Values {
        Values { distinct: Vec::new(), counts: HashMap::new(), range: Some([f64::NAN; 2]) }
    }

    fn add(&mut self, cell: &str) {
        if let Some(count) = self.counts.get_mut(cell) {
            *count += 1;
            return;
        }
        // Founders and percentages of the capacity are not on one scale.
        let is_like_the_others = self.distinct.is_empty() || self.in_percent() == cell.ends_with('%');
        let number = swept_number(cell).filter(|_| is_like_the_others);
        self.range =
            self.range.zip(number).map(|([least, most], number)| extent([least, most, number]).into());
        if self.distinct.len() < MOST_DISTINCT {
            self.counts.insert(cell.into(), 1);
            self.distinct.push(cell.into());
        }
    }

    pub fn in_percent(&self) -> bool {
        self.distinct.first().is_some_and(|cell| cell.ends_with('%'))
    }

    /// Numbers in rising order, and anything else as it appeared.
    pub fn sorted(&self) -> Vec<String> {
        let number = |cell: &String| swept_number(cell).unwrap_or(f64::NAN);
        let mut cells = self.distinct.clone();
        if self.range.is_some() {
            cells.order_by(|a, b| number(a).total_cmp(&number(b)));
        }
        cells
    }

    /// Advice for a value that no sweep point has. Only words get a guess, since numbers that look alike are not near.
    fn advice(&self, typed: &str) -> String {
        if self.range.is_none() && typed.starts_with(char::is_alphabetic) {
            return advice(typed, &self.distinct);
        }
        let listed: Vec<String> = self.sorted().iter().take(MOST_LISTED).map(|cell| excerpt(cell)).collect();
        let rest = match self.range {
            _ if self.distinct.len() <= MOST_LISTED => String::new(),
            Some([_, greatest]) => format!(", … up to {greatest}"),
            None => ", …".into(),
        };
        format!("the values are {}{rest}", listed.join(", "))
    }

    /// Each number with how many sweep points have it. Empty if there were too many to keep.
    pub fn counted_numbers(&self) -> impl Iterator<Item = (f64, u64)> {
        let cells = self.distinct.iter().filter(|_| self.distinct.len() < MOST_DISTINCT);
        cells.filter_map(|cell| Some((swept_number(cell)?, self.counts[cell])))
    }
}

pub(crate) struct SweepSurvey {
    pub points: u64,
    /// Up to [`FEW_POINTS`] sweep points and at least one, each with its value for every key.
    pub first_points: Vec<(u32, Vec<String>)>,
    /// The values of each key.
    pub values: Vec<Values>,
    /// The first sweep point's values for each row of a sample or table, cut at one more than [`MOST_NAMES`].
    pub rows: Vec<Vec<String>>,
}

impl SweepSurvey {
    pub fn take(data: &Data, name: &str, selection: &Selection) -> Result<SweepSurvey> {
        let mut table = data.needed_table(name)?;
        let (point, columns) = (table.column("point")?, selection.columns(&table)?);
        let values = columns.iter().map(|_| Values::new()).collect();
        let mut survey = SweepSurvey { points: 0, first_points: Vec::new(), values, rows: Vec::new() };
        // The slices that nothing fits so far, with the values that would have.
        let mut unmet: Vec<_> = selection.slices.iter().map(|slice| (slice, Values::new())).collect();
        let mut previous = None;
        while data.advance(&mut table)? {
            let number = u32::try_from(table.count(point)?).ok().filter(|number| Some(*number) >= previous);
            let number = number.ok_or_else(|| table.error(point, "points in rising order"))?;
            if previous.replace(number) == Some(number)
                || selection.point.is_some_and(|wanted| wanted != number)
            {
                continue;
            }
            unmet.retain(|(slice, _)| !slice.fits(table.text(columns[slice.key])));
            unmet.iter_mut().for_each(|(slice, others)| others.add(table.text(columns[slice.key])));
            if is_in_slices(&selection.slices, |key| table.text(columns[key])) {
                let cells = columns.iter().map(|column| table.text(*column));
                survey.add_row(selection, cells.clone());
                survey.add(number, cells);
            }
        }
        if selection.keys.first().is_some_and(SweptKey::is_case) {
            survey.values[0].distinct.order_by(|a, b| as_people_count(a, b));
            survey.first_points.order_by(|(_, a), (_, b)| as_people_count(&a[0], &b[0]));
        }
        let shape = data.shape();
        match (unmet.first(), selection.point) {
            _ if previous != shape.points.checked_sub(1) => {
                let cause =
                    format!("it does not end with the last of the {}", counted(shape.points, "point"));
                Err(table.unreadable(cause))
            }
            (Some((slice, others)), _) => Err(Error::input(format!(
                "{} {}={}: no point has that value; {}",
                option("slices"),
                excerpt(&selection.keys[slice.key].name),
                excerpt(&slice.value),
                others.advice(&slice.value)
            ))),
            _ if survey.points > 0 => Ok(survey),
            (_, Some(point)) => {
                Err(Error::in_option("point", format!("{name}.csv has no rows for point {point}")))
            }
            (_, None) => Err(Error::in_option("slices", "no point has all of these values together")),
        }
    }

    fn add<'a>(&mut self, point: u32, cells: impl Iterator<Item = &'a str> + Clone) {
        self.points += 1;
        if self.first_points.len() < FEW_POINTS {
            self.first_points.push((point, cells.clone().map(String::from).collect()));
        }
        self.values.iter_mut().zip(cells).for_each(|(values, cell)| values.add(cell));
    }

    fn add_row<'a>(&mut self, selection: &Selection, cells: impl Iterator<Item = &'a str> + Clone) {
        let is_same = |row: &Vec<String>| {
            let mut pairs = selection.keys.iter().zip(row.iter().zip(cells.clone()));
            pairs.all(|(key, (known, cell))| key.is_crossed() || known == cell)
        };
        if self.rows.len() <= MOST_NAMES && !self.rows.iter().any(is_same) {
            self.rows.push(cells.map(String::from).collect());
        }
    }

    /// The keys that have more than one value.
    pub fn varying(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|key| self.values[*key].distinct.len() > 1).collect()
    }
}
