//! Loading scenarios.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use rockbluff::ErrorKind;

use crate::errors::{Result, all_worded};
use crate::keywords::parse;
use crate::waiting::wait;

const BUILT_IN: &str = include_str!("../../scenarios/default.toml");

type AgentCheck = (String, Vec<String>, Option<String>);

#[pyclass(frozen, module = "rockbluff._native")]
pub struct Loader(pub rockbluff::Loader);

#[pyclass(frozen, module = "rockbluff._native")]
pub struct Scenario(pub rockbluff::Scenario);

impl Loader {
    /// Counts that do not fit are left to the command, since `matrix` and others use only the names.
    fn read(
        &self,
        py: Python,
        read: impl Fn(&rockbluff::Loader) -> std::result::Result<rockbluff::Scenario, rockbluff::Error>
        + Send
        + 'static,
    ) -> Result<Scenario> {
        let loader = self.0.clone();
        wait(py, None, move |_| match read(&loader) {
            Err(error) if error.kind() == ErrorKind::Input => {
                Ok(read(&loader.ignoring_counts()).map_err(|_| error)?)
            }
            read => Ok(read?),
        })
        .map(Scenario)
    }
}

#[pymethods]
impl Loader {
    /// `overrides` has dotted keys and their values in JSON, and `files` the text of supplied files.
    #[new]
    fn new(
        py: Python,
        executable: &str,
        module_path: Vec<String>,
        overrides: Vec<(String, String)>,
        files: BTreeMap<String, String>,
    ) -> Result<Loader> {
        let engine = py.import("rockbluff._native")?.getattr("__file__")?.extract().ok();
        let mut loader = rockbluff::Loader::new().python_with_engine(executable, &module_path, engine);
        for (key, json) in overrides {
            loader = loader.with(&key, parse(&json)?);
        }
        Ok(Loader(files.iter().fold(loader, |loader, (name, text)| loader.file(name, text))))
    }

    fn built_in(&self, py: Python) -> Result<Scenario> {
        self.read(py, |loader| loader.parse("default", BUILT_IN))
    }

    fn load(&self, py: Python, path: PathBuf) -> Result<Scenario> {
        self.read(py, move |loader| loader.load(&path))
    }

    fn parse(&self, py: Python, name: String, text: String) -> Result<Scenario> {
        self.read(py, move |loader| loader.parse(&name, &text))
    }

    fn build(&self, py: Python, name: String, json: &str) -> Result<Scenario> {
        let values = parse(json)?;
        self.read(py, move |loader| loader.from_values(&name, &values))
    }

    fn revise(&self, py: Python, scenario: &Scenario) -> Result<Scenario> {
        let scenario = scenario.0.clone();
        self.read(py, move |loader| loader.revise(&scenario))
    }

    fn strategies(&self, name: Option<&str>) -> Result<Vec<(String, String, Option<String>)>> {
        let known = name.map_or_else(
            || Ok(self.0.strategies()),
            |name| self.0.find_strategy(name).map(|one| vec![one]),
        )?;
        Ok(known.into_iter().map(|one| (one.name, one.description, one.declaration)).collect())
    }

    /// Also returns warnings.
    fn check(&self, py: Python, scenario: &Scenario) -> Result<(Vec<AgentCheck>, Vec<String>)> {
        let (loader, scenario) = (self.0.clone(), scenario.0.clone());
        wait(py, None, move |options| {
            let check = rockbluff::check(&loader.revise(&scenario)?, &options.cancel)?;
            let agents =
                check.agents.into_iter().map(|agent| (agent.strategy, agent.transcript, agent.problem));
            Ok((agents.collect(), all_worded(&check.warnings)))
        })
    }
}

#[pymethods]
impl Scenario {
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn points(&self) -> u64 {
        self.0.points()
    }

    #[getter]
    fn replicates(&self) -> u32 {
        self.0.replicates()
    }

    #[getter]
    fn strategies(&self) -> Vec<String> {
        self.0.strategies().to_vec()
    }

    #[getter]
    fn keys(&self) -> Vec<String> {
        self.0.keys()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed()
    }

    fn to_json(&self) -> String {
        serde_json::json!(self.0.to_values()).to_string()
    }

    fn to_toml(&self) -> Result<String> {
        Ok(self.0.to_toml()?)
    }

    fn renamed(&self, name: &str) -> Scenario {
        Scenario(self.0.renamed(name))
    }
}
