//! One fight: items, moves relative to the promise, and the points table.

use std::fmt::{self, Display};

/// What an agent plays or promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Item {
    /// Beats scissors.
    Rock,
    /// Beats rock.
    Paper,
    /// Beats paper.
    Scissors,
}

impl Item {
    /// The three items. Each beats the one before it.
    pub const ALL: [Item; 3] = [Item::Rock, Item::Paper, Item::Scissors];

    /// The item that beats this one.
    pub fn beaten_by(self) -> Item {
        self.after(1)
    }

    /// The item that this one beats.
    pub fn beats(self) -> Item {
        self.after(2)
    }

    /// The item that makes `a_move` when `self` is the promise.
    #[inline]
    pub(crate) fn after(self, a_move: Move) -> Item {
        [Item::Rock, Item::Paper, Item::Scissors, Item::Rock, Item::Paper][self as usize + a_move as usize]
    }

    /// The move that playing `self` makes after `promise`.
    #[inline]
    pub(crate) fn relative_to(self, promise: Item) -> Move {
        [1, 2, 0, 1, 2][2 + self as usize - promise as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["Rock", "Paper", "Scissors"][self as usize]
    }

    /// Reads an item's name in any letter case.
    pub(crate) fn parse(word: &str) -> Option<Item> {
        Self::ALL.into_iter().find(|item| item.name().eq_ignore_ascii_case(word))
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An attacker's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// The item that the attacker plays.
    pub item: Item,
    /// The item that the attacker tells the defender it will play.
    pub promise: Item,
}

/// How a fight went for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Outcome {
    /// Both played the same item.
    Tied,
    /// This side's item beat the other's.
    Won,
    /// The other's item beat this side's.
    Lost,
}

impl Outcome {
    /// The outcome for the side that made move `own`.
    #[inline]
    pub(crate) fn of(own: Move, foe: Move) -> Outcome {
        [Outcome::Tied, Outcome::Won, Outcome::Lost][(3 + own as usize - foe as usize) % 3]
    }

    pub(crate) fn name(self) -> &'static str {
        ["tied", "won", "lost"][self as usize]
    }
}

/// An item relative to the promise: 0 is the promised one, 1 beats it, 2 loses to it.
pub(crate) type Move = u8;

pub(crate) const ATTACK_MOVES: [&str; 3] = ["truth", "stab", "trap"];
pub(crate) const DEFENCE_MOVES: [&str; 3] = ["trust", "counter", "parry"];

/// The moves of each role: the attacker's, then the defender's.
pub(crate) const MOVES: [[&str; 3]; 2] = [ATTACK_MOVES, DEFENCE_MOVES];

/// The points table. It counts in whole units, so that decimals are exact and sums do not drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Payoffs {
    /// The gains as (attacker, defender), in the order of [`Payoffs::KEYS`].
    units: [[i32; 2]; 9],
    /// The units in a point: 1 if all points are whole, and otherwise a thousand.
    scale: i32,
}

impl Payoffs {
    /// The keys, by the attacker's move and its outcome. Each `trap_` key is three places after its `lie_` twin.
    pub const KEYS: [&str; 9] = [
        "truth_tie",
        "truth_win",
        "truth_lose",
        "lie_tie",
        "lie_win",
        "lie_lose",
        "trap_tie",
        "trap_win",
        "trap_lose",
    ];
    pub const FIRST_TRAP: usize = 6;
    pub const THOUSAND: i32 = 1000;
    pub const CLASSIC: Payoffs = Payoffs::whole([[3, 3], [2, -3], [-3, 4], [0, 0], [4, -5], [-3, 3]]);
    pub const UCC2010: Payoffs = Payoffs::whole([[1, 1], [2, -2], [-3, 3], [0, 0], [3, -3], [-2, 2]]);

    /// The most points in the table, less the fewest.
    pub fn range(&self) -> f64 {
        let gains = || self.units.as_flattened().iter().copied().map(f64::from);
        self.to_points(gains().fold(f64::MIN, f64::max) - gains().fold(f64::MAX, f64::min))
    }

    /// A table of whole points in which a trap scores as a stab does.
    pub const fn whole([a, b, c, tie, win, lose]: [[i32; 2]; 6]) -> Payoffs {
        Payoffs { units: [a, b, c, tie, win, lose, tie, win, lose], scale: 1 }
    }

    pub fn from_thousandths(units: [[i32; 2]; 9]) -> Payoffs {
        match units.as_flattened().iter().all(|gain| gain % Self::THOUSAND == 0) {
            true => Payoffs { units: units.map(|pair| pair.map(|gain| gain / Self::THOUSAND)), scale: 1 },
            false => Payoffs { units, scale: Self::THOUSAND },
        }
    }

    pub fn thousandths(&self) -> [[i32; 2]; 9] {
        self.units.map(|pair| pair.map(|gain| gain * (Self::THOUSAND / self.scale)))
    }

    pub fn are_whole(&self) -> bool {
        self.scale == 1
    }

    /// The attacker's and the defender's units for a pair of moves.
    #[inline]
    pub fn score(&self, attack: Move, defence: Move) -> [i32; 2] {
        self.units[3 * usize::from(attack) + Outcome::of(attack, defence) as usize]
    }

    pub fn to_units(self, points: u32) -> i64 {
        i64::from(points) * i64::from(self.scale)
    }

    pub fn to_points(self, units: f64) -> f64 {
        units / f64::from(self.scale)
    }

    /// Each key with its units, less the `trap_` keys that equal their twins.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, [i32; 2])> {
        let is_own = |&place: &usize| place < Self::FIRST_TRAP || self.units[place] != self.units[place - 3];
        (0..Self::KEYS.len()).filter(is_own).map(|place| (Self::KEYS[place], self.units[place]))
    }
}
