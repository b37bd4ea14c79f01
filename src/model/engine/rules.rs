//! The rules of a tournament.

use crate::model::game::{Move, Payoffs};
use crate::model::trust::settings::{Detection, Reputation};
use crate::model::units::{ROUNDING, common_scale, greatest_common_divisor};

/// What happens to a birth for which there is no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum WhenFull {
    Block,
    Displace,
}

/// Who meets whom in a well-mixed round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Schedule {
    Ring,
    RoundRobin,
    Chain,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    pub detection: Option<Detection>,
    pub reputation: Option<Reputation>,
    /// The parts into which a tournament splits each unit of `points`, so that costs and later payoffs are whole numbers
    /// too. It is a whole number itself, except after an event.
    pub fineness: f64,
}

impl Rules {
    /// The most points, years or rounds that a rule may name. Sums of these fit an `i32`.
    pub const MOST: u32 = 1_000_000_000;
    pub const MOST_AGENTS: u32 = 10_000_000;
    /// The largest round robin, which lists its 25 million pairs as two 16-bit slots each.
    pub const MOST_IN_ROUND_ROBIN: u32 = 5_000;

    /// Units are made finer only while no gain has more of them than this.
    const FINEST_GAIN: f64 = 1e10;
    /// The most units of any gain or cost. A stretch of bouts then stays far from overflow.
    pub const MOST_GAIN: f64 = 1e14;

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
        detection: None,
        reputation: None,
        fineness: 1.0,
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

    /// The classic rules, but for those that affect a fight or that agents are told of.
    pub fn of_a_fight(&self) -> Rules {
        let Rules { points, noise, start_points, spawn_points, detection, reputation, fineness, .. } = *self;
        Rules { points, noise, start_points, spawn_points, detection, reputation, fineness, ..Rules::CLASSIC }
    }

    /// Whether agents are told anything beyond their own fights.
    pub fn has_signals(&self) -> bool {
        self.detection.is_some() || self.reputation.is_some()
    }

    /// The units in which a tournament counts one point.
    pub fn units_in_a_point(&self) -> f64 {
        self.points.units_in_a_point() * self.fineness
    }

    /// A tournament's `units` as points, rounded up. It is valid only where the game's points are whole.
    #[inline(always)]
    pub fn whole_points(&self, units: i64) -> i64 {
        if self.fineness == 1.0 { units } else { -(-units).div_euclid(self.fineness.max(1.0) as i64) }
    }

    /// So many `points` in a tournament's units.
    pub fn units_of(&self, points: f64) -> i64 {
        libm::round(points * self.units_in_a_point()) as i64
    }

    /// The attacker's and the defender's gains from a pair of moves, in a tournament's units.
    pub fn gains(&self, attack: Move, defence: Move) -> [i64; 2] {
        self.points.score(attack, defence).map(|units| match self.fineness == 1.0 {
            true => units.into(),
            false => libm::round(f64::from(units) * self.fineness) as i64,
        })
    }

    /// The least fineness at which these `amounts` of points are whole units, or as near to that as there is room for.
    pub fn fineness_for(&self, amounts: &[f64]) -> f64 {
        let units: Vec<f64> = amounts.iter().map(|points| points * self.points.units_in_a_point()).collect();
        let gains = self.points.entries().flat_map(|(_, gains)| gains).map(f64::from);
        let largest = gains.chain(units.iter().copied()).fold(1.0, |largest, units| units.abs().max(largest));
        let held = self.points.to_units(self.spawn_points.max(self.start_points)) as f64;
        let most = (Rules::FINEST_GAIN / largest).min(Payoffs::MOST_HELD as f64 / 2.0 / held);
        let scale = common_scale(&units, ROUNDING * largest, most);
        let whole = units.iter().map(|units| libm::round(units.abs() * scale) as u64);
        (scale as u64 / whole.fold(scale as u64, greatest_common_divisor)) as f64
    }

    /// A newborn's points, in a tournament's units.
    pub fn start_units(&self) -> i64 {
        self.points.to_units(self.start_points) * self.fineness as i64
    }

    /// The units at which an agent spawns. They are counted from the start, since one unit may be several points.
    pub fn spawn_units(&self) -> i64 {
        match self.spawn_points.checked_sub(self.start_points) {
            Some(gain) => self.start_units() + self.points.to_units(gain) * self.fineness as i64,
            None => self.points.to_units(self.spawn_points) * self.fineness as i64,
        }
    }
}
