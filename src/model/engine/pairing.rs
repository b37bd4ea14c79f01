//! Who fought whom and how, in one number that is found by a single addition.

use crate::model::game::Move;

/// The low bits hold the moves alone, and the bits above them the place in `Census::tally`.
const MOVE_BITS: u32 = 4;

/// What a move's index adds to both parts.
const PER_MOVE: u32 = (1 << MOVE_BITS) + 1;
const PER_DEFENDER: u32 = 9 << MOVE_BITS;

/// One agent's part of a [`Pairing`] in either role: its strategy, and a move.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(2))]
pub(crate) struct PairingSide {
    as_attacker: u32,
    as_defender: u16,
}

impl PairingSide {
    pub fn new(kind: usize, strategies: usize, [attack, defence]: [Move; 2]) -> PairingSide {
        PairingSide {
            as_attacker: (kind * strategies) as u32 * PER_DEFENDER + 3 * u32::from(attack) * PER_MOVE,
            as_defender: (kind as u32 * PER_DEFENDER + u32::from(defence) * PER_MOVE) as u16,
        }
    }

    #[inline(always)]
    pub fn kind(self) -> usize {
        (u32::from(self.as_defender) / PER_DEFENDER) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairing(u32);

impl Pairing {
    #[inline(always)]
    pub fn new(attacker: &PairingSide, defender: &PairingSide) -> Pairing {
        Pairing(attacker.as_attacker + u32::from(defender.as_defender))
    }

    /// Three times the attack, plus the defence.
    #[inline(always)]
    pub fn both_moves(self) -> usize {
        self.0 as usize % (1 << MOVE_BITS)
    }

    /// The attack and the defence.
    #[inline(always)]
    pub fn moves(self) -> [Move; 2] {
        // Quicker than dividing.
        const ATTACKS: [Move; 16] = [0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0];
        const DEFENCES: [Move; 16] = [0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0];
        [ATTACKS[self.both_moves()], DEFENCES[self.both_moves()]]
    }

    /// The same two strategies with other moves.
    #[inline(always)]
    pub fn with_moves(self, attack: Move, defence: Move) -> Pairing {
        Pairing(
            self.0 - self.both_moves() as u32 * PER_MOVE
                + (3 * u32::from(attack) + u32::from(defence)) * PER_MOVE,
        )
    }

    #[inline(always)]
    pub(super) fn place_in_tally(self) -> usize {
        (self.0 >> MOVE_BITS) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_never_carry_into_each_other() {
        for (attacker, defender, moves) in [(0, 0, [0, 0]), (3, 249, [1, 2]), (249, 249, [2, 2])] {
            let parts = [attacker, defender].map(|kind| PairingSide::new(kind, 250, [2, 2]));
            let pairing = Pairing::new(&parts[0], &parts[1]).with_moves(moves[0], moves[1]);
            assert_eq!((parts.map(PairingSide::kind), pairing.moves()), ([attacker, defender], moves));
            assert_eq!(pairing.place_in_tally(), (attacker * 250 + defender) * 9 + pairing.both_moves());
        }
    }
}
