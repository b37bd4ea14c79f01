//! The rules of a tournament.

use crate::model::game::Payoffs;

/// What happens to a birth for which there is no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WhenFull {
    Block,
    Displace,
}

/// Who meets whom in a well-mixed round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schedule {
    Ring,
    RoundRobin,
    Chain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub points: Payoffs,
    pub start_points: u32,
    pub spawn_points: u32,
    pub max_age: Option<u32>,
    pub capacity: u32,
    pub when_full: WhenFull,
    pub schedule: Schedule,
    pub noise: f64,
    pub mutation: f64,
    pub bouts: u32,
}

impl Rules {
    /// The most points, years or rounds that a rule may name. Sums of these fit an `i32`.
    pub const MOST: u32 = 1_000_000_000;
    pub const MOST_AGENTS: u32 = 10_000_000;
    /// The largest round robin, which lists its 25 million pairs as two 16-bit slots each.
    pub const MOST_IN_ROUND_ROBIN: u32 = 5_000;

    pub const CLASSIC: Rules = Rules {
        points: Payoffs::CLASSIC,
        start_points: 10,
        spawn_points: 20,
        max_age: None,
        capacity: 1000,
        when_full: WhenFull::Displace,
        schedule: Schedule::Ring,
        noise: 0.0,
        mutation: 0.0,
        bouts: 1,
    };

    pub const UCC2010: Rules = Rules {
        points: Payoffs::UCC2010,
        start_points: 50,
        spawn_points: 100,
        max_age: Some(100),
        capacity: 255,
        when_full: WhenFull::Block,
        schedule: Schedule::Chain,
        ..Rules::CLASSIC
    };

    /// A newborn's points, in the units of the payoffs.
    pub fn start_units(&self) -> i64 {
        self.points.to_units(self.start_points)
    }

    /// The units at which an agent spawns. They are counted from the start, since one unit may be several points.
    pub fn spawn_units(&self) -> i64 {
        match self.spawn_points.checked_sub(self.start_points) {
            Some(gain) => self.start_units() + self.points.to_units(gain),
            None => self.points.to_units(self.spawn_points),
        }
    }
}
