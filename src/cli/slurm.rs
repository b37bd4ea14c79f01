//! `slurm`: a script that submits a job array of shards, and a merge that waits for it.

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;

use super::Context;
use super::args::{CrewArgs, OutputArgs, ScenarioArgs};
use super::run::{dry_run, shard_suffix};
use crate::error::{Error, Result};
use crate::runner::pool::Crew;
use crate::scenario::Scenario;
use crate::store::file::write_whole;
use crate::store::folder::Folder;
use crate::store::manifest::{Job, MANIFEST, Manifest, Shard};
use crate::text::excerpt;

#[derive(Args)]
pub(super) struct SlurmArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// The number of array tasks, each of which plays one shard
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    jobs: u32,

    /// The most tasks to run at the same time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    at_once: Option<u32>,

    /// Print the script instead of running it
    #[arg(long, conflicts_with = "force")]
    print: bool,

    /// Print the points, the tournaments, and the estimated time on this machine, and submit nothing
    #[arg(long, conflicts_with = "print")]
    dry_run: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    crew: CrewArgs,

    /// Options for sbatch, as in: -- --partition=long --time=8:00:00 --cpus-per-task=16
    #[arg(last = true, value_name = "SBATCH OPTIONS")]
    sbatch: Vec<String>,
}

pub(super) fn slurm(args: &SlurmArgs, context: &Context) -> Result<()> {
    let scenario = args.scenario.load(&context.loader)?;
    let mut options = args.output.options(scenario.name(), "", context);
    options.threads = args.crew.threads;
    if args.dry_run {
        return dry_run(&scenario, &options, &context.console);
    }
    let out = absolute(&options.out)?;
    let (script, logs) = (script(args, scenario.name(), &out)?, PathBuf::from(format!("{out}-slurm")));
    if args.print {
        return context.console.say_verbatim(script.as_bytes());
    }
    if let Err(cause) = Command::new("sbatch").arg("--version").output() {
        return Err(Error::input(format!(
            "cannot run sbatch: {cause}; submit from a Slurm login node, or pass --print"
        )));
    }
    Crew::hire(&scenario, args.crew.threads, args.crew.strict, &context.cancel)?;
    prepare_folders(&scenario, &out, args)?;
    let path = logs.join("submit.sh");
    std::fs::create_dir_all(&logs).map_err(|cause| Error::writing(&logs, cause))?;
    write_whole(&path, script.as_bytes())?;
    let status = Command::new("sh")
        .arg(&path)
        .status()
        .map_err(|cause| Error::failed(format!("cannot run sh: {cause}")))?;
    if !status.success() {
        return Err(Error::failed(format!("sbatch failed ({status}); the script is {}", path.display())));
    }
    context.console.say(format!("Results will be in {out}, and the jobs' logs in {}", logs.display()))
}

/// Refuses another experiment's folders now, not hours later. `--force` clears them here, since a task
/// that cleared its own would lose its work whenever it was requeued.
fn prepare_folders(scenario: &Scenario, out: &str, args: &SlurmArgs) -> Result<()> {
    let manifest = scenario.manifest(Job::Run)?;
    let shards = (1..=args.jobs).map(|index| Some(Shard { index, count: args.jobs }));
    for shard in [None].into_iter().chain(shards) {
        let suffix = shard.map_or(String::new(), |shard| shard_suffix(shard.index, shard.count));
        let (path, manifest) =
            (PathBuf::from(format!("{out}{suffix}")), Manifest { shard, ..manifest.clone() });
        match (path.join(MANIFEST).exists(), args.output.force) {
            (false, _) => {}
            (true, false) => {
                crate::store::difference::require_same(&path, &Manifest::read(&path)?, &manifest)?
            }
            (true, true) => drop(Folder::begin(&path, manifest, true)?),
        }
    }
    Ok(())
}

fn absolute(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path).map_err(|cause| Error::reading(path, cause))?;
    let text = whole.components().as_path().to_str().map(String::from);
    text.ok_or_else(|| Error::input(format!("{} is not UTF-8, so it cannot go in a script", path.display())))
}

/// Words that a shell reads back as exactly these.
fn quoted<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> Result<String> {
    let quote = |word: S| match shlex::try_quote(word.as_ref()) {
        // A line break could end the script's here-document.
        Ok(quoted) if !quoted.contains(char::is_control) => Ok(quoted.into_owned()),
        _ => Err(Error::input(format!(
            "`{}` has a control character, so it cannot go in a script",
            excerpt(word.as_ref())
        ))),
    };
    Ok(words.into_iter().map(quote).collect::<Result<Vec<_>>>()?.join(" "))
}

fn script(args: &SlurmArgs, name: &str, out: &str) -> Result<String> {
    if let Some(option) =
        args.sbatch.iter().find(|option| option.starts_with("--array") || option.starts_with("-a"))
    {
        return Err(Error::input(format!("{}: --jobs and --at-once make the array", excerpt(option))));
    }
    if out.contains('\\') {
        return Err(Error::input(format!(
            "Slurm cannot write logs under {out}, which has a backslash; choose another --out"
        )));
    }
    let program = absolute(
        &std::env::current_exe()
            .map_err(|cause| Error::failed(format!("cannot find this program: {cause}")))?,
    )?;
    let mut run = vec![program.clone(), "run".into()];
    run.extend(args.scenario.scenario.as_deref().map(absolute).transpose()?);
    run.extend(args.scenario.overrides().map(|(key, value)| format!("--set={key}={value}")));
    run.extend(args.crew.threads.map(|threads| format!("--threads={threads}")));
    run.extend(args.crew.strict.then(|| "--strict".into()));
    let merge = [program.as_str(), "merge", "--out", out]
        .into_iter()
        .chain(args.output.no_charts.then_some("--no-charts"));
    // Slurm expands % in the names of logs.
    let sbatch = |suffix: &str, log: &str| {
        let ours = [
            format!("--job-name={name}{suffix}"),
            format!("--output={}-slurm/{log}.log", out.replace('%', "%%")),
        ];
        quoted(
            ["sbatch", "--parsable", "--requeue", "--open-mode=append"]
                .into_iter()
                .chain(ours.iter().chain(&args.sbatch).map(String::as_str)),
        )
    };
    let (sbatch_shards, sbatch_merge) = (sbatch("", "shard-%a")?, sbatch("-merge", "merge")?);
    let (run, merge, out, jobs) = (quoted(run)?, quoted(merge)?, quoted([out])?, args.jobs);
    let (shard, limit) =
        (shard_suffix("\"$task\"", jobs), args.at_once.map_or(String::new(), |most| format!("%{most}")));
    Ok(format!(
        r#"#!/bin/sh
# Submits a job array of rockbluff shards, and then their merge. Run it with sh, not with sbatch.
# A task that is requeued or submitted again carries on from its checkpoint.
set -eu

submit_shards() {{
    {sbatch_shards} --array=1-{jobs}{limit} <<'JOB'
#!/bin/sh
task=$SLURM_ARRAY_TASK_ID
exec {run} --shard "$task/{jobs}" --out {out}{shard}
JOB
}}

# It runs even if a task failed, so that its log names the shards that are missing.
submit_merge() {{
    {sbatch_merge} --dependency="afterany:$1" <<'JOB'
#!/bin/sh
for task in $(seq {jobs}); do
    set -- "$@" {out}{shard}
done
exec {merge} "$@"
JOB
}}

mkdir -p {out}-slurm
shards=$(submit_shards)
echo "Submitted job array ${{shards%%;*}}"
merge=$(submit_merge "${{shards%%;*}}")
echo "Submitted merge job ${{merge%%;*}}"
"#
    ))
}
