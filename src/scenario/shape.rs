//! The outline of an experiment: its sweep points and what varies between them.

use serde::{Deserialize, Serialize};

/// How a swept key got its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AxisSource {
    /// An axis of `[sweep]`, which is crossed with every other axis.
    Sweep,
    /// A Latin hypercube: the keys vary together.
    Sample,
    /// Rows of a file: the keys vary together.
    Table,
}

/// A swept key. Its values are in the column of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub key: String,
    pub source: AxisSource,
    pub log: bool,
}

/// What is needed to draw an experiment without reading its scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub seed: u64,
    pub replicates: u32,
    pub points: u32,
    pub cases: Vec<String>,
    pub axes: Vec<Axis>,
    /// The strategies of all sweep points, in the order of the rows.
    pub strategies: Vec<String>,
}

impl Shape {
    /// The titles of the columns that say which sweep point a row belongs to, after `point` itself.
    pub fn columns(&self) -> Vec<String> {
        let case = self.cases.first().map(|_| "case".into());
        case.into_iter().chain(self.axes.iter().map(|axis| axis.key.clone())).collect()
    }
}
