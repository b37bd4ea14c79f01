//! The part of a fight that always happens: moves, points and counters.
//!
//! Most fights need nothing else. A [`FightKernel`] borrows just what they touch, so that a schedule can play
//! a run of them in a short loop with no calls, and go back to the `World` only for what is [`Pending`].

use super::deciders::{AgentRecord, Deciders, Decision, Halt};
use super::loops::{Loop, rarely};
use super::pairing::Pairing;
use super::rules::Rules;
use crate::model::game::Move;
use crate::model::random::{Chance, Dice};

/// The rules of a fight, in the form that is quickest to apply. The engine's points are the units of `Payoffs`.
pub(super) struct Scoring {
    /// Points by side, and then by `Pairing::both_moves`. Sixteen places need no bounds check.
    pub gains: [[i64; 16]; 2],
    pub noise: Chance,
    /// The number of moves that a slip chooses among.
    pub actions: u32,
    pub ages: bool,
    /// The `life` of a newborn.
    pub life: i32,
    pub start_points: i64,
    /// The part of every agent's points that only keeps it alive under a standard process. Nobody is told of it.
    pub credit: i64,
    /// The surplus at which an agent spawns.
    pub spawn_surplus: i64,
    /// A surplus from 0 to below this needs no settling. It is 0 while every birth would be blocked: the
    /// [`Referee`] then counts them, and they are not settled.
    pub safe_surplus: u64,
}

impl Scoring {
    pub fn new(rules: &Rules) -> Scoring {
        let mut gains = [[0; 16]; 2];
        for (place, moves) in (0..9).enumerate() {
            [gains[0][place], gains[1][place]] = rules.gains(moves / 3, moves % 3);
        }
        Scoring {
            gains,
            noise: Chance::new(rules.noise),
            actions: rules.points.actions.into(),
            ages: rules.max_age.is_some(),
            start_points: rules.start_units(),
            credit: 0,
            spawn_surplus: rules.spawn_units() - 1,
            safe_surplus: 0,
            life: rules.max_age.unwrap_or(0) as i32,
        }
    }

    #[inline(always)]
    pub fn gains(&self, pairing: Pairing) -> [i64; 2] {
        [self.gains[0][pairing.both_moves()], self.gains[1][pairing.both_moves()]]
    }
}

/// An agent that cannot spawn stops gaining at this surplus, far short of overflow.
pub(super) const MOST_SURPLUS: i64 = (1 << 62) - 1;

/// Fights of one meeting between two looks at the cancel flag.
const BOUTS_AT_ONCE: u32 = 1 << 12;

pub(super) struct FightKernel<'a, D: Deciders> {
    pub deciders: &'a mut D,
    pub dice: &'a mut Dice,
    pub agents: &'a mut [AgentRecord<D::StrategyState>],
    pub referee: Referee<'a>,
    /// The latest fight's moves, kept only for deciders that listen.
    pub latest: &'a mut Pairing,
}

/// Applies the rules to the moves that were chosen, and keeps count.
pub(super) struct Referee<'a> {
    pub moves: &'a mut [u64; 16],
    pub tally: &'a mut [u64],
    pub scoring: &'a Scoring,
    pub blocked: &'a mut Vec<[u64; 2]>,
}

/// What is left to do about a fight. Variants with fields would take registers from the loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pending {
    Nothing,
    /// Births or deaths, and then the report.
    Settling,
    /// At most the report.
    Report,
    /// The attacker gave no valid answer.
    VoidAttack,
    VoidDefence,
    /// The whole meeting. The loop leaves bouts, and fights that need memory, to a function of their own.
    Play,
}

impl Pending {
    fn void(culprit: usize) -> Pending {
        [Pending::VoidAttack, Pending::VoidDefence][culprit]
    }
}

/// A meeting under way. Its pairs are as in the latest fight.
pub(super) struct Bouts<Meeting> {
    pub meeting: Meeting,
    pub slots: [u32; 2],
    pub left: u32,
}

struct InRegisters<Meeting> {
    bouts: Bouts<Meeting>,
    surplus: [i64; 2],
    dice: Dice,
}

