//! Charts. Their keywords come from the declaration of the library's options.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rockbluff::text::excerpt;
use rockbluff::{OptionField, OptionKind, OptionSet, OptionValues, Picture, PlotOptions};
use serde_json::Value;

use crate::errors::{Failure, Result, all_worded, keyword_of};
use crate::keywords::{as_typed, parse};
use crate::results::Results;
use crate::waiting::wait;

/// A value, or several with `separator` between them.
fn joined(value: &Value, separator: &str) -> Option<String> {
    match value {
        Value::Array(items) => Some(
            items.iter().map(|item| joined(item, separator)).collect::<Option<Vec<_>>>()?.join(separator),
        ),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Null => Some("auto".into()),
        value => as_typed(value),
    }
}

/// Python's dicts and tuples as the texts that an option takes.
fn texts(field: &OptionField, value: &Value) -> Option<Vec<String>> {
    let each = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let pair = |name: &String, value: &Value| Some(format!("{name}={}", joined(value, ",")?));
    match (field.kind, value) {
        (OptionKind::Pairs, Value::Object(pairs)) if field.name == "slices" => pairs
            .iter()
            .flat_map(|(key, values)| each(values).into_iter().map(|value| pair(key, &value)))
            .collect(),
        (OptionKind::Pairs, Value::Object(pairs)) => {
            pairs.iter().map(|(name, value)| pair(name, value)).collect()
        }
        (OptionKind::Pairs | OptionKind::Texts, value) => each(value).iter().map(as_typed).collect(),
        (_, value) => Some(vec![joined(value, if field.name == "size" { "x" } else { "," })?]),
    }
}

fn plot_options(keywords: &str) -> Result<PlotOptions> {
    let mut values = OptionValues::new();
    for (given, value) in parse(keywords)?.as_object().into_iter().flatten() {
        let is_meant = |field: &&OptionField| keyword_of(field.name) == *given || field.alias == Some(given);
        let field = PlotOptions::FIELDS.iter().find(is_meant).ok_or_else(|| {
            let known: Vec<String> = PlotOptions::FIELDS.iter().map(|field| keyword_of(field.name)).collect();
            let cause = format!("this function has no such keyword. It takes {}", known.join(", "));
            Failure::in_keyword(&excerpt(given), cause)
        })?;
        let typed = match field.kind {
            OptionKind::Switch => Some(value.clone()),
            _ => texts(field, value).map(|texts| field.typed(texts)),
        };
        let refused = || Failure::in_keyword(given, format!("cannot be {}", excerpt(&value.to_string())));
        values.insert(field.name.into(), typed.ok_or_else(refused)?);
    }
    Ok(PlotOptions::from_values(&values)?)
}

#[pyclass(frozen, module = "rockbluff._native")]
pub struct Plotted(rockbluff::Plotted);

#[pymethods]
impl Plotted {
    #[getter]
    fn pictures(&self) -> Vec<(&str, &[u8])> {
        self.0.pictures.iter().map(|picture| (picture.name.as_str(), picture.bytes.as_slice())).collect()
    }

    #[getter]
    fn removed(&self) -> Vec<String> {
        self.0.removed.clone()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        all_worded(&self.0.warnings)
    }
}

#[pyfunction]
pub fn draw(py: Python, results: &Results, keywords: &str) -> Result<Plotted> {
    let (results, options) = (results.0.clone(), plot_options(keywords)?);
    wait(py, None, move |_| Ok(Plotted(options.draw(&results)?)))
}

#[pyfunction]
pub fn plot(py: Python, folder: PathBuf, keywords: &str) -> Result<Plotted> {
    let options = plot_options(keywords)?;
    wait(py, None, move |_| Ok(Plotted(options.plot(folder)?)))
}

/// Writes each file's bytes under its name in `folder`, unless that would replace bytes that rockbluff did not write.
#[pyfunction]
pub fn save(py: Python, files: Vec<(String, PyBackedBytes)>, folder: PathBuf) -> Result<()> {
    let files: Vec<(&str, &[u8])> = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    Ok(py.detach(|| Picture::save_all(&files, &folder))?)
}
