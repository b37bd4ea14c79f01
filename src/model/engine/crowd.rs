//! The well-mixed habitat and its three schedules.

use std::hint::assert_unchecked;

use super::Script;
use super::cache::FIRST_ROOM;
use super::deciders::{Deciders, Halt};
use super::habitat::Habitat;
use super::kernel::{FightKernel, Pending};
use super::loops::{Loop, rarely};
use super::meeting::STRETCH;
use super::rules::Schedule;
use super::topology::Topology;
use super::world::World;
use crate::model::random::Dice;

/// A well-mixed habitat, in which anyone can meet anyone.
#[derive(Default)]
pub(crate) struct Crowd {
    free_slots: Vec<u32>,
    /// The slots of the living, in any order, while `is_listed`.
    order: Vec<u32>,
    is_listed: bool,
    /// The pairs of a round robin, kept only to save allocating them each round.
    pairs: Vec<[u16; 2]>,
}

impl Habitat for Crowd {
    fn play_round<D: Deciders, L: Loop>(world: &mut World<D, Self>) -> Result<(), Halt> {
        if world.alive < 2 {
            return Ok(());
        }
        let mut order = std::mem::take(&mut world.habitat.order);
        if !world.habitat.is_listed {
            world.list_living(&mut order);
        }
        // A chain uses its list up.
        world.habitat.is_listed = world.rules.schedule != Schedule::Chain;
        match world.rules.schedule {
            Schedule::Ring => world.ring::<L>(&mut order)?,
            Schedule::RoundRobin => world.round_robin::<L>(&order)?,
            Schedule::Chain => world.chain::<L>(&mut order)?,
        }
        world.habitat.order = order;
        Ok(())
    }
}

impl Topology for Crowd {
    const IS_SPATIAL: bool = false;

    fn place_founders(&mut self, founders: &mut Vec<Option<u8>>, _: &Script, dice: &mut Dice) {
        dice.shuffle(founders);
        (self.order, self.free_slots) = (Vec::with_capacity(FIRST_ROOM), Vec::with_capacity(FIRST_ROOM));
    }

    fn vacancies(&self, count: usize, new_slot: u32, _: &mut Dice) -> Vec<u32> {
        self.free_slots.iter().rev().copied().chain(new_slot..).take(count).collect()
    }

    fn living_neighbour(&self, _: u32, _: &mut Dice) -> Option<u32> {
        None
    }

    #[inline(always)]
    fn take_vacancy(&mut self, _: u32, new_slot: u32, _: &mut Dice) -> Option<u32> {
        self.is_listed = false;
        Some(self.free_slots.pop().unwrap_or(new_slot))
    }

    #[inline(always)]
    fn victim(&self, parent: u32, capacity: u32, dice: &mut Dice) -> u32 {
        // At capacity every slot holds a living agent.
        dice.other_than(parent, capacity)
    }

    #[inline(always)]
    fn vacate(&mut self, slot: u32) {
        self.is_listed = false;
        self.free_slots.push(slot);
    }

    fn occupy(&mut self, slot: u32) {
        self.is_listed = false;
        if let Some(place) = self.free_slots.iter().rposition(|&free| free == slot) {
            self.free_slots.swap_remove(place);
        }
    }

    fn list_neighbours(&self, _: u32, _: &mut Vec<u32>) {}

    fn cells(&self) -> impl Iterator<Item = u32> {
        std::iter::empty()
    }
}

impl<D: Deciders> World<D, Crowd> {
    #[inline(never)]
    fn ring<L: Loop>(&mut self, order: &mut Vec<u32>) -> Result<(), Halt> {
        self.dice.shuffle(order);
        // The last agent attacks the first.
        order.push(order[0]);
        let (attackers, defenders) = (&order[..order.len() - 1], &order[1..]);
        for (attackers, defenders) in attackers.chunks(STRETCH).zip(defenders.chunks(STRETCH)) {
            self.meet_stretch::<L>(attackers, defenders)?;
        }
        order.pop();
        Ok(())
    }

