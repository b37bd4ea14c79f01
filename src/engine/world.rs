//! The life cycle: fights, and the births and deaths that follow them.

use super::cast::{Body, Cast, Cause, DEAD, Decision, Event, Fight, Halt};
use super::census::Census;
use super::ending::{End, Referee, Stop};
use super::rules::{Rules, WhenFull};
use crate::error::Cancel;
use crate::game::Move;
use crate::random::{Chance, Dice};

/// An agent that cannot spawn stops gaining here, far short of overflow.
const MOST_POINTS: i64 = 1 << 62;

/// Where agents live: who meets whom, and where a child goes.
pub(crate) trait Habitat: Sized {
    /// A place for one agent.
    type Spot: Copy;

    /// Whether a birth lacks room exactly when the world is at capacity.
    const FILLS_AS_ONE: bool;

    fn play_round<C: Cast>(world: &mut World<C, Self>) -> Result<(), Halt>;

    /// Places the founders, who are in slots `0..founders`.
    fn settle_founders(&mut self, founders: u32, dice: &mut Dice);

    /// A free place for a child of `parent`.
    fn vacancy(&self, parent: u32, is_full: bool, dice: &mut Dice) -> Option<Self::Spot>;

    /// The slot of the agent that `parent` displaces when there is no vacancy.
    fn victim(&self, parent: u32, capacity: u32, dice: &mut Dice) -> u32;

    fn vacate(&mut self, slot: u32) -> Self::Spot;

    fn occupy(&mut self, spot: Self::Spot, slot: u32);

    /// The slot in each cell, where there are cells.
    fn cells(&self) -> impl Iterator<Item = Option<u32>>;
}

/// What a fight did to the attacker and the defender.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Upshot {
    pub died: [bool; 2],
    pub spawned: [bool; 2],
}

/// One tournament in progress.
pub(crate) struct World<C: Cast, H> {
    pub cast: C,
    pub habitat: H,
    pub census: Census,
    pub bodies: Vec<Body<C::Mind>>,
    pub round: u32,
    pub(super) rules: Rules,
    pub(super) dice: Dice,
    pub(super) alive: u32,
    cancel: Cancel,
    free_slots: Vec<u32>,
    last_name: u64,
    /// Points by three times the attack plus the defence.
    gains: [[i32; 2]; 16],
    noise: Chance,
    mutation: Chance,
    /// What a fight takes from `Body::life`: 0 without a `max_age`.
    ageing: i32,
    /// With 1 to this many points, an agent needs no settling.
    calm_points: u64,
}

impl<C: Cast, H: Habitat> World<C, H> {
    /// A world of founders, as many of each strategy as the `census` says.
    pub fn new(rules: &Rules, census: Census, cast: C, habitat: H, dice: Dice, cancel: &Cancel) -> Self {
        let mut kinds: Vec<u8> = Vec::new();
        for (kind, count) in census.counts().enumerate() {
            kinds.extend(std::iter::repeat_n(kind as u8, count as usize));
        }
        let mut world = World {
            cast,
            habitat,
            census,
            bodies: Vec::with_capacity(kinds.len()),
            round: 0,
            rules: *rules,
            dice,
            alive: kinds.len() as u32,
            cancel: cancel.clone(),
            free_slots: Vec::new(),
            last_name: 0,
            gains: std::array::from_fn(|moves| rules.points.score(moves as u8 / 3 % 3, moves as u8 % 3)),
            noise: Chance::new(rules.noise),
            mutation: Chance::new(rules.mutation),
            ageing: i32::from(rules.max_age.is_some()),
            calm_points: 0,
        };
        // Names are given in this order, and must not give strategies away.
        world.dice.shuffle(&mut kinds);
        for (slot, kind) in (0..).zip(kinds) {
            let founder = world.newborn(slot, kind.into(), None);
            world.bodies.push(founder);
            world.note(slot, Event::Born { parent: None });
        }
        world.habitat.settle_founders(world.alive, &mut world.dice);
        world.set_alive(world.alive);
        world
    }

