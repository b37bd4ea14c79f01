//! Results, and the commands that work on them.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rockbluff::{Cell, CompareOptions, OptionSet, Replay};

use crate::columns::{Columns, columns};
use crate::errors::{Result, all_worded};

use crate::keywords::{Keywords, as_typed, output};
use crate::scenario::{Loader, Scenario};
use crate::waiting::wait;

#[pyclass(frozen, module = "rockbluff._native")]
pub struct Results(pub rockbluff::Results);

#[pymethods]
impl Results {
    #[getter]
    fn command(&self) -> String {
        self.0.command().to_string()
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn folder(&self) -> Option<PathBuf> {
        self.0.folder().map(Into::into)
    }

    #[getter]
    fn tables(&self) -> Vec<String> {
        self.0.tables()
    }

    #[getter]
    fn keys(&self) -> Vec<String> {
        self.0.keys()
    }

    #[getter]
    fn played(&self) -> u64 {
        self.0.played()
    }

    #[getter]
    fn notes(&self) -> Vec<&str> {
        self.0.notes()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        all_worded(self.0.warnings())
    }

    #[getter]
    fn scenario(&self) -> Option<Scenario> {
        self.0.scenario().cloned().map(Scenario)
    }

    fn pack(&self, py: Python) -> Result<Vec<u8>> {
        Ok(py.detach(|| self.0.pack())?)
    }

    /// Returns the warnings.
    fn save(&self, py: Python, folder: PathBuf, keywords: &str) -> Result<Vec<String>> {
        let (results, mut given) = (self.0.clone(), Keywords::new(keywords)?);
        wait(py, None, move |options| {
            Ok(all_worded(results.save(folder, &output(options, &mut given)?)?.warnings()))
        })
    }

    fn findings(&self, py: Python) -> Result<Vec<String>> {
        let results = self.0.clone();
        wait(py, None, move |_| Ok(results.findings()?))
    }

    fn methods(&self, py: Python) -> Result<String> {
        let results = self.0.clone();
        wait(py, None, move |_| Ok(results.methods()?))
    }

    fn detail(&self, py: Python, name: &str) -> PyResult<Py<PyAny>> {
        match self.0.detail(name) {
            Cell::Whole(whole) => whole.into_py_any(py),
            Cell::Text(text) => text.into_py_any(py),
            cell => cell.number().into_py_any(py),
        }
    }

    fn text(&self, file: &str) -> Result<Option<String>> {
        Ok(self.0.text(file)?)
    }

    fn table(&self, py: Python, name: String) -> Result<Columns> {
        let results = self.0.clone();
        wait(py, None, move |_| {
            let table = results.table(&name)?;
            // The values of a swept key decide its type, so a table without rows borrows them from one that has some.
            let all_points =
                || ["summary", "thresholds"].into_iter().find_map(|name| results.table(name).ok());
            let (keys, model) = (results.keys(), table.is_empty().then(all_points).flatten());
            Ok(columns(&table, |title| model.as_ref().filter(|_| keys.contains(title))?.column_type(title)))
        })
    }
}

#[pyfunction]
pub fn load(py: Python, folder: PathBuf) -> Result<Results> {
    wait(py, None, move |_| Ok(Results(rockbluff::open(folder)?)))
}

#[pyfunction]
pub fn unpack(py: Python, loader: &Loader, bytes: &[u8]) -> Result<Results> {
    Ok(Results(py.detach(|| rockbluff::Results::unpack(&loader.0, bytes))?))
}

#[pyfunction]
pub fn merge(py: Python, loader: &Loader, shards: Vec<PathBuf>, keywords: &str) -> Result<Results> {
    let (loader, mut given) = (loader.0.clone(), Keywords::new(keywords)?);
    wait(py, None, move |options| {
        let options = output(options, &mut given)?;
        Ok(Results(rockbluff::merge(&loader, &shards, &options)?))
    })
}

#[pyfunction]
pub fn compare(py: Python, first: &Results, second: Option<&Results>, keywords: &str) -> Result<Results> {
    let (first, second) = (first.0.clone(), second.map(|second| second.0.clone()));
    let mut given = Keywords::new(keywords)?;
    let compare = CompareOptions::from_values(&given.options(CompareOptions::FIELDS))?;
    wait(py, None, move |options| {
        let options = output(options, &mut given)?;
        Ok(Results(rockbluff::compare(&first, second.as_ref(), &compare, &options)?))
    })
}

#[derive(FromPyObject)]
pub enum Played {
    Scenario(Py<Scenario>),
    Folder(PathBuf),
}

/// Also returns warnings.
#[pyfunction]
pub fn replay(py: Python, loader: &Loader, source: Played, keywords: &str) -> Result<(Columns, Vec<String>)> {
    let (loader, mut given) = (loader.0.clone(), Keywords::new(keywords)?);
    let (point, replicate) = (given.count("point")?.unwrap_or(0), given.count("replicate")?.unwrap_or(0));
    let (is_wire, sandbox) = (given.flag("wire")?, given.switch("sandbox")?.unwrap_or(true));
    let game = given.take("game", "a text or a number", as_typed)?;
    wait(py, None, move |options| {
        let replay = match source {
            Played::Scenario(scenario) => Replay::new(&loader.revise(&scenario.get().0)?, point, replicate),
            Played::Folder(folder) => Replay::open_game(&loader, folder, point, game.as_deref(), replicate),
        }?;
        let replay = if sandbox { replay } else { replay.without_sandbox() };
        let (table, warnings) =
            if is_wire { replay.table_of_lines(&options.cancel) } else { replay.table(&options.cancel) }?;
        Ok((columns(&table, |_| None), all_worded(&warnings)))
    })
}
