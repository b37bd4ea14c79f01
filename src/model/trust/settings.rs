//! The settings of lie detection and of reputation.

use super::norm::Norm;

/// The chances that a defender is warned.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Detection {
    /// The chance when the attacker has chosen to cheat.
    pub hit: f64,
    /// The chance when the attacker has chosen to be honest.
    pub false_alarm: f64,
}

impl Detection {
    /// The chance of a warning when the attacker has chosen this move.
    pub fn chance(self, chosen: usize) -> f64 {
        if chosen == 0 { self.false_alarm } else { self.hit }
    }

    pub fn can_warn(self) -> bool {
        self != Detection::default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Reputation {
    pub norm: Norm,
    /// Whether each agent has opinions of its own, instead of all sharing one standing for each agent.
    pub is_private: bool,
    /// The chance that a fight is seen.
    pub observed: f64,
    /// The chance that cheating is seen as honesty, or honesty as cheating.
    pub misperceived: f64,
    /// The chance that a verdict is reversed.
    pub misjudged: f64,
    pub newborn_is_bad: bool,
    pub judges_defender: bool,
}

impl Reputation {
    /// The most agents with private opinions, which then take 1.25 GB.
    pub const MOST_PRIVATE_AGENTS: u32 = 100_000;

    /// Roughly the bytes that the opinions of so many agents take.
    pub fn memory(self, agents: u64) -> u64 {
        8 * agents + if self.is_private { agents.div_ceil(64) * 8 * agents } else { 0 }
    }
}
