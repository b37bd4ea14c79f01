//! Exact payoffs of a row of a lattice, as planes of bytes, from tables that fit a vector register.
//!
//! Each agent has as many neighbours, so only the order of the sums matters. With two strategies a table gives
//! a sum's rank. With more, the sum is added up in hexadecimal digits, since nine of those fit a byte.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::model::UpdateModel;
use crate::model::units::greatest_common_divisor;

/// A set of strategies is a byte.
pub(super) const MOST_STRATEGIES: usize = 8;

/// Rows and columns of a cell's block of 3 × 3: the cell, its four nearest neighbours, and the other four.
pub(super) const BLOCK: [[usize; 2]; 9] =
    [[1, 1], [0, 1], [1, 0], [1, 2], [2, 1], [0, 0], [0, 2], [2, 0], [2, 2]];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8], start: usize) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[start..start + S::u8s::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: S::u8s, bytes: &mut [u8], start: usize) {
    vector.store_slice(&mut bytes[start..start + S::u8s::LEN]);
}

/// For a vector of cells, loads the first `CELLS` cells of the block around each. The `rows` begin one cell before
/// their first column.
#[inline(always)]
pub(super) fn load_blocks<S: Simd, const CELLS: usize>(
    simd: S,
    [above, row, below]: [&[u8]; 3],
    start: usize,
) -> [S::u8s; CELLS] {
    // Cutting each row to a fixed length leaves one bounds check for its three loads.
    let span = start..start + S::u8s::LEN + 2;
    let rows = [&above[span.clone()], &row[span.clone()], &below[span]];
    let mut blocks = [S::u8s::splat(simd, 0); CELLS];
    for cell in 0..CELLS {
        blocks[cell] = load(simd, rows[BLOCK[cell][0]], BLOCK[cell][1]);
    }
    blocks
}

/// Looks up each of `places`, which must be below 16, in `table`.
#[inline(always)]
pub(super) fn look_up<S: Simd>(simd: S, table: &[u8; 16], places: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(places)
}

/// The number of rows whose counts, each of at most 8 neighbours, can be summed in one byte.
const ROWS_IN_A_BYTE: usize = 31;

#[inline(always)]
fn sum_of_bytes(bytes: &[u8]) -> i128 {
    // The sum of 256 bytes fits in 16 bits, and narrow sums vectorise best.
    let (blocks, rest) = bytes.as_chunks::<256>();
    let mut total = rest.iter().map(|&byte| u16::from(byte)).sum::<u16>().into();
    for block in blocks {
        total += i128::from(block.iter().map(|&byte| u16::from(byte)).sum::<u16>());
    }
    total
}

/// One hexadecimal digit of every payoff.
pub(super) struct Digit {
    /// By strategy, the digit of what it earns from itself.
    own: [u8; 16],
    /// The digits by strategy and foe, in as many tables as those pairs fill.
    pairs: Vec<[u8; 16]>,
}

pub(super) enum ScoreTable {
    /// The ranks of the sums, by strategy and by how many neighbours have the second strategy.
    Ranks([[u8; 16]; 2]),
    /// The digits, lowest first. A table holds `1 << foe_bits` foes for each of its strategies.
    ///
    /// A score counts in so many units, a `step`, from the `least` payoff.
    Digits { digits: Vec<Digit>, foe_bits: u32, least: i64, step: u64 },
}

impl ScoreTable {
    pub fn new(model: &UpdateModel, neighbours: u32) -> ScoreTable {
        let strategies = model.payoffs.strategies;
        if strategies == 2 {
            let earned = |own: usize, seconds: usize| {
                let (units, seconds) = (model.payoffs.of(own), i64::from(neighbours).min(seconds as i64));
                model.own_units(own) + units[0] * (i64::from(neighbours) - seconds) + units[1] * seconds
            };
            let sums = [0, 1].map(|own| std::array::from_fn(|seconds| earned(own, seconds)));
            let rank = |sum: i64| sums.as_flattened().iter().filter(|&&other| other < sum).count() as u8;
            return ScoreTable::Ranks(sums.map(|sums| sums.map(rank)));
        }
        // Shifting and scaling keep the order, and leave whole points a digit or two.
        let all = || (0..strategies).flat_map(|own| model.payoffs.of(own).iter().copied());
        let least = all().min().unwrap_or(0);
        let step = all().map(|units| units.abs_diff(least)).fold(0, greatest_common_divisor).max(1);
        let steps = |own: usize, foe: usize| match own.max(foe) < strategies {
            true => model.payoffs.of(own)[foe].abs_diff(least) / step,
            false => 0,
        };
        let most = all().max().unwrap_or(0).abs_diff(least) / step * u64::from(neighbours + 1);
        let foe_bits = if strategies <= 4 { 2 } else { 3 };
        let digit = |place: u32| {
            let of = |own, foe| (steps(own, foe) >> (4 * place) & 15) as u8;
            let pair = |pair: usize| of(pair >> foe_bits, pair % (1 << foe_bits));
            let tables = 0..(strategies << foe_bits).div_ceil(16);
            Digit {
                own: std::array::from_fn(|own| of(own, own) * u8::from(model.settings.self_play)),
                pairs: tables.map(|table| std::array::from_fn(|place| pair(16 * table + place))).collect(),
            }
        };
        ScoreTable::Digits {
            digits: (0..2 * (most.max(1).ilog2() / 8 + 1)).map(digit).collect(),
            foe_bits,
            least,
            step,
        }
    }