    #[inline(never)]
    fn round_robin<L: Loop>(&mut self, living: &[u32]) -> Result<(), Halt> {
        let mut pairs = std::mem::take(&mut self.habitat.pairs);
        pairs.clear();
        for (index, &attacker) in living.iter().enumerate() {
            for defenders in [&living[..index], &living[index + 1..]] {
                pairs.extend(defenders.iter().map(|&defender| [attacker as u16, defender as u16]));
            }
        }
        self.dice.shuffle(&mut pairs);
        for stretch in pairs.chunks(STRETCH) {
            self.meet_each::<L>(0..stretch.len(), |place| stretch[place].map(u32::from))?;
        }
        self.habitat.pairs = pairs;
        Ok(())
    }

    /// Plays a chain. Agents are identified by their index in `remaining`. A displaced bystander stays listed until
    /// it is drawn; drawing again keeps the choice uniform.
    #[inline(never)]
    fn chain<L: Loop>(&mut self, remaining: &mut Vec<u32>) -> Result<(), Halt> {
        let mut attacker = self.dice.below(remaining.len() as u32);
        while remaining.len() >= 2 {
            self.check_cancel()?;
            let (places, leaves) = self.chain_stretch::<L>(remaining, attacker)?;
            attacker = places[1];
            if leaves[0] {
                remaining.swap_remove(places[0] as usize);
                attacker = if attacker as usize == remaining.len() { places[0] } else { attacker };
            }
            if leaves[1] {
                remaining.swap_remove(attacker as usize);
                attacker = self.dice.below(remaining.len() as u32);
            }
        }
        Ok(())
    }

    /// Plays on until something happens. Returns two places, the second of which attacks next, and which
    /// of them leave the round.
    #[inline(always)]
    fn chain_stretch<L: Loop>(
        &mut self,
        slots: &[u32],
        attacker: u32,
    ) -> Result<([u32; 2], [bool; 2]), Halt> {
        let mut places = [attacker; 2];
        if !self.agents[slots[attacker as usize] as usize].is_in(self.round) {
            return Ok((places, [false, true]));
        }
        let pending = match L::IS_CERTAIN {
            true => self.chain_on_apart::<L>(slots, &mut places)?,
            false => self.chain_on::<L>(slots, &mut places)?,
        };
        let [attacker, defender] = places;
        let Some(pending) = pending else { return Ok(([defender, attacker], [true, false])) };
        let pair = [slots[attacker as usize], slots[defender as usize]];
        let (events, swapped) = self.finish_meeting::<L>(pair, pending, true)?;
        let leaves = |side| events.died(side) || events.spawned(side);
        let places = if swapped { [defender, attacker] } else { [attacker, defender] };
        Ok((places, [leaves(0), leaves(1)]))
    }

    /// `chain_on` in a function of its own, where a loop without calls gets all the registers.
    #[inline(never)]
    fn chain_on_apart<L: Loop>(
        &mut self,
        slots: &[u32],
        places: &mut [u32; 2],
    ) -> Result<Option<Pending>, Halt> {
        self.chain_on::<L>(slots, places)
    }

    /// Plays on from the first of `places` while the kernel can, and leaves in them the last two who were to meet.
    /// Returns what is pending for those, unless the defender has left the round.
    #[inline(always)]
    fn chain_on<L: Loop>(&mut self, slots: &[u32], places: &mut [u32; 2]) -> Result<Option<Pending>, Halt> {
        assert!(self.scoring.ages, "a chain without old age might never end");
        // The compiler can keep a copy of the dice in registers.
        let (round, mut dice) = (self.round, self.dice.clone());
        let mut kernel = FightKernel { dice: &mut dice, ..self.kernel() };
        let (mut place, mut attacker, mut left) = (places[0], slots[places[0] as usize], STRETCH);
        let listed = slots.len() as u32;
        assert!(listed >= 2 && (attacker as usize) < kernel.agents.len());
        let pending = loop {
            places[0] = place;
            place = kernel.dice.other_than(place, listed);
            // SAFETY: a draw is below its bound, which is 2 or more. The attacker was checked above, or as a defender.
            unsafe {
                assert_unchecked((place as usize) < slots.len());
                assert_unchecked((attacker as usize) < kernel.agents.len());
            }
            let defender = slots[place as usize];
            if !kernel.agents[defender as usize].is_in(round) {
                rarely();
                break None;
            }
            let pending = kernel.begin_meeting::<L>([attacker, defender])?;
            (attacker, left) = (defender, left - 1);
            if pending != Pending::Nothing || left == 0 {
                break Some(pending);
            }
        };
        (places[1], self.dice) = (place, dice);
        Ok(pending)
    }
}
