//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Context;
use super::console::alert;
use super::failure::Result;
use crate::{Command, Experiment, Loader, OptionValues, Options, QuestionInput, Scenario, Shard};

const BUILT_IN: &str = include_str!("../../scenarios/default.toml");

#[derive(Args)]
pub(super) struct ScenarioArgs {
    /// The scenario file [default: a built-in one]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(Args)]
pub(super) struct OverrideArgs {
    /// The random seed, which determines all random numbers
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The number of independent tournaments at each sweep point
    #[arg(long, value_name = "N")]
    replicates: Option<u64>,

    /// The maximum number of rounds in a tournament
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,

    /// Override a scenario value, as in rules.noise=0.01. A swept key is fixed at this value instead of being
    /// swept. Can be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(key, value)| (key.into(), value.into()));
    pair.ok_or("expected KEY=VALUE, as in rules.noise=0.01")
}

impl OverrideArgs {
    pub fn apply(&self, loader: &Loader) -> Loader {
        let loader = self.set.iter().fold(loader.clone(), |loader, (key, value)| loader.set(key, value));
        let flags = [("seed", self.seed), ("replicates", self.replicates), ("rounds", self.rounds)];
        flags.into_iter().fold(loader, |loader, (key, value)| {
            value.iter().fold(loader, |loader, value| loader.with(key, value))
        })
    }
}

impl ScenarioArgs {
    /// Asks the `command` about the scenario. For the default command, a folder's `experiment.toml` may hold any other.
    pub fn experiment(
        &self,
        command: Command,
        options: &OptionValues,
        loader: &Loader,
    ) -> Result<Experiment> {
        let experiment = match &self.scenario {
            Some(path) if command == Command::default() => {
                Experiment::load(&self.overrides.apply(loader), path)
            }
            _ if command.profile().input == QuestionInput::Scenario => {
                Experiment::ask(command, &self.load(loader)?, options)
            }
            _ => Experiment::ask(command, &self.load(&loader.clone().ignoring_counts())?, options),
        }?;
        if self.overrides.replicates.is_some() && !experiment.command().profile().uses_replicates {
            alert(
                "warning",
                "--replicates is ignored: this command decides for itself how many games to play",
            );
        }
        Ok(experiment)
    }

    pub fn load(&self, loader: &Loader) -> Result<Scenario> {
        let loader = self.overrides.apply(loader);
        match &self.scenario {
            Some(path) => Ok(loader.load(path)?),
            None => Ok(loader.parse("default", BUILT_IN)?),
        }
    }
}

#[derive(Args)]
pub(super) struct OutputArgs {
    /// The result folder [default: under output/, named after the scenario]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// Skip the charts and the report
    #[arg(long)]
    no_charts: bool,

    /// Start over instead of resuming. Only files that rockbluff wrote in the folder are replaced
    #[arg(long)]
    force: bool,
}

impl OutputArgs {
    /// The default folder is named after the scenario's `name`, the command and the shard.
    pub fn options(&self, name: &str, command: Command, shard: Option<Shard>, context: &Context) -> Options {
        // The name may come from a manifest, and must not lead out of output/.
        let name = Path::new(name).file_name().unwrap_or("unnamed".as_ref()).to_string_lossy();
        let command = if command == Command::default() { String::new() } else { format!("-{command}") };
        let default = || {
            Path::new("output").join(format!("{name}{command}{}", shard.map_or(String::new(), Shard::suffix)))
        };
        let mut options = Options::folder(self.out.clone().unwrap_or_else(default));
        (options.charts, options.force) = (!self.no_charts, self.force);
        (options.shard, options.cancel) = (shard, context.cancel.clone());
        options
    }
}

#[derive(Args)]
pub(super) struct ThreadArgs {
    /// The number of threads, which does not affect the results [default: all cores, or those allocated to
    /// the Slurm job]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Stop at the first fault (a crash, invalid reply or timeout) of an outside agent. This is the default,
    /// except in a contest
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,

    /// When an outside agent has a fault, kill that agent and continue. This is the default in a contest
    #[arg(long)]
    no_strict: bool,

    /// Run a contest's entries without the sandbox, with all your permissions. Bots declared in a scenario
    /// are never sandboxed
    #[arg(long)]
    no_sandbox: bool,
}

impl ThreadArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        (options.threads, options.sandbox) = (self.threads, !self.no_sandbox);
        (options.strict, options.always_strict) = (!self.no_strict, self.strict);
        options
    }
}

/// The flags of every command that plays.
#[derive(Args)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    pub output: OutputArgs,

    #[command(flatten)]
    pub threads: ThreadArgs,

    /// Only print the number of games and estimates of time, disk space and memory. Nothing is written
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub(super) struct ShardArgs {
    /// Split the work into N equal shards and play only shard I, counted from 1. Join the shards with `merge`
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}
