//! The built-in strategies that a machine cannot express.

use rustc_hash::FxHashMap;

use super::custom::{Agent, Name, Report, Setting, Strategy};
use crate::game::{Attack, Item, Move, Points};
use crate::random::Dice;

/// How a learner turns experience into a move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// Fictitious play: the move that would have earned most so far.
    BestReply,
    /// Hart and Mas-Colell: each move in proportion to how much more it would have earned.
    RegretMatching,
}

/// A learning rule, and whether it keeps its foes apart.
#[derive(Clone, Copy)]
pub(crate) struct Learning {
    rule: Rule,
    per_foe: bool,
}

/// Name, description and rule of each learner.
pub(crate) const LEARNERS: [(&str, &str, Learning); 4] = [
    (
        "best-reply",
        "Starts honest, then plays the best reply to the moves it has seen from this foe",
        Learning { rule: Rule::BestReply, per_foe: true },
    ),
    (
        "crowd-reader",
        "Starts honest, then plays the best reply to the moves it has seen from everyone",
        Learning { rule: Rule::BestReply, per_foe: false },
    ),
    (
        "regret-matcher",
        "Starts honest, then picks moves by how much it regrets not playing them against this foe",
        Learning { rule: Rule::RegretMatching, per_foe: true },
    ),
    (
        "crowd-regret",
        "Starts honest, then picks moves by how much it regrets not playing them against everyone",
        Learning { rule: Rule::RegretMatching, per_foe: false },
    ),
];

impl Strategy for Learning {
    fn agent(&self, setting: &Setting) -> Box<dyn Agent> {
        let (learning, points) = (*self, setting.points);
        Box::new(Learner { learning, points, crowd: Regrets::default(), foes: FxHashMap::default() })
    }
}

/// By role and move: how much more it would have earned than what was played. The greatest regret
/// belongs to the best reply to the foe's frequencies, so both rules need only this.
type Regrets = [[i64; 3]; 2];

struct Learner {
    learning: Learning,
    points: Points,
    crowd: Regrets,
    foes: FxHashMap<Name, Regrets>,
}

impl Learner {
    fn choose(&self, foe: Name, role: usize, dice: &mut Dice) -> Move {
        let known = if self.learning.per_foe { self.foes.get(&foe) } else { Some(&self.crowd) };
        let Some(regrets) = known.map(|regrets| regrets[role]) else { return 0 };
        // Of equals the first, so honesty wins a tie.
        let best = (1..3).fold(0, |best, other| if regrets[other] > regrets[best] { other } else { best });
        if self.learning.rule == Rule::BestReply || regrets[best] <= 0 {
            return best as Move;
        }
        let [first, second, third] = regrets.map(|regret| regret.max(0) as f64);
        let roll = dice.fraction() * (first + second + third);
        Move::from(roll >= first) + Move::from(roll >= first + second)
    }
}

impl Agent for Learner {
    fn attack(&mut self, foe: Name, dice: &mut Dice) -> Attack {
        let promise = dice.item();
        Attack { item: promise.after(self.choose(foe, 0, dice)), promise }
    }

    fn defend(&mut self, foe: Name, promise: Item, dice: &mut Dice) -> Item {
        promise.after(self.choose(foe, 1, dice))
    }

    fn results(&mut self, report: &Report) {
        let regrets =
            if self.learning.per_foe { self.foes.entry(report.foe).or_default() } else { &mut self.crowd };
        let (role, foe_move) = (usize::from(!report.attacked), report.foe_item.relative_to(report.promise));
        for (a_move, regret) in (0..).zip(&mut regrets[role]) {
            let moves = if report.attacked { [a_move, foe_move] } else { [foe_move, a_move] };
            let forgone = self.points.score(moves[0], moves[1])[role] - report.point_change;
            *regret = regret.saturating_add(forgone.into());
        }
    }
}
