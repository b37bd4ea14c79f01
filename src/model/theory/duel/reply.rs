//! The best reply to a machine, by backward induction over its states.
//!
//! The reply keeps a belief: the chances of the foe's states, given the moves so far. Where the foe's transitions are
//! certain, each belief is one state, and the reply is the best there is but for the end of the duel.

use super::ExactDuel;
use super::chain::RoleState;
use crate::error::{Cancel, Result};
use crate::model::game::Move;
use crate::model::strategy::machine::{CERTAIN, Condition, Machine, Odds, State};
use crate::model::trust::settings::Detection;

/// Replies to a hidden state are tried with each of these numbers of beliefs.
const BELIEFS: [usize; 3] = [4, 8, 24];

/// Beliefs that differ by less than this in all are taken for one.
const SAME_BELIEF: f64 = 0.05;

/// What each move is worth beside the others, by the foe's state: for an attacker, a defender without a warning, and one
/// with a warning. A defender's are weighted by the chance of being in that position.
type Worth = [Vec<[f64; 3]>; 3];

pub(crate) struct Replies {
    /// The most points a fight that can be expected with the foe's state in view.
    pub bound: f64,
    /// Machines to choose from. A machine does not know when the duel ends, and some suit its length better.
    pub machines: Vec<Machine>,
}

struct Foe<'a> {
    machine: &'a Machine,
    /// The foe's states, by its role.
    parts: [Vec<RoleState>; 2],
    detection: Detection,
}

/// The place of a fight among a state's transitions, from the replier's role and move and the foe's move.
fn moves_of(role: usize, own: usize, foe: usize) -> usize {
    if role == 0 { 3 * own + foe } else { 3 * foe + own }
}

impl ExactDuel {
    /// Finds replies to `machine`. The work grows with the number of fights.
    pub fn replies(&self, machine: &Machine, cancel: &Cancel) -> Result<Replies> {
        let (foe, states) = (
            Foe {
                machine,
                parts: RoleState::all_of(machine, self.noise, self.detection),
                detection: self.detection,
            },
            machine.states.len(),
        );
        let nothing = || [0, 1, 2].map(|_| vec![[0.0; 3]; states]);
        // By the replier's next role and the foe's state: the points that are left to make.
        let mut left = [vec![0.0; states], vec![0.0; states]];
        // The worths with the whole duel ahead, and summed over its first half and over all of it to even out cycles.
        let mut worths: [Worth; 3] = [nothing(), nothing(), nothing()];
        for ahead in 1..=self.fights {
            cancel.check()?;
            let attacking = foe.parts[1].iter().map(|part| self.worth_of_attacks(part, &left[1])).collect();
            let [calm, warned] = [0, 1].map(|warned| {
                foe.parts[0].iter().map(|part| self.worth(part, warned, 1, &left[0])).collect()
            });
            let now: Worth = [attacking, calm, warned];
            let best: [Vec<f64>; 3] =
                now.each_ref().map(|own| own.iter().map(|own| own[0].max(own[1]).max(own[2])).collect());
            for sums in &mut worths[if 2 * ahead > self.fights { 1 } else { 2 }..] {
                let each = sums.iter_mut().flatten().zip(now.iter().flatten().zip(best.iter().flatten()));
                each.for_each(|(sums, (now, best))| {
                    sums.iter_mut().zip(now).for_each(|(sum, own)| *sum += own - best)
                });
            }
            let [attacking, calm, warned] = best;
            left = [attacking, calm.iter().zip(warned).map(|(calm, warned)| calm + warned).collect()];
            worths[0] = now;
        }
        let sizes: &[usize] =
            if machine.is_in_view(self.noise > 0.0) { &[Machine::MOST_STATES] } else { &BELIEFS };
        let start = usize::from(machine.start);
        let machines = worths
            .iter()
            .flat_map(|worth| sizes.iter().map(|&most| foe.reply(worth, most, self.noise > 0.0)));
        Ok(Replies {
            bound: (left[0][start] + left[1][start]) / (2.0 * f64::from(self.fights)),
            machines: machines.collect(),
        })
    }

    /// What each attack brings, with the chance that it warns the foe.
    fn worth_of_attacks(&self, part: &RoleState, after: &[f64]) -> [f64; 3] {
        let calm = self.worth(part, 0, 0, after);
        if part.moves[0] == part.moves[1] {
            return calm;
        }
        let warned = self.worth(part, 1, 0, after);
        [0, 1, 2].map(|own| calm[own] + self.detection.chance(own) * (warned[own] - calm[own]))
    }

