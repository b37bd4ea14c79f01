//! Dropping the samples that a large sweep does not record, from tournaments that were played in a small one.

use crate::results::record::Chunk;
use crate::scenario::record::{Record, Sampling};
use crate::scenario::setup::Setup;

/// Keeps the samples, each of `width` values, whose `rounds` are among the `wanted`. Both lists must be rising.
fn keep_samples<T>(
    values: &mut Vec<T>,
    width: usize,
    mut rounds: impl Iterator<Item = u32>,
    wanted: impl Iterator<Item = u32>,
) {
    let (mut wanted, mut place, mut is_kept) = (wanted.peekable(), 0, false);
    values.retain(|_| {
        if place % width == 0 {
            is_kept = rounds.next().is_some_and(|round| wanted.next_if_eq(&round).is_some());
        }
        place += 1;
        is_kept
    });
}

/// Adds up the counts of the stretches of rounds that one wider stretch covers.
fn merge_stretches(counts: &[[u64; 4]], width: usize, from: Sampling, to: Sampling) -> Vec<[u64; 4]> {
    let (mut merged, mut round, mut wider_end) = (Vec::new(), 0, 0);
    for sample in counts.chunks(width) {
        if round == wider_end {
            wider_end = to.after(round);
            merged.resize(merged.len() + width, [0; 4]);
        }
        round = from.after(round);
        let start = merged.len() - width;
        let sums = merged[start..].as_flattened_mut();
        sums.iter_mut().zip(sample.as_flattened()).for_each(|(sum, count)| *sum += count);
    }
    merged
}

impl Chunk {
    /// Reduces tournaments that were recorded as `from` says to what `setup` would have recorded. Every sample that
    /// `setup` takes must be among the recorded ones.
    pub fn thin(&mut self, first: u32, from: Record, setup: &Setup) {
        let (to, strategies) = (setup.record, setup.population.len());
        for (replicate, record) in (first..).zip(&mut self.tournaments) {
            let [pooled, wanted] = [from.pooled, to.pooled].map(|sampling| move |last| sampling.up_to(last));
            let last = record.rounds;
            keep_samples(&mut record.counts, strategies, pooled(last).skip(1), wanted(last).skip(1));
            keep_samples(&mut record.traits, setup.traits(), pooled(last), wanted(last));
            keep_samples(&mut record.opinions.standing, strategies, pooled(last), wanted(last));
            let wanted = to.single.up_to(last).filter(|_| replicate < to.replicates);
            keep_samples(&mut record.history, strategies, from.single.up_to(last), wanted);
            if to.snapshots == 0 {
                record.snapshots.clear();
            }
        }
        self.behaviour.honesty = merge_stretches(&self.behaviour.honesty, strategies, from.pooled, to.pooled);
    }
}
