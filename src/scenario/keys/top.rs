//! The keys at the top of a scenario, and `[stop]`.

use serde_json::json;

use super::declaration::keys;
use crate::error::Result;
use crate::model::engine::{Rules, Stable, Stop};
use crate::scenario::tree::{Node, Value};

keys! {
    pub(crate) struct SharedKeys in ""() {
        seed: u64 = 1, |node| node.whole(0..=u64::MAX);
        replicates: u32 = 100, |node| node.whole(1..=Rules::MOST);
    }
}

keys! {
    pub(super) struct LengthKeys in ""() {
        rounds: u32 = 1000, |node| node.whole(1..=Rules::MOST)
            => affects(|setup| Some(setup.stop.rounds.into()));
    }
}

keys! {
    pub(super) struct StopKeys in "stop"() {
        fixation: bool = true, Node::flag
            => affects(|setup| Some(setup.stop.fixation.into()));
        stable: Option<Stable> = None, read_stable
            => affects(|setup| setup.stop.stable.map(|own| json!({ "within": own.within, "rounds": own.rounds })));
    }
}

keys! {
    pub(super) struct StableKeys in "stop.stable"() {
        within: f64 = 0.05, Node::probability;
        rounds: u32 = 10_000, |node| node.whole(1..=Rules::MOST);
    }
}

/// Reads `rounds` and `[stop]`. Without a scenario's `root`, returns the defaults.
pub(crate) fn read_stop(root: Option<&Node>) -> Result<Stop> {
    let StopKeys { fixation, stable } = StopKeys::read(root.and_then(|root| root.get("stop")))?;
    Ok(Stop { rounds: LengthKeys::read(root)?.rounds, fixation, stable })
}

fn read_stable(node: &Node) -> Result<Option<Stable>> {
    let StableKeys { within, rounds } = match *node.value {
        Value::Bool(false) => return Ok(None),
        Value::Bool(true) => StableKeys::read(None),
        _ => StableKeys::read(Some(node)),
    }?;
    Ok(Some(Stable { within, rounds }))
}
