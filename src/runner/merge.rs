//! Joining shards into the results that one command would have given.

use std::collections::BTreeMap;
use std::path::Path;

use super::executor::Executor;
use super::executor::resources::wanted_threads;
use super::gather::gather;
use super::identity::{Identity, Numbering, changed_code, differences, other_measuring};
use super::options::{Options, Warnings};
use super::output::Unfinished;
use super::plan::Plan;
use super::question::stored_plan;
use super::saved::{Saved, headers};
use super::saving::{extend_ends, store_games};
use super::store::checkpoint::{Checkpoint, ChunkEntry};
use super::store::directory::Directory;
use super::store::folder::refuse_as_output;
use super::store::manifest::Manifest;
use crate::error::{Cancel, Error, Result};
use crate::results::Results;
use crate::results::metadata::{Metadata, Shard};
use crate::scenario::loader::Loader;
use crate::scenario::method_version::MethodVersion;

/// Problems past this many are only counted.
const MOST_LISTED: usize = 20;

/// The folder of one shard.
#[derive(Clone)]
struct ShardFolder<'a> {
    folder: &'a Path,
    shard: Shard,
    manifest: Manifest,
}

/// Joins the folders of all the shards of an experiment, into memory or into a folder.
///
/// The error names each shard that is missing, repeated, unfinished or of another experiment.
pub fn merge(loader: &Loader, shards: &[impl AsRef<Path>], options: &Options) -> Result<Results, Error> {
    let (folders, cancel) = (shards.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &options.cancel);
    let (plan, metadata, parts) = read_parts(loader, &folders, cancel)?;
    options.out.iter().try_for_each(|out| refuse_as_output(out, folders.iter().copied()))?;
    // A shard has faults only if they were allowed when it was played.
    let strict = options.strict && options.always_strict;
    let (plan, options) = (&*plan, &Options { shard: None, strict, ..options.clone() });
    let executor = options.executor(wanted_threads(options.threads)?, false);
    let mut identity = Identity::new(plan, metadata.clone(), cancel);
    // All shards are checked before the folder is touched, and one at a time, since there may be thousands.
    let mut ends = vec![0; plan.points() as usize];
    for part in &parts {
        let (saved, entries) = part.open(plan, &mut identity, &executor)?;
        // Merging runs no outside agent.
        if part.manifest.format_version == 1 && plan.scenario().survey.outside.is_empty() {
            saved.verify_by_replay(Some(part.shard), &executor)?;
        }
        extend_ends(&mut ends, &entries);
    }
    let mut for_each_chunk = |take: &mut dyn FnMut(&ChunkEntry, &[u8]) -> Result<()>| {
        parts.iter().try_for_each(|part| {
            let (saved, entries) = part.open(plan, &mut identity, &executor)?;
            entries
                .iter()
                .try_for_each(|entry| cancel.check().and_then(|()| take(entry, &saved.chunk(entry)?)))
        })
    };

    let (folder, checkpoint) = match &options.out {
        None => {
            let checkpoint = Checkpoint::in_memory();
            for_each_chunk(&mut |entry, chunk| checkpoint.append_chunk(&entry.batch, chunk))?;
            (None, checkpoint)
        }
        Some(out) => {
            let (folder, checkpoint) =
                store_games(plan, &metadata, &ends, &mut for_each_chunk, out, options)?;
            (Some(folder), checkpoint)
        }
    };
    let saved = Saved::new(plan, checkpoint);
    let unfinished =
        Unfinished { metadata, folder, options, warnings: Warnings::new(options), has_news: true };
    let copies: Vec<_> = parts.iter().filter_map(|part| part.manifest.copies_in(part.folder)).collect();
    unfinished.tabulate(plan, &saved, &saved.select(plan.batches(None)), &executor, &copies)
}

impl ShardFolder<'_> {
    /// Opens the shard's games, all of which must be there.
    fn open<'p>(
        &self,
        plan: &'p dyn Plan,
        identity: &mut Identity,
        executor: &Executor,
    ) -> Result<(Saved<'p>, Vec<ChunkEntry>)> {
        let cancel = &executor.cancel;
        let refused = |cause: &str| {
            Error::input(format!("cannot merge {}: {cause}", self.folder.display())).at_file(self.folder)
        };
        let checkpoint = Checkpoint::open_to_read(&Directory::open(self.folder)?, cancel)?;
        let saved = headers(&checkpoint, Some(&self.manifest))
            .and_then(|headers| Saved::adopt(plan, identity, checkpoint, &headers, self.folder));
        cancel.check()?;
        let saved = saved.map_err(|_| {
            refused(
                "its checkpoint belongs to another experiment; remove that file, and run that shard again",
            )
        })?;
        let lack = refused("its checkpoint lacks games; run that shard again");
        let entries = gather(plan, &saved, Some(self.shard), executor, &mut |_| Err(lack.clone()))?;
        Ok((saved, entries))
    }
}

