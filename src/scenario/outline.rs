//! A scenario's design as plain values, for describing it.

use std::collections::{BTreeSet, HashSet};

use super::checked::Scenario;
use super::dotted_key::{DottedKey, varying};
use super::factor::Factor;
use super::range::is_range;
use super::setup::Setup;
use super::shape::AxisSource;
use super::tree::Node;
use crate::error::Result;
use crate::order::{IntoTree, Order};

/// A design of up to so many sweep points is examined in full.
const MOST_POINTS: u32 = 1024;

/// The most values of a key that are listed one by one.
pub(crate) const FEW_VALUES: usize = 8;

/// A key, and the value that is given to it.
pub(crate) type Assignment = (String, String);

/// Keys that vary together.
pub(crate) struct Varied {
    pub source: AxisSource,
    pub rows: usize,
    pub keys: Vec<VariedKey>,
}

pub(crate) struct VariedKey {
    pub key: String,
    /// The key's distinct values. In a sample, the values that it may be given.
    pub values: Vec<String>,
    /// The entries of the key's range, such as `from`, if it has one.
    pub range: Vec<Assignment>,
}

impl Scenario {
    /// The strategies that are played, and that the program using the library has added.
    pub(crate) fn written_in_rust(&self) -> Vec<String> {
        let played = self.provided().iter().filter(|own| self.survey.has(&own.folded));
        let names = played.filter(|own| self.declared(&own.name).is_none()).map(|own| own.name.clone());
        names.into_tree::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each case's name, and what it sets.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (&str, Vec<Assignment>)> {
        let assignment = |(key, value): &(DottedKey, Node)| (key.text(), value.show());
        let cases = self.design.cases.iter();
        cases.map(move |case| (case.name.as_str(), case.overrides.iter().map(assignment).collect()))
    }

    /// The base value of each key that only some of the cases set.
    pub(crate) fn beside_cases(&self) -> Vec<Assignment> {
        let cases = &self.design.cases;
        let mut keys: Vec<&DottedKey> = self.design.case_keys().collect();
        keys.order_by_key(|key| key.folded());
        let partial = keys.chunk_by(|a, b| a.folded() == b.folded()).filter(|same| same.len() < cases.len());
        let written = |key: &DottedKey| Some((key.text(), key.find_in(&self.base, key.path.len())?.show()));
        partial.filter_map(|same| written(same[0])).collect()
    }

    pub(crate) fn varied(&self) -> Result<Vec<Varied>> {
        let mut written = Vec::new();
        for table in ["sweep", "sample"].into_iter().filter_map(|name| self.base.get(name)) {
            written.extend(varying(table)?);
        }
        let describe = |factor: &Factor, column: usize| {
            let key = &factor.keys[column].0;
            let written = written.iter().find(|(own, _)| own.folded() == key.folded()).map(|(_, node)| node);
            let range = written.filter(|node| is_range(node)).and_then(|node| node.entries().ok());
            let mut values: Vec<String> = match (factor.source, written) {
                (AxisSource::Sample, Some(choices)) => choices.items().iter().map(Node::show).collect(),
                _ => factor.rows.column(column).map(|value| value.show()).collect(),
            };
            if factor.source == AxisSource::Table {
                let mut seen = HashSet::new();
                values.retain(|value| seen.insert(value.clone()));
            }
            let range =
                range.unwrap_or_default().iter().map(|entry| (entry.label.folded.clone(), entry.show()));
            VariedKey { key: key.text(), values, range: range.collect() }
        };
        let varied = |factor: &Factor| Varied {
            source: factor.source,
            rows: factor.rows.len(),
            keys: (0..factor.keys.len()).map(|column| describe(factor, column)).collect(),
        };
        Ok(self.design.factors.iter().map(varied).collect())
    }

    /// How many of a sample's rows had their odds drawn again.
    pub(crate) fn redrawn(&self) -> u32 {
        self.design.redrawn
    }

    /// All sweep points or, if they are very many, enough to cover every case and every value of a key that has few.
    pub(crate) fn representative_points(&self) -> BTreeSet<u32> {
        /// A prime above the limit on sweep points, so that its multiples fall on all rows of all factors.
        const STRIDE: u64 = 2_654_435_761;
        let (design, points) = (&self.design, self.design.points);
        let spread =
            (0..points.min(MOST_POINTS)).map(|index| (u64::from(index) * STRIDE % u64::from(points)) as u32);
        let mut stride = points / design.cases.len().max(1) as u32;
        let mut chosen: BTreeSet<u32> = spread.chain((0..points).step_by(stride as usize)).into_tree();
        for factor in &design.factors {
            stride /= factor.rows.len() as u32;
            for column in 0..factor.keys.len() {
                let mut seen = HashSet::new();
                let news =
                    (0..).zip(factor.rows.column(column)).filter(|(_, value)| seen.insert(value.show()));
                chosen.extend(news.take(FEW_VALUES + 1).map(|(row, _)| row * stride));
            }
        }
        chosen
    }

    /// The setups of enough sweep points to show every way in which they differ.
    pub(crate) fn representative_setups(&self) -> Result<Vec<Setup>> {
        self.representative_points().into_iter().map(|point| self.setup(point)).collect()
    }
}
