//! Joining shards into the folder that one run would have written.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::run::{Finished, RunOptions, begin, finish};
use super::share;
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::scenario::loader::Loader;
use crate::store::checkpoint::{CHECKPOINT, Checkpoint};
use crate::store::difference::differences;
use crate::store::file::WholeFile;
use crate::store::folder::refuse_as_output;
use crate::store::manifest::{Job, Manifest, Shard};

/// Problems past this many are only counted.
const MOST_LISTED: usize = 20;

pub(crate) fn merge(
    loader: &Loader,
    folders: &[PathBuf],
    options: &RunOptions,
) -> Result<(Scenario, Finished)> {
    let shards = read_shards(folders)?;
    refuse_as_output(&options.out, folders)?;
    let (first_folder, first) = &shards[0];
    let scenario = loader.reopen(first_folder, first)?;
    let open = |(folder, manifest): &(&Path, Manifest)| {
        let checkpoint = Checkpoint::open(folder, &options.cancel)?;
        let (entries, tournaments) = share::done(&scenario.shape, manifest.shard, &checkpoint)?;
        if tournaments != share::size(&scenario.shape, manifest.shard) {
            let cause = "its checkpoint lacks tournaments; run that shard again";
            return Err(Error::input(format!("cannot merge {}: {cause}", folder.display())));
        }
        Ok((checkpoint, entries))
    };
    // All are checked before the folder is touched, and one at a time, since there may be thousands.
    shards.iter().try_for_each(|shard| open(shard).map(drop))?;
    let Manifest { scenario: resolved, scenario_folder, inputs, name, shape, .. } = first.clone();
    let manifest = Manifest {
        scenario: resolved,
        scenario_folder,
        inputs,
        engine_version: first.engine_version,
        ..Manifest::new(Job::Run, &name, shape)
    };
    let folder = begin(&scenario, manifest, options)?;

    let path = folder.path().join(CHECKPOINT);
    let mut joined = BufWriter::new(WholeFile::create(&path)?);
    for shard in &shards {
        let (checkpoint, entries) = open(shard)?;
        for entry in &entries {
            options.cancel.check()?;
            joined.write_all(&checkpoint.record(entry)?).map_err(|cause| Error::writing(&path, cause))?;
        }
    }
    joined.into_inner().map_err(|error| Error::writing(&path, error.error()))?.commit()?;
    let checkpoint = Checkpoint::open(folder.path(), &options.cancel)?;
    let finished = finish(folder, &scenario, &checkpoint, scenario.tournaments(), options)?;
    Ok((scenario, finished))
}

/// The shards of one experiment, each once and finished, or else all that is wrong with them.
fn read_shards(folders: &[PathBuf]) -> Result<Vec<(&Path, Manifest)>> {
    let mut problems = Vec::new();
    let mut found: Vec<(&Path, Shard, Manifest)> = Vec::new();
    for folder in folders {
        match Manifest::read(folder).map(|manifest| (manifest.shard, manifest)) {
            Ok((Some(shard), manifest)) => found.push((folder, shard, manifest)),
            Ok((None, _)) => problems.push(format!("{} is foreign: it is not a shard", folder.display())),
            Err(error) => problems.push(error.to_string()),
        }
    }
    let mut shards: BTreeMap<u32, (&Path, Manifest)> = BTreeMap::new();
    if let Some((model_folder, model_shard, model)) = most_usual(&found).cloned() {
        for (folder, shard, manifest) in found {
            let name = folder.display();
            let unlike = unlike(&manifest, &model);
            if !unlike.is_empty() {
                problems.push(format!(
                    "{name} is foreign: against {}, {}",
                    model_folder.display(),
                    unlike.join("; ")
                ));
            } else if let Some((twin, _)) = shards.get(&shard.index) {
                problems.push(format!("shard {shard} is repeated: {} and {name}", twin.display()));
            } else {
                problems.extend(
                    (!manifest.complete)
                        .then(|| format!("shard {shard} in {name} is unfinished; run it again")),
                );
                shards.insert(shard.index, (folder, manifest));
            }
        }
        let missing = (1..=model_shard.count).filter(|index| !shards.contains_key(index));
        problems.extend(missing.map(|index| format!("shard {} is missing", Shard { index, ..model_shard })));
    }
    if problems.len() > MOST_LISTED {
        let unlisted = problems.drain(MOST_LISTED..).count();
        problems.push(format!("and {unlisted} more"));
    }
    if !problems.is_empty() || shards.is_empty() {
        return Err(Error::input(format!("cannot merge:\n  {}", problems.join("\n  "))));
    }
    Ok(shards.into_values().collect())
}

/// Of the first few shards, the one that most others agree with, so that the odd one out gets the blame.
fn most_usual<'a, 'b>(found: &'a [(&'b Path, Shard, Manifest)]) -> Option<&'a (&'b Path, Shard, Manifest)> {
    let disagreeing =
        |model: &Manifest| found.iter().filter(|(.., other)| !unlike(other, model).is_empty()).count();
    found.iter().take(3).min_by_key(|(.., model)| disagreeing(model))
}

fn unlike(shard: &Manifest, model: &Manifest) -> Vec<String> {
    let sizes =
        |manifest: &Manifest| [manifest.shard.map_or(0, |shard| shard.count), manifest.shape.replicates];
    let sizes = ["shards", "replicates"].into_iter().zip(sizes(shard).into_iter().zip(sizes(model)));
    let sizes = sizes
        .filter(|(_, (there, here))| there != here)
        .map(|(what, (there, here))| format!("{what}: {there} there, {here} here"));
    differences(shard, model).into_iter().chain(sizes).collect()
}