    /// What each move that the replier means to make brings, now and in the fights `after`. `warned` is 0 or 1.
    fn worth(&self, part: &RoleState, warned: usize, role: usize, after: &[f64]) -> [f64; 3] {
        let chances = part.moves[warned];
        let played = [0, 1, 2].map(|own| {
            let each = (0..3).filter(|&foe| chances[foe] > 0.0).map(|foe| {
                let moves = moves_of(role, own, foe);
                let units = self.points.score(moves as Move / 3, moves as Move % 3)[role];
                let later: f64 = part.next[moves].iter().map(|&(state, chance)| chance * after[state]).sum();
                chances[foe] * (self.points.to_points(units.into()) + later)
            });
            each.sum::<f64>()
        });
        let meant = |own: usize, slipped: f64| (1.0 - self.noise) * played[own] + slipped;
        match self.points.actions {
            // The third repeats the second, and so is never better.
            2 => [0, 1, 1].map(|own| meant(own, self.noise * played[1 - own])),
            _ => [0, 1, 2]
                .map(|own| meant(own, self.noise / 2.0 * (played[(own + 1) % 3] + played[(own + 2) % 3]))),
        }
    }
}

impl Foe<'_> {
    /// The belief after a fight, unless the foe could not have made that move. The replier had `meant` to make a move.
    fn updated(&self, belief: &[f64], role: usize, [meant, own, foe]: [usize; 3]) -> Option<Vec<f64>> {
        let likelihood = |&RoleState { moves: [calm, warned], .. }: &RoleState| match role {
            0 => calm[foe] + self.detection.chance(meant) * (warned[foe] - calm[foe]),
            _ => calm[foe] + warned[foe],
        };
        let mut after = vec![0.0; belief.len()];
        for (chance, part) in belief.iter().zip(&self.parts[1 - role]).filter(|(chance, _)| **chance > 0.0) {
            part.next[moves_of(role, own, foe)]
                .iter()
                .for_each(|&(state, onward)| after[state] += chance * likelihood(part) * onward);
        }
        let total: f64 = after.iter().sum();
        (total > 0.0).then(|| after.into_iter().map(|chance| chance / total).collect())
    }

    /// A machine with a state for each of at most so many beliefs, which makes the move that is worth most on average.
    fn reply(&self, worth: &Worth, most: usize, slips: bool) -> Machine {
        let first =
            (0..self.machine.states.len()).map(|state| f64::from(state == usize::from(self.machine.start)));
        let (mut beliefs, mut states): (Vec<Vec<f64>>, Vec<State>) = (vec![first.collect()], Vec::new());
        while let Some(belief) = beliefs.get(states.len()).cloned() {
            let best = |role: usize| {
                let mean = |own: usize| {
                    belief.iter().zip(&worth[role]).map(|(chance, worth)| chance * worth[own]).sum::<f64>()
                };
                (1..3).fold(0, |best, own| if mean(own) > mean(best) { own } else { best })
            };
            let (chosen, likeliest) =
                ([best(0), best(1)], (0..belief.len()).max_by(|&a, &b| belief[a].total_cmp(&belief[b])));
            let name = self.machine.states[likeliest.unwrap_or(0)].name.clone();
            let (mut state, if_warned) = (State::new(&name, chosen.map(Odds::only)), best(2));
            let heeds_warnings = self.detection.can_warn() && if_warned != chosen[1];
            state.conditions[Condition::Warned as usize][1] = heeds_warnings.then_some(Odds::only(if_warned));
            // The moves that it means to make come first, so that their beliefs are the ones to get a state.
            for (slip, role, foe) in (0..if slips || heeds_warnings { 18 } else { 6 })
                .map(|fight| (fight / 6, fight / 3 % 2, fight % 3))
            {
                let own = (chosen[role] + slip) % 3;
                if own >= self.machine.actions.into() || !(slips || state.may_choose(role, own)) {
                    continue;
                }
                let Some(after) = self.updated(&belief, role, [chosen[role], own, foe]) else { continue };
                let distances = beliefs
                    .iter()
                    .map(|known| known.iter().zip(&after).map(|(a, b)| (a - b).abs()).sum::<f64>());
                let (mut target, distance) =
                    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                if distance > SAME_BELIEF && beliefs.len() < most {
                    target = beliefs.len();
                    beliefs.push(after);
                }
                state.next[role][moves_of(role, own, foe)] = vec![(target as u16, CERTAIN)];
            }
            states.push(state);
        }
        Machine { states, start: 0, shared: false, step: None, actions: self.machine.actions }
            .minimized(slips)
    }
}
