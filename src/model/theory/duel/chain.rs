//! The Markov chain of two machines' states in a duel.

use crate::model::game::{Move, Payoffs};
use crate::model::strategy::machine::{CERTAIN, Machine, Odds, State, Transition};
use crate::model::trust::settings::Detection;
use crate::model::trust::signals::Cues;

/// A chance below this is dropped. All of them together could not show in a billion fights.
pub(super) const NEGLIGIBLE: f64 = 1e-40;

/// The points of the opener and of the other side.
pub(super) type DuelPoints = [f64; 2];

pub(super) fn plus(sum: DuelPoints, more: DuelPoints, times: f64) -> DuelPoints {
    [sum[0] + more[0] * times, sum[1] + more[1] * times]
}

/// The chances of pairs of states, with a list of those that have any, so that few pairs cost little.
#[derive(Clone)]
pub(super) struct Distribution {
    pub chances: Vec<f64>,
    pub support: Vec<u32>,
}

impl Distribution {
    fn new(pairs: usize) -> Distribution {
        Distribution { chances: vec![0.0; pairs], support: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, pair: usize, chance: f64) {
        if self.chances[pair] == 0.0 {
            if chance < NEGLIGIBLE {
                return;
            }
            self.support.push(pair as u32);
        }
        self.chances[pair] += chance;
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.support.drain(..).map(|pair| (pair as usize, std::mem::take(&mut self.chances[pair as usize])))
    }

    /// The sum of the differences between two distributions' chances.
    pub fn distance(&self, other: &Distribution) -> f64 {
        // What one has too much of, the other lacks.
        let excess = |&pair: &u32| (self.chances[pair as usize] - other.chances[pair as usize]).max(0.0);
        2.0 * self.support.iter().map(excess).sum::<f64>()
    }
}

/// A state in one role.
pub(super) struct RoleState {
    /// The chances of the state's moves as they are played, after noise: without a warning, and with one. An attacker
    /// has the chance of the warning and the move together, and a defender that of the move given the warning.
    pub moves: [[f64; 3]; 2],
    /// By three times the attack plus the defence, the next states and their chances.
    pub next: [Vec<(usize, f64)>; 9],
}

impl RoleState {
    /// All of a machine's states, by role and state.
    pub fn all_of(machine: &Machine, noise: f64, detection: Detection) -> [Vec<RoleState>; 2] {
        let played = |odds: Odds| odds.played(machine.actions, noise);
        let moves = |state: &State, role: usize| match role {
            0 if !detection.can_warn() => [played(state.moves[0]), [0.0; 3]],
            0 => [false, true].map(|warned| {
                let of_choice = |chosen: usize, own: usize| {
                    let signal =
                        if warned { detection.chance(chosen) } else { 1.0 - detection.chance(chosen) };
                    f64::from(state.moves[0].0[chosen]) / f64::from(CERTAIN)
                        * signal
                        * played(Odds::only(chosen))[own]
                };
                [0, 1, 2].map(|own| (0..3).map(|chosen| of_choice(chosen, own)).sum())
            }),
            _ => [false, true].map(|warned| played(state.odds(1, Cues { warned, ..Cues::default() }))),
        };
        let states = || machine.states.iter().enumerate();
        [0, 1].map(|role| {
            states().map(|(at, state)| RoleState::new(at, moves(state, role), &state.next[role])).collect()
        })
    }

