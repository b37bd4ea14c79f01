//! A cell of a lattice as one number that fixes its payoff, and tables by that number.
//!
//! The lowest three bits of a code are the cell's strategy. The next is set on the lattice's border, where neighbours wrap
//! round. The rest count the neighbours of each strategy but the first, one digit for each.

use super::model::UpdateModel;
use super::vector_scores::BLOCK;

pub(super) const STRATEGY: u16 = 7;
pub(super) const BORDER: u16 = 8;
const COUNTS_FROM: u32 = 4;

/// In [`Surroundings::agreed`], for neighbours that differ.
pub(super) const MIXED: u8 = u8::MAX;

pub(super) struct Surroundings {
    /// By strategy, what a neighbour of it adds to a code.
    pub parts: [u16; 8],
    /// By code, the rank of the cell's payoff among `payoffs`.
    pub ranks: Vec<u16>,
    /// Every payoff that a cell can have, from the lowest up.
    pub payoffs: Vec<f64>,
    /// By code, the units that the cell earns.
    pub earned: Vec<i64>,
    /// By code, those units and the ones that the cell's neighbours earn from it.
    pub joint: Vec<i64>,
    /// By code, the strategy that all the neighbours have, or [`MIXED`].
    pub agreed: Vec<u8>,
}

impl Surroundings {
    /// The number of codes, if they fit 16 bits.
    pub fn codes(strategies: usize, neighbours: u32) -> Option<u32> {
        let counts = (neighbours + 1).checked_pow(strategies as u32 - 1)?;
        (counts <= 1 << (u16::BITS - COUNTS_FROM)).then_some(counts << COUNTS_FROM)
    }

    pub fn new(model: &UpdateModel, neighbours: u32) -> Surroundings {
        let (strategies, base) = (model.payoffs.strategies, neighbours + 1);
        let codes = Surroundings::codes(strategies, neighbours).expect("the codes fit") as usize;
        let part = |own: usize| {
            if (1..strategies).contains(&own) { base.pow(own as u32 - 1) << COUNTS_FROM } else { 0 }
        };
        let (mut earned, mut joint, mut agreed, mut possible) =
            (vec![0; codes], vec![0; codes], vec![MIXED; codes], Vec::new());
        for around in (0..codes).step_by(1 << COUNTS_FROM) {
            let mut counts: [u32; 8] =
                std::array::from_fn(|foe| (around as u32).checked_div(part(foe)).unwrap_or(0) % base);
            let Some(firsts) = neighbours.checked_sub(counts.iter().sum()) else { continue };
            counts[0] = firsts;
            for own in 0..strategies {
                let sum = |units: &dyn Fn(usize) -> i64| {
                    (0..strategies).map(|foe| i64::from(counts[foe]) * units(foe)).sum::<i64>()
                };
                let units = sum(&|foe| model.payoffs.of(own)[foe]) + model.own_units(own);
                for code in [around | own, around | own | usize::from(BORDER)] {
                    (earned[code], joint[code]) = (units, units + sum(&|foe| model.payoffs.of(foe)[own]));
                    agreed[code] =
                        counts.iter().position(|&count| count == neighbours).map_or(MIXED, |only| only as u8);
                }
                possible.push(units);
            }
        }
        possible.sort_unstable();
        possible.dedup();
        Surroundings {
            parts: std::array::from_fn(|own| part(own) as u16),
            ranks: earned.iter().map(|units| possible.binary_search(units).unwrap_or(0) as u16).collect(),
            payoffs: possible.iter().map(|&units| model.payoff(units, neighbours)).collect(),
            earned,
            joint,
            agreed,
        }
    }

    /// Fills `codes` for the `cells` of a lattice of this `width`, with so many `neighbours`.
    pub fn encode(&self, cells: &[u8], width: usize, neighbours: usize, codes: &mut [u16]) {
        let height = cells.len() / width;
        // The parts of a row, between those of its last cell and its first.
        let read = |row: usize, parts: &mut Vec<u16>| {
            let row = &cells[row % height * width..][..width];
            let part = |&own: &u8| self.parts[usize::from(own) % 8];
            parts.clear();
            parts.extend([&row[width - 1]].into_iter().chain(row).chain([&row[0]]).map(part));
        };
        let mut rows: [Vec<u16>; 3] = Default::default();
        read(height - 1, &mut rows[1]);
        read(0, &mut rows[2]);
        for (row, (codes, cells)) in codes.chunks_mut(width).zip(cells.chunks(width)).enumerate() {
            rows.rotate_left(1);
            read(row + 1, &mut rows[2]);
            let border = if row == 0 || row == height - 1 { BORDER } else { 0 };
            codes.iter_mut().zip(cells).for_each(|(code, &own)| *code = u16::from(own) | border);
            codes[0] |= BORDER;
            codes[width - 1] |= BORDER;
            for &[row, column] in &BLOCK[1..=neighbours] {
                codes.iter_mut().zip(&rows[row][column..]).for_each(|(code, part)| *code += part);
            }
        }
    }
}
