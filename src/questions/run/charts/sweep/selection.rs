//! A sweep's keys, and what `--x`, `--y`, `--lines`, `--where` and `--point` choose among them.

use crate::chart::PlotOptions;
use crate::chart::keys::is_same_value;
use crate::chart::options::refusal;
use crate::error::{Error, Result, option};
use crate::results::cursor::{Column, Cursor};
use crate::scenario::measure::is_same_measure;
use crate::scenario::shape::{AxisSource, Shape};
use crate::text::{advice, excerpt, fold};

const CASE: &str = "case";

/// A column in which points differ.
pub(super) struct SweptKey {
    pub name: String,
    /// The text of its `--label`.
    pub label: Option<String>,
    pub is_log: bool,
    pub source: AxisSource,
}

impl SweptKey {
    /// Whether each of its values occurs with every combination of the other keys' values.
    pub fn is_crossed(&self) -> bool {
        self.source == AxisSource::Sweep
    }

    /// What charts call it.
    pub fn shown(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    pub fn is_case(&self) -> bool {
        self.name == CASE
    }
}

pub(super) struct Slice {
    pub key: usize,
    pub value: String,
}

impl Slice {
    pub fn fits(&self, cell: &str) -> bool {
        is_same_value(&self.value, cell)
    }
}

pub(super) struct Selection {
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
        let case = (!shape.cases.is_empty()).then(|| SweptKey {
            name: CASE.into(),
            label: None,
            is_log: false,
            source: AxisSource::Sweep,
        });
        let axes = shape.axes.iter().map(|axis| SweptKey {
            name: axis.key.clone(),
            label: None,
            is_log: axis.log,
            source: axis.source,
        });
        let mut keys: Vec<SweptKey> = case.into_iter().chain(axes).collect();
        for typed in &options.labels {
            let malformed = || refusal("labels", typed, "expected KEY=TEXT");
            let (key, text) =
                typed.split_once('=').filter(|(_, text)| !text.trim().is_empty()).ok_or_else(malformed)?;
            if !options.measures.iter().any(|measure| is_same_measure(key, measure)) {
                let key = find(&keys, "labels", key)?;
                keys[key].label = Some(text.trim().into());
            }
        }

        let axis =
            |name, typed: &Option<String>| typed.as_ref().map(|typed| find(&keys, name, typed)).transpose();
        let (x, y) = (axis("x", &options.x)?, axis("y", &options.y)?);
        let lines = axis("lines", &options.lines)?;
        if let Some((name, _)) = [("y", y), ("lines", lines)].iter().find(|(_, key)| x.is_some() && x == *key)
        {
            return Err(Error::input(format!("{} and {} name the same key", option("x"), option(name))));
        }
        if y.is_some() && lines.is_some() {
            return Err(Error::in_option(
                "lines",
                format!("{} draws a map, which has no lines", option("y")),
            ));
        }
        let slice = |typed: &String| {
            let malformed = || refusal("slices", typed, "expected KEY=VALUE");
            let (key, value) = typed.split_once('=').ok_or_else(malformed)?;
            Ok(Slice { key: find(&keys, "slices", key)?, value: value.trim().into() })
        };
        let slices = options.slices.iter().map(slice).collect::<Result<_>>()?;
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

    /// Whether a point is in every slice. Slices of one key are alternatives.
    pub fn includes<'a>(&self, value_of: impl Fn(usize) -> &'a str) -> bool {
        let is_met =
            |key: usize| self.slices.iter().any(|slice| slice.key == key && slice.fits(value_of(key)));
        self.slices.iter().all(|slice| is_met(slice.key))
    }

    pub fn is_sliced(&self, key: usize) -> bool {
        self.slices.iter().any(|slice| slice.key == key)
    }
}

/// The text that `--label` gives a measure.
pub(super) fn label_of_measure(options: &PlotOptions, measure: &str) -> Option<String> {
    let mut labels = options.labels.iter().rev().filter_map(|typed| typed.split_once('='));
    labels.find(|(name, _)| is_same_measure(name, measure)).map(|(_, text)| excerpt(text.trim()))
}

fn find(keys: &[SweptKey], name: &str, typed: &str) -> Result<usize> {
    let wanted = fold(typed);
    keys.iter().position(|key| fold(&key.name) == wanted).ok_or_else(|| {
        let by_last_part = keys.iter().find(|key| fold(&key.name).ends_with(&format!(".{wanted}")));
        let cause = match by_last_part {
            _ if keys.is_empty() => "this folder has no sweep and no cases".into(),
            Some(key) => format!("no such key is swept; did you mean `{}`?", excerpt(&key.name)),
            None => format!("no such key is swept; {}", advice(typed, keys.iter().map(|key| &key.name))),
        };
        refusal(name, typed, cause)
    })
}
