//! A symmetric game with named actions, and what strategies without memory earn in it.

use std::sync::Arc;

use super::game::{Outcome, Payoffs};

/// The most actions that the engine of fights can play. A larger game needs a standard process.
pub(crate) const MOST_ACTIONS_IN_FIGHTS: usize = 3;

pub(crate) struct MatrixGame {
    pub actions: Arc<[String]>,
    /// What the row's action earns against the column's.
    pub payoffs: Vec<Vec<f64>>,
    /// A hash of the payoffs, which stands for them where they are too many to list.
    pub digest: String,
    /// By action: what it earns from all actions together, and what they all earn from it.
    totals: Vec<[f64; 2]>,
}

/// A strategy of one state in a game of many actions: the actions that it plays with their chances, by role.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MixedStrategy {
    pub odds: [Vec<(usize, f64)>; 2],
    /// The odds as a defender that is warned, if those are others.
    pub if_warned: Option<Vec<(usize, f64)>>,
}

impl MatrixGame {
    pub fn new(actions: Arc<[String]>, payoffs: Vec<Vec<f64>>) -> MatrixGame {
        let bytes: Vec<u8> = payoffs.iter().flatten().flat_map(|payoff| payoff.to_le_bytes()).collect();
        let totals =
            |action: usize| [payoffs[action].iter().sum(), payoffs.iter().map(|row| row[action]).sum()];
        let totals = (0..actions.len()).map(totals).collect();
        MatrixGame { actions, payoffs, digest: blake3::hash(&bytes).to_hex()[..16].into(), totals }
    }

    pub fn is_played_in_fights(&self) -> bool {
        self.actions.len() <= MOST_ACTIONS_IN_FIGHTS
    }

    /// The table for fights. A game that has none gets a table of zeros.
    pub fn points(&self) -> Payoffs {
        if self.is_played_in_fights() { Payoffs::of_game(&self.payoffs) } else { Payoffs::whole([[0; 2]; 6]) }
    }

    /// The mean payoff of `own` against `foe`, over both roles. `warning` gives the chance of one after each action.
    pub fn expected(
        &self,
        [own, foe]: [&MixedStrategy; 2],
        noise: f64,
        warning: impl Fn(usize) -> f64,
    ) -> f64 {
        let in_role = |role: usize| {
            let [attacker, defender] = if role == 0 { [own, foe] } else { [foe, own] };
            let earned = |attack: &[(usize, f64)], defence: &[(usize, f64)]| match role {
                0 => self.earned(attack, defence, noise),
                _ => self.earned(defence, attack, noise),
            };
            let Some(if_warned) = &defender.if_warned else {
                return earned(&attacker.odds[0], &defender.odds[1]);
            };
            let of_action = |&(action, chance): &(usize, f64)| {
                let [calm, warned] =
                    [&defender.odds[1], if_warned].map(|defence| earned(&[(action, 1.0)], defence));
                chance * (calm + warning(action) * (warned - calm))
            };
            attacker.odds[0].iter().map(of_action).sum()
        };
        (in_role(0) + in_role(1)) / 2.0
    }

    /// What the odds `own` earn against the odds `foe`.
    fn earned(&self, own: &[(usize, f64)], foe: &[(usize, f64)], noise: f64) -> f64 {
        // With noise, an action that is chosen with the chance p is played with the chance `kept` × p + `slip`.
        let slip = noise / (self.actions.len() - 1) as f64;
        let kept = 1.0 - noise - slip;
        let mean = |odds: &[(usize, f64)], payoff: &dyn Fn(usize) -> f64| -> f64 {
            odds.iter().map(|&(action, chance)| chance * payoff(action)).sum()
        };
        let chosen = mean(own, &|row| mean(foe, &|column| self.payoffs[row][column]));
        let one_slips = mean(own, &|row| self.totals[row][0]) + mean(foe, &|column| self.totals[column][1]);
        let both_slip: f64 = self.totals.iter().map(|[earned, _]| earned).sum();
        kept * kept * chosen + kept * slip * one_slips + slip * slip * both_slip
    }
}

impl Outcome {
    /// The outcome of a fight in a game with named actions, where the side that earns more has won.
    pub(crate) fn by_payoffs(own: f64, foe: f64) -> Outcome {
        match own - foe {
            lead if lead > 0.0 => Outcome::Won,
            lead if lead < 0.0 => Outcome::Lost,
            _ => Outcome::Tied,
        }
    }
}