/// Reads the shards of one experiment, each once and finished. The error lists all that is wrong with them.
fn read_parts<'a>(
    loader: &Loader,
    folders: &[&'a Path],
    cancel: &Cancel,
) -> Result<(Box<dyn Plan>, Metadata, Vec<ShardFolder<'a>>)> {
    let (mut problems, mut found) = (Vec::new(), Vec::new());
    for &folder in folders {
        match Manifest::open(folder).map(|(_, manifest)| (manifest.metadata.shard, manifest)) {
            Ok((Some(shard), manifest)) => found.push(ShardFolder { folder, shard, manifest }),
            Ok((None, _)) => problems.push(format!("{} is foreign: it is not a shard", folder.display())),
            Err(error) => problems.push(error.to_string()),
        }
    }
    let Some(model) = most_usual(&found).cloned() else { return Err(cannot_merge(problems)) };
    let plan = stored_plan(&model.manifest.scenario(loader, model.folder)?, &model.manifest.metadata)?;
    // The files' hashes are the shards' own, since merging needs no agent's code.
    let Metadata { inputs, loaded, versions, engine_version, .. } = model.manifest.metadata.clone();
    let metadata = Metadata { inputs, loaded, versions, engine_version, ..plan.metadata()? };
    let mut identity = Identity::new(&*plan, metadata, cancel);
    let mut parts: BTreeMap<u32, ShardFolder> = BTreeMap::new();
    for part in found {
        let (name, shard, there) = (part.folder.display(), part.shard, &part.manifest.metadata);
        let mut unlike = match identity.numbering(there, part.folder, true)? {
            Ok(Numbering::Same) => {
                [changed_code, other_measuring].map(|lines| lines(there, &identity.metadata)).concat()
            }
            Ok(_) if MethodVersion::of_stored(&there.scenario) != plan.scenario().method_version() => {
                vec!["an earlier release played it by another method; play that shard again".into()]
            }
            Ok(_) => [differences(there, &identity.metadata), vec!["its points are others".into()]].concat(),
            Err(lines) => lines,
        };
        unlike.extend(other_sizes(&part, &model));
        if !unlike.is_empty() {
            let (model, unlike) = (model.folder.display(), unlike.join("; "));
            problems.push(format!("{name} is foreign: against {model}, {unlike}"));
        } else if let Some(twin) = parts.get(&shard.index) {
            problems.push(format!("shard {shard} is repeated: {} and {name}", twin.folder.display()));
        } else {
            if !part.manifest.complete {
                problems.push(format!("shard {shard} in {name} is unfinished; run it again"));
            }
            identity.metadata.loaded.extend(there.loaded.clone());
            identity.metadata.versions.extend(there.versions.clone());
            parts.insert(shard.index, part);
        }
    }
    let missing = (1..=model.shard.count).filter(|index| !parts.contains_key(index));
    problems.extend(missing.map(|index| format!("shard {} is missing", Shard { index, ..model.shard })));
    if !problems.is_empty() {
        return Err(cannot_merge(problems));
    }
    let mut metadata = identity.metadata;
    let unrepeatable = |part: &ShardFolder| {
        Vec::from_iter(part.manifest.metadata.texts(Metadata::UNREPEATABLE).map(Into::into))
    };
    let unrepeatable = parts.values().map(unrepeatable).max_by_key(Vec::len);
    metadata.set_texts(Metadata::UNREPEATABLE, unrepeatable.unwrap_or_default());
    metadata.set_strict(parts.values().all(|part| part.manifest.metadata.is_strict()));
    Ok((plan, metadata, parts.into_values().collect()))
}

fn cannot_merge(mut problems: Vec<String>) -> Error {
    if problems.len() > MOST_LISTED {
        let unlisted = problems.drain(MOST_LISTED..).count();
        problems.push(format!("and {unlisted} more"));
    }
    problems.extend(problems.is_empty().then(|| "no shard is named".into()));
    Error::input(format!("cannot merge:\n  {}", problems.join("\n  ")))
}

/// The shard among the first few that most others agree with, so that the odd one out gets the blame.
fn most_usual<'a, 'b>(found: &'a [ShardFolder<'b>]) -> Option<&'a ShardFolder<'b>> {
    let differ = |part: &ShardFolder, model: &ShardFolder| {
        other_sizes(part, model).next().is_some()
            || !differences(&part.manifest.metadata, &model.manifest.metadata).is_empty()
    };
    found.iter().take(3).min_by_key(|model| found.iter().filter(|part| differ(part, model)).count())
}

fn other_sizes(part: &ShardFolder, model: &ShardFolder) -> impl Iterator<Item = String> + use<> {
    let sizes = |part: &ShardFolder| [part.shard.count, part.manifest.metadata.shape.replicates];
    let sizes = ["shards", "replicates"].into_iter().zip(sizes(part).into_iter().zip(sizes(model)));
    sizes
        .filter(|(_, (there, here))| there != here)
        .map(|(what, (there, here))| format!("{what}: {there} there, {here} here"))
}
