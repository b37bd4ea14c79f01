//! Seed derivation and the samplers that decide results.
//!
//! The samplers are our own because `rand` may change its algorithms between versions. Any change
//! to what this file returns needs a new `ENGINE_VERSION`.

use std::sync::LazyLock;

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::game::Item;

/// A node in a tree of seeds: hashing a label into it gives an unrelated child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seed([u8; 32]);

impl Seed {
    pub fn new(seed: u64) -> Seed {
        Seed([0; 32]).number(seed)
    }

    pub fn label(&self, label: impl AsRef<[u8]>) -> Seed {
        Seed(*blake3::keyed_hash(&self.0, label.as_ref()).as_bytes())
    }

    pub fn number(&self, number: u64) -> Seed {
        self.label(number.to_le_bytes())
    }

    pub fn dice(&self) -> Dice {
        let state = std::array::from_fn(|i| self.0[i]);
        Dice(Pcg64Mcg::new(u128::from_le_bytes(state)))
    }
}

/// A probability as the highest 64 random bits at which it comes true. That number is odd, so 0 can mean never.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chance(u64);

impl Chance {
    pub fn new(probability: f64) -> Chance {
        // 63 bits, so that certainty is a threshold too.
        let of_63_bits = (probability * (1u64 << 63) as f64) as u64;
        Chance(of_63_bits.checked_sub(1).map_or(0, |highest| highest.min(u64::MAX >> 1) << 1 | 1))
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}

/// A seeded source of random numbers that gives the same ones on every machine.
#[derive(Clone, Debug)]
pub struct Dice(Pcg64Mcg);

impl Dice {
    /// Dice for testing an agent outside a tournament.
    pub fn new(seed: u64) -> Dice {
        Seed::new(seed).dice()
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in `0..bound`, or 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        Dice::scale(self.bits(), bound)
    }

    /// Turns random bits into a number below `bound`. Each value's chance is off by under 2^-64.
    #[inline(always)]
    pub(crate) fn scale(bits: u64, bound: u32) -> u32 {
        ((u128::from(bits) * u128::from(bound)) >> 64) as u32
    }

    /// Exactly uniform numbers below `first`, `first + 1` and so on, from one draw as a rule (Brackett-Rozinsky
    /// and Lemire's batched method). The bounds' product must be at most `ceiling`.
    #[inline(always)]
    fn below_each<const N: usize>(&mut self, first: u64, ceiling: u64) -> [usize; N] {
        loop {
            let mut rest = self.bits();
            let drawn = std::array::from_fn(|index| {
                let scaled = u128::from(rest) * u128::from(first + index as u64);
                rest = scaled as u64;
                (scaled >> 64) as usize
            });
            if rest >= ceiling || Dice::is_fair(rest, first..first + N as u64) {
                return drawn;
            }
        }
    }

    #[cold]
    fn is_fair(rest: u64, bounds: std::ops::Range<u64>) -> bool {
        let product: u64 = bounds.product();
        rest >= product.wrapping_neg() % product
    }

    /// A uniform number in `0.0..1.0`.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        Dice::to_fraction(self.bits())
    }

    #[inline(always)]
    pub(crate) fn to_fraction(bits: u64) -> f64 {
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the three items, uniformly.
    #[inline]
    pub fn item(&mut self) -> Item {
        Item::ALL[self.below(3) as usize]
    }

    /// Whether something with this chance happens. Draws nothing for a chance of 0.
    #[inline(always)]
    pub(crate) fn happens(&mut self, chance: Chance) -> bool {
        !chance.is_zero() && self.falls_below(chance)
    }

    /// Whether something happens whose chance is known not to be 0.
    #[inline(always)]
    pub(crate) fn falls_below(&mut self, chance: Chance) -> bool {
        self.bits() <= chance.0
    }

    /// Whether each of two things happens, from one draw. Only one of the answers may be used.
    #[inline(always)]
    pub(crate) fn happen_together(&mut self, chances: [Chance; 2]) -> [bool; 2] {
        let bits = self.bits() | 1;
        [bits <= chances[0].0, bits <= chances[1].0]
    }

    /// A uniform number in `0..bound` other than `except`.
    #[inline(always)]
    pub(crate) fn other_than(&mut self, except: u32, bound: u32) -> u32 {
        let drawn = self.below(bound - 1);
        drawn + u32::from(drawn >= except)
    }

    /// So many of the `items`, or all if they are fewer: a uniform choice in uniform order, which is moved to the front.
    pub(crate) fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        let count = count.min(items.len());
        (0..count)
            .for_each(|place| items.swap(place, place + self.below((items.len() - place) as u32) as usize));
        &mut items[..count]
    }

