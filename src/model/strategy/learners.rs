//! The built-in strategies that a machine cannot express.

use std::sync::LazyLock;

use super::machine::{CERTAIN, Machine, Odds, State};
use crate::model::engine::Rules;
use crate::model::game::Move;
use crate::model::random::Dice;

/// How a learner turns experience into a move.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum LearningRule {
    /// Fictitious play: the move that would have earned most so far.
    BestReply,
    /// Hart and Mas-Colell: each move in proportion to how much more it would have earned.
    RegretMatching,
}

/// A learning rule, and whether it keeps its foes apart.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Learning {
    pub(super) rule: LearningRule,
    pub(super) per_foe: bool,
}

/// Name, description and rule of each learner.
pub(crate) const LEARNERS: [(&str, &str, Learning); 4] = [
    (
        "best-reply",
        "Starts honest, then plays the best reply to the moves it has seen from this foe",
        Learning { rule: LearningRule::BestReply, per_foe: true },
    ),
    (
        "crowd-reader",
        "Starts honest, then plays the best reply to the moves it has seen from everyone",
        Learning { rule: LearningRule::BestReply, per_foe: false },
    ),
    (
        "regret-matcher",
        "Starts honest, then picks moves by how much it regrets not playing them against this foe",
        Learning { rule: LearningRule::RegretMatching, per_foe: true },
    ),
    (
        "crowd-regret",
        "Starts honest, then picks moves by how much it regrets not playing them against everyone",
        Learning { rule: LearningRule::RegretMatching, per_foe: false },
    ),
];

/// By role and move: how much more the move would have earned than what was played. The greatest regret
/// belongs to the best reply to the foe's frequencies, so both rules need only this.
pub(super) type Regrets = [[i64; 3]; 2];

/// The state of [`ACQUAINTANCE`] after a second fight.
pub(super) const MET_OFTEN: usize = 19;

/// What a learner knows of one foe. In a crowd most foes are met once, and that fight is kept as a state of this
/// machine, in a quarter of the room of its regrets.
static ACQUAINTANCE: LazyLock<Machine> = LazyLock::new(|| {
    let state = |index: usize| {
        let next = |role, moves| if index == 0 { after_one_fight(role, moves) } else { MET_OFTEN };
        let next = [0, 1].map(|role| std::array::from_fn(|moves| vec![(next(role, moves) as u16, CERTAIN)]));
        State { next, ..State::new("", [Odds::FIRST; 2]) }
    };
    Machine { states: (0..=MET_OFTEN).map(state).collect(), start: 0, shared: false, step: None, actions: 3 }
});

#[inline(always)]
pub(super) fn after_one_fight(role: usize, moves: usize) -> usize {
    1 + 9 * role + moves
}

/// The regrets in each state of [`ACQUAINTANCE`] but the last. With 32 places, none needs a bounds check.
pub(super) fn first_regrets(rules: &Rules) -> [Regrets; 32] {
    let mut regrets = [Regrets::default(); 32];
    for (role, moves) in (0..2).flat_map(|role| (0..9).map(move |moves| (role, moves))) {
        let played = [moves / 3, moves % 3];
        let gain = |own: Move| {
            let [attack, defence] = if role == 0 { [own, played[1]] } else { [played[0], own] };
            rules.gains(attack, defence)[role]
        };
        let [first, second, third] = [0, 1, 2].map(|own| gain(own) - gain(played[role]));
        // A move that does not exist has the least regret and none above 0, so it is never chosen.
        let third = if rules.points.actions == 2 { first.min(second) } else { third };
        regrets[after_one_fight(role, moves.into())][role] = [first, second, third];
    }
    regrets
}

impl Learning {
    /// The machine that tracks the learner's acquaintance with each foe, if it keeps its foes apart.
    pub fn acquaintance(self) -> Option<&'static Machine> {
        self.per_foe.then(|| &*ACQUAINTANCE)
    }
}

/// A strategy's [`LearningRule`], or that it has none, in the form that takes the fewest branches to apply.
pub(super) struct Chooser {
    pub is_learner: bool,
    /// The regret above which choosing a move takes a draw.
    draws_above: i64,
}

impl Chooser {
    pub fn new(rule: Option<LearningRule>) -> Chooser {
        let draws_above = if rule == Some(LearningRule::RegretMatching) { 0 } else { i64::MAX };
        Chooser { is_learner: rule.is_some(), draws_above }
    }

    /// The move of a learner with these regrets. A machine has already chosen `otherwise`.
    #[inline(always)]
    pub fn choose(&self, [first, second, third]: [i64; 3], otherwise: Move, dice: &mut Dice) -> Move {
        if first.max(second).max(third) > self.draws_above {
            let [first, second, third] = [first.max(0) as f64, second.max(0) as f64, third.max(0) as f64];
            let roll = dice.fraction() * (first + second + third);
            return Move::from(roll >= first) + Move::from(roll >= first + second);
        }
        // The first of equal moves is chosen, so honesty wins a tie.
        let best = Move::from(second > first).max(2 * Move::from(third > first.max(second)));
        std::hint::select_unpredictable(self.is_learner, best, otherwise)
    }
}
