//! A strategy as data: states with odds of moves, and transitions between them.

use crate::model::game::Move;

/// Certainty. Odds are whole billionths, so that decimals are exact and sums do not drift.
pub(crate) const CERTAIN: u32 = 1_000_000_000;

/// The odds of three moves, or of three items. They add up to [`CERTAIN`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub name: String,
    /// The odds of the moves as attacker and as defender.
    pub moves: [Odds; 2],
    pub promise: Odds,
    /// The transitions by role, and then by three times the attack plus the defence.
    pub next: [[Transition; 9]; 2],
}

#[derive(Clone, Debug, PartialEq)]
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
        let state =
            State { name: state_name.into(), moves, promise: Odds::UNIFORM, next: Default::default() };
        Machine { states: vec![state], start: 0, shared: false, step: None, actions }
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
