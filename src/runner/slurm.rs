//! A script that submits a job array of shards, and a merge that waits for it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::executor::resources::{check_job_memory, wanted_threads};
use super::experiment::Experiment;
use super::options::{Options, Warnings};
use super::resume::Inspected;
use super::saving::refuse_to_drop;
use super::store::directory::Directory;
use super::store::keeper::Keeper;
use super::store::manifest::{MANIFEST, Manifest};
use crate::bots;
use crate::error::{Error, Result, option};
use crate::results::metadata::{Metadata, Shard};
use crate::scenario::inputs::Input;
use crate::text::{excerpt, printable};

const TEMPLATE: &str = include_str!("submit.sh");

/// How to spread an experiment over a Slurm cluster. Start from [`SlurmOptions::new`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlurmOptions {
    /// The number of array tasks, each of which plays one shard.
    pub jobs: u32,
    /// The most tasks to run at the same time.
    pub at_once: Option<u32>,
    /// Options for `sbatch`, such as `--time=8:00:00`.
    pub sbatch: Vec<String>,
    /// The words that start `rockbluff`, or a program that calls [`command_line`](crate::command_line), on a node.
    /// By default it is this program.
    pub program: Vec<String>,
}

impl SlurmOptions {
    /// The defaults, for this many `jobs`.
    pub fn new(jobs: u32) -> SlurmOptions {
        SlurmOptions { jobs, at_once: None, sbatch: Vec::new(), program: Vec::new() }
    }

    /// The bytes that the last `--mem` asks for. Slurm takes 0 for all that a node has, and a bare number for MiB.
    fn memory(&self) -> Option<u64> {
        let value = |(place, word): (usize, &'_ String)| match word.as_str() {
            "--mem" => self.sbatch.get(place + 1).map(|value| value.to_uppercase()),
            word => word.strip_prefix("--mem=").map(str::to_uppercase),
        };
        let value = self.sbatch.iter().enumerate().rev().find_map(value)?;
        let (number, unit) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
        let power = 1 + "KMGT".find(unit.chars().next().unwrap_or('M'))?;
        number.parse::<u64>().ok().filter(|&number| number > 0)?.checked_mul(1 << (10 * power))
    }

    fn check(&self) -> Result<()> {
        if !(1..=Shard::MOST).contains(&self.jobs) {
            let cause = format!("expected 1 to {}, found {}", Shard::MOST, self.jobs);
            return Err(Error::in_option("jobs", cause));
        }
        if self.at_once == Some(0) {
            return Err(Error::in_option("at_once", "expected at least 1, found 0"));
        }
        let refusal = |word: &String| match word.as_str() {
            word if word.starts_with("--array") || word.starts_with("-a") => Some(format!(
                "{}: {} and {} make the array",
                excerpt(word),
                option("jobs"),
                option("at_once")
            )),
            "-Q" | "--quiet" | "--test-only" => {
                Some(format!("{word}: sbatch then gives no job id for the merge to wait for"))
            }
            _ => None,
        };
        self.sbatch.iter().find_map(refusal).map_or(Ok(()), |cause| Err(Error::input(cause).at_key("sbatch")))
    }
}

/// What [`Experiment::submit`] queued.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submitted {
    /// What the script printed: the ids of the job array and of the merge.
    pub output: String,
    /// The folder of the script and the jobs' logs.
    pub logs: PathBuf,
}

impl Experiment {
    /// The shell script that [`Experiment::submit`] runs. It has the scenario in it, so later edits change no job.
    pub fn slurm_script(&self, slurm: &SlurmOptions, options: &Options) -> Result<String, Error> {
        self.script(&self.metadata, slurm, options)
    }

