//! Words whose bits are each set with a given chance, made in bulk.
//!
//! Combining k random words by AND and OR gives any chance that is a multiple of 2^-k. The small remainder is made up by
//! setting or clearing single bits, at geometric gaps. So the chance is exact, and a word costs about nine cheap draws
//! from vector generators. Only integer operations run in vectors, so every processor gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use crate::model::random::Dice;
use crate::model::samplers::Trials;

/// The words that are made at once.
pub(super) const LANES: usize = 8;
const MOST_PLANES: u32 = 16;
/// What correcting one bit costs, in random words.
const COST_OF_A_CORRECTION: f64 = 40.0;

#[inline(always)]
fn rotate_left<S: Simd>(words: u64x8<S>, bits: u32) -> u64x8<S> {
    words << bits | words >> (64 - bits)
}

/// The next word of each of [`LANES`] independent xoshiro256++ generators (Blackman and Vigna, 2021).
#[inline(always)]
fn next_words<S: Simd>([a, b, c, d]: &mut [u64x8<S>; 4]) -> u64x8<S> {
    let (words, shifted) = (rotate_left(*a + *d, 23) + *a, *b << 17);
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    (*c, *d) = (*c ^ shifted, rotate_left(*d, 45));
    words
}

/// The recipe for the words of one chance.
pub(super) struct MaskRecipe {
    /// The chance, rounded to `numerator` / 2^`planes`.
    numerator: u32,
    planes: u32,
    corrections: Trials,
    /// Whether a correction sets its bit, because the chance was rounded down.
    sets: bool,
}

impl MaskRecipe {
    pub fn new(chance: f64, dice: &mut Dice) -> MaskRecipe {
        let rounding = |planes: u32| {
            let whole = f64::from(1 << planes);
            let numerator = libm::round(chance * whole);
            let rounded = numerator / whole;
            let correction = match chance - rounded {
                0.0 => 0.0,
                lack if lack > 0.0 => lack / (1.0 - rounded),
                lack => -lack / rounded,
            };
            (f64::from(planes) + 64.0 * correction * COST_OF_A_CORRECTION, planes, numerator, correction)
        };
        let cheapest = (0..=MOST_PLANES).map(rounding).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, planes, numerator, correction) = cheapest.expect("there are roundings");
        let sets = numerator < chance * f64::from(1 << planes);
        MaskRecipe { numerator: numerator as u32, planes, corrections: Trials::new(correction, dice), sets }
    }
}

pub(super) struct MaskSource {
    generators: [[u64; LANES]; 4],
    level: Level,
}

impl MaskSource {
    pub fn new(level: Level, dice: &mut Dice) -> MaskSource {
        MaskSource { generators: [(); 4].map(|()| [(); LANES].map(|()| dice.bits())), level }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Fills one `column` of the `rows`, whose number must be a multiple of [`LANES`].
    pub fn fill<const N: usize>(
        &mut self,
        recipe: &mut MaskRecipe,
        rows: &mut [[u64; N]],
        column: usize,
        dice: &mut Dice,
    ) {
        dispatch!(self.level, simd => self.fill_rounded(simd, recipe, rows, column));
        let mut from = 0;
        while let Some(bit) = recipe.corrections.first(from, 64 * rows.len(), dice) {
            let word = &mut rows[bit / 64][column];
            *word = *word & !(1 << (bit % 64)) | u64::from(recipe.sets) << (bit % 64);
            from = bit + 1;
        }
    }

    #[inline(always)]
    fn fill_rounded<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        recipe: &MaskRecipe,
        rows: &mut [[u64; N]],
        column: usize,
    ) {
        let ([a, b, c, d], &MaskRecipe { numerator, planes, .. }) = (&self.generators, recipe);
        let mut state = [
            u64x8::from_slice(simd, a),
            u64x8::from_slice(simd, b),
            u64x8::from_slice(simd, c),
            u64x8::from_slice(simd, d),
        ];
        for block in rows.as_chunks_mut::<LANES>().0 {
            let mut words = u64x8::splat(simd, if numerator >> planes == 1 { u64::MAX } else { 0 });
            // Each step halves the chance, and adds a half if the next binary digit is 1.
            for plane in 0..planes {
                let random = next_words(&mut state);
                words = if numerator >> plane & 1 == 1 { words | random } else { words & random };
            }
            for lane in 0..LANES {
                block[lane][column] = words[lane];
            }
        }
        for (part, kept) in state.iter().zip(&mut self.generators) {
            part.store_slice(kept);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(chance: f64, level: Level, count: usize) -> Vec<u64> {
        let (mut dice, mut rows) = (Dice::new(7), vec![[0; 1]; count]);
        let (mut source, mut recipe) =
            (MaskSource::new(level, &mut dice), MaskRecipe::new(chance, &mut dice));
        rows.chunks_mut(256).for_each(|rows| source.fill(&mut recipe, rows, 0, &mut dice));
        rows.concat()
    }

    #[test]
    fn bits_have_their_chance_and_are_independent() {
        const WORDS: usize = 1 << 18;
        for chance in [0.0, 0.0007, 0.003, 0.05, 0.25, 1.0 / 3.0, 0.5, 0.6, 0.9, 0.9997, 1.0] {
            let words = words(chance, Level::new(), WORDS + LANES);
            let check = |chance: f64, bits: usize, word_at: &dyn Fn(usize) -> u64| {
                // Every other block is used, so that no word is in two pairs.
                let places =
                    (0..WORDS).filter(|place| (place / LANES).is_multiple_of(2) && place.is_multiple_of(2));
                let trials = (places.clone().count() * bits) as f64;
                let hits = places.map(|place| f64::from(word_at(place).count_ones())).sum::<f64>();
                let error = (trials * chance * (1.0 - chance)).sqrt();
                assert!((hits - trials * chance).abs() <= 4.5 * error, "{chance}: {hits} of {trials}");
            };
            check(chance, 64, &|place| words[place]);
            check(chance * chance, 32, &|place| words[place] & words[place] >> 1 & 0x5555_5555_5555_5555);
            check(chance * chance, 64, &|place| words[place] & words[place + 1]);
            check(chance * chance, 64, &|place| words[place] & words[place + LANES]);
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_words() {
        assert_eq!(words(0.37, Level::new(), 512), words(0.37, Level::baseline(), 512));
    }
}