    /// Fisher-Yates, from the front.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        // Past this length, four bounds' product would be too near 2^64.
        const FOUR_AT_ONCE: usize = 1 << 14;
        let (mut dice, few) = (self.clone(), items.len().min(FOUR_AT_ONCE));
        let shuffled = dice.shuffle_on::<T, 4>(&mut items[..few], 1);
        let shuffled = dice.shuffle_on::<T, 2>(items, shuffled);
        dice.shuffle_on::<T, 1>(items, shuffled);
        *self = dice;
    }

    /// Extends the `shuffled` first items by `N` at a time. Returns how far that came.
    #[inline(always)]
    fn shuffle_on<T, const N: usize>(&mut self, items: &mut [T], mut shuffled: usize) -> usize {
        let ceiling = [items.len() as u64; N].iter().product();
        while let Some(front) = items.get_mut(..shuffled + N) {
            for (index, other) in self.below_each::<N>(shuffled as u64 + 1, ceiling).into_iter().enumerate() {
                // SAFETY: `other` is below its bound, and the greatest bound is `front`'s length.
                unsafe { std::hint::assert_unchecked(other < front.len()) };
                front.swap(shuffled + index, other);
            }
            shuffled += N;
        }
        shuffled
    }
}

/// Dice with their next four draws on show, for a loop that prefetches what those will pick.
pub(crate) struct Foresight {
    dice: Dice,
    pub next: [u64; 4],
}

impl Foresight {
    #[inline(always)]
    pub fn new(dice: &Dice) -> Foresight {
        let mut dice = dice.clone();
        Foresight { next: std::array::from_fn(|_| dice.bits()), dice }
    }

    /// Uses up `N` draws.
    #[inline(always)]
    pub fn pass<const N: usize>(&mut self) {
        for _ in 0..N {
            self.next = [self.next[1], self.next[2], self.next[3], self.dice.bits()];
        }
    }

    /// The dice as they are after the draws that were used up.
    #[inline(always)]
    pub fn into_dice(self) -> Dice {
        // Each step of this generator multiplies its state, so one product undoes four steps.
        static BACK: LazyLock<u128> = LazyLock::new(|| {
            let mut unit = Pcg64Mcg::new(1);
            unit.advance(4u128.wrapping_neg());
            unit.state()
        });
        Dice(Pcg64Mcg::new(self.dice.0.state().wrapping_mul(*BACK)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_of_a_shuffle_is_as_likely() {
        let (mut dice, mut seen) = (Dice::new(1), std::collections::HashMap::new());
        for _ in 0..120_000 {
            let mut order = [0, 1, 2, 3, 4];
            dice.shuffle(&mut order);
            *seen.entry(order).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = seen.values().map(|n: &f64| (n - 1000.0).powi(2) / 1000.0).sum();
        assert_eq!(seen.len(), 120);
        assert!(chi_square < 119.0 + 4.0 * 238f64.sqrt(), "{chi_square}");
    }

    #[test]
    fn chances_of_zero_and_one_are_exact() {
        let mut dice = Dice::new(1);
        assert!((0..1000).all(|_| dice.happens(Chance::new(1.0)) && !dice.happens(Chance::new(0.0))));
    }
}
