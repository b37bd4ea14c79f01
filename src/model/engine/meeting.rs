//! Meetings and fights, from the choice of two agents to their report.

use super::cache::{CACHED, prefetch};
use super::deciders::{Cause, Deciders, Halt, SettledFight};
use super::kernel::{Bouts, FightKernel, Pending, Referee, after_costs};
use super::loops::{CertainBouts, DuelLoop, Loop};
use super::topology::Topology;
use super::world::{LifeEvents, World};

/// Meetings between two looks at the cancel flag.
pub(super) const STRETCH: usize = 128;

/// In a large world, agents are fetched for so many meetings at a time. With more, some hints would be dropped.
const FETCHED_AT_ONCE: usize = 8;

impl<D: Deciders, H: Topology> World<D, H> {
    #[inline(always)]
    pub(super) fn kernel(&mut self) -> FightKernel<'_, D> {
        let referee = Referee {
            moves: &mut self.census.moves,
            tally: &mut self.census.tally,
            scoring: &self.scoring,
            blocked: &mut self.census.blocked,
        };
        FightKernel {
            deciders: &mut self.deciders,
            dice: &mut self.dice,
            agents: &mut self.agents,
            referee,
            latest: &mut self.latest,
        }
    }

    /// Plays each attacker against its defender.
    #[inline(always)]
    pub(super) fn meet_stretch<L: Loop>(&mut self, attackers: &[u32], defenders: &[u32]) -> Result<(), Halt> {
        if size_of_val(&self.agents[..]) >= CACHED {
            return self.meet_large_stretch::<L>(attackers, defenders);
        }
        let defenders = &defenders[..attackers.len()];
        self.meet_each::<L>(0..attackers.len(), |place| [attackers[place], defenders[place]])
    }

    // If this were inlined, its loop would take registers from small worlds too.
    #[inline(never)]
    fn meet_large_stretch<L: Loop>(&mut self, attackers: &[u32], defenders: &[u32]) -> Result<(), Halt> {
        for next in (0..attackers.len()).step_by(FETCHED_AT_ONCE) {
            self.fetch_ahead(attackers, defenders, next);
            let end = attackers.len().min(next + FETCHED_AT_ONCE);
            let (attackers, defenders) = (&attackers[next..end], &defenders[next..end]);
            self.meet_each::<L>(0..attackers.len(), |place| [attackers[place], defenders[place]])?;
        }
        Ok(())
    }

    /// Prefetches the memories for the next meetings, and the agents' records for the meetings after those.
    /// Only the records tell which memories are needed.
    #[inline(never)]
    fn fetch_ahead(&self, attackers: &[u32], defenders: &[u32], next: usize) {
        let ahead = |steps: usize| {
            let from = if next == 0 { 0 } else { next + steps * FETCHED_AT_ONCE };
            from..attackers.len().min(next + (steps + 1) * FETCHED_AT_ONCE)
        };
        for meeting in ahead(3) {
            prefetch(&self.agents, attackers[meeting]);
            prefetch(&self.agents, defenders[meeting]);
        }
        for slots in ahead(1).map(|meeting| [attackers[meeting], defenders[meeting]]) {
            self.deciders.prefetch([&self.agents[slots[0] as usize], &self.agents[slots[1] as usize]], slots);
        }
    }

    /// Plays the meetings of those pairs that are still there when their turn comes.
    #[inline(always)]
    pub(super) fn meet_each<L: Loop>(
        &mut self,
        mut places: std::ops::Range<usize>,
        pair_at: impl Fn(usize) -> [u32; 2],
    ) -> Result<(), Halt> {
        self.check_cancel()?;
        let round = self.round;
        loop {
            let mut kernel = self.kernel();
            let pending = loop {
                let Some(pair) = places.next().map(&pair_at) else { return Ok(()) };
                let (attacker, defender) =
                    (&kernel.agents[pair[0] as usize], &kernel.agents[pair[1] as usize]);
                if !attacker.is_in(round) || (!H::IS_SPATIAL && !defender.is_in(round)) {
                    continue;
                }
                if H::IS_SPATIAL && (!defender.is_alive() || pair[0] == pair[1]) {
                    break None;
                }
                match kernel.begin_meeting::<L>(pair)? {
                    Pending::Nothing => {}
                    pending => break Some(pending),
                }
            };
            // The pair is looked up again opaquely, so that it takes no registers from the loop.
            let pair = pair_at(std::hint::black_box(places.start) - 1);
            match pending {
                Some(pending) => drop(self.finish_meeting::<L>(pair, pending, false)?),
                None => self.meet_another_neighbour::<L>(pair[0])?,
            }
        }
    }

    #[inline(never)]
    fn meet_another_neighbour<L: Loop>(&mut self, attacker: u32) -> Result<(), Halt> {
        if let Some(defender) = self.habitat.living_neighbour(attacker, &mut self.dice) {
            let pending = self.kernel().begin_meeting::<L>([attacker, defender])?;
            self.finish_meeting::<L>([attacker, defender], pending, false)?;
        }
        Ok(())
    }

    /// Goes on from [`FightKernel::begin_meeting`]. Returns the last fight's births and deaths, and whether the
    /// roles were swapped in it.
    #[inline(always)]
    pub(super) fn finish_meeting<L: Loop>(
        &mut self,
        pair: [u32; 2],
        pending: Pending,
        birth_ends_it: bool,
    ) -> Result<(LifeEvents, bool), Halt> {
        if L::IS_SINGLE {
            let is_unplayed = L::IS_CERTAIN && pending == Pending::Play;
            let pending = if is_unplayed { self.fight::<L>(pair[0], pair[1])? } else { pending };
            return Ok((self.finish_fight(pair, pending)?, false));
        }
        let bouts = self.rules.bouts;
        match (D::MAY_BE_CERTAIN && self.deciders.is_certain(), self.scoring.noise.is_zero()) {
            (true, true) => self.play_bouts::<CertainBouts<false>>(pair, bouts, birth_ends_it),
            (true, false) => self.play_bouts::<CertainBouts<true>>(pair, bouts, birth_ends_it),
            (false, _) => self.play_bouts::<L>(pair, bouts, birth_ends_it),
        }
    }

    #[inline(never)]
    fn fight<L: Loop>(&mut self, attacker: u32, defender: u32) -> Result<Pending, Halt> {
        self.kernel().fight::<L>([attacker, defender])
    }

    #[inline(never)]
    fn play_bouts<L: Loop>(
        &mut self,
        slots: [u32; 2],
        fights: u32,
        birth_ends_it: bool,
    ) -> Result<(LifeEvents, bool), Halt> {
        let agents = [&self.agents[slots[0] as usize], &self.agents[slots[1] as usize]];
        let mut bouts = Bouts { meeting: self.deciders.begin_meeting(agents, slots), slots, left: fights };
        loop {
            let pending = self.kernel().bouts::<L>(&mut bouts)?;
            let events = self.finish_fight(bouts.slots, pending)?;
            if bouts.left == 0 || events.is_fatal() || (birth_ends_it && events != LifeEvents::NOTHING) {
                let died = [events.died(0), events.died(1)];
                self.deciders.end_meeting(&bouts.meeting, &mut self.agents, bouts.slots, died);
                return Ok((events, bouts.slots[0] != slots[0]));
            }
            self.check_cancel()?;
            bouts.slots = [bouts.slots[1], bouts.slots[0]];
            self.deciders.swap_roles(&mut bouts.meeting);
        }
    }

    #[inline(always)]
    fn finish_fight(&mut self, slots: [u32; 2], pending: Pending) -> Result<LifeEvents, Halt> {
        if D::LISTENS && matches!(pending, Pending::VoidAttack | Pending::VoidDefence) {
            return self.void_fight(slots, usize::from(pending == Pending::VoidDefence));
        }
        let needs_settling = pending == Pending::Settling;
        let scored = self.deciders.follows_fight().then(|| self.points(slots));
        let mut events =
            if needs_settling { self.settle_both(slots[0], slots[1]) } else { LifeEvents::NOTHING };
        if let Some(points) = scored {
            events = self.report(slots, points, events)?;
        }
        self.deciders.flush_events()?;
        Ok(events)
    }

    #[inline(always)]
    fn points(&self, slots: [u32; 2]) -> [i64; 2] {
        slots.map(|slot| self.agents[slot as usize].points() - self.scoring.credit)
    }

    fn report(
        &mut self,
        slots: [u32; 2],
        mut points: [i64; 2],
        mut events: LifeEvents,
    ) -> Result<LifeEvents, Halt> {
        let spawned = [events.spawned(0), events.spawned(1)];
        for side in (0..2).filter(|&side| spawned[side]) {
            points[side] = self.scoring.start_points;
        }
        let pairing = self.latest;
        let gains = after_costs(&self.deciders, self.scoring.gains(pairing));
        let fight = SettledFight { round: self.round, points, moves: Some(pairing.moves()), gains, spawned };
        let faulted = self.deciders.report(&fight)?;
        for side in (0..2).filter(|&side| faulted[side]) {
            if !events.died(side) {
                self.kill(slots[side], Cause::Fault);
                events = events.and(LifeEvents::death(side));
            }
        }
        self.deciders.end_fight(&fight)?;
        Ok(events)
    }

    #[cold]
    fn void_fight(&mut self, slots: [u32; 2], culprit: usize) -> Result<LifeEvents, Halt> {
        let points = self.points(slots);
        self.kill(slots[culprit], Cause::Fault);
        self.deciders.end_fight(&SettledFight {
            round: self.round,
            points,
            moves: None,
            gains: [0; 2],
            spawned: [false; 2],
        })?;
        self.deciders.flush_events()?;
        Ok(LifeEvents::death(culprit))
    }

    /// Plays the first two founders against each other, roles alternating, with no births and no deaths
    /// but by fault. The one whose strategy comes first attacks first.
    pub fn duel(&mut self, fights: u32) -> Result<(), Halt> {
        self.deciders.flush_events()?;
        self.round = 1;
        let pair = if self.kind(1) < self.kind(0) { [1, 0] } else { [0, 1] };
        if fights > 0 {
            self.check_cancel()?;
            self.play_bouts::<DuelLoop>(pair, fights, false)?;
        }
        self.deciders.end_tournament(&self.agents)
    }
}
