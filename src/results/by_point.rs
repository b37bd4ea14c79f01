//! The results of a question that is answered at each sweep point in turn: their details, and one point of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::Results;
use super::cell::Cell;
use super::cursor::{Column, Cursor, Rows, TablePlace, TableSource};
use super::metadata::Metadata;
use crate::error::Result;
use crate::order::{IntoTree, Order};
use crate::scenario::outline::FEW_VALUES;
use crate::scenario::shape::Shape;
use crate::text::{assignments, counted, grouped, listed, number};

/// The start of the name of a detail that is a list, with a value for each sweep point.
const BY_POINT: &str = "by_point:";

/// The detail with each sweep point's strategies, where those differ.
pub(crate) const STRATEGIES: &str = "strategies";

pub(crate) type Details = BTreeMap<String, Value>;

/// Joins the details of all sweep points. Those that differ become lists.
pub(crate) fn joined_details(points: &[Details]) -> Details {
    let names: BTreeSet<&String> = points.iter().flat_map(Details::keys).into_tree();
    let join = |name: &String| match points.iter().all(|own| own.get(name) == points[0].get(name)) {
        true => (name.clone(), points[0][name].clone()),
        false => (
            format!("{BY_POINT}{name}"),
            points.iter().map(|own| own.get(name).cloned().unwrap_or_default()).collect(),
        ),
    };
    names.into_iter().map(join).into_tree()
}

impl Results {
    /// The different values that an option or a finding has at the sweep points. Null stands for none.
    pub(crate) fn values_of(&self, detail: &str) -> Vec<&Value> {
        let details = &self.metadata.details;
        let names = [detail.into(), format!("{}{detail}", Metadata::OPTION)];
        let Some(list) = names.iter().find_map(|name| details.get(&format!("{BY_POINT}{name}"))?.as_array())
        else {
            return vec![names.iter().find_map(|name| details.get(name)).unwrap_or(&Value::Null)];
        };
        let mut seen = BTreeSet::new();
        list.iter().filter(|value| seen.insert(value.to_string())).collect()
    }

    /// A detail that is a number, or the numbers that it is at the sweep points, as in `10, 20 or 50`.
    pub(crate) fn number_in_words(&self, detail: &str) -> String {
        let mut values: Vec<&Value> =
            self.values_of(detail).into_iter().filter(|value| value.is_number()).collect();
        let size = |value: &Value| value.as_f64().unwrap_or_default();
        values.order_by(|a, b| size(a).total_cmp(&size(b)));
        let show = |value: &&Value| value.as_u64().map_or_else(|| number(size(value)), grouped);
        match &values[..] {
            [least, .., most] if values.len() > FEW_VALUES => format!("{} to {}", show(least), show(most)),
            _ => listed(values.iter().map(show), "or"),
        }
    }

    /// The same with a `noun`, as in `10 or 20 fights`.
    pub(crate) fn count_in_words(&self, detail: &str, noun: &str) -> String {
        match self.values_of(detail).len() {
            1 => counted(self.count(detail), noun),
            _ => format!("{} {noun}s", self.number_in_words(detail)),
        }
    }

    /// The results of one sweep point, as if only that had been studied. `table` is one that every point has rows in.
    pub(crate) fn at_point(&self, point: u32, table: &str) -> Result<Results> {
        let (mut metadata, source) = (self.metadata.clone(), OnePoint { all: self.source.clone(), point });
        for (name, list) in &self.metadata.details {
            let Some(name) = name.strip_prefix(BY_POINT) else { continue };
            metadata.details.retain(|own, _| own.strip_prefix(BY_POINT).unwrap_or(own) != name);
            let own = list.get(point as usize).filter(|value| !value.is_null());
            metadata.details.extend(own.map(|value| (name.into(), value.clone())));
        }
        let Shape { seed, replicates, strategies, .. } = self.metadata.shape.clone();
        let own: Vec<String> = metadata.texts(STRATEGIES).map(String::from).collect();
        let strategies = if own.is_empty() { strategies } else { own };
        metadata.shape = Shape { seed, replicates, points: 1, strategies, ..Shape::default() };

        let mut results = Results { metadata, source: Arc::new(source), ..self.clone() };
        let mut rows = results.cursor(table)?;
        if !rows.advance()? {
            return Err(rows.unreadable(format!("it has no rows for point {point}")));
        }
        let value = |key: String| Ok((key.clone(), rows.text(rows.column(&key)?).to_owned()));
        let values = assignments(self.keys().into_iter().map(value).collect::<Result<Vec<_>>>()?);
        drop(rows);
        results.metadata.set_finding("point", values);
        Ok(results)
    }
}

/// The tables of a sweep, with only the rows of one point.
struct OnePoint {
    all: Arc<dyn TableSource>,
    point: u32,
}

impl TableSource for OnePoint {
    fn open(&self, table: &str) -> Result<Option<Cursor<'_>>> {
        let Some(all) = self.all.open(table)? else { return Ok(None) };
        let column = all.column("point")?;
        Ok(Some(Cursor::new(all.header.clone(), PointRows { all, column, point: self.point.into() })))
    }

    fn tables(&self) -> Vec<String> {
        self.all.tables()
    }

    fn place(&self) -> TablePlace<'_> {
        unreachable!("one point's results are only worded and drawn")
    }

    fn text(&self, _: &str) -> Result<Option<String>> {
        Ok(None)
    }
}

struct PointRows<'a> {
    all: Cursor<'a>,
    column: Column,
    point: u64,
}

impl Rows for PointRows<'_> {
    fn advance(&mut self) -> Result<bool> {
        while self.all.advance()? {
            let found = self.all.count(self.column)?;
            if found >= self.point {
                return Ok(found == self.point);
            }
        }
        Ok(false)
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.all.cell(Column(column))
    }

    fn file(&self) -> &Path {
        self.all.file()
    }

    fn line(&self) -> u64 {
        self.all.line()
    }
}
