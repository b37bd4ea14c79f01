//! The flags and the printing that `matrix`, `invade` and `theory` share.

use clap::Args;

use super::Context;
use super::args::{CrewArgs, OutputArgs, ScenarioArgs};
use super::console::Console;
use super::progress::Meter;
use super::run::{list_files, rough_time};
use crate::analysis::fixtures::Outlook;
use crate::analysis::study::{Study, Written};
use crate::error::Result;
use crate::runner::run::Progress;
use crate::store::manifest::Job;
use crate::text::grouped;

#[derive(Args)]
pub(super) struct StudyArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// The point to study, if the scenario has cases or a sweep; numbered as in runs.csv
    #[arg(long, value_name = "P")]
    point: Option<u32>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    crew: CrewArgs,

    /// Print the number of games and the estimated time, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl StudyArgs {
    pub fn open(&self, job: Job, context: &Context) -> Result<Study> {
        let mut loader = context.loader.clone();
        loader.ignores_counts = job != Job::Theory;
        let scenario = self.scenario.load(&loader)?;
        let mut options = self.output.options(scenario.name(), &format!("-{job:?}").to_lowercase(), context);
        (options.threads, options.strict) = (self.crew.threads, self.crew.strict);
        Study::new(scenario, self.point, job, options)
    }
}

/// Shows the progress of `work`, which plays `games`.
pub(super) fn metered<T>(
    console: &Console,
    games: &'static str,
    work: impl FnOnce(&mut dyn FnMut(Progress)) -> T,
) -> T {
    let mut meter = Meter::new(console, games);
    work(&mut |progress| meter.show(progress))
}

pub(super) fn dry_run(study: &Study, games: &str, outlook: Outlook, console: &Console) -> Result<()> {
    let time = outlook.seconds.map_or("unknown: no game ended during the trial".into(), |seconds| {
        rough_time(seconds, outlook.threads)
    });
    console.say(format!("strategies   {}", study.names().len()))?;
    console.say(format!("replicates   {}", grouped(study.replicates())))?;
    console.say(format!("{games:13}{}", grouped(outlook.games)))?;
    console.say(format!("time         {time}"))
}

pub(super) fn conclude(study: &Study, written: &Written, console: &Console) -> Result<()> {
    console.say("")?;
    list_files(&study.options.out, &written.files, console)?;
    super::run::warn_of_faults(&study.options.out, written.faults);
    Ok(())
}