    /// Queues the shards and their merge into the folder of `options`, and returns without waiting for them.
    pub fn submit(&self, slurm: &SlurmOptions, options: &Options) -> Result<Submitted, Error> {
        self.slurm_script(slurm, options)?;
        if let Err(cause) = Command::new("sbatch").arg("--version").output() {
            let error = Error::input("cannot run sbatch").because(cause);
            return Err(error.reworded(|text| {
                format!("{text}; submit from a Slurm login node, or {} the script", option("print"))
            }));
        }
        // This machine's memory and cores say nothing of the nodes'.
        slurm.memory().map_or(Ok(()), |bytes| check_job_memory(self.plan.needs().memory, bytes))?;
        let survey = &self.scenario().survey;
        let probed = (!survey.outside.is_empty()).then(|| bots::probe(&survey.outside, &options.cancel));
        let (provenance, warnings) =
            probed.transpose()?.map(|own| (own.provenance, own.warnings)).unwrap_or_default();
        Warnings::new(options).extend(warnings.into_iter().chain(survey.unreachable_states()));
        // The nodes' Python may not be this machine's, so only the files' hashes are recorded.
        let (metadata, out) =
            (Metadata { loaded: provenance.files, ..self.metadata.clone() }, result_folder(options)?);
        self.prepare_folders(&metadata, &out, slurm.jobs, options)?;

        let logs = Directory::create(Path::new(&format!("{out}-slurm")))?;
        let mut keeper = Keeper::new(&logs, options.on_warning.clone())?;
        // An edited script cannot stay, since the file is about to be run.
        keeper.remove("submit.sh")?;
        keeper.write("submit.sh", self.script(&metadata, slurm, options)?.as_bytes())?;
        let script = logs.path_of("submit.sh");
        let ran = Command::new("sh").arg(&script).output();
        let ran = ran.map_err(|cause| Error::failed("cannot run sh").because(cause))?;
        let [output, remarks] =
            [&ran.stdout, &ran.stderr].map(|bytes| printable(String::from_utf8_lossy(bytes).trim_end()));
        if !ran.status.success() {
            let cause = format!("submitting failed ({}); the script is {}", ran.status, script.display());
            return Err(Error::failed(format!("{cause}\n{remarks}")));
        }
        if !remarks.is_empty() {
            Warnings::new(options).add(format!("sbatch said:\n{remarks}"));
        }
        Ok(Submitted { output, logs: logs.path().into() })
    }

    /// Refuses another experiment's folders now, not hours later. `force` clears them here, since a task that
    /// cleared its own would lose its work whenever it was requeued.
    fn prepare_folders(&self, metadata: &Metadata, out: &str, jobs: u32, options: &Options) -> Result<()> {
        for shard in [None].into_iter().chain((1..=jobs).map(|index| Some(Shard { index, count: jobs }))) {
            let path = PathBuf::from(format!("{out}{}", shard.map_or(String::new(), Shard::suffix)));
            if !path.join(MANIFEST).exists() {
                continue;
            }
            let inspected =
                Inspected::new(&*self.plan, Metadata { shard, ..metadata.clone() }, &path, true, options)?;
            if let (None, Some(saved)) = (shard, &inspected.saved) {
                refuse_to_drop(saved, |point| self.plan.replicates(point), &path)?;
            }
            if options.force {
                Warnings::new(options).extend(inspected.begin()?.0.take_warnings());
            }
        }
        Ok(())
    }

