//! A sweep point's events, as they were resolved.

use std::sync::Arc;

use super::game::NamedGame;
use crate::model::engine::{Quota, Rules};

/// The settings that an event can change, from that event on.
#[derive(Clone)]
pub(crate) struct Phase {
    /// Only the points, noise, mutation, bouts, detection and reputation of these rules count.
    pub(super) rules: Rules,
    pub(super) game: Option<Arc<NamedGame>>,
    pub(super) selection: Option<f64>,
    pub(super) migration: f64,
}

#[derive(Clone)]
pub(crate) struct ScenarioEvent {
    pub name: String,
    pub round: u32,
    /// The keys of `set` that have an effect here, each with its value as text.
    pub assignments: Vec<(String, String)>,
    /// What holds from this event on, if it has any such key.
    pub phase: Option<Phase>,
    /// The agents to remove and to add, by the folded name of their strategy.
    pub removals: Vec<(String, Quota)>,
    pub additions: Vec<(String, u32)>,
}

/// A quota as a scenario writes it.
pub(crate) fn quota_in_words(quota: Quota) -> String {
    match quota {
        Quota::Agents(agents) => agents.to_string(),
        Quota::Part(part) => format!("{}%", part as f64 / Quota::PERCENT),
    }
}
