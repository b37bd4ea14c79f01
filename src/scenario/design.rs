//! The sweep points of an experiment: cases crossed with `[sweep]`, `[sample]` and `[table]`.

use std::borrow::Cow;

use super::dotted_key::{DottedKey, assignments, varying};
use super::factor::{Factor, FactorRows};
use super::inputs::Inputs;
use super::range::{axis_values, is_range};
use super::sample::Sample;
use super::shape::{Axis, AxisSource};
use super::table::read_table;
use super::tree::{Label, Node, table_of};
use crate::error::Result;
use crate::model::random::Seed;
use crate::order::Order;
use crate::text::grouped;

const MOST_POINTS: u64 = 10_000_000;

pub(super) struct Case {
    pub name: String,
    pub overrides: Vec<(DottedKey, Node)>,
}

/// The sweep points are never listed: a point's number gives its case and its row of each factor.
pub(super) struct Design {
    pub cases: Vec<Case>,
    pub factors: Vec<Factor>,
    pub points: u32,
    /// The titles of the table's columns that were ignored.
    pub ignored: Vec<String>,
    /// The number of the sample's rows whose odds were drawn again.
    pub redrawn: u32,
}

/// Rewrites `[sweep]`, `[sample]` and each case with one dotted key for each value.
pub(super) fn flatten_keys(root: &mut Node) -> Result<()> {
    let flat = |table: &Node, keys: Vec<(DottedKey, Node)>| -> Result<Node> {
        let label = |key: DottedKey| Label::new(&table.label.key, &key.text());
        let entries = keys.into_iter().map(|(key, node)| Node { label: label(key), ..node }).collect();
        Ok(Node::new(table.label.clone(), &table.origin, table_of(entries)?))
    };
    let written = root.clone();
    for table in ["sweep", "sample"].into_iter().filter_map(|name| written.get(name)) {
        let keys = assignments(table, |node| is_range(node) || is_quoted(node))?;
        root.insert(&flat(table, keys)?);
    }
    if let Some(cases) = written.get("cases") {
        for case in cases.entries()? {
            root.put(&[cases.label.clone(), case.label.clone()], &flat(case, keys_of_case(case)?)?);
        }
    }
    Ok(())
}

/// The keys that a case sets, with their values.
pub(super) fn keys_of_case(case: &Node) -> Result<Vec<(DottedKey, Node)>> {
    assignments(case, |node| is_quoted(node) || node.python_object().is_some())
}

/// A table under a quoted, dotted key replaces that key's value. Nested tables only spell a longer key.
fn is_quoted(node: &Node) -> bool {
    node.label.name.contains('.')
}

impl Design {
    pub fn read(root: &Node, inputs: &Inputs, seed: Seed) -> Result<Design> {
        let mut design = Design { cases: vec![], factors: vec![], points: 1, ignored: vec![], redrawn: 0 };
        for case in root.entries_of("cases")? {
            design.cases.push(Case { name: case.name()?.into(), overrides: varying(case)? });
        }
        let mut points = design.cases.len().max(1) as u64;
        let mut others: Vec<DottedKey> = design.case_keys().cloned().collect();
        let mut cross = |mut factor: Factor| {
            factor.drop_repeated_rows();
            points *= factor.rows.len() as u64;
            if points > MOST_POINTS {
                let cause = format!("takes the sweep past the limit of {} points", grouped(MOST_POINTS));
                return Err(factor.keys[0].0.error(cause));
            }
            design.factors.push(factor);
            Ok(())
        };
        for (key, node) in root.get("sweep").map_or(Ok(vec![]), varying)? {
            let (values, log) = axis_values(root, &key, &node)?;
            let rows = FactorRows::Listed(values.into_iter().map(|value| vec![value]).collect());
            others.push(key.clone());
            cross(Factor { source: AxisSource::Sweep, keys: vec![(key, log)], rows })?;
        }
        if let Some(table) = root.get("table")
            && let Some(factor) = read_table(table, inputs, &mut design.ignored)?
        {
            others.extend(factor.keys.iter().map(|(key, _)| key.clone()));
            cross(factor)?;
        }
        if let Some(table) = root.get("sample") {
            let (factor, redrawn) = Sample::read(root, table, &others)?.draw(seed)?;
            cross(factor)?;
            design.redrawn = redrawn;
        }
        design.points = points as u32;
        design.factors.order_by_key(|factor| factor.keys[0].0.folded());
        design.refuse_keys_set_twice()?;
        Ok(design)
    }

