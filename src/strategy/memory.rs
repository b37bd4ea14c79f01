//! Each agent's exact memory of its foes.
//!
//! Only states other than the start are stored, under the foe's name, so a reused slot inherits
//! nothing. Most foes are strangers, and a one-word filter in the agent's body says so without a look-up.

use hashbrown::HashTable;

use super::machines::Mind;
use crate::engine::Body;

#[derive(Clone, Copy)]
struct Note {
    foe: u64,
    /// Where to see whether the foe still lives.
    slot: u32,
    node: u16,
}

/// A table for each slot. While an agent's filter is 0, its table is left over from an earlier agent.
#[derive(Default)]
pub(super) struct Memory(Vec<HashTable<Note>>);

#[inline(always)]
pub(super) fn filter_bit(foe: u64) -> u32 {
    1 << (foe % 32)
}

#[inline(always)]
fn hash(foe: u64) -> u64 {
    foe.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Memory {
    /// The state that the agent in `slot`, whose filter admits `foe`, has noted for it.
    #[inline(never)]
    pub fn recall(&self, slot: u32, foe: u64) -> Option<u16> {
        self.0[slot as usize].find(hash(foe), |note| note.foe == foe).map(|note| note.node)
    }

    #[inline]
    pub fn remember(&mut self, bodies: &mut [Body<Mind>], slot: u32, foe_slot: u32, node: u16) {
        if self.0.len() <= slot as usize {
            self.0.resize_with(bodies.len(), HashTable::new);
        }
        let (foe, notes) = (bodies[foe_slot as usize].name, &mut self.0[slot as usize]);
        let Mind { mut filter, node: start, .. } = bodies[slot as usize].mind;
        if filter == 0 {
            notes.clear();
        } else if let Ok(mut entry) = notes.find_entry(hash(foe), |note| note.foe == foe) {
            if node == start {
                entry.remove();
            } else {
                entry.get_mut().node = node;
            }
            return;
        } else if notes.len() == notes.capacity() {
            filter = forget_the_dead(notes, bodies);
        }
        notes.insert_unique(hash(foe), Note { foe, slot: foe_slot, node }, |note| hash(note.foe));
        bodies[slot as usize].mind.filter = filter | filter_bit(foe);
    }
}

/// Keeps a long life's table in proportion to its living foes. Returns the filter of those.
fn forget_the_dead(notes: &mut HashTable<Note>, bodies: &[Body<Mind>]) -> u32 {
    notes.retain(|note| {
        let body = &bodies[note.slot as usize];
        body.name == note.foe && body.is_alive()
    });
    // Room for half as many again, so that the next sweep is not due at once.
    notes.reserve(notes.len() / 2, |note| hash(note.foe));
    notes.iter().fold(0, |filter, note| filter | filter_bit(note.foe))
}
