//! An experiment, and playing what it lacks.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::executor::resources::lack_of_room;
use super::executor::shard::Batch;
use super::executor::{Executor, Saver};
use super::gather::{Lacking, gather};
use super::identity::{changed_code, hash_files_of};
use super::options::{Options, Progress, Warnings};
use super::outdated::{EarlierGames, earlier_games};
use super::output::Unfinished;
use super::plan::Plan;
use super::question::{QuestionInput, default_question, find, stored_plan};
use super::recorded::{changed_copies, stored_metadata};
use super::resume::Inspected;
use super::saved::Saved;
use super::store::checkpoint::{Checkpoint, ChunkEntry};
use super::store::folder::Folder;
use super::store::manifest::Manifest;
use crate::bots::Provenance;
use crate::error::{Error, Message, Result, option};
use crate::option_set::OptionValues;
use crate::results::Results;
use crate::results::metadata::{Metadata, Shard};
use crate::scenario::Scenario;
use crate::scenario::file::ScenarioFile;
use crate::scenario::loader::Loader;

const SYNC_AFTER: Duration = Duration::from_secs(2);

/// A scenario and what is asked of it, checked and ready to play.
///
/// ```
/// use rockbluff::{Experiment, Loader, Options, rows::SummaryRow};
///
/// let scenario = Loader::new().with("population.angel", 20).with("population.lucifer", 20).build("pair")?;
/// let results = Experiment::run(&scenario)?.play(&Options::new())?;
/// let summary: Vec<SummaryRow> = results.rows()?;
/// assert!(summary[1].strategy == "lucifer" && summary[1].win_rate > 0.9);
/// # Ok::<(), rockbluff::Error>(())
/// ```
pub struct Experiment {
    pub(super) plan: Arc<dyn Plan>,
    pub(crate) metadata: Metadata,
    /// The shard that the experiment was loaded as.
    shard: Option<Shard>,
    /// The warnings from loading the experiment.
    warnings: Vec<String>,
    /// The experiments whose results this one combines, if any. The plan is then that of the first.
    runs: Vec<Experiment>,
}

impl Experiment {
    pub(crate) fn new(plan: Box<dyn Plan>) -> Result<Experiment> {
        let metadata = plan.metadata()?;
        Ok(Experiment { plan: plan.into(), metadata, shard: None, warnings: Vec::new(), runs: Vec::new() })
    }

    /// The experiment of a result folder, finished or not. It is refused if a file of its outside agents has changed.
    pub fn open(loader: &Loader, folder: impl AsRef<Path>) -> Result<Experiment, Error> {
        let (folder, (_, manifest)) = (folder.as_ref(), Manifest::open(folder.as_ref())?);
        let mut experiment =
            Experiment::new(stored_plan(&manifest.scenario(loader, folder)?, &manifest.metadata)?)?;
        experiment.metadata.set_strict(manifest.metadata.is_strict());
        let mut now = experiment.metadata.clone();
        hash_files_of(&manifest.metadata, folder, &mut now, experiment.scenario().paths());
        let changes = changed_code(&manifest.metadata, &now).join("; ");
        if changes.is_empty() {
            return Ok(experiment);
        }
        Err(Error::input(format!("cannot play the experiment in {}: {changes}", folder.display()))
            .at_file(folder))
    }

    /// What `rockbluff run` plays for a file: the tournaments of a scenario, or whichever command a result folder's
    /// `experiment.toml` holds, with its options and with the folder's copies of its files.
    ///
    /// The `loader`'s overrides apply to the scenario.
    pub fn load(loader: &Loader, file: impl AsRef<Path>) -> Result<Experiment, Error> {
        Experiment::read(loader, file.as_ref(), true)
    }

    fn read(loader: &Loader, path: &Path, may_combine: bool) -> Result<Experiment> {
        let file = ScenarioFile::read(path)?;
        let Some(recorded) = &file.recorded else {
            return Experiment::new(default_question().plan(&loader.read(&file)?, &OptionValues::new())?);
        };
        let stored = stored_metadata(&file, recorded)?;
        let input = find(&stored.command)?.profile().input;
        if input == QuestionInput::Runs {
            let count = recorded.runs.len();
            if !may_combine || !(1..=2).contains(&count) || stored.texts("--folders").count() != count {
                let cause = "expected the files of one or two runs, with a name for each in `folders`";
                return Err(file.error(&["runs"], cause));
            }
            let runs =
                recorded.runs.iter().map(|run| Experiment::read(loader, &file.folder.join(run), false));
            let runs = runs.collect::<Result<Vec<_>>>()?;
            let (plan, shape) = (runs[0].plan.clone(), runs[0].metadata.shape.clone());
            let metadata = Metadata { shape, ..stored };
            return Ok(Experiment { plan, metadata, shard: None, warnings: Vec::new(), runs });
        }
        let scenario = match input {
            QuestionInput::Scenario => loader.read(&file),
            _ => loader.clone().ignoring_counts().read(&file),
        }?;
        let plan = stored_plan(&scenario, &stored).map_err(|error| error.within(path.display()))?;
        let mut experiment = Experiment::new(plan)?;
        experiment.metadata.set_strict(stored.is_strict());
        Ok(Experiment { shard: stored.shard, warnings: changed_copies(recorded, &scenario), ..experiment })
    }

