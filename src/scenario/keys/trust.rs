//! The keys of `[detection]` and `[reputation]`.

use super::declaration::keys;
use crate::error::Result;
use crate::model::trust::{Detection, Norm, Reputation};
use crate::scenario::field::word;
use crate::scenario::tree::Node;

const OPINIONS: [(&str, bool); 2] = [("public", false), ("private", true)];
const NEWBORNS: [(&str, bool); 2] = [("good", false), ("bad", true)];
const JUDGED: [(&str, bool); 2] = [("both", true), ("attacker", false)];

keys! {
    pub(super) struct DetectionKeys in "detection"() {
        hit: f64 = 0.0, Node::probability
            => seeds(|setup| Some(setup.rules.detection.filter(|own| own.can_warn())?.hit.into()));
        false_alarm: f64 = 0.0, Node::probability
            => seeds(|setup| Some(setup.rules.detection.filter(|own| own.can_warn())?.false_alarm.into()));
    }
}

keys! {
    pub(super) struct ReputationKeys in "reputation"() {
        norm: Norm = Norm::STANDING, Node::norm
            => seeds(|setup| Some(setup.rules.reputation?.norm.to_string().into()));
        opinions: bool = false, |node| node.choice(&OPINIONS)
            => seeds(|setup| Some(word(&OPINIONS, setup.rules.reputation?.is_private)));
        observed: f64 = 1.0, Node::probability
            => seeds(|setup| Some(setup.rules.reputation?.observed.into()));
        misperceived: f64 = 0.0, Node::probability
            => seeds(|setup| Some(setup.rules.reputation?.misperceived.into()));
        misjudged: f64 = 0.0, Node::probability
            => seeds(|setup| Some(setup.rules.reputation?.misjudged.into()));
        newborn: bool = false, |node| node.choice(&NEWBORNS)
            => seeds(|setup| Some(word(&NEWBORNS, setup.rules.reputation?.newborn_is_bad)));
        judged: bool = true, |node| node.choice(&JUDGED)
            => seeds(|setup| Some(word(&JUDGED, setup.rules.reputation?.judges_defender)));
    }
}

pub(super) fn read_detection(table: &Node) -> Result<Detection> {
    DetectionKeys::read(Some(table)).map(|DetectionKeys { hit, false_alarm }| Detection { hit, false_alarm })
}

pub(super) fn read_reputation(table: &Node) -> Result<Reputation> {
    let ReputationKeys { norm, opinions, observed, misperceived, misjudged, newborn, judged } =
        ReputationKeys::read(Some(table))?;
    Ok(Reputation {
        norm,
        is_private: opinions,
        observed,
        misperceived,
        misjudged,
        newborn_is_bad: newborn,
        judges_defender: judged,
    })
}

/// The keys of either table with their defaults, as a user would write them.
pub(crate) fn defaults(table: &str) -> Vec<(&'static str, serde_json::Value)> {
    match table {
        "detection" => vec![("hit", 0.into()), ("false_alarm", 0.into())],
        _ => vec![
            ("norm", "standing".into()),
            ("opinions", OPINIONS[0].0.into()),
            ("observed", 1.into()),
            ("misperceived", 0.into()),
            ("misjudged", 0.into()),
            ("newborn", NEWBORNS[0].0.into()),
            ("judged", JUDGED[0].0.into()),
        ],
    }
}