impl<D: Deciders> FightKernel<'_, D> {
    /// Starts a meeting. A single fight is played at once, and mostly leaves nothing pending.
    #[inline(always)]
    pub fn begin_meeting<L: Loop>(&mut self, slots: [u32; 2]) -> Result<Pending, Halt> {
        if !L::IS_SINGLE {
            return Ok(Pending::Play);
        }
        if !L::IS_CERTAIN {
            return self.fight::<L>(slots);
        }
        let states = [&self.agents[slots[0] as usize].state, &self.agents[slots[1] as usize].state];
        let Some(pairing) = D::at_first_sight(states, slots) else { return Ok(Pending::Play) };
        let (pairing, gains) = self.referee.score::<L>(pairing, self.dice);
        if self.pay(slots, pairing, gains) {
            rarely();
            return Ok(Pending::Settling);
        }
        Ok(Pending::Nothing)
    }

    /// Plays a meeting of one fight between any two agents.
    #[inline(always)]
    pub fn fight<L: Loop>(&mut self, slots: [u32; 2]) -> Result<Pending, Halt> {
        let agents = [&self.agents[slots[0] as usize], &self.agents[slots[1] as usize]];
        let mut meeting = self.deciders.begin_meeting(agents, slots);
        let (pairing, transition_mask) =
            match self.deciders.decide(&meeting, slots, L::IS_CERTAIN, self.dice)? {
                Decision::Moves { pairing, transition_mask } => (pairing, transition_mask),
                Decision::Void(culprit) => return Ok(Pending::void(culprit)),
            };
        let (pairing, gains) = self.referee.score::<L>(pairing, self.dice);
        let needs_settling = self.pay(slots, pairing, after_costs(self.deciders, gains));
        self.observe(&meeting, pairing);
        if transition_mask >> pairing.both_moves() & 1 != 0 {
            self.deciders.learn(&mut meeting, pairing, self.dice);
            self.deciders.end_meeting(&meeting, self.agents, slots, [false; 2]);
        }
        if needs_settling {
            rarely();
            return Ok(Pending::Settling);
        }
        Ok(if self.deciders.follows_fight() { Pending::Report } else { Pending::Nothing })
    }

    /// Gives both agents their gains, and ages them. Returns whether either needs settling.
    #[inline(always)]
    fn pay(&mut self, slots: [u32; 2], pairing: Pairing, gains: [i64; 2]) -> bool {
        let [attacker, defender] = [slots[0] as usize, slots[1] as usize];
        let surplus =
            [gain(&mut self.agents[attacker], gains[0]), gain(&mut self.agents[defender], gains[1])];
        let is_too_old = self.referee.scoring.ages
            && age(&mut self.agents[attacker], 1) | age(&mut self.agents[defender], 1) < 0;
        is_too_old || self.referee.needs_settling(pairing, surplus)
    }

    #[inline(always)]
    fn observe(&mut self, meeting: &D::Meeting, pairing: Pairing) {
        if D::LISTENS {
            *self.latest = pairing;
        }
        self.deciders.observe(meeting, pairing);
    }

    /// Plays on, roles alternating, until the `World` is needed or no fight is left.
    ///
    /// It works on copies of all that changes, which the compiler can keep in registers.
    #[inline(always)]
    pub fn bouts<L: Loop>(&mut self, bouts: &mut Bouts<D::Meeting>) -> Result<Pending, Halt> {
        let [first, second] = [&self.agents[bouts.slots[0] as usize], &self.agents[bouts.slots[1] as usize]];
        let ages = L::SETTLES && self.referee.scoring.ages;
        // Old age comes at a fight that is known beforehand.
        let most = bouts.left.min(BOUTS_AT_ONCE).min(if ages {
            first.life.min(second.life) as u32 + 1
        } else {
            u32::MAX
        });
        let (surplus, dice) = ([first.surplus, second.surplus], self.dice.clone());
        let mut copy = InRegisters { bouts: Bouts { left: most, ..*bouts }, surplus, dice };
        // After two bouts the sides are where they were, so nothing has to move.
        let last = loop {
            if let Some(last) = self.bout::<L>(&mut copy)? {
                break last;
            }
            if let Some(last) = self.bout::<L>(&mut copy)? {
                break last;
            }
        };
        let InRegisters { bouts: Bouts { meeting, slots, left }, surplus, dice } = copy;
        (*bouts, *self.dice) = (Bouts { meeting, slots, left: bouts.left - (most - left) }, dice);
        let mut is_too_old = false;
        for side in 0..2 {
            let agent = &mut self.agents[slots[side] as usize];
            agent.surplus = surplus[side];
            is_too_old |= ages && age(agent, (most - left) as i32) < 0;
        }
        let pairing = match last {
            Decision::Moves { pairing, .. } => pairing,
            Decision::Void(culprit) => return Ok(Pending::void(culprit)),
        };
        let needs_settling = L::SETTLES && (is_too_old || self.referee.needs_settling(pairing, surplus));
        Ok(if needs_settling { Pending::Settling } else { Pending::Report })
    }

    /// Plays a fight, and swaps the roles unless it is the last for now. Returns that last fight as it was played.
    #[inline(always)]
    fn bout<L: Loop>(&mut self, copy: &mut InRegisters<D::Meeting>) -> Result<Option<Decision>, Halt> {
        let InRegisters { bouts: Bouts { meeting, slots, left }, surplus, dice } = copy;
        let (pairing, transition_mask) = match self.deciders.decide(meeting, *slots, L::IS_CERTAIN, dice)? {
            Decision::Moves { pairing, transition_mask } => (pairing, transition_mask),
            void => return Ok(Some(void)),
        };
        let (pairing, gains) = self.referee.score::<L>(pairing, dice);
        let gains = after_costs(self.deciders, gains);
        (*surplus, *left) = ([surplus[0] + gains[0], surplus[1] + gains[1]], *left - 1);
        self.observe(meeting, pairing);
        if transition_mask >> pairing.both_moves() & 1 != 0 {
            self.deciders.learn(meeting, pairing, dice);
        }
        if *left == 0
            || self.deciders.follows_fight()
            || (L::SETTLES && self.referee.needs_settling(pairing, *surplus))
        {
            return Ok(Some(Decision::Moves { pairing, transition_mask: 0 }));
        }
        (*surplus, *slots) = ([surplus[1], surplus[0]], [slots[1], slots[0]]);
        self.deciders.swap_roles(meeting);
        Ok(None)
    }
}

