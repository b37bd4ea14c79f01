//! Which tournaments a shard, or a whole experiment, has to play.

use std::ops::Range;

use crate::results::metadata::Shard;

/// Consecutive replicates of one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Batch {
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

/// The batches that a shard owns of a point with this many `replicates`, in order.
pub(crate) fn owned(shard: Option<Shard>, point: u32, replicates: u32) -> impl Iterator<Item = Batch> {
    stripes(shard, point, replicates).map(move |replicates| Batch { point, replicates })
}

/// The parts of the `wanted` batches that none of those `done` covers. Both are in order, and each that is done
/// lies within one that is wanted. They are worked out as they are asked for.
pub(crate) fn missing(
    wanted: impl Iterator<Item = Batch>,
    done: impl Iterator<Item = Batch>,
) -> impl Iterator<Item = Batch> {
    let mut done = done.peekable();
    wanted.flat_map(move |Batch { point, replicates }| {
        let (mut gaps, mut start) = (Vec::new(), replicates.start);
        while let Some(batch) =
            done.next_if(|batch| batch.point == point && batch.replicates.start < replicates.end)
        {
            gaps.push(start..batch.replicates.start);
            start = batch.replicates.end;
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