    /// The bytes of a score.
    pub fn planes(&self) -> usize {
        match self {
            ScoreTable::Ranks(_) => 1,
            ScoreTable::Digits { digits, .. } => digits.len() / 2,
        }
    }

    /// What a scored row adds to the tally from which [`ScoreTable::earned`] finds the payoffs. The counts in
    /// `alike` add up from row to row, and are taken only when they could overflow, or no more rows are `left`.
    #[inline(always)]
    pub fn tally(&self, planes: &[u8], alike: &mut [u8], width: usize, left: usize) -> i128 {
        match self {
            ScoreTable::Ranks(_) if !left.is_multiple_of(ROWS_IN_A_BYTE) => 0,
            ScoreTable::Ranks(_) => {
                let sum = sum_of_bytes(&alike[..width]);
                alike.fill(0);
                sum
            }
            ScoreTable::Digits { .. } => {
                let mut sum = 0;
                for plane in planes.chunks_exact(alike.len()).take(self.planes()).rev() {
                    sum = 256 * sum + sum_of_bytes(&plane[1..=width]);
                }
                sum
            }
        }
    }

    /// The units that all `agents` earn together. `seconds` is the number of agents with the second strategy.
    pub fn earned(
        &self,
        model: &UpdateModel,
        tally: i128,
        [agents, seconds]: [u32; 2],
        neighbours: u32,
    ) -> i128 {
        let [agents, seconds, neighbours] = [agents, seconds, neighbours].map(i128::from);
        if let ScoreTable::Digits { least, step, .. } = *self {
            return tally * i128::from(step)
                + agents * (neighbours + i128::from(model.settings.self_play)) * i128::from(least);
        }
        let (firsts, unlike) = (agents - seconds, seconds * neighbours - tally);
        let of = |own: usize, agents: i128, foes: [i128; 2]| {
            let units = model.payoffs.of(own);
            agents * i128::from(model.own_units(own))
                + foes[0] * i128::from(units[0])
                + foes[1] * i128::from(units[1])
        };
        of(0, firsts, [firsts * neighbours - unlike, unlike]) + of(1, seconds, [unlike, tally])
    }

    /// Scores the middle one of three rows, on the first `CELLS` of each block. Rows and planes begin a cell
    /// before the first column. The planes are as long as the rows, and the lowest comes first. With two strategies,
    /// any `alike` gains the number of neighbours with which each cell shares the second.
    #[inline(always)]
    pub fn score<S: Simd, const CELLS: usize>(
        &self,
        simd: S,
        rows: [&[u8]; 3],
        width: usize,
        planes: &mut [u8],
        mut alike: Option<&mut [u8]>,
    ) {
        let (zero, stride) = (S::u8s::splat(simd, 0), rows[0].len());
        for start in (0..width).step_by(S::u8s::LEN) {
            let mut block = load_blocks::<S, CELLS>(simd, rows, start);
            let (own, foes) = (block[0], &mut block[1..]);
            match self {
                ScoreTable::Ranks([first, second]) => {
                    let mut seconds = zero;
                    for &foe in &*foes {
                        seconds += foe;
                    }
                    let rank = own
                        .simd_eq(zero)
                        .select(look_up(simd, first, seconds), look_up(simd, second, seconds));
                    store::<S>(rank, planes, start + 1);
                    if let Some(alike) = &mut alike {
                        let shared = own.simd_eq(zero).select(zero, seconds);
                        store::<S>(load(simd, alike, start) + shared, alike, start);
                    }
                }
                ScoreTable::Digits { digits, foe_bits, .. } => {
                    let (own_table, own_place) = (own >> (4 - foe_bits), (own << *foe_bits) & 15);
                    for foe in &mut *foes {
                        *foe += own_place;
                    }
                    let (mut carry, mut lower) = (zero, zero);
                    for (place, digit) in digits.iter().enumerate() {
                        let mut sum = carry + look_up(simd, &digit.own, own);
                        for (number, table) in digit.pairs.iter().enumerate() {
                            let mut earned = sum;
                            for &pair in &*foes {
                                earned += look_up(simd, table, pair);
                            }
                            sum = own_table.simd_eq(number as u8).select(earned, sum);
                        }
                        if place % 2 == 1 {
                            store::<S>(sum << 4 | lower, planes, place / 2 * stride + start + 1);
                        }
                        (carry, lower) = (sum >> 4, sum & 15);
                    }
                }
            }
        }
    }
}