    fn new(state: usize, moves: [[f64; 3]; 2], next: &[Transition; 9]) -> RoleState {
        let chance = |odds: u32| f64::from(odds) / f64::from(CERTAIN);
        let targets = |transition: &Transition| {
            let stays = CERTAIN - transition.iter().map(|(_, odds)| odds).sum::<u32>();
            let all = transition.iter().map(|&(target, odds)| (target.into(), odds)).chain([(state, stays)]);
            all.filter(|(_, odds)| *odds > 0).map(|(target, odds)| (target, chance(odds))).collect()
        };
        RoleState { moves, next: next.each_ref().map(targets) }
    }
}

pub(super) struct Chain {
    /// The states by side, 0 for the opener, then by role and state.
    parts: [[Vec<RoleState>; 2]; 2],
    /// By side, what its state is multiplied by in the number of a pair.
    strides: [usize; 2],
    /// The attacker's and the defender's points, by pair of moves.
    gains: [[f64; 2]; 9],
    can_warn: bool,
    pub start: usize,
    pub now: Distribution,
    next: Distribution,
    /// By pair of moves, the pairs in which only the attacker has moved on yet.
    halfway: [Distribution; 9],
    /// Roughly the additions made so far.
    pub work: u64,
}

impl Chain {
    /// The chain of a duel that the first machine opens.
    pub fn new(machines: [&Machine; 2], points: &Payoffs, noise: f64, detection: Detection) -> Chain {
        let gains = |moves: usize| points.score(moves as Move / 3, moves as Move % 3);
        let [first, second] = machines.map(|machine| machine.states.len());
        let mut chain = Chain {
            parts: machines.map(|machine| RoleState::all_of(machine, noise, detection)),
            can_warn: detection.can_warn(),
            strides: [second, 1],
            gains: std::array::from_fn(|moves| gains(moves).map(|units| points.to_points(units.into()))),
            start: usize::from(machines[0].start) * second + usize::from(machines[1].start),
            now: Distribution::new(first * second),
            next: Distribution::new(first * second),
            halfway: std::array::from_fn(|_| Distribution::new(first * second)),
            work: 0,
        };
        chain.now.add(chain.start, 1.0);
        chain
    }

    /// Moves on by a fight in which this side attacks. Returns each side's expected points in it.
    pub fn fight(&mut self, attacker: usize) -> DuelPoints {
        let (attacks, defences) = (&self.parts[attacker][0], &self.parts[1 - attacker][1]);
        let (own_stride, foe_stride) = (self.strides[attacker], self.strides[1 - attacker]);
        let states = |pair: usize| {
            let both = [pair / self.strides[0], pair % self.strides[0]];
            (both[attacker], both[1 - attacker])
        };
        // Rounding would otherwise let the total drift from 1.
        let total: f64 = self.now.support.iter().map(|&pair| self.now.chances[pair as usize]).sum();
        let mut played = [0.0; 9];
        for (pair, chance) in self.now.drain() {
            let ((own, foe), chance) = (states(pair), chance / total);
            let (attack, defence) = (&attacks[own], &defences[foe]);
            self.work += 9;
            for (moves, played) in played.iter_mut().enumerate() {
                let given = |warned: usize| {
                    chance * attack.moves[warned][moves / 3] * defence.moves[warned][moves % 3]
                };
                let chance = if self.can_warn { given(0) + given(1) } else { given(0) };
                if chance == 0.0 {
                    continue;
                }
                *played += chance;
                // Where both may go many ways, one at a time costs their sum and not their product.
                let (to, foe) = match defence.next[moves][..] {
                    [(only, _)] => (&mut self.next, only),
                    _ => (&mut self.halfway[moves], foe),
                };
                for &(own, odds) in &attack.next[moves] {
                    to.add(own * own_stride + foe * foe_stride, chance * odds);
                }
                self.work += attack.next[moves].len() as u64 - 1;
            }
        }
        for (moves, halfway) in self.halfway.iter_mut().enumerate() {
            for (pair, chance) in halfway.drain() {
                let (own, foe) = states(pair);
                for &(foe, odds) in &defences[foe].next[moves] {
                    self.next.add(own * own_stride + foe * foe_stride, chance * odds);
                }
                self.work += defences[foe].next[moves].len() as u64;
            }
        }
        std::mem::swap(&mut self.now, &mut self.next);
        [attacker, 1 - attacker]
            .map(|role| played.iter().zip(&self.gains).map(|(chance, gains)| chance * gains[role]).sum())
    }

    /// Moves on by an exchange: two fights, of which the opener attacks in the first.
    pub fn exchange(&mut self) -> DuelPoints {
        plus(self.fight(0), self.fight(1), 1.0)
    }

    pub fn restart_from(&mut self, pair: usize) {
        self.now.drain().for_each(drop);
        self.now.add(pair, 1.0);
    }
}
