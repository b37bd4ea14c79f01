//! The one number for each strategy that stands for a question's answer at a sweep point, and its course over a sweep.

use std::collections::BTreeMap;

use super::Results;
use super::lead::{MOST_NAMED, SPECK, Score};
use super::stats::interval::Estimate;
use super::summary::Summary;
use crate::error::Result;
use crate::order::Order;
use crate::text::{assignments, counted, excerpt, percent, significant};

/// A terminal gets a table of at most so many sweep points, and so many strategies or pairs.
const MOST_ROWS: u64 = 60;
const MOST_COLUMNS: usize = 8;

pub(crate) struct MainResult {
    pub table: &'static str,
    /// The column of the strategy, and for a result of pairs, that of the strategy which it meets.
    pub strategy: &'static str,
    pub foe: Option<&'static str>,
    /// The column of the value, and those of its interval's ends if it has any.
    pub columns: &'static [&'static str],
    /// What the value is called, as in "the long-run share of angel".
    pub name: &'static str,
    /// Whether the values are shares of one population, which add up in a group.
    pub is_share: bool,
    /// Sentences on what the values mean.
    pub meaning: fn(&Results) -> Result<String>,
    /// A value to compare them with, if all sweep points have the same.
    pub reference: fn(&Results) -> Option<f64>,
}

/// One row of a [`MainResult`].
pub(crate) struct MainValue<'a> {
    pub point: u32,
    /// The sweep point's case and swept values.
    pub keys: &'a [String],
    pub strategy: &'a str,
    pub foe: Option<&'a str>,
    pub estimate: Estimate,
}

impl MainValue<'_> {
    fn subject(&self) -> String {
        self.foe.map_or(excerpt(self.strategy), |foe| {
            format!("{} among {}", excerpt(self.strategy), excerpt(foe))
        })
    }
}

impl MainResult {
    /// Gives each row that has a value to `take`.
    pub fn read(&self, results: &Results, take: &mut dyn FnMut(MainValue) -> Result<()>) -> Result<()> {
        let mut table = results.cursor(self.table)?;
        let find = |titles: &mut dyn Iterator<Item = &str>| {
            titles.map(|title| table.column(title)).collect::<Result<Vec<_>>>()
        };
        let key_columns = find(&mut results.keys().iter().map(String::as_str))?;
        let (numbers, foe) =
            (find(&mut self.columns.iter().copied())?, find(&mut self.foe.into_iter())?.pop());
        let [point, strategy] = table.columns(["point", self.strategy])?;
        while table.advance()? {
            let number = |place: usize| numbers.get(place).map_or(Ok(None), |column| table.optional(*column));
            let Some(value) = number(0)? else { continue };
            let [low, high] = [number(1)?, number(2)?].map(|end| end.unwrap_or(f64::NAN));
            take(MainValue {
                point: table.whole(point)?,
                keys: &key_columns.iter().map(|column| table.text(*column).into()).collect::<Vec<_>>(),
                strategy: table.text(strategy),
                foe: foe.map(|foe| table.text(foe)),
                estimate: Estimate { value, low, high },
            })?;
        }
        Ok(())
    }

    fn show(&self) -> fn(f64) -> String {
        if self.is_share { percent } else { |value| significant(value + 0.0, 4) }
    }

    /// Where each strategy has its least and its greatest value. Those that vary most come first.
    pub fn findings(&self, results: &Results) -> Result<Vec<String>> {
        let (mut extremes, keys) = (BTreeMap::<String, [Score; 2]>::new(), results.keys());
        self.read(results, &mut |row| {
            let Estimate { value, low, high } = row.estimate;
            let score = || Score {
                name: assignments(keys.iter().zip(row.keys)),
                mean: value,
                interval: (low <= high).then_some([low, high]),
            };
            let [least, most] = extremes.entry(row.subject()).or_insert_with(|| [score(), score()]);
            if value < least.mean {
                *least = score();
            } else if value > most.mean {
                *most = score();
            }
            Ok(())
        })?;
        let mut extremes = Vec::from_iter(extremes);
        extremes.order_by_descending(|(_, [least, most])| most.mean - least.mean);
        let describe = |(subject, [least, most]): &(String, [Score; 2])| {
            let [from, to] = [least, most].map(|end| end.shown(self.show()));
            match most.mean - least.mean > SPECK {
                true => format!(
                    "The {} of {subject} ranges from {from} at {}, to {to} at {}.",
                    self.name, least.name, most.name
                ),
                false => {
                    format!("The {} of {subject} is {from} at every sweep point that has it.", self.name)
                }
            }
        };
        let mut sentences: Vec<String> = extremes.iter().take(MOST_NAMED).map(describe).collect();
        if let more @ 1.. = extremes.len().saturating_sub(MOST_NAMED) {
            sentences.push(format!(
                "{}.csv has {}, which vary less.",
                self.table,
                counted(more as u64, "other")
            ));
        }
        sentences.push((self.meaning)(results)?);
        Ok(sentences)
    }

    /// Adds a table with a row for each sweep point, if that is small enough to read.
    pub fn summarise(&self, results: &Results, summary: &mut Summary) -> Result<()> {
        let (mut subjects, mut rows) =
            (Vec::<String>::new(), BTreeMap::<u32, (Vec<String>, Vec<String>)>::new());
        if results.points() <= MOST_ROWS {
            self.read(results, &mut |row| {
                let subject = row.subject();
                if subjects.len() <= MOST_COLUMNS && !subjects.contains(&subject) {
                    subjects.push(subject.clone());
                }
                if let Some(place) = subjects.iter().position(|own| *own == subject) {
                    let (_, cells) = rows.entry(row.point).or_insert_with(|| (row.keys.into(), Vec::new()));
                    cells.resize(cells.len().max(place + 1), String::new());
                    cells[place] = self.show()(row.estimate.value);
                }
                Ok(())
            })?;
        }
        let points = counted(results.points(), "sweep point");
        if !(1..=MOST_COLUMNS).contains(&subjects.len()) {
            summary.say(format!("{}.csv has the {} at each of {points}.", self.table, self.name));
            return Ok(());
        }
        summary.say(format!("The {} at each of {points}:", self.name));
        let titles = [vec!["point".into()], results.keys(), subjects].concat();
        let mut rows =
            rows.into_iter().map(|(point, (keys, cells))| [vec![point.to_string()], keys, cells].concat());
        summary.add_table(
            &titles.iter().map(String::as_str).collect::<Vec<_>>(),
            &vec![true; titles.len()],
            &mut rows,
        );
        Ok(())
    }
}
