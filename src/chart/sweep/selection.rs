//! A sweep's keys, and what `--x`, `--y`, `--lines`, `--where` and `--point` choose among them.

use crate::chart::PlotOptions;
use crate::chart::keys::{Slice, chosen_axes, find, split_label};
use crate::chart::options::is_of_a_value;
use crate::error::{Error, Result, option};
use crate::results::cursor::{Column, Cursor};
use crate::scenario::measure::is_same_measure;
use crate::scenario::shape::{AxisSource, Shape};
use crate::text::excerpt;

const CASE: &str = "case";

/// A column in which sweep points differ.
pub(crate) struct SweptKey {
    pub name: String,
    /// The text of the key's `--label`.
    pub label: Option<String>,
    pub is_log: bool,
    pub source: AxisSource,
}

impl SweptKey {
    /// Whether each of the key's values occurs with every combination of the other keys' values.
    pub fn is_crossed(&self) -> bool {
        self.source == AxisSource::Sweep
    }

    /// The name that charts show for the key.
    pub fn shown(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    pub fn is_case(&self) -> bool {
        self.name == CASE
    }
}

pub(crate) struct Selection {
    /// `case` comes first, if there are cases.
    pub keys: Vec<SweptKey>,
    pub x: Option<usize>,
    pub y: Option<usize>,
    pub lines: Option<usize>,
    pub no_pooling: bool,
    pub slices: Vec<Slice>,
    pub point: Option<u32>,
}

impl Selection {
    pub fn new(shape: &Shape, options: &PlotOptions) -> Result<Selection> {
        let key = |name: &str, is_log, source| SweptKey { name: name.into(), label: None, is_log, source };
        let case = (!shape.cases.is_empty()).then(|| key(CASE, false, AxisSource::Sweep));
        let axes = shape.axes.iter().map(|axis| key(&axis.key, axis.log, axis.source));
        let mut keys: Vec<SweptKey> = case.into_iter().chain(axes).collect();
        let names: Vec<String> = keys.iter().map(|key| key.name.clone()).collect();
        for typed in options.labels.iter().filter(|typed| !is_of_a_value(typed, &shape.strategies)) {
            let (key, text) = split_label(typed)?;
            if !options.measures.iter().any(|measure| is_same_measure(key, measure)) {
                keys[find(&names, key, "labels", key)?].label = Some(text.into());
            }
        }

        let [x, y, lines] = chosen_axes(&names, options)?;
        if y.is_some() && lines.is_some() {
            let cause = format!("{} draws a map, which has no lines", option("y"));
            return Err(Error::in_option("lines", cause));
        }
        let slices = options.slices.iter().map(|typed| Slice::read(&names, typed)).collect::<Result<_>>()?;
        match options.point {
            Some(point) if point >= shape.points => Err(Error::input(format!(
                "{} {point}: the points of this folder are numbered from 0 to {}",
                option("point"),
                shape.points.saturating_sub(1)
            ))),
            Some(_) if options.names_keys() => {
                let [point, x, y, lines, slices] = ["point", "x", "y", "lines", "slices"].map(option);
                Err(Error::input(format!(
                    "{point} draws one point, so it does not go with {x}, {y}, {lines} or {slices}"
                )))
            }
            point => Ok(Selection { keys, x, y, lines, no_pooling: options.no_pooling, slices, point }),
        }
    }

    pub fn columns(&self, table: &Cursor) -> Result<Vec<Column>> {
        self.keys.iter().map(|key| table.column(&key.name)).collect()
    }

    pub fn is_sliced(&self, key: usize) -> bool {
        self.slices.iter().any(|slice| slice.key == key)
    }
}

/// The text that `--label` gives a measure.
pub(crate) fn label_of_measure(options: &PlotOptions, measure: &str) -> Option<String> {
    let mut labels = options.labels.iter().rev().filter_map(|typed| typed.split_once('='));
    labels.find(|(name, _)| is_same_measure(name, measure)).map(|(_, text)| excerpt(text.trim()))
}
