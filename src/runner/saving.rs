//! Writing into a folder the games that were played elsewhere: in shards, or in memory.

use std::path::Path;

use super::executor::resources::wanted_threads;
use super::executor::shard::Batch;
use super::gather::gather;
use super::identity::another_experiment;
use super::keeping::recorded;
use super::options::{Options, Warnings};
use super::output::Unfinished;
use super::plan::Plan;
use super::question::{find, stored_plan};
use super::resume::Inspected;
use super::saved::Saved;
use super::store::checkpoint::{CHECKPOINT, Checkpoint, ChunkEntry, chunk_record, header_record};
use super::store::folder::Folder;
use crate::error::{Error, Result};
use crate::results::metadata::Metadata;
use crate::results::{GamesInMemory, Results};
use crate::text::counted;

/// Gives each chunk of some games to a function.
pub(super) type ForEachChunk<'a> =
    &'a mut dyn FnMut(&mut dyn FnMut(&ChunkEntry, &[u8]) -> Result<()>) -> Result<()>;

/// Takes the folder `out`, and replaces its checkpoint by the chunks. `ends` has each point's last replicate plus one.
pub(super) fn store_games(
    plan: &dyn Plan,
    metadata: &Metadata,
    ends: &[u32],
    for_each_chunk: ForEachChunk,
    out: &Path,
    options: &Options,
) -> Result<(Folder, Checkpoint)> {
    let inspected = Inspected::new(plan, metadata.clone(), out, false, options)?;
    if let Some(saved) = &inspected.saved {
        refuse_to_drop(saved, |point| ends[point as usize], out)?;
    }
    let (folder, _) = inspected.begin()?;
    let directory = folder.directory().clone();
    let mut joined = directory.new_file(CHECKPOINT)?;
    joined.write(&header_record(metadata)?)?;
    for_each_chunk(&mut |entry, chunk| joined.write(&chunk_record(&entry.batch, chunk)?))?;
    joined.commit()?;
    Ok((folder, Checkpoint::open_to_read(&directory, &options.cancel)?))
}

/// Raises the `ends` of the points that these `entries` reach further in.
pub(super) fn extend_ends(ends: &mut [u32], entries: &[ChunkEntry]) {
    for ChunkEntry { batch: Batch { point, replicates }, .. } in entries {
        ends[*point as usize] = replicates.end.max(ends[*point as usize]);
    }
}

/// Refuses to replace a folder's checkpoint if it has games that the new one lacks. `replicates` gives the number
/// that the new one has of each point.
pub(super) fn refuse_to_drop(saved: &Saved, replicates: impl Fn(u32) -> u32, folder: &Path) -> Result<()> {
    let beyond = |ChunkEntry { batch, .. }: &ChunkEntry| {
        batch.replicates.end.saturating_sub(batch.replicates.start.max(replicates(batch.point)))
    };
    let line = match saved.checkpoint.entries().iter().map(|entry| u64::from(beyond(entry))).sum() {
        0 if !saved.has_others => return Ok(()),
        0 => "it has finished games of other points".into(),
        more => {
            format!("it has {} beyond those that would replace them", counted(more, "finished replicate"))
        }
    };
    Err(another_experiment(folder, &[line + ", and they are never dropped"]))
}

impl Results {
    /// Writes results that are in memory into `folder`, as playing them there would have, and returns that folder's.
    ///
    /// It plays nothing. Of the `options`, it uses those for charts, `force` and `threads`.
    pub fn save(&self, folder: impl AsRef<Path>, options: &Options) -> Result<Results, Error> {
        if let Some(own) = &self.folder {
            return Err(Error::input(format!(
                "these results are in a folder already; copy {}",
                own.display()
            )));
        }
        let (out, shard) = (folder.as_ref(), self.metadata.shard);
        // The results have faults only if those were allowed.
        let options = &Options { out: Some(out.into()), shard, strict: false, ..options.clone() };
        let (Some(games), Some(scenario)) = (&self.games, &self.scenario) else {
            let values = recorded(&self.metadata)?.options.into_iter().collect();
            return find(&self.metadata.command)?.combine(&self.parts, &values, options);
        };
        let GamesInMemory { metadata, records } = &**games;
        let (plan, checkpoint) = (&*stored_plan(scenario, metadata)?, Checkpoint::of_records(records)?);
        let (entries, mut ends) = (checkpoint.entries(), vec![0; plan.points() as usize]);
        extend_ends(&mut ends, &entries);
        let for_each_chunk: ForEachChunk =
            &mut |take| entries.iter().try_for_each(|entry| take(entry, &checkpoint.chunk(entry)?));
        let (folder, checkpoint) = store_games(plan, metadata, &ends, for_each_chunk, out, options)?;
        let (saved, executor) =
            (Saved::new(plan, checkpoint), options.executor(wanted_threads(options.threads)?, false));
        let entries = gather(plan, &saved, shard, &executor, &mut |_| {
            Err(Error::failed("the results lack some games"))
        })?;
        let (metadata, folder, warnings) = (metadata.clone(), Some(folder), Warnings::new(options));
        Unfinished { metadata, folder, options, warnings, has_news: true }.tabulate(
            plan,
            &saved,
            &entries,
            &executor,
            &[],
        )
    }
}
