//! The flags that several commands share.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::Context;
use crate::engine::Rules;
use crate::error::Result;
use crate::runner::pool::MOST_THREADS;
use crate::runner::run::RunOptions;
use crate::scenario::Scenario;
use crate::scenario::loader::Loader;

const BUILT_IN: &str = include_str!("../../scenarios/default.toml");

#[derive(Args)]
pub(super) struct ScenarioArgs {
    /// The scenario file [default: a built-in one]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub scenario: Option<PathBuf>,

    /// The seed from which all random numbers come
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Tournaments for each point
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Rules::MOST)))]
    replicates: Option<u32>,

    /// The most rounds in a tournament
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Rules::MOST)))]
    rounds: Option<u32>,

    /// Override a scenario value, as in rules.noise=0.01; a swept key is held at that value; can be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(key, value)| (key.into(), value.into()));
    pair.ok_or("expected KEY=VALUE, as in rules.noise=0.01")
}

impl ScenarioArgs {
    /// Every override, as `--set` would give it.
    pub fn overrides(&self) -> impl Iterator<Item = (String, String)> {
        let flags = [
            ("seed", self.seed),
            ("replicates", self.replicates.map(u64::from)),
            ("rounds", self.rounds.map(u64::from)),
        ];
        self.set
            .iter()
            .cloned()
            .chain(flags.into_iter().filter_map(|(key, value)| Some((key.into(), value?.to_string()))))
    }

    pub fn load(&self, loader: &Loader) -> Result<Scenario> {
        let loader = self.overrides().fold(loader.clone(), |loader, (key, value)| loader.set(&key, &value));
        match &self.scenario {
            Some(path) => loader.load(path),
            None => loader.parse("default", BUILT_IN),
        }
    }
}

#[derive(Args)]
pub(super) struct OutputArgs {
    /// The result folder [default: under output/, named after the scenario]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub out: Option<PathBuf>,

    /// Draw no charts and no report
    #[arg(long)]
    pub no_charts: bool,

    /// Start afresh, replacing the files that rockbluff wrote in the folder and no others
    #[arg(long)]
    pub force: bool,
}

impl OutputArgs {
    /// `suffix` is what the default folder has after the scenario's name.
    pub fn options(&self, name: &str, suffix: &str, context: &Context) -> RunOptions {
        let out = self.out.clone().unwrap_or_else(|| PathBuf::from("output").join(format!("{name}{suffix}")));
        RunOptions {
            charts: !self.no_charts,
            force: self.force,
            cancel: context.cancel.clone(),
            ..RunOptions::new(out)
        }
    }
}

#[derive(Args)]
pub(super) struct CrewArgs {
    /// Threads to play on; results do not depend on it [default: every core, or the Slurm job's]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))]
    pub threads: Option<usize>,

    /// Stop at an outside agent's first fault
    #[arg(long)]
    pub strict: bool,
}
