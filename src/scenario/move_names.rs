//! What a machine calls its moves and its fights: the words of the game of promises, or the actions of a `[game]`.

use std::sync::Arc;

use super::game::place_of;
use super::tree::{Label, Node, Value};
use crate::model::game::{MOVES, Move, Outcome, Payoffs};
use crate::model::matrix_game::{MOST_ACTIONS_IN_FIGHTS, MatrixGame};
use crate::model::strategy::machine::exists;

/// The keys of a promise's odds.
pub(super) const ITEMS: [&str; 3] = ["rock", "paper", "scissors"];

/// The key of each role's odds.
pub(crate) const ROLE_KEYS: [&str; 2] = ["attack", "defend"];

/// The words that limit a key of `on` to one role, where both roles have the same actions.
const ROLE_PREFIXES: [&str; 2] = ["attacking", "defending"];

#[derive(Clone, PartialEq)]
pub(crate) struct MoveNames {
    /// The actions, or None in the game of promises.
    actions: Option<Arc<[String]>>,
    /// How a fight ends for a side, by its move and its foe's.
    outcomes: [[Outcome; 3]; 3],
}

impl Default for MoveNames {
    fn default() -> MoveNames {
        MoveNames::new(None, &Payoffs::CLASSIC)
    }
}

impl MoveNames {
    pub fn new(game: Option<&MatrixGame>, points: &Payoffs) -> MoveNames {
        let outcome = |own: Move, foe: Move| match (game, points.score(own, foe)) {
            (None, _) => Outcome::of(own, foe),
            (Some(_), [own, foe]) => Outcome::by_payoffs(own.into(), foe.into()),
        };
        let outcomes = [0, 1, 2].map(|own| [0, 1, 2].map(|foe| outcome(own, foe)));
        MoveNames { actions: game.map(|game| game.actions.clone()), outcomes }
    }

    /// The names for machines that rockbluff wrote. In a `[game]`, those have no keys that depend on the payoffs.
    pub fn of_written(actions: Option<Vec<String>>) -> MoveNames {
        MoveNames { actions: actions.map(Into::into), ..MoveNames::default() }
    }

    pub fn has_game(&self) -> bool {
        self.actions.is_some()
    }

    pub fn count(&self) -> usize {
        self.actions.as_ref().map_or(3, |actions| actions.len())
    }

    /// Whether strategies can be machines, learners or code. In a larger game they are only odds of actions.
    pub fn allows_machines(&self) -> bool {
        self.count() <= MOST_ACTIONS_IN_FIGHTS
    }

    /// The moves of a `role`, which is 0 for the attacker.
    pub fn words(&self, role: usize) -> Vec<&str> {
        self.actions
            .as_ref()
            .map_or(MOVES[role].into(), |actions| actions.iter().map(String::as_str).collect())
    }

    /// How a fight ends for the side that makes the first of the two moves.
    pub fn outcome(&self, [own, foe]: [Move; 2]) -> Outcome {
        self.outcomes[usize::from(own)][usize::from(foe)]
    }

    /// The keys of `on` that fit a `fight`, which indexes a state's flattened transitions. The most specific is
    /// first, and the last two are the outcome and `else`. A fight that the game lacks has none.
    pub fn fitting_keys(&self, fight: usize) -> Vec<String> {
        if !exists(fight % 9, self.count() as u8) {
            return Vec::new();
        }
        let (role, played) = (fight / 9, [fight / 3 % 3, fight % 3]);
        let (own, foe) = (played[role], played[1 - role]);
        let foe_move = self.words(1 - role)[foe];
        let mut keys = Vec::new();
        for key in [format!("{}/{foe_move}", self.words(role)[own]), foe_move.into()] {
            keys.extend(self.has_game().then(|| format!("{}:{key}", ROLE_PREFIXES[role])));
            keys.push(key);
        }
        keys.extend([self.outcomes[own][foe].name().into(), "else".into()]);
        keys
    }
}

/// A built-in machine's declaration in the words of a game with these `actions`, or None if it needs more of them.
pub(super) fn in_actions(declaration: &Node, actions: &[impl AsRef<str>]) -> Option<Node> {
    let action = |word: &str| match MOVES.iter().find_map(|words| place_of(word, words)) {
        Some(place) => actions.get(place).map(|action| action.as_ref().to_owned()),
        None => Some(word.to_owned()),
    };
    let key = declaration.label.folded.as_str();
    let mut translated = declaration.clone();
    match &*declaration.value {
        Value::Text(word) if ROLE_KEYS.contains(&key) => translated.value = Value::Text(action(word)?).into(),
        Value::Table(entries) => {
            translated.rework(|_| None);
            for entry in entries {
                match (key, entry.label.folded.as_str()) {
                    ("attack" | "defend" | "on", words) => {
                        let actions = words.split('/').map(action).collect::<Option<Vec<_>>>()?.join("/");
                        translated.insert(&Node {
                            label: Label::new(&declaration.label.key, &actions),
                            ..entry.clone()
                        })
                    }
                    // A description speaks of the game of promises, and only code in a game of three sees a promise.
                    (_, "description") => {}
                    (_, "promise") if actions.len() != 3 => {}
                    _ => translated.insert(&in_actions(entry, actions)?),
                }
            }
        }
        _ => {}
    }
    Some(translated)
}
