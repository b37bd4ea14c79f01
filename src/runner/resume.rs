//! Taking a folder for an experiment, with whatever an earlier command left of it there.

use std::path::Path;

use super::identity::{
    Identity, Numbering, another_experiment, differences, hash_files_of, less_asked, other_measuring,
};
use super::keeping::ResultsOf;
use super::options::Options;
use super::plan::Plan;
use super::plot::remove_charts;
use super::saved::{Saved, headers, replicates_in};
use super::store::checkpoint::{CHECKPOINT, Checkpoint};
use super::store::directory::Directory;
use super::store::folder::{Earlier, Folder};
use super::store::lock::Lock;
use super::store::manifest::Manifest;
use crate::error::{Error, Result, option};
use crate::results::metadata::Metadata;
use crate::results::sink::Schema;
use crate::scenario::file::EXPERIMENT;
use crate::scenario::inputs::{Input, Paths};

/// A locked folder that holds nothing but this experiment, or a part of it. Nothing in it has been changed yet,
/// unless it was to be cleared.
pub(super) struct Inspected<'a> {
    plan: &'a dyn Plan,
    lock: Lock,
    earlier: Earlier,
    pub metadata: Metadata,
    pub saved: Option<Saved<'a>>,
    /// The header that a checkpoint of format 1 lacks.
    pub missing_header: Option<Metadata>,
    has_other_rows: bool,
    has_lost_games: bool,
}

/// Takes the folder's lock and looks at what is there, which `force` clears.
fn lock(out: &Path, options: &Options) -> Result<(Lock, Earlier)> {
    let lock = Lock::take(Directory::create(out)?)?;
    let mut earlier = Earlier::read(&lock, options.on_warning.clone(), &options.cancel)?;
    let is_known = earlier.checkpoint.as_ref().is_some_and(|checkpoint| !checkpoint.headers().is_empty());
    match earlier.damage.clone() {
        _ if options.force => earlier.clear()?,
        Some(damage) if !is_known => {
            return Err(damage.reworded(|text| format!("{text}; pass {} to start over", option("force"))));
        }
        _ => {}
    }
    Ok((lock, earlier))
}

/// Takes a folder for tables that are worked out without playing.
pub(crate) fn take_without_games(
    out: &Path,
    metadata: &Metadata,
    schemas: &[&Schema],
    options: &Options,
) -> Result<Folder> {
    let (lock, earlier) = lock(out, options)?;
    let there = earlier.manifest.iter().map(|manifest| manifest.metadata.clone());
    let there = there.chain(earlier.checkpoint.iter().flat_map(|checkpoint| checkpoint.headers()));
    if let Some(lines) = there.map(|there| differences(&there, metadata)).find(|lines| !lines.is_empty()) {
        return Err(another_experiment(out, &lines));
    }
    let files: Vec<String> = schemas.iter().map(|schema| schema.file()).collect();
    Folder::begin(lock, earlier, Manifest::new(metadata.clone(), &Paths::default(), None), &files)
}

