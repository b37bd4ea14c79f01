//! Which tournaments a run has to play.

use std::ops::Range;

use crate::error::Result;
use crate::store::checkpoint::{Checkpoint, Entry};
use crate::store::manifest::{Shape, Shard};

/// Consecutive replicates of one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Batch {
    pub point: u32,
    pub replicates: Range<u32>,
}

/// The replicates of `point` that a shard owns.
///
/// They are dealt out in stripes, so every shard gets its part of slow and fast points alike. Stripes
/// widen as replicate numbers double, and never depend on the total: raising it moves nothing.
fn stripes(shard: Option<Shard>, point: u32, replicates: u32) -> impl Iterator<Item = Range<u32>> {
    const STRIPES_PER_DOUBLING: u64 = 8;
    let (index, count) = shard.map_or((0, 1), |shard| (u64::from(shard.index) - 1, u64::from(shard.count)));
    let (replicates, turn) = (u64::from(replicates), (index + count - u64::from(point) % count) % count);
    let dealt = STRIPES_PER_DOUBLING * count;
    let narrowest = if count == 1 { replicates } else { 1 };
    (0..32)
        .flat_map(move |doublings| {
            let (first, width) = (if doublings == 0 { 0 } else { dealt }, narrowest << doublings);
            (first + turn..2 * dealt)
                .step_by(count as usize)
                .map(move |stripe| stripe * width..(stripe + 1) * width)
        })
        .take_while(move |stripe| stripe.start < replicates)
        .map(move |stripe| stripe.start as u32..stripe.end.min(replicates) as u32)
}

fn owned(shape: &Shape, shard: Option<Shard>) -> impl Iterator<Item = Batch> + use<> {
    let replicates = shape.replicates;
    (0..shape.points).flat_map(move |point| {
        stripes(shard, point, replicates).map(move |replicates| Batch { point, replicates })
    })
}

/// How many tournaments a shard, or a whole run, has.
pub(super) fn size(shape: &Shape, shard: Option<Shard>) -> u64 {
    match shard {
        None => u64::from(shape.points) * u64::from(shape.replicates),
        Some(_) => owned(shape, shard).map(|batch| batch.replicates.len() as u64).sum(),
    }
}

/// The checkpoint's entries that make up this run, in order, and how many tournaments they hold.
///
/// After a raise in replicates was taken back, some reach too far, and later some overlap. All hold the same
/// numbers, so the first that fit will do. Whatever is played next fits between those, so they stay chosen.
pub(super) fn done(
    shape: &Shape,
    shard: Option<Shard>,
    checkpoint: &Checkpoint,
) -> Result<(Vec<Entry>, u64)> {
    let (mut entries, mut reached) = (checkpoint.entries(), (0, 0));
    entries.retain(|Entry { point, replicates, .. }| {
        let fits = replicates.end <= shape.replicates && (*point, replicates.start) >= reached;
        reached = if fits { (*point, replicates.end) } else { reached };
        fits
    });
    let is_owned = |Entry { point, replicates, .. }: &Entry| {
        let holds = |stripe: Range<u32>| stripe.start <= replicates.start && replicates.end <= stripe.end;
        *point < shape.points && !replicates.is_empty() && stripes(shard, *point, shape.replicates).any(holds)
    };
    if !entries.iter().all(is_owned) {
        return Err(checkpoint.mismatch());
    }
    let tournaments = entries.iter().map(|entry| entry.replicates.len() as u64).sum();
    Ok((entries, tournaments))
}

/// What is left to play after what is [`done`]. It is worked out as it is asked for.
pub(super) fn missing(
    shape: &Shape,
    shard: Option<Shard>,
    done: Vec<Entry>,
) -> impl Iterator<Item = Batch> + use<> {
    let mut done = done.into_iter().peekable();
    owned(shape, shard).flat_map(move |Batch { point, replicates }| {
        let (mut gaps, mut start) = (Vec::new(), replicates.start);
        while let Some(entry) =
            done.next_if(|entry| entry.point == point && entry.replicates.start < replicates.end)
        {
            gaps.push(start..entry.replicates.start);
            start = entry.replicates.end;
        }
        gaps.push(start..replicates.end);
        gaps.into_iter().filter(|gap| !gap.is_empty()).map(move |replicates| Batch { point, replicates })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replicates(index: u32, count: u32, point: u32, total: u32) -> Vec<u32> {
        stripes(Some(Shard { index, count }), point, total).flatten().collect()
    }

    #[test]
    fn shards_split_a_point_evenly_and_keep_their_replicates_when_it_grows() {
        for (count, point, total) in [(1, 0, 50), (2, 1, 7), (3, 5, 1000), (7, 9, 12_345), (40, 3, 5)] {
            let shards: Vec<_> = (1..=count).map(|index| replicates(index, count, point, total)).collect();
            let mut all = shards.concat();
            all.sort_unstable();
            assert_eq!(all, (0..total).collect::<Vec<_>>());
            for (index, own) in (1..).zip(&shards) {
                assert!(own.len() as f64 <= 1.125 * f64::from(total) / f64::from(count) + 1.0);
                assert!(replicates(index, count, point, 3 * total).starts_with(own));
            }
        }
    }
}
