//! The well-mixed habitat and its three schedules.

use super::cast::{Cast, Halt};
use super::rules::Schedule;
use super::world::{Habitat, Upshot, World};
use crate::random::Dice;

/// Meetings between two looks at the cancel flag.
pub(super) const STRETCH: usize = 4096;

/// Anyone can meet anyone. The lists are kept only to save allocating them each round.
#[derive(Default)]
pub(crate) struct Crowd {
    order: Vec<u32>,
    pairs: Vec<[u16; 2]>,
}

impl Habitat for Crowd {
    type Spot = ();

    const FILLS_AS_ONE: bool = true;

    fn play_round<C: Cast>(world: &mut World<C, Self>) -> Result<(), Halt> {
        if world.alive < 2 {
            return Ok(());
        }
        let Crowd { mut order, mut pairs } = std::mem::take(&mut world.habitat);
        world.list_living(&mut order);
        match world.rules.schedule {
            Schedule::Ring => world.ring(&mut order)?,
            Schedule::RoundRobin => world.round_robin(&order, &mut pairs)?,
            Schedule::Chain => world.chain(&mut order)?,
        }
        world.habitat = Crowd { order, pairs };
        Ok(())
    }

    fn settle_founders(&mut self, _: u32, _: &mut Dice) {}

    #[inline(always)]
    fn vacancy(&self, _: u32, is_full: bool, _: &mut Dice) -> Option<()> {
        (!is_full).then_some(())
    }

    #[inline(always)]
    fn victim(&self, parent: u32, capacity: u32, dice: &mut Dice) -> u32 {
        // At capacity every slot holds a living agent.
        dice.other_than(parent, capacity)
    }

    #[inline(always)]
    fn vacate(&mut self, _: u32) {}

    #[inline(always)]
    fn occupy(&mut self, (): (), _: u32) {}

    fn cells(&self) -> impl Iterator<Item = Option<u32>> {
        std::iter::empty()
    }
}

impl<C: Cast> World<C, Crowd> {
    #[inline(always)]
    fn meet_if_in_round(&mut self, pair: [u32; 2]) -> Result<(), Halt> {
        if self.is_in_round(pair[0]) & self.is_in_round(pair[1]) {
            self.meet(pair, false)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn ring(&mut self, order: &mut Vec<u32>) -> Result<(), Halt> {
        const LOOK_AHEAD: usize = 24;
        self.dice.shuffle(order);
        let meetings = order.len();
        order.push(order[0]);
        for first in (0..meetings).step_by(STRETCH) {
            self.check_cancel()?;
            for i in first..meetings.min(first + STRETCH) {
                if let Some(&later) = order.get(i + LOOK_AHEAD) {
                    prefetch(&self.bodies, later);
                }
                self.meet_if_in_round([order[i], order[i + 1]])?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn round_robin(&mut self, living: &[u32], pairs: &mut Vec<[u16; 2]>) -> Result<(), Halt> {
        pairs.clear();
        for &attacker in living {
            let defenders = living.iter().filter(|&&defender| defender != attacker);
            pairs.extend(defenders.map(|&defender| [attacker as u16, defender as u16]));
        }
        self.dice.shuffle(pairs);
        for stretch in pairs.chunks(STRETCH) {
            self.check_cancel()?;
            for &[attacker, defender] in stretch {
                self.meet_if_in_round([attacker.into(), defender.into()])?;
            }
        }
        Ok(())
    }

    /// `attacker` and `defender` are places in `remaining`. A displaced bystander stays listed until it
    /// is drawn; drawing again keeps the choice uniform.
    #[inline(never)]
    fn chain(&mut self, remaining: &mut Vec<u32>) -> Result<(), Halt> {
        let mut attacker = self.dice.below(remaining.len() as u32);
        while remaining.len() >= 2 {
            self.check_cancel()?;
            let defender = self.dice.other_than(attacker, remaining.len() as u32);
            let pair = [remaining[attacker as usize], remaining[defender as usize]];
            let leaves = [!self.is_in_round(pair[0]), !self.is_in_round(pair[1])];
            if leaves != [false; 2] {
                attacker = self.leave_chain(remaining, [defender, attacker], [leaves[1], leaves[0]]);
                continue;
            }
            let (last_pair, upshot) = self.meet(pair, true)?;
            let places = if last_pair[0] == pair[0] { [attacker, defender] } else { [defender, attacker] };
            attacker = places[1];
            if upshot != Upshot::default() {
                let leaves = [0, 1].map(|side| upshot.died[side] || upshot.spawned[side]);
                attacker = self.leave_chain(remaining, places, leaves);
            }
        }
        Ok(())
    }

    /// Takes leavers out of the round. Returns the second place as it is now, or a random one if it left.
    fn leave_chain(&mut self, remaining: &mut Vec<u32>, places: [u32; 2], leaves: [bool; 2]) -> u32 {
        let mut next = places[1];
        if leaves[0] {
            remaining.swap_remove(places[0] as usize);
            if next as usize == remaining.len() {
                next = places[0];
            }
        }
        if leaves[1] {
            remaining.swap_remove(next as usize);
            next = self.dice.below(remaining.len() as u32);
        }
        next
    }
}

/// Asks for an element to be brought into the cache. It changes no result.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: u32) {
    let address = items.as_ptr().wrapping_add(index as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and is allowed on any address; every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}
