//! Which states of a machine can be reached, and which are the same.

use std::collections::BTreeMap;

use super::machine::{CERTAIN, Machine, State, Transition, exists};

/// The transition to these `targets` from `state`, without the odds of staying, and with each target once.
fn transition(state: u16, targets: impl Iterator<Item = (u16, u32)>) -> Transition {
    let mut merged = BTreeMap::new();
    targets
        .filter(|&(target, odds)| target != state && odds > 0)
        .for_each(|(target, odds)| *merged.entry(target).or_insert(0) += odds);
    merged.into_iter().collect()
}

impl Machine {
    /// Whether this pair of moves can come about while a state has this role. With `slips`, it can make any move.
    pub fn can_play(&self, state: &State, role: usize, moves: usize, slips: bool) -> bool {
        exists(moves, self.actions) && (slips || state.may_choose(role, [moves / 3, moves % 3][role]))
    }

    /// The transitions of the fights that a state can have.
    fn possible(&self, state: u16, slips: bool) -> impl Iterator<Item = &Transition> {
        let state = &self.states[usize::from(state)];
        let fights = (0..18).filter(move |fight| self.can_play(state, fight / 9, fight % 9, slips));
        fights.map(|fight| &state.next[fight / 9][fight % 9])
    }

    /// The states that some foe could lead the machine to, nearest first. With `slips`, its own moves may be any.
    pub fn reachable(&self, slips: bool) -> Vec<u16> {
        let (mut found, mut is_found, mut done) = (vec![self.start], vec![false; self.states.len()], 0);
        is_found[usize::from(self.start)] = true;
        while let Some(&state) = found.get(done) {
            for &(target, odds) in self.possible(state, slips).flatten() {
                if odds > 0 && !std::mem::replace(&mut is_found[usize::from(target)], true) {
                    found.push(target);
                }
            }
            done += 1;
        }
        found
    }

    /// Whether a foe that sees the moves always knows the machine's state.
    pub fn is_in_view(&self, slips: bool) -> bool {
        let is_certain = |state: u16, own: &Transition| {
            matches!(transition(state, own.iter().copied())[..], [] | [(_, CERTAIN)])
        };
        self.reachable(slips)
            .into_iter()
            .all(|state| self.possible(state, slips).all(|own| is_certain(state, own)))
    }

    /// Keeps only the `kept` states, in order. A transition goes to its target's `stand_in`, or stays if that is gone.
    pub fn reduced(&self, kept: &[u16], stand_in: impl Fn(u16) -> u16) -> Machine {
        let mut places = vec![None; self.states.len()];
        (0..).zip(kept).for_each(|(place, &state)| places[usize::from(state)] = Some(place));
        let place = |state: u16| places[usize::from(stand_in(state))];
        let state = |(own, &old): (u16, &u16)| {
            let State { name, moves, conditions, promise, next } = &self.states[usize::from(old)];
            let moved = |old: &Transition| {
                transition(own, old.iter().filter_map(|&(target, odds)| Some((place(target)?, odds))))
            };
            State {
                name: name.clone(),
                moves: *moves,
                conditions: *conditions,
                promise: *promise,
                next: next.each_ref().map(|role| role.each_ref().map(moved)),
            }
        };
        Machine {
            states: (0..).zip(kept).map(state).collect(),
            start: place(self.start).unwrap_or(0),
            ..*self
        }
    }

    /// The smallest machine that plays as this one does, by Moore's refinement, with its states nearest first.
    pub fn minimized(&self, slips: bool) -> Machine {
        let machine = self.reduced(&self.reachable(slips), |state| state).without_impossible_rules(slips);
        // Each state's class is the first state that is like it.
        let firsts = |is_alike: &dyn Fn(usize, usize) -> bool| -> Vec<u16> {
            (0..machine.states.len())
                .map(|own| (0..own).find(|&other| is_alike(own, other)).unwrap_or(own) as u16)
                .collect()
        };
        let acts = |state: usize| {
            let State { moves, conditions, promise, .. } = &machine.states[state];
            (moves, conditions, promise)
        };
        let mut classes = firsts(&|own, other| acts(own) == acts(other));
        loop {
            let onward = |(state, class): (&State, &u16)| -> Vec<Transition> {
                let in_classes = |own: &Transition| {
                    transition(*class, own.iter().map(|&(target, odds)| (classes[usize::from(target)], odds)))
                };
                state.next.as_flattened().iter().map(in_classes).collect()
            };
            let onward: Vec<_> = machine.states.iter().zip(&classes).map(onward).collect();
            let finer = firsts(&|own, other| classes[own] == classes[other] && onward[own] == onward[other]);
            if finer == classes {
                let kept: Vec<u16> =
                    (0..).zip(&classes).filter(|(own, class)| own == *class).map(|(own, _)| own).collect();
                return machine.reduced(&kept, |state| classes[usize::from(state)]);
            }
            classes = finer;
        }
    }

    /// Gives each move that a state never makes the transitions of a move that it does make.
    fn without_impossible_rules(mut self, slips: bool) -> Machine {
        for (state, role) in (0..self.states.len()).flat_map(|state| [(state, 0), (state, 1)]) {
            let state = &mut self.states[state];
            let made = state.moves[role].0.iter().position(|&odds| odds > 0).unwrap_or(0);
            for moves in (0..9).filter(|&moves| !slips && exists(moves, self.actions)) {
                if !state.may_choose(role, [moves / 3, moves % 3][role]) {
                    state.next[role][moves] =
                        state.next[role][[3 * made + moves % 3, moves / 3 * 3 + made][role]].clone();
                }
            }
        }
        self
    }
}
