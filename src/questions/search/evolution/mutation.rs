//! Small changes to a machine.

use crate::model::random::Dice;
use crate::model::strategy::machine::{CERTAIN, Condition, Machine, Odds, State, exists};

/// What candidates may differ in.
#[derive(Clone, Copy)]
pub(crate) struct Freedom {
    pub most_states: usize,
    /// The number of moves that the game has.
    pub actions: u8,
    /// Whether there is noise.
    pub slips: bool,
    /// Whether a candidate meets more than one foe, so that shared memory makes a difference.
    pub memory: bool,
    /// Whether a foe may look at the promised item itself.
    pub promise: bool,
    /// Whether defenders are warned, and whether agents have standings.
    pub warnings: bool,
    pub standings: bool,
}

fn below(bound: usize, dice: &mut Dice) -> usize {
    dice.below(bound as u32) as usize
}

fn random_moves(actions: u8, dice: &mut Dice) -> [Odds; 2] {
    // The same move in both roles makes a consistent character, such as a lucifer.
    let attack = below(actions.into(), dice);
    [attack, if below(2, dice) == 0 { attack } else { below(actions.into(), dice) }].map(Odds::only)
}

/// Makes some of a state's fights lead to `target`: mostly those with one move of the foe, in one role or both.
fn redirect(state: &mut State, target: usize, Freedom { slips, actions, .. }: Freedom, dice: &mut Dice) {
    let (chosen_role, chosen_foe, chosen_own, kind) =
        (below(2, dice), below(actions.into(), dice), below(actions.into(), dice), below(12, dice));
    for (role, moves) in (0..18).map(|fight| (fight / 9, fight % 9)) {
        let [own, foe] = if role == 0 { [moves / 3, moves % 3] } else { [moves % 3, moves / 3] };
        let is_chosen = match kind {
            0 => true,
            1 => role == chosen_role,
            2 => foe != chosen_foe,
            3 if slips => own == chosen_own && foe == chosen_foe,
            3..=6 => foe == chosen_foe,
            _ => foe == chosen_foe && role == chosen_role,
        };
        if is_chosen && exists(moves, actions) {
            state.next[role][moves] = vec![(target as u16, CERTAIN)];
        }
    }
}

impl Freedom {
    pub(super) fn has(self, condition: Condition) -> bool {
        if condition == Condition::Warned { self.warnings } else { self.standings }
    }

    /// The conditions that can apply, each with a role.
    pub(super) fn conditions(self) -> Vec<(Condition, usize)> {
        let roles = |own: Condition| (usize::from(own == Condition::Warned)..2).map(move |role| (own, role));
        Condition::ALL.into_iter().filter(|own| self.has(*own)).flat_map(roles).collect()
    }

    /// Gives a state another move on some condition, or takes that condition away.
    fn change_condition(self, state: &mut State, dice: &mut Dice) {
        let conditions = self.conditions();
        let (condition, role) = conditions[below(conditions.len(), dice)];
        let odds = (below(4, dice) > 0).then(|| Odds::only(below(self.actions.into(), dice)));
        state.conditions[condition as usize][role] = odds;
        if condition != Condition::Warned && below(2, dice) == 0 {
            state.conditions[condition as usize][1 - role] = odds;
        }
    }

    pub(super) fn random(self, dice: &mut Dice) -> Machine {
        let count = 1 + below(self.most_states.min(4), dice);
        let state = |_| {
            let mut state = State::new("", random_moves(self.actions, dice));
            if (self.warnings || self.standings) && below(2, dice) == 0 {
                self.change_condition(&mut state, dice);
            }
            (0..3).for_each(|_| redirect(&mut state, below(count, dice), self, dice));
            state
        };
        Machine {
            states: (0..count).map(state).collect(),
            start: 0,
            shared: false,
            step: None,
            actions: self.actions,
        }
        .minimized(self.slips)
    }

    /// The parent with one change or a few, since a new state seldom pays until it is wired in.
    pub(super) fn offspring(self, parent: &Machine, dice: &mut Dice) -> Machine {
        let (mut machine, mut focus) = (parent.clone(), below(parent.states.len(), dice));
        loop {
            focus = self.change(&mut machine, focus, dice);
            match below(4, dice) {
                0 => focus = below(machine.states.len(), dice),
                1 => {}
                _ => return machine.minimized(self.slips),
            }
        }
    }

    /// `first`, with some fights that lead into `second`. Returns None if the result has too many states.
    pub(super) fn joined(self, first: &Machine, second: &Machine, dice: &mut Dice) -> Option<Machine> {
        let (mut machine, offset) = (first.clone(), first.states.len());
        machine.states.extend(second.states.iter().cloned());
        let added =
            machine.states[offset..].iter_mut().flat_map(|state| state.next.as_flattened_mut()).flatten();
        added.for_each(|(target, _)| *target += offset as u16);
        let target = offset + below(second.states.len(), dice);
        redirect(&mut machine.states[below(offset, dice)], target, self, dice);
        Some(machine.minimized(self.slips)).filter(|machine| machine.states.len() <= self.most_states)
    }

    /// Makes one change, and returns the state that a further change would best go to.
    fn change(self, machine: &mut Machine, focus: usize, dice: &mut Dice) -> usize {
        let kinds = if self.warnings || self.standings { 56 } else { 40 };
        let (count, kind) = (machine.states.len(), below(kinds, dice));
        let state = &mut machine.states[focus];
        match kind {
            0 if self.memory => machine.shared ^= true,
            1 if self.promise => state.promise = [Odds::UNIFORM, Odds::only(below(3, dice))][below(2, dice)],
            2 => state.moves[below(2, dice)] = Odds::uniform(self.actions),
            3 => machine.start = focus as u16,
            4..=9 => state.moves[below(2, dice)] = Odds::only(below(self.actions.into(), dice)),
            10..=12 => state.moves = random_moves(self.actions, dice),
            13..=23 if count < self.most_states => {
                // A copy of any state, or one that only passes on to that state.
                let model = below(count, dice);
                let mut new = machine.states[model].clone();
                if kind % 2 == 0 {
                    new.next.as_flattened_mut().fill(vec![(model as u16, CERTAIN)]);
                }
                match below(3, dice) {
                    0 => new.moves = random_moves(self.actions, dice),
                    1 => new.moves[below(2, dice)] = Odds::only(below(self.actions.into(), dice)),
                    _ => redirect(&mut new, below(count + 1, dice), self, dice),
                }
                machine.states.push(new);
                match kind {
                    13 | 14 => machine.start = count as u16,
                    _ => redirect(&mut machine.states[focus], count, self, dice),
                }
                return count;
            }
            24 | 25 if count > 1 => {
                *machine = merged(machine, focus, (focus + 1 + below(count - 1, dice)) % count);
                return 0;
            }
            40.. => self.change_condition(state, dice),
            _ => redirect(state, below(count, dice), self, dice),
        }
        focus
    }
}

/// The machine without the state `gone`, whose part `heir` takes over.
pub(super) fn merged(machine: &Machine, gone: usize, heir: usize) -> Machine {
    let kept: Vec<u16> =
        (0..machine.states.len() as u16).filter(|&state| usize::from(state) != gone).collect();
    machine.reduced(&kept, |state| if usize::from(state) == gone { heir as u16 } else { state })
}