    fn script(&self, metadata: &Metadata, slurm: &SlurmOptions, options: &Options) -> Result<String> {
        slurm.check()?;
        wanted_threads(options.threads)?;
        self.refuse_if_combined("spread over a cluster")?;
        let (out, scenario) = (result_folder(options)?, self.scenario());
        let mut program = slurm.program.clone();
        if program.is_empty() {
            let unknown = |cause| Error::failed("cannot find this program").because(cause);
            program.push(absolute(&std::env::current_exe().map_err(unknown)?)?);
        }
        let kept = scenario.inputs().into_values().filter(|input| input.source.is_some());
        let data: Vec<(String, Input)> = kept.map(|input| (Input::copy_name(&input.hash), input)).collect();
        let mut manifest = Manifest::new(metadata.clone(), scenario.paths(), None);
        manifest.files = data.iter().map(|(copy, _)| copy.clone()).collect();
        let manifest = serde_json::to_string(&manifest).map_err(Error::failed)?;
        // Each submission has a folder of its own, since an earlier one's jobs may still wait.
        let submitted =
            format!("{out}-slurm/experiment-{}", &blake3::hash(manifest.as_bytes()).to_hex()[..12]);
        let copy = |(copy, input): &(String, Input)| {
            let copy = quoted([format!("{submitted}/{copy}")])?;
            Ok(match &input.path {
                Some(file) => format!("put {copy} <{}\n", quoted([absolute(file)?])?),
                None => {
                    let text = shlex::try_quote(input.source.as_deref().unwrap_or_default())
                        .map_err(Error::input)?;
                    format!("printf %s {text} | put {copy}\n")
                }
            })
        };

        // The merge runs no agent, and accepts whatever faults its shards were allowed.
        let is_lenient =
            !options.strict || !(scenario.survey.outside.is_empty() || options.is_strict_for(metadata));
        let is_strict = options.strict && options.always_strict;
        let choices =
            [(is_lenient, "--no-strict"), (is_strict, "--strict"), (!options.sandbox, "--no-sandbox")];
        let choices = choices.into_iter().filter(|(is_chosen, _)| *is_chosen).map(|(_, flag)| flag.into());
        let flags = options.threads.map(|threads| format!("--threads={threads}")).into_iter().chain(choices);
        let task = program.iter().cloned().chain(["task".into(), submitted.clone()]).chain(flags);
        let merge = program.iter().map(String::as_str).chain(["merge", "--out", &out]);
        let merge = merge.chain((!options.charts).then_some("--no-charts"));
        // Slurm expands % in the names of logs.
        let sbatch = |suffix: &str, log: &str| {
            let ours = [
                format!("--job-name={}{suffix}", metadata.name),
                format!("--output={}-slurm/{log}.log", out.replace('%', "%%")),
            ];
            let fixed = ["sbatch", "--parsable", "--requeue", "--open-mode=append"];
            quoted(fixed.into_iter().chain(ours.iter().chain(&slurm.sbatch).map(String::as_str)))
        };
        let values = [
            ("SBATCH_SHARDS", sbatch("", "shard-%a")?),
            ("SBATCH_MERGE", sbatch("-merge", "merge")?),
            ("JOBS", slurm.jobs.to_string()),
            ("LIMIT", slurm.at_once.map_or(String::new(), |most| format!("%{most}"))),
            ("TASK", quoted(task)?),
            ("MERGE", quoted(merge)?),
            ("SHARD_FOLDER", quoted([&out])? + &Shard::suffix_of("\"$task\"", slurm.jobs)),
            ("SUBMITTED", quoted([&submitted])?),
            ("COPIES", data.iter().map(copy).collect::<Result<_>>()?),
            ("MANIFEST", manifest),
        ];
        // The template is filled in one pass, so that no user's text is taken for a placeholder.
        let fill = |(index, part): (usize, &'static str)| {
            let found = values.iter().find(|(name, _)| index % 2 == 1 && *name == part);
            found.map_or(part, |(_, value)| value.as_str())
        };
        Ok(TEMPLATE.split("__").enumerate().map(fill).collect())
    }
}

fn result_folder(options: &Options) -> Result<String> {
    let Some(out) = &options.out else {
        return Err(Error::in_option("out", "jobs on a cluster need a result folder"));
    };
    let out = absolute(out)?;
    if out.contains('\\') {
        let cause = format!("Slurm cannot write logs under {out}, which has a backslash");
        return Err(Error::in_option("out", cause));
    }
    Ok(out)
}

fn absolute(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path).map_err(|cause| Error::reading(path, cause))?;
    let text = whole.components().as_path().to_str().map(String::from);
    text.ok_or_else(|| Error::input(format!("{} is not UTF-8, so it cannot go in a script", path.display())))
}

/// Quotes `words` so that a shell reads them back unchanged.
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
