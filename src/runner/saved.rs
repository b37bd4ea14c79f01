//! The games of a checkpoint, as one experiment numbers and records them.

use std::path::Path;

use super::executor::Executor;
use super::executor::shard::Batch;
use super::identity::{Identity, Numbering, another_experiment};
use super::plan::Plan;
use super::store::checkpoint::{Checkpoint, ChunkEntry};
use super::store::manifest::Manifest;
use crate::error::Result;
use crate::results::metadata::{Metadata, Shard};
use crate::scenario::record::FEW_POINTS;

pub(super) struct Saved<'a> {
    plan: &'a dyn Plan,
    pub checkpoint: Checkpoint,
    /// For each of the checkpoint's headers, whether its chunks have more samples than this experiment records.
    needs_thinning: Vec<bool>,
    /// Whether the checkpoint has games that are of no use to this experiment.
    pub has_others: bool,
    /// The last header, if it numbers the points as this experiment does.
    pub open_header: Option<Metadata>,
}

/// A checkpoint's headers. Format 1 has none, so there its `manifest` must be believed.
pub(super) fn headers(checkpoint: &Checkpoint, manifest: Option<&Manifest>) -> Result<Vec<Metadata>> {
    match (checkpoint.headers(), manifest) {
        (headers, _) if !headers.is_empty() || checkpoint.is_blank() => Ok(headers),
        (_, Some(manifest)) if manifest.format_version == 1 => Ok(vec![manifest.metadata.clone()]),
        _ => Err(another_experiment(
            checkpoint.path(),
            &["the checkpoint does not name its experiment, and has no matching manifest".into()],
        )),
    }
}

impl<'a> Saved<'a> {
    /// Wraps a checkpoint that has no games of other experiments.
    pub fn new(plan: &'a dyn Plan, checkpoint: Checkpoint) -> Saved<'a> {
        Saved { plan, checkpoint, needs_thinning: Vec::new(), has_others: false, open_header: None }
    }

    /// Takes up the checkpoint of `folder`, unless it began as another experiment.
    pub fn adopt(
        plan: &'a dyn Plan,
        identity: &mut Identity,
        checkpoint: Checkpoint,
        headers: &[Metadata],
        folder: &Path,
    ) -> Result<Saved<'a>> {
        let (mut saved, mut numberings) = (Saved::new(plan, checkpoint), Vec::new());
        let is_small = |metadata: &Metadata| metadata.shape.points <= FEW_POINTS;
        for (index, header) in headers.iter().enumerate() {
            // A later header may be of a growth that was taken back.
            let numbering = identity.numbering(header, folder, index == 0)?;
            let numbering = numbering.map_err(|lines| another_experiment(saved.checkpoint.path(), &lines))?;
            saved.open_header = matches!(numbering, Numbering::Same).then(|| header.clone());
            saved.needs_thinning.push(is_small(header) && !is_small(&identity.metadata));
            numberings.push((is_small(header) || !is_small(&identity.metadata)).then_some(numbering));
        }
        saved.checkpoint.renumber(|entry| {
            let numbering = numberings[entry.header as usize].as_ref();
            let point = numbering.and_then(|numbering| numbering.of(entry.batch.point));
            saved.has_others |= point.is_none();
            point
        });
        Ok(saved)
    }

    pub fn select(&self, wanted: impl Iterator<Item = Batch>) -> Vec<ChunkEntry> {
        select(self.checkpoint.entries(), wanted)
    }

    /// Refuses a checkpoint of format 1 whose games do not play as they are stored.
    pub fn verify_by_replay(&self, shard: Option<Shard>, executor: &Executor) -> Result<()> {
        let line =
            self.plan.verify(&self.select(self.plan.batches(shard)), &|entry| self.chunk(entry), executor)?;
        line.map_or(Ok(()), |line| Err(another_experiment(self.checkpoint.path(), &[line])))
    }

    pub fn chunk(&self, entry: &ChunkEntry) -> Result<Vec<u8>> {
        let chunk = self.checkpoint.chunk(entry)?;
        let needs_thinning = self.needs_thinning.get(entry.header as usize) == Some(&true);
        if needs_thinning { self.plan.thin(&entry.batch, chunk) } else { Ok(chunk) }
    }
}

/// Selects from sorted `entries` those that make up the `wanted` batches as far as they go, in order.
///
/// After a raise in replicates was taken back, some reach too far, and later some overlap. All hold the same
/// numbers, so the first that fit will do. Whatever is played next fits between those, so they stay chosen.
pub(super) fn select(mut entries: Vec<ChunkEntry>, wanted: impl Iterator<Item = Batch>) -> Vec<ChunkEntry> {
    let (mut wanted, mut reached) = (wanted.peekable(), (0, 0));
    entries.retain(|ChunkEntry { batch: Batch { point, replicates }, .. }| {
        let is_passed = |batch: &Batch| (batch.point, batch.replicates.end) <= (*point, replicates.start);
        while wanted.next_if(is_passed).is_some() {}
        let holds = |batch: &Batch| {
            batch.point == *point
                && batch.replicates.start <= replicates.start
                && replicates.end <= batch.replicates.end
        };
        let fits = wanted.peek().is_some_and(holds)
            && !replicates.is_empty()
            && (*point, replicates.start) >= reached;
        reached = if fits { (*point, replicates.end) } else { reached };
        fits
    });
    entries
}

pub(super) fn replicates_in(entries: &[ChunkEntry]) -> u64 {
    entries.iter().map(|entry| entry.batch.replicates.len() as u64).sum()
}
