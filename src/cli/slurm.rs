//! `slurm`: spreading a question over a cluster's job array.

use clap::builder::PossibleValuesParser;
use clap::{ArgMatches, Args};

use super::Context;
use super::args::{OutputArgs, ScenarioArgs, ThreadArgs};
use super::failure::{Failure, Result};
use super::flags::{flags, values};
use super::play::dry_run;
use super::progress::watched;
use crate::{Command, Experiment, OptionField, Profile, QuestionInput, SlurmOptions};

#[derive(Args)]
pub(super) struct SlurmArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// The number of array tasks. Each task plays one shard of the work
    #[arg(long, value_name = "N")]
    jobs: u32,

    /// The maximum number of tasks to run at the same time
    #[arg(long, value_name = "N")]
    at_once: Option<u32>,

    /// The command to spread over the tasks
    #[arg(long, default_value = "run", value_parser = PossibleValuesParser::new(spreadable().map(|own| own.name)))]
    command: String,

    /// Print the script instead of running it
    #[arg(long, conflicts_with = "force")]
    print: bool,

    /// Only print the number of games and the estimated time on this machine. Nothing is submitted
    #[arg(long, conflicts_with = "print")]
    dry_run: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Options for sbatch, as in: -- --partition=long --time=8:00:00 --cpus-per-task=16
    #[arg(last = true, value_name = "SBATCH OPTIONS")]
    sbatch: Vec<String>,
}

/// The questions that a job array can play.
fn spreadable() -> impl Iterator<Item = &'static Profile> {
    let profiles = Command::ALL.iter().map(|command| command.profile());
    profiles.filter(|own| own.unsharded.is_none() && own.input != QuestionInput::Entries)
}

/// The options of all those questions, each once.
fn all_options() -> Vec<OptionField> {
    let mut fields: Vec<OptionField> = Vec::new();
    for field in spreadable().flat_map(|profile| profile.options) {
        if fields.iter().all(|own| own.name != field.name) {
            fields.push(*field);
        }
    }
    fields
}

pub(super) fn with_flags_of_questions(slurm: clap::Command) -> clap::Command {
    slurm.args(flags(&all_options()).map(|flag| flag.help_heading("Options of the --command")))
}

fn experiment(args: &SlurmArgs, matches: &ArgMatches, context: &Context) -> Result<Experiment> {
    let (command, given) =
        (Command::named(&args.command).expect("clap checked it"), values(&all_options(), matches));
    match given.keys().find(|name| command.profile().options.iter().all(|field| field.name != *name)) {
        Some(name) => Err(Failure::input(format!("--{name} does not go with this --command"))),
        None => args.scenario.experiment(command, &given, &context.loader),
    }
}

pub(super) fn slurm(args: &SlurmArgs, matches: &ArgMatches, context: &Context) -> Result<()> {
    let (experiment, console) = (experiment(args, matches, context)?, &context.console);
    let (name, command) = (experiment.scenario().name(), experiment.command());
    let options = args.threads.apply(args.output.options(name, command, None, context));
    let mut slurm = SlurmOptions::new(args.jobs);
    (slurm.at_once, slurm.sbatch) = (args.at_once, args.sbatch.clone());
    slurm.program = context.program.clone();
    watched(options, command, console, |options| {
        if args.dry_run {
            return dry_run(&experiment, options, console);
        }
        if args.print {
            return console.say_verbatim(experiment.slurm_script(&slurm, options)?.as_bytes());
        }
        let submitted = experiment.submit(&slurm, options)?;
        let out = options.out.clone().unwrap_or_default();
        console.say(format!(
            "{}\nResults will be in {}, and the jobs' logs in {}",
            submitted.output,
            out.display(),
            submitted.logs.display()
        ))
    })
}