    fn refuse_keys_set_twice(&self) -> Result<()> {
        let swept: Vec<&DottedKey> = self.swept_keys().collect();
        for (index, key) in swept.iter().enumerate() {
            // A case may give a whole table, of which the sweep then sets one part.
            let mut in_cases = self.case_keys().filter(|other| other.path.len() >= key.path.len());
            let twin = swept[..index].iter().copied().find(|other| other.overlaps(key));
            if let Some(other) = twin.or_else(|| in_cases.find(|other| other.overlaps(key))) {
                return Err(other.error(format!("is also set by the swept key {}", key.text())));
            }
        }
        Ok(())
    }

    fn swept_keys(&self) -> impl Iterator<Item = &DottedKey> {
        self.factors.iter().flat_map(|factor| &factor.keys).map(|(key, _)| key)
    }

    pub fn case_keys(&self) -> impl Iterator<Item = &DottedKey> {
        self.cases.iter().flat_map(|case| &case.overrides).map(|(key, _)| key)
    }

    /// Every key that may differ between sweep points.
    pub fn keys(&self) -> impl Iterator<Item = &DottedKey> {
        self.swept_keys().chain(self.case_keys())
    }

    pub fn varies(&self, parts: &[&str]) -> bool {
        self.keys().any(|key| key.path.iter().zip(parts).all(|(label, part)| label.folded == *part))
    }

    /// Whether a swept key is this one, or a table that it lies in.
    pub fn sweeps_all_of(&self, parts: &[&str]) -> bool {
        self.swept_keys().any(|key| key.path.len() <= parts.len() && key.parts() == parts[..key.path.len()])
    }

    pub fn case_names(&self) -> Vec<String> {
        self.cases.iter().map(|case| case.name.clone()).collect()
    }

    pub fn axes(&self) -> Vec<Axis> {
        let axes = self.factors.iter().flat_map(|factor| {
            factor.keys.iter().map(|(key, log)| Axis { key: key.text(), source: factor.source, log: *log })
        });
        axes.collect()
    }

    /// The index of a sweep point's case, or 0 if there are no cases.
    pub fn case_of(&self, point: u32) -> usize {
        point as usize * self.cases.len() / self.points as usize
    }

    fn case(&self, point: u32) -> Option<&Case> {
        self.cases.get(self.case_of(point))
    }

    /// Each factor, with its row at `point`. The last factor changes fastest.
    fn rows(&self, point: u32) -> impl Iterator<Item = (&Factor, usize)> {
        let mut stride = self.points as usize / self.cases.len().max(1);
        self.factors.iter().map(move |factor| {
            stride /= factor.rows.len();
            (factor, point as usize / stride % factor.rows.len())
        })
    }

    /// The swept keys and their values at `point`.
    fn swept(&self, point: u32) -> impl Iterator<Item = (&DottedKey, Cow<'_, Node>)> {
        self.rows(point).flat_map(|(factor, row)| factor.row(row))
    }

    /// The scenario of one sweep point.
    pub fn tree(&self, base: &Node, point: u32) -> Node {
        let mut root = base.clone();
        for (key, value) in self.case(point).iter().flat_map(|case| &case.overrides) {
            key.assign(&mut root, value);
        }
        self.swept(point).for_each(|(key, value)| key.assign(&mut root, &value));
        root
    }

    /// Visits every sweep point's scenario in order. Changing one tree in place is faster than making each.
    pub fn for_each_tree(&self, base: &Node, mut visit: impl FnMut(u32, &Node) -> Result<()>) -> Result<()> {
        let per_case = self.points / self.cases.len().max(1) as u32;
        for first in (0..self.points).step_by(per_case as usize) {
            let mut root = self.tree(base, first);
            let mut rows: Vec<usize> = self.rows(first).map(|(_, row)| row).collect();
            for point in first..first + per_case {
                for ((factor, row), before) in self.rows(point).zip(&mut rows) {
                    if std::mem::replace(before, row) != row {
                        factor.row(row).for_each(|(key, value)| key.assign(&mut root, &value));
                    }
                }
                visit(point, &root)?;
            }
        }
        Ok(())
    }

    /// The sweep point's case, if there are cases, and its swept values.
    pub fn cells(&self, point: u32) -> Vec<String> {
        let case = self.case(point).map(|case| case.name.clone());
        case.into_iter().chain(self.swept(point).map(|(_, value)| value.show())).collect()
    }
}
