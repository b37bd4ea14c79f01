//! The keys of `[record]`.

use super::declaration::keys;
use crate::error::Result;
use crate::model::engine::Rules;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::record::{FEW_POINTS, Record, Sampling};
use crate::scenario::tree::Node;
use crate::text::grouped;

/// The sizes that the defaults depend on. The number of replicates is not one, so that replicates can be added.
pub(crate) struct RecordScale {
    pub points: u32,
    pub rounds: u32,
    pub strategies: usize,
    /// The cells of the space, or 0 without one.
    pub cells: u32,
    pub is_lattice: bool,
    pub method_version: MethodVersion,
}

const MOST_SAMPLES: u64 = 500_000;

const MOST_SNAPSHOT_CELLS: u64 = 200_000_000;

/// A graph has a row for each node in each snapshot.
const USUAL_NODE_ROWS: u32 = 40_000;
const MOST_NODE_ROWS: u64 = 20_000_000;

keys! {
    pub(super) struct RecordKeys in "record"(scale: &RecordScale) {
        every: Option<u32> = None, |node| read_step(node, scale).map(Some);
        replicates: u32 = if scale.points > FEW_POINTS { 1 } else { 9 }, |node| node.whole(0..=Rules::MOST);
        behaviour: bool = true, Node::flag
            => ignored_where(|point| (!point.setup.has_fights()).then_some("a process plays no fights to record"))
                .harmless_if(|_, value| value.flag() == Ok(false));
        snapshots: u32 = scale.usual_snapshots(), |node| node.whole(0..=scale.most_snapshots())
            => ignored_where(|point| point.setup.space.is_none().then_some("only a [space] has snapshots")).harmless_if(|_, value| value.number() == Some(0.0));
    }
}

impl RecordScale {
    fn usual_snapshots(&self) -> u32 {
        match self.cells {
            _ if self.points > FEW_POINTS => 0,
            // The stored tournaments of earlier releases have no snapshots of a graph.
            _ if !self.is_lattice && self.method_version == MethodVersion::First => 0,
            nodes if !self.is_lattice => (USUAL_NODE_ROWS / nodes.max(1)).min(16),
            ..=16_384 => 128,
            _ => 8,
        }
    }

    fn most_snapshots(&self) -> u32 {
        let most = if self.is_lattice { MOST_SNAPSHOT_CELLS } else { MOST_NODE_ROWS };
        (most / u64::from(self.cells.max(1))).min(10_000) as u32
    }
}

fn read_step(node: &Node, scale: &RecordScale) -> Result<u32> {
    let step = node.whole(1..=Rules::MOST)?;
    if u64::from(scale.rounds / step) * scale.strategies as u64 > MOST_SAMPLES {
        let most = grouped(MOST_SAMPLES);
        return Err(node.error(format!("recorded rounds times strategies must not exceed {most}; raise it")));
    }
    Ok(step)
}

pub(crate) fn read_record(table: Option<&Node>, scale: RecordScale) -> Result<Record> {
    let RecordKeys { every, replicates, behaviour, snapshots } = RecordKeys::read(table, &scale)?;
    let [pooled, single] = match (every, scale.points) {
        (Some(step), _) => [Sampling::Every(step); 2],
        (None, ..=FEW_POINTS) => [32, 256].map(Sampling::PerDoubling),
        (None, _) => [Sampling::PerDoubling(4); 2],
    };
    let snapshots = if scale.cells == 0 { 0 } else { snapshots };
    Ok(Record { pooled, single, replicates, behaviour, snapshots })
}