impl Referee<'_> {
    /// Counts a fight. Returns its moves after noise, and what each side gains.
    #[inline(always)]
    fn score<L: Loop>(&mut self, mut pairing: Pairing, dice: &mut Dice) -> (Pairing, [i64; 2]) {
        if L::IS_NOISY.unwrap_or(!self.scoring.noise.is_zero()) {
            pairing = self.slip(self.slip(pairing, 0, dice), 1, dice);
        }
        let gains = self.scoring.gains(pairing);
        self.moves[pairing.both_moves()] += 1;
        if let Some(fights) = self.tally.get_mut(pairing.place_in_tally()) {
            *fights += 1;
        }
        (pairing, gains)
    }

    /// Whether anyone is out of points or may spawn. If not, the fight's blocked births have been counted.
    #[inline(always)]
    fn needs_settling(&mut self, pairing: Pairing, surplus: [i64; 2]) -> bool {
        // Having no points wraps round to a huge number, so one comparison tests both ends.
        let farthest = (surplus[0] as u64).max(surplus[1] as u64);
        if farthest < self.scoring.safe_surplus {
            return false;
        }
        rarely();
        if self.scoring.safe_surplus > 0 || farthest > MOST_SURPLUS as u64 {
            return true;
        }
        if let Some(blocked) = self.blocked.get_mut(pairing.place_in_tally()) {
            blocked[0] += u64::from(surplus[0] as u64 >= self.scoring.spawn_surplus as u64);
            blocked[1] += u64::from(surplus[1] as u64 >= self.scoring.spawn_surplus as u64);
        }
        false
    }

    /// A move that slips becomes one of the game's other moves.
    #[inline(always)]
    fn slip(&self, pairing: Pairing, side: usize, dice: &mut Dice) -> Pairing {
        if !dice.falls_below(self.scoring.noise) {
            return pairing;
        }
        rarely();
        let mut moves = pairing.moves();
        moves[side] = dice.other_than(moves[side].into(), self.scoring.actions) as Move;
        pairing.with_moves(moves[0], moves[1])
    }
}

#[inline(always)]
fn gain<State>(agent: &mut AgentRecord<State>, gain: i64) -> i64 {
    agent.surplus += gain;
    agent.surplus
}

#[inline(always)]
fn age<State>(agent: &mut AgentRecord<State>, fights: i32) -> i32 {
    agent.life -= fights;
    agent.life
}

#[inline(always)]
pub(super) fn after_costs(deciders: &impl Deciders, gains: [i64; 2]) -> [i64; 2] {
    let costs = deciders.costs();
    [gains[0] - costs[0], gains[1] - costs[1]]
}
