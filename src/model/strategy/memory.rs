//! Agents' names, and each agent's exact memory of its foes.
//!
//! States are kept under the foe's name, so a reused slot inherits nothing. Most foes are strangers, and
//! a one-word filter in the agent's record says so without a look-up.

use hashbrown::HashTable;

use super::machine_table::PackedState;
use crate::model::engine::{AgentRecord, prefetch, reserve, spare};

/// What an agent's record holds of its strategy and its memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StrategyState {
    /// A bit for the slot of each foe that the agent may have an entry for.
    pub(super) filter: u32,
    /// The agent's state toward foes for which it has no entry.
    pub(super) toward_strangers: PackedState,
}

const INLINE: usize = 4;

/// The capacity of the smallest hash table.
pub(super) const FEW_FOES: usize = 7;

/// No agent has this name.
const NOBODY: u64 = 0;

#[derive(Clone, Copy)]
pub(super) struct MemoryEntry<T> {
    pub foe: u64,
    /// The foe's slot, which tells whether the foe still lives.
    pub slot: u32,
    pub value: T,
}

/// One agent's entries, in one cache line. Few lives need more than those inline; the rest spill.
#[derive(Default)]
#[repr(align(64))]
struct FoeStates {
    foes: [u64; INLINE],
    slots: [u32; INLINE],
    nodes: [u16; INLINE],
    spill: Option<Box<HashTable<MemoryEntry<u16>>>>,
}

pub(super) struct FoeMemory {
    /// The entries by slot. While an agent's filter is 0, they are left over from an earlier agent or world.
    known: Vec<FoeStates>,
    /// The agents' names by slot. They count from 1 and are never used again.
    names: Vec<u64>,
    last_name: u64,
    may_have_spilt: bool,
}

impl Default for FoeMemory {
    fn default() -> FoeMemory {
        FoeMemory { known: spare::take(), names: Vec::new(), last_name: 0, may_have_spilt: false }
    }
}

impl Drop for FoeMemory {
    fn drop(&mut self) {
        // Spilt entries may be many, so they go, and so do the slots that only a larger world had.
        self.known.truncate(self.names.len());
        if self.may_have_spilt {
            self.known.iter_mut().for_each(|known| known.spill = None);
        }
        spare::keep(&mut self.known);
    }
}

#[inline(always)]
pub(super) fn filter_bit(slot: u32) -> u32 {
    1 << (slot % 32)
}