impl<'a> Inspected<'a> {
    /// Locks and inspects `out`. With `has_code`, the agents' files are at hand, so earlier ones are hashed again.
    pub fn new(
        plan: &'a dyn Plan,
        mut metadata: Metadata,
        out: &Path,
        has_code: bool,
        options: &'a Options,
    ) -> Result<Inspected<'a>> {
        let (lock, mut earlier) = lock(out, options)?;
        let (checkpoint, manifest) = (earlier.checkpoint.take(), earlier.manifest.as_ref());
        let headers =
            checkpoint.as_ref().map_or(Ok(Vec::new()), |checkpoint| headers(checkpoint, manifest))?;
        let known = || manifest.map(|manifest| &manifest.metadata).into_iter().chain(&headers);
        for there in known().filter(|_| has_code) {
            hash_files_of(there, out, &mut metadata, plan.scenario().paths());
        }
        let mut identity = Identity::new(plan, metadata, &options.cancel);
        let mut has_other_rows = earlier.damage.is_some();
        if let Some(manifest) = manifest {
            // An unfinished growth may be taken back, to what the checkpoint began with.
            let needs_all = manifest.complete || headers.is_empty();
            has_other_rows =
                !matches!(require_room(&mut identity, manifest, out, needs_all)?, Numbering::Same)
                    || !other_measuring(&manifest.metadata, &identity.metadata).is_empty();
        }
        let has_lost_games =
            manifest.is_some_and(|manifest| has_lost_games(plan, manifest, checkpoint.as_ref()));
        if let Some(manifest) = manifest.filter(|_| has_lost_games) {
            refuse_less(&manifest.metadata, &identity.metadata, out)?;
        }
        let lacks_header = checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.headers().is_empty());
        let missing_header = headers.first().filter(|_| lacks_header).cloned();
        let saved = checkpoint
            .map(|checkpoint| Saved::adopt(plan, &mut identity, checkpoint, &headers, out))
            .transpose()?;
        let mut metadata = identity.metadata;
        // A folder that began when faults were allowed by default carries on in that way.
        metadata.set_strict(metadata.is_strict() && known().all(Metadata::is_strict));
        for there in known() {
            metadata.loaded.extend(there.loaded.clone());
            metadata.versions.extend(there.versions.clone());
        }
        Ok(Inspected { plan, lock, earlier, metadata, saved, missing_header, has_other_rows, has_lost_games })
    }

    /// Marks the folder as unfinished and as this experiment's, and refuses at once if a file would be in the way.
    pub fn begin(self) -> Result<(Folder, Option<Saved<'a>>)> {
        let Inspected { plan, lock, earlier, metadata, saved, .. } = self;
        if let Some(saved) = &saved {
            saved.checkpoint.drop_spoilt_tail()?;
            // The header must be there before the manifest stops saying that the folder has format 1.
            self.missing_header.iter().try_for_each(|header| {
                saved.checkpoint.append_header(header).and_then(|()| saved.checkpoint.sync())
            })?;
        }
        let copy = |Input { hash, source, .. }| Some((Input::copy_name(&hash), source?));
        let copies: Vec<_> = plan.scenario().inputs().into_values().filter_map(copy).collect();
        let tables = plan.schemas(metadata.shard.is_some()).into_iter().map(|schema| schema.file());
        let others = plan.texts().iter().chain([&CHECKPOINT]).map(|name| name.to_string());
        let files: Vec<String> =
            tables.chain(others).chain(copies.iter().map(|(name, _)| name.clone())).collect();
        let mut manifest = Manifest::new(metadata, plan.scenario().paths(), Some(lock.directory.path()));
        manifest.has_lost_games = self.has_lost_games;
        let mut folder = Folder::begin(lock, earlier, manifest, &files)?;
        if self.has_other_rows {
            remove_charts(&mut folder)?;
            folder.remove_where(|name| {
                [".csv", ".toml"].iter().any(|end| name.ends_with(end))
                    && name != EXPERIMENT
                    && !files.iter().any(|own| own == name)
            })?;
        }
        copies.iter().try_for_each(|(name, text)| folder.keeper.write(name, text.as_bytes()))?;
        // An unfinished folder can be run again too. Whatever is amiss is said when it is finished.
        ResultsOf::Scenario(plan.scenario(), &[]).keep_in(&mut folder)?;
        Ok((folder, saved))
    }
}

/// Refuses to continue a folder with anything but its own experiment, or more of it.
fn require_room(
    identity: &mut Identity,
    there: &Manifest,
    folder: &Path,
    needs_all: bool,
) -> Result<Numbering> {
    let numbering = identity.numbering(&there.metadata, folder, needs_all)?;
    let (here, mut lines) = (&identity.metadata, numbering.as_ref().err().cloned().unwrap_or_default());
    if there.metadata.shard != here.shard {
        let [there, here] =
            [&there.metadata, here].map(|side| side.shard.map_or("none".into(), |shard| shard.to_string()));
        lines.push(format!("the shard: {there} there, {here} here"));
    }
    if there.metadata.command == here.command && there.finished_replicates > here.shape.replicates {
        let (there, here) = (there.finished_replicates, here.shape.replicates);
        lines.push(format!("replicates: {there} there, {here} here; finished ones are never dropped"));
    }
    numbering.ok().filter(|_| lines.is_empty()).ok_or_else(|| another_experiment(folder, &lines))
}

/// Whether the folder's tables have finished games that its `checkpoint` lacks.
fn has_lost_games(plan: &dyn Plan, there: &Manifest, checkpoint: Option<&Checkpoint>) -> bool {
    let saved = || checkpoint.map_or(0, |checkpoint| replicates_in(&checkpoint.entries()));
    there.has_lost_games || (there.complete && saved() < plan.finished_games(&there.metadata))
}

/// Refuses to write smaller tables over the only record of some tournaments.
fn refuse_less(there: &Metadata, here: &Metadata, folder: &Path) -> Result<()> {
    let lines = less_asked(there, here);
    if lines.is_empty() {
        return Ok(());
    }
    let (out, force, lines) = (option("out"), option("force"), lines.join("\n  "));
    let cause = format!(
        "{} has results that its checkpoint has lost, and this may write fewer in their place:\n  {lines}\n\
         Choose another {out}, or pass {force} to replace them.",
        folder.display()
    );
    Err(Error::input(cause).at_file(folder))
}
