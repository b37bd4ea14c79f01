//! A command for each question. Its flags come from the question's options, and from the sort of input that it has.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use super::args::{OutputArgs, OverrideArgs, PlayArgs, ScenarioArgs, ShardArgs};
use super::failure::Result;
use super::flags::{flags, path, values};
use super::progress::watched;
use super::{Context, play};
use crate::{Command, CompareOptions, ContestOptions, Experiment, OptionSet, QuestionInput};

#[derive(Args)]
struct ScenarioQuestion {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    shard: ShardArgs,
}

#[derive(Args)]
struct EntriesQuestion {
    /// The folder of entries: Python files with one agent class, executable files, or subfolders that each
    /// contain one such file
    #[arg(value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    #[command(flatten)]
    overrides: OverrideArgs,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
struct RunsQuestion {
    /// A result folder of `run`. If it is the only folder given, its cases are compared with each other
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    first: PathBuf,
    /// A second result folder. Differences are the second folder minus the first
    #[arg(value_name = "OTHER_DIR", value_hint = clap::ValueHint::DirPath)]
    second: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn subcommand(command: Command) -> clap::Command {
    let profile = command.profile();
    let own = clap::Command::new(profile.name).args(flags(profile.options));
    let own = match profile.input {
        QuestionInput::Scenario | QuestionInput::ScenarioIgnoringCounts => {
            ScenarioQuestion::augment_args(own).mut_arg("replicates", |flag| flag.hide(!profile.uses_replicates))
        }
        QuestionInput::Entries => EntriesQuestion::augment_args(own)
.mut_arg("replicates", |flag| flag.help("The number of tournaments; more give narrower intervals [default: the scenario's, or 100]"))
.mut_arg("rounds", |flag| flag.help("The maximum number of rounds in a tournament [default: the scenario's, or 4]"))
.mut_arg("dry_run", |flag| flag.help("Run each entry briefly, list the entries that will be disqualified, and estimate the time. Nothing is \
     written")),
        QuestionInput::Runs => RunsQuestion::augment_args(own),
    };
    let gif = clap::arg!(--gif "Also write an animated GIF of the lattice");
    let (line, more) = profile.about.split_once("\n\n").unzip();
    own.args((command == Command::default()).then_some(gif))
        .about(line.unwrap_or(profile.about))
        .long_about(more.map(|_| profile.about))
}

fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

pub(super) fn ask(command: Command, matches: &ArgMatches, context: &Context) -> Result<()> {
    let (profile, Context { loader, console, .. }) = (command.profile(), context);
    let values = values(profile.options, matches);
    match profile.input {
        QuestionInput::Scenario | QuestionInput::ScenarioIgnoringCounts => {
            let ScenarioQuestion { scenario, play, shard } = parsed(matches);
            let gif = command == Command::default() && matches.get_flag("gif");
            play::play(&scenario.experiment(command, &values, loader)?, &play, shard.shard, gif, context)
        }
        QuestionInput::Entries => {
            let (EntriesQuestion { folder, overrides, play }, mut options) =
                (parsed(matches), ContestOptions::from_values(&values)?);
            options.scenario = path("scenario", matches);
            let experiment = Experiment::contest(&overrides.apply(loader), folder, &options)?;
            play::play(&experiment, &play, None, false, context)
        }
        QuestionInput::Runs => {
            let (RunsQuestion { first, second, output }, mut own) =
                (parsed(matches), CompareOptions::from_values(&values)?);
            own.loader = loader.clone();
            let (first, second) = (crate::open(first)?, second.map(crate::open).transpose()?);
            watched(output.options(first.name(), command, None, context), command, console, |options| {
                console.conclude(&crate::compare(&first, second.as_ref(), &own, options)?, None)
            })
        }
    }
}
