//! One fight: items, moves relative to the promise, and the points table.

use std::fmt::{self, Display};

use super::units::{ROUNDING, common_scale, greatest_common_divisor, normaliser};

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
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Payoffs {
    /// The gains as (attacker, defender), in the order of [`Payoffs::KEYS`].
    units: [[i32; 2]; 9],
    /// The units in a point, which is 1 if all points are whole.
    scale: f64,
    /// How many of the three moves exist. With two, the table repeats the second in place of the third.
    pub actions: u8,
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
    /// The most units that a rule can ask an agent to hold, far short of overflow.
    pub const MOST_HELD: i64 = 1 << 60;
    pub const CLASSIC: Payoffs = Payoffs::whole([[3, 3], [2, -3], [-3, 4], [0, 0], [4, -5], [-3, 3]]);
    pub const UCC2010: Payoffs = Payoffs::whole([[1, 1], [2, -2], [-3, 3], [0, 0], [3, -3], [-2, 2]]);

    /// The most points in the table, less the fewest.
    pub fn range(&self) -> f64 {
        let gains = || self.units.as_flattened().iter().copied().map(f64::from);
        self.to_points(gains().fold(f64::MIN, f64::max) - gains().fold(f64::MAX, f64::min))
    }

    /// A table of whole points in which a trap scores as a stab does.
    pub const fn whole([a, b, c, tie, win, lose]: [[i32; 2]; 6]) -> Payoffs {
        Payoffs { units: [a, b, c, tie, win, lose, tie, win, lose], scale: 1.0, actions: 3 }
    }

    pub fn from_thousandths(units: [[i32; 2]; 9]) -> Payoffs {
        match units.as_flattened().iter().all(|gain| gain % Self::THOUSAND == 0) {
            true => Payoffs {
                units: units.map(|pair| pair.map(|gain| gain / Self::THOUSAND)),
                ..Payoffs::CLASSIC
            },
            false => Payoffs { units, scale: Self::THOUSAND.into(), actions: 3 },
        }
    }

    /// The table of a symmetric game of two or three actions, from what each action earns against each.
    ///
    /// Decimals and simple fractions stay exact. Any other payoff keeps at least eight digits of the largest.
    pub fn of_game(rows: &[Vec<f64>]) -> Payoffs {
        const MOST_UNITS: f64 = 1e9;
        let largest = rows.iter().flatten().fold(0.0, |largest, payoff| payoff.abs().max(largest));
        let normaliser = normaliser(largest);
        let payoffs: Vec<f64> = rows.iter().flatten().map(|payoff| payoff * normaliser).collect();
        let largest = if largest == 0.0 { 1.0 } else { largest * normaliser };
        let scale = common_scale(&payoffs, ROUNDING * largest, MOST_UNITS / largest);
        let units: Vec<i32> = payoffs.iter().map(|payoff| libm::round(payoff * scale) as i32).collect();
        let common = units
            .iter()
            .fold(scale as u64, |common, own| greatest_common_divisor(common, own.unsigned_abs().into()));

        let (actions, mut table) = (rows.len(), [[0; 2]; 9]);
        let earned = |own: Move, foe: Move| {
            let [own, foe] = [own, foe].map(|action| usize::from(action).min(actions - 1));
            (i64::from(units[own * actions + foe]) / common as i64) as i32
        };
        for (attack, defence) in (0..9).map(|moves| (moves / 3, moves % 3)) {
            table[Payoffs::place(attack, defence)] = [earned(attack, defence), earned(defence, attack)];
        }
        Payoffs { units: table, scale: scale / common as f64 * normaliser, actions: actions as u8 }
    }

    /// The place of a pair of moves among the [`Payoffs::KEYS`].
    #[inline]
    pub fn place(attack: Move, defence: Move) -> usize {
        3 * usize::from(attack) + Outcome::of(attack, defence) as usize
    }

    pub fn thousandths(&self) -> [[i32; 2]; 9] {
        self.units.map(|pair| pair.map(|gain| gain * (Self::THOUSAND / self.scale as i32)))
    }

    pub fn are_whole(&self) -> bool {
        self.scale == 1.0
    }

    /// The attacker's and the defender's units for a pair of moves.
    #[inline]
    pub fn score(&self, attack: Move, defence: Move) -> [i32; 2] {
        self.units[Payoffs::place(attack, defence)]
    }

    /// The fewest units that make up so many points, or [`Payoffs::MOST_HELD`] if that is less.
    pub fn to_units(self, points: u32) -> i64 {
        let units = match self.scale.fract() == 0.0 {
            true => i64::from(points).saturating_mul(self.scale as i64),
            false => libm::ceil(f64::from(points) * self.scale) as i64,
        };
        units.min(Payoffs::MOST_HELD)
    }

    pub fn units_in_a_point(self) -> f64 {
        self.scale
    }

    pub fn to_points(self, units: f64) -> f64 {
        units / self.scale
    }

    /// Each key with its units, less the `trap_` keys that equal their twins.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, [i32; 2])> {
        let is_own = |&place: &usize| place < Self::FIRST_TRAP || self.units[place] != self.units[place - 3];
        (0..Self::KEYS.len()).filter(is_own).map(|place| (Self::KEYS[place], self.units[place]))
    }
}
