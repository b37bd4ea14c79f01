//! Keys that vary together, and the rows of their values.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::dotted_key::DottedKey;
use super::range::Domain;
use super::settings::plain;
use super::shape::AxisSource;
use super::tree::Node;

pub(super) struct Factor {
    pub source: AxisSource,
    /// The keys, each with whether it is on a log scale.
    pub keys: Vec<(DottedKey, bool)>,
    pub rows: FactorRows,
}

pub(super) enum FactorRows {
    Listed(Vec<Vec<Node>>),
    /// A sample may have millions of values, so each is kept as its place in its key's domain, row after row.
    Drawn {
        domains: Arc<[Domain]>,
        fractions: Vec<f64>,
    },
}

impl FactorRows {
    pub fn len(&self) -> usize {
        match self {
            FactorRows::Listed(rows) => rows.len(),
            FactorRows::Drawn { domains, fractions } => fractions.len() / domains.len(),
        }
    }

    pub fn value(&self, row: usize, column: usize) -> Cow<'_, Node> {
        match self {
            FactorRows::Listed(rows) => Cow::Borrowed(&rows[row][column]),
            FactorRows::Drawn { domains, fractions } => {
                Cow::Owned(domains[column].at(fractions[row * domains.len() + column]))
            }
        }
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = Cow<'_, Node>> {
        (0..self.len()).map(move |row| self.value(row, column))
    }
}

impl Factor {
    /// Each key with its value in this `row`.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (&DottedKey, Cow<'_, Node>)> {
        self.keys.iter().enumerate().map(move |(column, (key, _))| (key, self.rows.value(row, column)))
    }

    /// Drops duplicate rows, which would play the very same tournaments and pass for independent evidence.
    pub fn drop_repeated_rows(&mut self) {
        let paths: Vec<_> = self.keys.iter().map(|(key, _)| key.parts()).collect();
        let mut seen = HashSet::new();
        let digest = |row: usize| {
            let values =
                paths.iter().zip(self.row(row)).map(|(path, (_, value))| plain(path, &value.to_json()));
            blake3::hash(serde_json::Value::from_iter(values).to_string().as_bytes())
        };
        let is_new: Vec<bool> = (0..self.rows.len()).map(|row| seen.insert(digest(row))).collect();
        fn keep<T>(items: &mut Vec<T>, is_new: &[bool], of_a_row: usize) {
            let mut places = 0..;
            items.retain(|_| places.next().is_some_and(|place| is_new[place / of_a_row]));
        }
        match &mut self.rows {
            FactorRows::Listed(rows) => keep(rows, &is_new, 1),
            FactorRows::Drawn { domains, fractions } => keep(fractions, &is_new, domains.len()),
        }
    }
}