    /// The shard that is played unless the options name one. Only a shard's `experiment.toml` has one.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    pub(super) fn with_own_shard<'a>(&self, options: &'a Options) -> Cow<'a, Options> {
        match (options.shard, self.shard) {
            (None, Some(_)) => Cow::Owned(Options { shard: self.shard, ..options.clone() }),
            _ => Cow::Borrowed(options),
        }
    }

    pub(super) fn refuse_if_combined(&self, what: &str) -> Result<()> {
        match self.runs.is_empty() {
            true => Ok(()),
            false => Err(Error::input(format!(
                "a comparison cannot be {what}, but each of its runs can: name experiment-1.toml"
            ))),
        }
    }

    /// The experiment's scenario.
    pub fn scenario(&self) -> &Scenario {
        self.plan.scenario()
    }

    /// The number of sweep points that the experiment studies.
    pub fn points(&self) -> u64 {
        self.metadata.shape.points.into()
    }

    /// The strategies that the experiment studies.
    pub fn strategies(&self) -> &[String] {
        &self.metadata.shape.strategies
    }

    /// Sentences on how the experiment was set up, such as which files it ignores.
    pub fn notes(&self) -> Vec<&str> {
        self.metadata.notes()
    }

    /// Plays the experiment in memory, or into a folder, where it carries on from whatever an earlier call left.
    pub fn play(&self, options: &Options) -> Result<Results, Error> {
        if !self.runs.is_empty() {
            self.check_options(options)?;
            return self.combine_again(options);
        }
        let options = &*self.with_own_shard(options);
        let earlier = earlier_games(&*self.plan, &self.metadata, options)?;
        if let EarlierGames::Kept { plan, warning } = earlier {
            let warnings = self.warnings.iter().cloned().chain(warning).collect();
            return Experiment { warnings, ..Experiment::new(plan)? }.play(options);
        }
        let (plan, started, mut warnings) = (&*self.plan, Instant::now(), Warnings::new(options));
        self.check_options(options)?;
        self.check_room(options)?;
        warnings.extend(self.warnings.clone());
        let (executor, Provenance { files: loaded, versions }, unrepeatable) =
            plan.prepare(options, &mut warnings)?;
        let mut metadata = Metadata { shard: options.shard, loaded, versions, ..self.metadata.clone() };
        let repeats = unrepeatable.is_empty();
        let unrepeatable = unrepeatable.iter().map(|text| Message::new(text).to_string());
        metadata.set_texts(Metadata::UNREPEATABLE, unrepeatable);
        let (mut folder, saved, metadata) = match &options.out {
            None => (None, Saved::new(plan, Checkpoint::in_memory()), metadata),
            Some(out) => {
                let (folder, saved) = resume(plan, metadata, out, repeats.then_some(&executor), options)?;
                let metadata = folder.manifest.metadata.clone();
                (Some(folder), saved, metadata)
            }
        };
        let executor = Executor { strict: options.is_strict_for(&metadata), ..executor };
        warnings.extend(earlier.warning(plan, &self.metadata));
        let saving = Saving { checkpoint: &saved.checkpoint, metadata: Mutex::new(metadata) };
        let (entries, played) =
            play_missing(plan, &saved, &saving, &executor, options).map_err(|error| options.advise(error))?;
        if let Some(folder) = &mut folder {
            let timings =
                [("play_seconds", started.elapsed().as_secs_f64()), ("threads", executor.threads as f64)];
            folder.manifest.timings.extend(timings.map(|(key, value)| (key.into(), value)));
        }
        let metadata = saving.metadata.into_inner().unwrap_or_else(PoisonError::into_inner);
        let unfinished = Unfinished { metadata, folder, options, warnings, has_news: played > 0 };
        Ok(Results { played, ..unfinished.tabulate(plan, &saved, &entries, &executor, &[])? })
    }

    /// Plays the experiments that this one is made of, and combines their results.
    fn combine_again(&self, options: &Options) -> Result<Results> {
        // Large results do not fit in memory.
        let scratch = options.out.as_ref().map(|_| tempfile::tempdir()).transpose();
        let scratch = scratch.map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let mut runs = Vec::new();
        for (place, run) in self.runs.iter().enumerate() {
            let out = scratch.as_ref().map(|scratch| scratch.path().join(place.to_string()));
            let own = Options { out, charts: false, plot: Default::default(), ..options.clone() };
            runs.push(run.play(&own)?);
        }
        let question = find(&self.metadata.command)?;
        question.combine(&runs, &self.metadata.option_values(question.profile().options), options)
    }

    fn check_room(&self, options: &Options) -> Result<()> {
        let parts = f64::from(options.shard.map_or(1, |shard| shard.count));
        let bytes = options.out.is_none().then(|| self.plan.bytes_in_memory() / parts);
        bytes.and_then(|bytes| lack_of_room(bytes as u64)).map_or(Ok(()), |lack| {
            let advice = format!("pass {} to write them to a folder", option("out"));
            Err(Error::input(format!("the results would take {lack}; {advice}")).at_key("out"))
        })
    }

    /// Refuses an impossible shard or animation before any work is done.
    pub(super) fn check_options(&self, options: &Options) -> Result<()> {
        self.plan.check_system(options)?;
        if let Some(reason) = options.shard.and(find(&self.metadata.command)?.profile().unsharded) {
            return Err(Error::in_option("shard", reason));
        }
        let (scenario, plot) = (self.scenario(), &options.plot);
        let has_lattice = self.runs.is_empty() && self.plan.has_snapshots();
        let cause = match plot.gif {
            true if !(has_lattice && (scenario.points() == 1 || plot.point.is_some())) => {
                "a scenario of one point, on a lattice with snapshots; for one point of a sweep, plot the folder afterwards"
            }
            true if !options.charts || options.shard.is_some() || options.out.is_none() => {
                "a whole run with charts in a folder"
            }
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} needs {cause}", option("gif"))).at_key("gif"))
    }
}