#[inline(always)]
pub(super) fn hash(foe: u64) -> u64 {
    foe.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn lives(names: &[u64], agents: &[AgentRecord<StrategyState>], slot: u32, name: u64) -> bool {
    (names[slot as usize] == name) & agents[slot as usize].is_alive()
}

/// Forgets the dead before a table would grow, which keeps it in proportion to the living. Returns whether it did.
#[inline]
pub(super) fn sweep_if_full<T>(
    entries: &mut HashTable<MemoryEntry<T>>,
    lives: impl Fn(u32, u64) -> bool,
) -> bool {
    let is_full = entries.len() == entries.capacity();
    if is_full {
        entries.retain(|entry| lives(entry.slot, entry.foe));
        entries.reserve((entries.len() / 2).max(FEW_FOES), |entry| hash(entry.foe));
    }
    is_full
}

/// The first inline place that passes `test`, found without a branch for each.
#[inline(always)]
fn first_place(test: impl Fn(usize) -> bool) -> Option<usize> {
    let passed = (0..INLINE).fold(0u32, |passed, place| passed | u32::from(test(place)) << place);
    (passed != 0).then_some(passed.trailing_zeros() as usize % INLINE)
}

impl FoeStates {
    #[inline(always)]
    fn place_of(&self, foe: u64) -> Option<usize> {
        first_place(|place| self.foes[place] == foe)
    }

    #[inline(always)]
    fn state_for(&mut self, foe: u64) -> Option<&mut u16> {
        match self.place_of(foe) {
            Some(place) => Some(&mut self.nodes[place]),
            None => Some(&mut self.spill.as_mut()?.find_mut(hash(foe), |entry| entry.foe == foe)?.value),
        }
    }

    /// Adds an entry for a new foe. Returns the filter afresh if dead foes were forgotten on the way.
    #[inline(always)]
    fn add(&mut self, entry: MemoryEntry<u16>, lives: impl Fn(u32, u64) -> bool) -> Option<u32> {
        if let Some(place) = self.place_of(NOBODY) {
            (self.foes[place], self.slots[place], self.nodes[place]) = (entry.foe, entry.slot, entry.value);
            return None;
        }
        if self.spill.is_none()
            && let Some(place) = first_place(|place| !lives(self.slots[place], self.foes[place]))
        {
            (self.foes[place], self.slots[place], self.nodes[place]) = (entry.foe, entry.slot, entry.value);
            return Some(self.filter());
        }
        let spill = self.spill.get_or_insert_default();
        let sweeps = sweep_if_full(spill, lives);
        spill.insert_unique(hash(entry.foe), entry, |entry| hash(entry.foe));
        sweeps.then(|| self.filter())
    }

    fn filter(&self) -> u32 {
        // A place that is not in use repeats the first one's slot.
        let inline = self.slots.iter().fold(0, |filter, &slot| filter | filter_bit(slot));
        self.spill.as_ref().map_or(inline, |spill| {
            spill.iter().fold(inline, |filter, entry| filter | filter_bit(entry.slot))
        })
    }
}

impl FoeMemory {
    /// Gives the newborn in `slot` the next name.
    #[inline(always)]
    pub fn assign_name(&mut self, slot: u32) {
        self.last_name += 1;
        match self.names.get_mut(slot as usize) {
            Some(name) => *name = self.last_name,
            None => self.name_new_slot(slot as usize),
        }
    }

    #[cold]
    #[inline(never)]
    fn name_new_slot(&mut self, slot: usize) {
        let length = (slot + 1).next_multiple_of(64);
        reserve(&mut self.names, length);
        self.names.resize(length, NOBODY);
        self.names[slot] = self.last_name;
    }

    #[inline(always)]
    pub fn name(&self, slot: u32) -> u64 {
        self.names[slot as usize]
    }

    #[inline(always)]
    pub fn lives(&self, agents: &[AgentRecord<StrategyState>], slot: u32, name: u64) -> bool {
        lives(&self.names, agents, slot, name)
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32, foe_slot: u32) {
        prefetch(&self.known, slot);
        prefetch(&self.names, foe_slot);
    }

    /// The state that the agent in `slot`, whose filter admits `foe_slot`, keeps for that agent.
    #[inline]
    pub fn recall(&self, slot: u32, foe_slot: u32) -> Option<u16> {
        let known = &self.known[slot as usize];
        // Most who pass the filter fail here, which saves fetching their name.
        if known.spill.is_none() && first_place(|place| known.slots[place] == foe_slot).is_none() {
            return None;
        }
        let foe = self.name(foe_slot);
        let spilt = || Some(known.spill.as_ref()?.find(hash(foe), |entry| entry.foe == foe)?.value);
        known.place_of(foe).map(|place| known.nodes[place]).or_else(spilt)
    }

    #[inline]
    pub fn remember(
        &mut self,
        agents: &mut [AgentRecord<StrategyState>],
        slot: u32,
        foe_slot: u32,
        node: u16,
    ) {
        if self.known.len() <= slot as usize {
            reserve(&mut self.known, agents.len());
            self.known.resize_with(agents.len(), FoeStates::default);
        }
        let (foe, known) = (self.name(foe_slot), &mut self.known[slot as usize]);
        let mut filter = agents[slot as usize].state.filter;
        if filter == 0 {
            *known = FoeStates {
                foes: [foe, NOBODY, NOBODY, NOBODY],
                slots: [foe_slot; INLINE],
                nodes: [node; INLINE],
                spill: None,
            };
        } else if filter & filter_bit(foe_slot) != 0
            && let Some(kept) = known.state_for(foe)
        {
            *kept = node;
        } else {
            let lives = |slot, name| lives(&self.names, agents, slot, name);
            filter = known.add(MemoryEntry { foe, slot: foe_slot, value: node }, lives).unwrap_or(filter);
            self.may_have_spilt |= known.spill.is_some();
        }
        agents[slot as usize].state.filter = filter | filter_bit(foe_slot);
    }
}
