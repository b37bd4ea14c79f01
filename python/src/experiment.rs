//! The commands that play: their keywords become the library's options.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use rockbluff::{Command, ContestOptions, OptionSet, Options, QuestionInput, Shard, SlurmOptions};
use serde_json::Value;

use crate::errors::{Failure, Result};
use crate::keywords::{Keywords, as_typed, output};
use crate::results::Results;
use crate::scenario::{Loader, Scenario};
use crate::waiting::wait;

type Forecast = (u64, bool, usize, Option<f64>, Option<u64>, u64);

#[pyclass(frozen, module = "rockbluff._native")]
pub struct Experiment(Arc<rockbluff::Experiment>, Keywords);

/// Takes the keywords that say how to play.
fn playing(options: Options, mut given: Keywords) -> Result<Options> {
    let mut options = output(options, &mut given)?;
    options.threads = given.count("threads")?.map(|threads| threads as usize);
    (options.sandbox, options.plot.gif) =
        (given.switch("sandbox")?.unwrap_or(options.sandbox), given.flag("gif")?);
    if let Some(strict) = given.switch("strict")? {
        (options.strict, options.always_strict) = (strict, strict);
    }
    let shard =
        given.take(
            "shard",
            "a part and the number of parts, as in (1, 4) or \"1/4\"",
            |value| match value {
                Value::Array(parts) => {
                    Some(parts.iter().map(as_typed).collect::<Option<Vec<_>>>()?.join("/"))
                }
                value => as_typed(value),
            },
        )?;
    options.shard = shard
        .map(|shard| shard.parse::<Shard>())
        .transpose()
        .map_err(|error| Failure::in_keyword("shard", error))?;
    Ok(options)
}

#[pymethods]
impl Experiment {
    #[new]
    fn new(
        py: Python,
        command: String,
        loader: &Loader,
        scenario: &Scenario,
        keywords: &str,
    ) -> Result<Experiment> {
        let (loader, scenario, mut given) = (loader.0.clone(), scenario.0.clone(), Keywords::new(keywords)?);
        wait(py, None, move |_| {
            let command = Command::named(&command)
                .ok_or_else(|| Failure::in_keyword("command", "there is no such command"))?;
            let profile = command.profile();
            let loader =
                if profile.input == QuestionInput::Scenario { loader } else { loader.ignoring_counts() };
            let experiment = rockbluff::Experiment::ask(
                command,
                &loader.revise(&scenario)?,
                &given.options(profile.options),
            )?;
            Ok(Experiment(experiment.into(), given))
        })
    }

    /// The tournaments of a scenario file, or the command that a result folder's `experiment.toml` holds.
    #[staticmethod]
    fn load(py: Python, loader: &Loader, file: PathBuf, keywords: &str) -> Result<Experiment> {
        let (loader, given) = (loader.0.clone(), Keywords::new(keywords)?);
        wait(py, None, move |_| Ok(Experiment(rockbluff::Experiment::load(&loader, file)?.into(), given)))
    }

    #[staticmethod]
    fn contest(py: Python, loader: &Loader, folder: PathBuf, keywords: &str) -> Result<Experiment> {
        let (loader, mut given) = (loader.0.clone(), Keywords::new(keywords)?);
        let options = ContestOptions::from_values(&given.options(ContestOptions::FIELDS))?;
        wait(py, None, move |_| {
            Ok(Experiment(rockbluff::Experiment::contest(&loader, folder, &options)?.into(), given))
        })
    }

    /// On how its files were read, and on what it passes over.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.scenario().notes().into_iter().chain(self.0.notes().into_iter().map(Into::into)).collect()
    }

    fn play(&self, py: Python, show: Option<&Bound<PyAny>>) -> Result<Results> {
        let (experiment, given) = (self.0.clone(), self.1.clone());
        wait(py, show, move |options| Ok(Results(experiment.play(&playing(options, given)?)?)))
    }

    fn forecast(&self, py: Python) -> Result<Forecast> {
        let (experiment, given) = (self.0.clone(), self.1.clone());
        let found = wait(py, None, move |options| Ok(experiment.forecast(&playing(options, given)?)?))?;
        Ok((found.games, found.may_end_sooner, found.threads, found.seconds, found.disk, found.memory))
    }

    /// Returns what the script printed, or under the keyword `print` the script.
    fn slurm(&self, py: Python, program: Vec<String>) -> Result<String> {
        let (experiment, mut given) = (self.0.clone(), self.1.clone());
        let mut slurm = SlurmOptions::new(given.count("jobs")?.unwrap_or(0));
        (slurm.at_once, slurm.sbatch, slurm.program) =
            (given.count("at_once")?, given.texts("sbatch")?, program);
        let is_printed = given.flag("print")?;
        wait(py, None, move |options| match playing(options, given)? {
            options if is_printed => Ok(experiment.slurm_script(&slurm, &options)?),
            options => Ok(experiment.submit(&slurm, &options)?.output),
        })
    }
}