impl std::fmt::Debug for Experiment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Experiment")
            .field("command", &self.metadata.command)
            .field("scenario", self.scenario())
            .finish_non_exhaustive()
    }
}

/// Takes the folder `out` and its checkpoint. A `verifier` is given only if the games are known to repeat.
fn resume<'a>(
    plan: &'a dyn Plan,
    metadata: Metadata,
    out: &Path,
    verifier: Option<&Executor>,
    options: &'a Options,
) -> Result<(Folder, Saved<'a>)> {
    let inspected = Inspected::new(plan, metadata, out, true, options)?;
    if let (Some(saved), Some(_), Some(executor)) = (&inspected.saved, &inspected.missing_header, verifier) {
        saved.verify_by_replay(options.shard, executor)?;
    }
    let (folder, saved) = inspected.begin()?;
    let saved = match saved {
        Some(saved) => saved,
        None => Saved::new(plan, Checkpoint::open_to_change(folder.directory(), &options.cancel)?),
    };
    saved.checkpoint.drop_spoilt_tail()?;
    let now = &folder.manifest.metadata;
    let is_current = |last: &Metadata| last.loaded == now.loaded && last.versions == now.versions;
    if !saved.open_header.as_ref().is_some_and(is_current) {
        saved.checkpoint.append_header(now)?;
    }
    Ok((folder, saved))
}

struct Saving<'a> {
    checkpoint: &'a Checkpoint,
    metadata: Mutex<Metadata>,
}

impl Saver for Saving<'_> {
    fn note(&self, Provenance { files, versions }: Provenance) -> Result<()> {
        let mut metadata = self.metadata.lock().unwrap_or_else(PoisonError::into_inner);
        let mut now = metadata.clone();
        now.loaded.extend(files);
        now.versions.extend(versions);
        let changes = changed_code(&metadata, &now).join("; ");
        if !changes.is_empty() {
            let cause = format!("{changes} while the games were played; undo the change to continue");
            return Err(Error::failed(cause));
        }
        if now != *metadata {
            self.checkpoint.append_header(&now)?;
            *metadata = now;
        }
        Ok(())
    }

    fn save(&self, batch: Batch, chunk: &[u8]) -> Result<()> {
        self.checkpoint.append_chunk(&batch, chunk)
    }
}

/// Plays the games that the checkpoint lacks. Returns the entries of all the games, and how many were played now.
fn play_missing(
    plan: &dyn Plan,
    saved: &Saved,
    saver: &dyn Saver,
    executor: &Executor,
    options: &Options,
) -> Result<(Vec<ChunkEntry>, u64)> {
    let report = |progress: Progress| options.on_progress.iter().for_each(|listen| listen(&progress));
    let is_watched = options.on_progress.is_some() || saved.checkpoint.is_on_disk();
    let (mut played, mut synced, per_replicate) = (0, Instant::now(), plan.games_of_a_replicate(0));
    let mut supply = |Lacking { games, batches, replicates, found, total }: Lacking| {
        let (before, mut supplied) = (played, 0);
        let mut watch = |replicates: u64| {
            let played = before + (replicates * per_replicate).min(total - found);
            report(Progress { resumed: found - before, played, total, may_end_sooner: plan.has_stages() });
            if synced.elapsed() > SYNC_AFTER || saved.checkpoint.has_much_to_sync() {
                saved.checkpoint.sync()?;
                synced = Instant::now();
            }
            Ok(())
        };
        watch(0)?;
        let batches = batches.inspect(|batch| supplied += plan.games_in([batch.clone()].into_iter()));
        executor.play(games, (batches, replicates), saver, is_watched.then_some(&mut watch))?;
        played += supplied;
        Ok(())
    };
    let (outcome, synced) =
        (gather(plan, saved, options.shard, executor, &mut supply), saved.checkpoint.sync());
    let entries = outcome.and_then(|entries| synced.map(|()| entries))?;
    let total = plan.games_in(entries.iter().map(|entry| entry.batch.clone()));
    report(Progress { resumed: total - played, played, total, may_end_sooner: false });
    Ok((entries, played))
}
