//! What the commands that play have in common: progress and dry runs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{DecimalBytes, HumanDuration};

use super::Context;
use super::args::{OutputArgs, PlayArgs};
use super::console::{Console, remark};
use super::failure::Result;
use super::progress::watched;
use crate::text::{counted, grouped};
use crate::{Command, Experiment, Forecast, Options, Shard};

#[derive(Args)]
pub(super) struct MergeArgs {
    /// The result folders of all the shards
    #[arg(required = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn play(
    experiment: &Experiment,
    args: &PlayArgs,
    shard: Option<Shard>,
    gif: bool,
    context: &Context,
) -> Result<()> {
    let (started, console) = (Instant::now(), &context.console);
    let (scenario, command) = (experiment.scenario(), experiment.command());
    let shard = shard.or(experiment.shard());
    let mut options = args.threads.apply(args.output.options(scenario.name(), command, shard, context));
    options.plot.gif = gif;
    experiment.notes().iter().for_each(remark);
    scenario.notes().iter().for_each(remark);
    watched(options, command, console, |options| match args.dry_run {
        true => dry_run(experiment, options, console),
        false => console.conclude(&experiment.play(options)?, Some(started)),
    })
}

pub(super) fn merge(args: &MergeArgs, context: &Context) -> Result<()> {
    let (started, console) = (Instant::now(), &context.console);
    let first = args.shards.iter().find_map(|folder| crate::open(folder).ok());
    let (name, command) =
        first.as_ref().map_or(("", Command::default()), |shard| (shard.name(), shard.command()));
    watched(args.output.options(name, command, None, context), command, console, |options| {
        console.conclude(&crate::merge(&context.loader, &args.shards, options)?, Some(started))
    })
}

pub(super) fn dry_run(experiment: &Experiment, options: &Options, console: &Console) -> Result<()> {
    const LISTED: u32 = 10;
    let (scenario, forecast) = (experiment.scenario(), experiment.forecast(options)?);
    let fact = |title: &str, value: String| console.say(format!("{title:13}{value}"));
    let profile = experiment.command().profile();
    if profile.lists_points || experiment.points() > 1 {
        let points = scenario.points() as u32;
        fact("points", grouped(points))?;
        let listed = (0..points.min(LISTED - 1)).chain((points >= LISTED).then(|| points - 1));
        for point in listed.filter(|_| !scenario.keys().is_empty()) {
            let gap = if point >= LISTED { "  …\n" } else { "" };
            console.say(format!("{gap}  {point}: {}", scenario.describe(point)?))?;
        }
    } else {
        fact("strategies", experiment.strategies().len().to_string())?;
    }
    let (bound, about) = if forecast.may_end_sooner { ("at most ", "at most about") } else { ("", "about") };
    if profile.uses_replicates {
        fact("replicates", format!("{bound}{}", grouped(scenario.replicates())))?;
    }
    fact(profile.games, format!("{bound}{}", grouped(forecast.games)))?;
    let threads = counted(forecast.threads as u64, "thread");
    let time = |seconds: f64| {
        HumanDuration(Duration::try_from_secs_f64(seconds.max(1.0)).unwrap_or(Duration::from_secs(1 << 50)))
    };
    let time = match forecast.seconds {
        Some(seconds) => format!("{about} {} on {threads}", time(seconds)),
        None => format!("unknown: a game had not ended after {}", HumanDuration(Forecast::PATIENCE)),
    };
    fact("time", time)?;
    if let (Some(bytes), Some(out)) = (forecast.disk, &options.out) {
        fact("disk", format!("{about} {} in {}, without charts", DecimalBytes(bytes), out.display()))?;
    }
    let memory = DecimalBytes(forecast.memory + PROGRAM_BYTES);
    fact("memory", format!("about {memory} on {threads}, with a full population"))
}

/// What the program takes beside its games.
const PROGRAM_BYTES: u64 = 12_000_000;
