//! The traits for strategies written in Rust.

use std::fmt::{self, Display};

use crate::model::game::{Attack, Item, Outcome};
use crate::model::random::Dice;
use crate::model::trust::signals::Cues;

/// An agent's name. It is never used twice in a tournament and says nothing about its strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Name(pub(crate) u64);

impl Name {
    /// The name with this number, for testing an agent outside a tournament.
    pub fn new(number: u64) -> Name {
        Name(number)
    }

    /// The number in the name.
    #[inline]
    pub fn number(self) -> u64 {
        self.0
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent{:05}", self.0)
    }
}

/// A fight as one side sees it, after noise and after both sides were settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The other side.
    pub foe: Name,
    /// Whether this agent was the attacker.
    pub attacked: bool,
    /// The item this agent played.
    pub own_item: Item,
    /// The item the foe played.
    pub foe_item: Item,
    /// The attacker's promise.
    pub promise: Item,
    /// This agent's points from the fight alone, before any cost.
    pub point_change: i32,
    /// This agent's points now, rounded up if a cost has left a fraction.
    pub points: i64,
    /// Whether this agent spawned a child after the fight.
    pub spawned: bool,
}

impl Report {
    /// A fight of an agent that had `points` before it and did not spawn, for testing one outside a tournament.
    pub fn new(
        setting: &Setting,
        foe: Name,
        attacked: bool,
        attack: Attack,
        defence: Item,
        points: i64,
    ) -> Report {
        let (attacker_change, defender_change) = setting.score(attack, defence);
        let (own_item, foe_item, point_change) = if attacked {
            (attack.item, defence, attacker_change)
        } else {
            (defence, attack.item, defender_change)
        };
        let (promise, points) = (attack.promise, points + i64::from(point_change));
        Report { foe, attacked, own_item, foe_item, promise, point_change, points, spawned: false }
    }

    /// How the fight went for this agent.
    pub fn outcome(&self) -> Outcome {
        Outcome::of(self.own_item as u8, self.foe_item as u8)
    }
}

/// The decision maker of one agent. It lives as long as the agent, and a child gets a new one.
///
/// Draw all randomness from the `dice` and share nothing between agents, or results will not repeat.
pub trait Agent {
    /// Hears the standings and any warning, just before `attack` or `defend`. It is called only if the scenario has
    /// `[reputation]` or `[detection]`.
    fn notice(&mut self, _cues: Cues) {}

    /// Chooses an item and a promise.
    fn attack(&mut self, foe: Name, dice: &mut Dice) -> Attack;

    /// Chooses an item after hearing the promise.
    fn defend(&mut self, foe: Name, promise: Item, dice: &mut Dice) -> Item;

    /// Hears how a fight went.
    fn results(&mut self, _report: &Report) {}
}

/// Makes the agents of one strategy. A closure that returns an [`Agent`] is one.
pub trait Strategy: Send + Sync {
    /// A newborn with no memory.
    fn agent(&self, setting: &Setting) -> Box<dyn Agent>;
}

impl<A: Agent + 'static, F: Fn() -> A + Send + Sync> Strategy for F {
    fn agent(&self, _: &Setting) -> Box<dyn Agent> {
        Box::new(self())
    }
}

/// What every agent may know about the game it is born into.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub(crate) points: crate::model::game::Payoffs,
}

/// The `classic` points. [`Scenario::setting`](crate::Scenario::setting) gives any others.
impl Default for Setting {
    fn default() -> Setting {
        Setting { points: crate::model::game::Payoffs::CLASSIC }
    }
}

impl Setting {
    /// The attacker's and the defender's points when `attack` meets `defence`.
    pub fn score(&self, attack: Attack, defence: Item) -> (i32, i32) {
        let [attack, defence] = [attack.item, defence].map(|item| item.relative_to(attack.promise));
        self.points.score(attack, defence).into()
    }
}