    /// Plays to the end. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(&mut self, stop: Stop, mut watch: impl FnMut(&Self, Option<End>)) -> Result<End, Halt> {
        let mut referee = Referee::new(stop, &self.census, self.rules.mutation > 0.0);
        self.cast.catch_up()?;
        watch(self, None);
        loop {
            self.check_cancel()?;
            self.round += 1;
            H::play_round(self)?;
            let end = referee.verdict(self.round, &self.census);
            watch(self, end);
            if let Some(end) = end {
                self.cast.dismiss(&self.bodies)?;
                return Ok(end);
            }
        }
    }

    /// Plays the first two founders against each other, roles alternating, with no births and no deaths
    /// but by fault. The one whose strategy comes first attacks first.
    pub fn duel(&mut self, fights: u32) -> Result<(), Halt> {
        self.cast.catch_up()?;
        self.round = 1;
        self.ageing = 0;
        let mut pair = [0, 1];
        pair.sort_by_key(|&slot| self.kind(slot));
        for _ in 0..fights {
            self.check_cancel()?;
            if self.fight::<false>(pair)?.died != [false; 2] {
                break;
            }
            pair.reverse();
        }
        self.cast.dismiss(&self.bodies)
    }

    #[inline(always)]
    pub fn kind(&self, slot: u32) -> usize {
        C::kind(&self.bodies[slot as usize].mind)
    }

    #[inline(always)]
    pub(super) fn check_cancel(&self) -> Result<(), Halt> {
        if self.cancel.is_set() { Err(Halt) } else { Ok(()) }
    }

    /// Whether the agent in `slot` was alive when the round began, and still is.
    #[inline(always)]
    pub(super) fn is_in_round(&self, slot: u32) -> bool {
        self.bodies[slot as usize].since <= self.round
    }

    /// Fills `slots` with those of the living.
    pub(super) fn list_living(&self, slots: &mut Vec<u32>) {
        if self.alive as usize == self.bodies.len() {
            slots.clear();
            slots.extend(0..self.alive);
            return;
        }
        // Writing every slot and keeping some avoids a branch that cannot be predicted.
        slots.resize(self.alive as usize + 1, 0);
        let mut kept = 0;
        for (slot, body) in (0..).zip(&self.bodies) {
            slots[kept] = slot;
            kept += usize::from(body.is_alive());
        }
        slots.truncate(kept);
    }

    /// Plays a meeting. Returns the last fight's pair and upshot.
    #[inline(always)]
    pub(super) fn meet(
        &mut self,
        mut pair: [u32; 2],
        birth_ends_it: bool,
    ) -> Result<([u32; 2], Upshot), Halt> {
        let mut bouts_left = self.rules.bouts;
        loop {
            let upshot = self.fight::<true>(pair)?;
            bouts_left -= 1;
            if bouts_left == 0 || upshot.died != [false; 2] || (birth_ends_it && upshot.spawned != [false; 2])
            {
                return Ok((pair, upshot));
            }
            self.check_cancel()?;
            pair = [pair[1], pair[0]];
        }
    }

    #[inline(always)]
    fn fight<const SETTLES: bool>(&mut self, slots: [u32; 2]) -> Result<Upshot, Halt> {
        let (mut moves, context) = match self.cast.decide(&self.bodies, slots, &mut self.dice)? {
            Decision::Moves(moves, context) => (moves, context),
            Decision::Void(culprit) => return self.void_fight(slots, culprit),
        };
        if !self.noise.is_zero() {
            moves = [self.slip(moves[0]), self.slip(moves[1])];
        }
        let both_moves = usize::from(moves[0] * 3 + moves[1]);
        let gains = self.gains[both_moves % 16];
        let bodies = [self.score(slots[0], gains[0]), self.score(slots[1], gains[1])];
        let kinds = [C::kind(&bodies[0].mind), C::kind(&bodies[1].mind)];
        self.census.count_fight(kinds, both_moves);
        self.cast.learn(&mut self.bodies, slots, moves, context, &mut self.dice);

        let mut upshot = Upshot::default();
        if SETTLES && (self.needs_settling(&bodies[0]) | self.needs_settling(&bodies[1])) {
            self.settle(slots, 0, &mut upshot);
            if !upshot.died[1] {
                self.settle(slots, 1, &mut upshot);
            }
        } else if SETTLES && self.blocks_in_bulk() {
            for (kind, body) in kinds.into_iter().zip(&bodies) {
                self.census.ledgers[kind].blocked += u64::from(body.points >= self.rules.spawn_points.into());
            }
        }
        if C::LISTENS && self.cast.follows_fight() {
            let fight = Fight {
                round: self.round,
                slots,
                bodies,
                moves: Some(moves),
                gains,
                spawned: upshot.spawned,
            };
            upshot = self.report(fight, upshot)?;
        }
        self.cast.catch_up()?;
        Ok(upshot)
    }

    /// An item that slips becomes one of the other two, and so does its move.
    #[inline(always)]
    fn slip(&mut self, chosen: Move) -> Move {
        if self.dice.happens(self.noise) { self.dice.other_than(chosen.into(), 3) as Move } else { chosen }
    }

    #[inline(always)]
    fn score(&mut self, slot: u32, gain: i32) -> Body<C::Mind> {
        let body = &mut self.bodies[slot as usize];
        body.points += i64::from(gain);
        body.life -= self.ageing;
        *body
    }

    #[inline(always)]
    fn needs_settling(&self, body: &Body<C::Mind>) -> bool {
        // No points and old age both set the top bit, so one comparison tests all three limits.
        ((body.points - 1) | i64::from(body.life >> 31)) as u64 >= self.calm_points
    }

    /// While every birth is blocked, `fight` counts them without a branch instead of settling.
    #[inline(always)]
    fn blocks_in_bulk(&self) -> bool {
        H::FILLS_AS_ONE && !C::LISTENS && self.calm_points == MOST_POINTS as u64
    }

    #[inline(always)]
    fn set_alive(&mut self, alive: u32) {
        self.alive = alive;
        let blocks = self.rules.when_full == WhenFull::Block && alive == self.rules.capacity;
        let in_bulk = H::FILLS_AS_ONE && !C::LISTENS && blocks;
        self.calm_points = if in_bulk { MOST_POINTS as u64 } else { u64::from(self.rules.spawn_points) - 1 };
    }

    #[inline(always)]
    fn settle(&mut self, slots: [u32; 2], side: usize, upshot: &mut Upshot) {
        let slot = slots[side];
        let body = &self.bodies[slot as usize];
        if body.points >= self.rules.spawn_points.into() && body.life >= 0 {
            if let Some(child) = self.spawn(slot) {
                upshot.spawned[side] = true;
                upshot.died[1 - side] |= child == slots[1 - side];
            }
        } else if body.points <= 0 || body.life < 0 {
            self.kill(slot, if body.points <= 0 { Cause::Points } else { Cause::Age });
            upshot.died[side] = true;
        }
    }

    /// Returns the child's slot, unless the birth is blocked.
    #[inline(always)]
    fn spawn(&mut self, parent: u32) -> Option<u32> {
        let is_full = self.alive == self.rules.capacity;
        let (spot, slot) = match self.habitat.vacancy(parent, is_full, &mut self.dice) {
            Some(spot) => {
                self.set_alive(self.alive + 1);
                (spot, self.free_slots.pop().unwrap_or_else(|| self.add_slot()))
            }
            None if self.rules.when_full == WhenFull::Displace => {
                let victim = self.habitat.victim(parent, self.rules.capacity, &mut self.dice);
                (self.remove(victim, Cause::Displaced), victim)
            }
            None => {
                let body = &mut self.bodies[parent as usize];
                body.points = body.points.min(MOST_POINTS);
                self.census.ledgers[C::kind(&body.mind)].blocked += 1;
                self.note(parent, Event::Blocked);
                return None;
            }
        };
        let (kind, inherits) = if self.dice.happens(self.mutation) {
            (self.dice.below(self.census.ledgers.len() as u32) as usize, None)
        } else {
            (self.kind(parent), Some(parent))
        };
        self.bodies[parent as usize].points = self.rules.start_points.into();
        self.bodies[slot as usize] = self.newborn(slot, kind, inherits);
        self.habitat.occupy(spot, slot);
        self.census.ledgers[kind].births += 1;
        self.note(slot, Event::Born { parent: Some(self.bodies[parent as usize].name) });
        Some(slot)
    }

    #[cold]
    fn add_slot(&mut self) -> u32 {
        // Any body will do: the newborn replaces it.
        self.bodies.push(self.bodies[0]);
        self.bodies.len() as u32 - 1
    }

    #[inline(always)]
    fn newborn(&mut self, slot: u32, kind: usize, inherits: Option<u32>) -> Body<C::Mind> {
        self.last_name += 1;
        Body {
            points: self.rules.start_points.into(),
            name: self.last_name,
            life: self.rules.max_age.unwrap_or(0) as i32,
            since: self.round + 1,
            mind: self.cast.conceive(slot, kind, inherits),
        }
    }

    #[inline(always)]
    fn kill(&mut self, slot: u32, cause: Cause) {
        self.remove(slot, cause);
        self.bodies[slot as usize].since = DEAD;
        self.free_slots.push(slot);
        self.set_alive(self.alive - 1);
    }

    #[inline(always)]
    fn remove(&mut self, slot: u32, cause: Cause) -> H::Spot {
        let kind = self.kind(slot);
        self.census.ledgers[kind].deaths[cause as usize] += 1;
        self.note(slot, Event::Died(cause));
        self.habitat.vacate(slot)
    }

    #[inline(always)]
    fn note(&mut self, slot: u32, event: Event) {
        if C::LISTENS {
            self.cast.note(slot, &self.bodies[slot as usize], event);
        }
    }

    fn report(&mut self, mut fight: Fight<C::Mind>, mut upshot: Upshot) -> Result<Upshot, Halt> {
        for (body, _) in fight.bodies.iter_mut().zip(upshot.spawned).filter(|(_, spawned)| *spawned) {
            body.points = self.rules.start_points.into();
        }
        for (side, faulted) in self.cast.report(&fight)?.into_iter().enumerate() {
            if faulted && !upshot.died[side] {
                self.kill(fight.slots[side], Cause::Fault);
                upshot.died[side] = true;
            }
        }
        self.cast.close(&fight)?;
        Ok(upshot)
    }

    #[cold]
    fn void_fight(&mut self, slots: [u32; 2], culprit: usize) -> Result<Upshot, Halt> {
        let bodies = slots.map(|slot| self.bodies[slot as usize]);
        self.kill(slots[culprit], Cause::Fault);
        let spawned = [false; 2];
        self.cast.close(&Fight { round: self.round, slots, bodies, moves: None, gains: [0; 2], spawned })?;
        self.cast.catch_up()?;
        Ok(Upshot { died: [culprit == 0, culprit == 1], spawned })
    }
}
