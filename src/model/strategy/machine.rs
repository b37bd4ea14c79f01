//! A strategy as data: states with odds of moves, and transitions between them.

use crate::model::engine::rules::Rules;
use crate::model::game::Move;
use crate::model::trust::signals::Cues;

/// Certainty. Odds are whole billionths, so that decimals are exact and sums do not drift.
pub(crate) const CERTAIN: u32 = 1_000_000_000;

/// The odds of three moves, or of three items. They add up to [`CERTAIN`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Odds(pub [u32; 3]);

impl Odds {
    pub const FIRST: Odds = Odds([CERTAIN, 0, 0]);
    pub const UNIFORM: Odds = Odds([CERTAIN - CERTAIN / 3 * 2, CERTAIN / 3, CERTAIN / 3]);

    /// Equal odds for each move of a game with two or three `actions`.
    pub fn uniform(actions: u8) -> Odds {
        if actions == 2 { Odds([CERTAIN / 2, CERTAIN / 2, 0]) } else { Odds::UNIFORM }
    }

    pub fn only(a_move: usize) -> Odds {
        Odds(std::array::from_fn(|own| CERTAIN * u32::from(own == a_move)))
    }

    pub fn certain(&self) -> Option<Move> {
        self.0.iter().position(|&odds| odds == CERTAIN).map(|index| index as Move)
    }

    /// The chance of each move as it is played, when with the chance `noise` it slips to another of the `actions`.
    pub fn played(self, actions: u8, noise: f64) -> [f64; 3] {
        let (chance, others) = (|odds: u32| f64::from(odds) / f64::from(CERTAIN), f64::from(actions - 1));
        let played =
            self.0.map(|odds| chance(odds) * (1.0 - noise) + chance(CERTAIN - odds) * noise / others);
        std::array::from_fn(|own| if own < actions.into() { played[own] } else { 0.0 })
    }

    /// The choice that a uniform `roll` below [`CERTAIN`] makes.
    #[inline(always)]
    pub fn pick(&self, roll: u32) -> Move {
        Move::from(roll >= self.0[0]) + Move::from(roll >= self.0[0] + self.0[1])
    }
}

/// States to go to, with their odds. What is left over stays.
pub(crate) type Transition = Vec<(u16, u32)>;

/// A cue on which a state may make another move. The first that applies and names a move decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Warned,
    BothBad,
    FoeBad,
}

impl Condition {
    pub const ALL: [Condition; 3] = [Condition::Warned, Condition::BothBad, Condition::FoeBad];

    pub const fn key(self) -> &'static str {
        ["if_warned", "if_both_bad", "if_foe_bad"][self as usize]
    }

    pub fn applies(self, cues: Cues) -> bool {
        match self {
            Condition::Warned => cues.warned,
            Condition::BothBad => !cues.foe_is_good && !cues.is_good,
            Condition::FoeBad => !cues.foe_is_good,
        }
    }

    /// Whether the condition can ever apply under these `rules`.
    pub fn can_apply(self, rules: &Rules) -> bool {
        if self == Condition::Warned { rules.detection.is_some() } else { rules.reputation.is_some() }
    }
}

/// By [`Condition`] and role, the odds that replace a state's own.
pub(crate) type Conditions = [[Option<Odds>; 2]; 3];

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct State {
    pub name: String,
    /// The odds of the moves as attacker and as defender.
    pub moves: [Odds; 2],
    pub conditions: Conditions,
    pub promise: Odds,
    /// The transitions by role, and then by three times the attack plus the defence.
    pub next: [[Transition; 9]; 2],
}

impl State {
    /// A state that has no conditions, promises at random and never changes.
    pub fn new(name: &str, moves: [Odds; 2]) -> State {
        State {
            name: name.into(),
            moves,
            conditions: Conditions::default(),
            promise: Odds::UNIFORM,
            next: Default::default(),
        }
    }

    /// The odds that a condition gives the state in this `role`, if one applies.
    pub fn conditional_odds(&self, role: usize, cues: Cues) -> Option<Odds> {
        Condition::ALL
            .into_iter()
            .filter(|own| own.applies(cues))
            .find_map(|own| self.conditions[own as usize][role])
    }

    pub fn odds(&self, role: usize, cues: Cues) -> Odds {
        self.conditional_odds(role, cues).unwrap_or(self.moves[role])
    }

    /// Each condition that names a move, with the role and the odds.
    pub fn conditional_moves(&self) -> impl Iterator<Item = (Condition, usize, Odds)> {
        let places = Condition::ALL.into_iter().flat_map(|condition| [(condition, 0), (condition, 1)]);
        places.filter_map(|(condition, role)| {
            Some((condition, role, self.conditions[condition as usize][role]?))
        })
    }

    /// Whether the state may choose this move in this `role`, on any cues.
    pub fn may_choose(&self, role: usize, a_move: usize) -> bool {
        let is_among = |odds: Odds| odds.0[a_move] > 0;
        is_among(self.moves[role])
            || self.conditions.iter().any(|by_role| by_role[role].is_some_and(is_among))
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Machine {
    /// The states, sorted by name.
    pub states: Vec<State>,
    pub start: u16,
    /// Whether the machine has one state for all foes, instead of one for each.
    pub shared: bool,
    /// The most that a child's odds move between two moves, if they are heritable.
    pub step: Option<u32>,
    /// The number of moves in the machine's game. With two, it has no odds and no transitions for the third.
    pub actions: u8,
}

impl Machine {
    pub const MOST_STATES: usize = 256;

    /// A machine of one state, which never changes and promises at random.
    pub fn memoryless(state_name: &str, moves: [Odds; 2], actions: u8) -> Machine {
        Machine { states: vec![State::new(state_name, moves)], start: 0, shared: false, step: None, actions }
    }

    /// The machine that stands in for a strategy which is none. It never changes, and is never asked for a move.
    pub fn idle() -> Machine {
        Machine::memoryless("", [Odds::FIRST; 2], 3)
    }

    /// Whether every move is drawn from the same odds, whatever has happened.
    pub fn has_independent_moves(&self) -> bool {
        matches!(&self.states[..], [only] if only.conditions == Conditions::default()) && self.step.is_none()
    }

    pub fn has_condition(&self, condition: Condition) -> bool {
        self.states.iter().any(|state| state.conditions[condition as usize] != [None; 2])
    }

    /// Everything that decides how the machine plays, as text. This is hashed into seeds, so a later key must add
    /// nothing here while it is at its default.
    pub fn definition(&self) -> String {
        let mut text = format!("start {} shared {}", self.start, self.shared);
        if let Some(step) = self.step {
            text += &format!(" step {step}");
        }
        for state in &self.states {
            let odds = [state.moves[0], state.moves[1], state.promise].into_iter().flat_map(|odds| odds.0);
            text.extend(odds.map(|odds| format!(" {odds}")));
            for (condition, role, Odds([first, second, third])) in state.conditional_moves() {
                text += &format!(" {} {role} {first} {second} {third}", condition.key());
            }
            for transition in state.next.as_flattened() {
                text += ";";
                text.extend(transition.iter().map(|(target, odds)| format!("{target}:{odds},")));
            }
        }
        text
    }
}

/// Whether a game with so many `actions` has this pair of `moves`, which is three times the attack plus the defence.
pub(crate) fn exists(moves: usize, actions: u8) -> bool {
    (moves / 3).max(moves % 3) < actions.into()
}
