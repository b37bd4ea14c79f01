//! `imitate-best` on a lattice, a vector of cells at a time.
//!
//! A round goes down the lattice once and keeps only three rows of strategies and three of scores. It uses
//! integers alone, and draws in the order of the cells, so every instruction set gives the same result.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::{Neighbourhood, Torus};
use super::population::{Kernel, Population, check};
use super::settings::{Rule, Structure};
use super::vector_scores::{MOST_STRATEGIES, ScoreTable, load, load_blocks, look_up, store};
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::model::random::Dice;
use crate::model::samplers::Trials;

/// A row has a cell before it and one after it, and then room for the widest vector.
const MARGINS: usize = 2 + 64;
const SET_OF: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
/// The strategy of a set of one, from the set's lower and its upper four bits.
const MEMBER_OF: [[u8; 16]; 2] =
    [[0, 0, 1, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0], [0, 4, 5, 0, 6, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0]];

pub(super) struct VectorLattice<'a> {
    model: &'a UpdateModel,
    torus: &'a Torus,
    level: Level,
    width: usize,
    scores: ScoreTable,
    mutation: Trials,
    migration: ProcessMigration,
    /// The strategies of the row that is updated, and of the two below it.
    rows: [Vec<u8>; 3],
    /// For the rows above, at and below the update: the planes of their scores, and last their strategies as sets.
    /// Each plane is as long as a row with its margins.
    scored: [Vec<u8>; 3],
    /// The first two rows before the update, which the last two rows need.
    top: Vec<u8>,
    next: Vec<u8>,
    /// The counts by column that [`ScoreTable::score`] accumulates and [`ScoreTable::tally`] sums.
    alike: Vec<u8>,
    /// Whether the next sweep is to add the payoff with which it starts to the sum.
    owes_payoff: bool,
}

/// Fills the cells before and after a row from its other end.
#[inline(always)]
fn wrap(row: &mut [u8], width: usize) {
    (row[0], row[width + 1]) = (row[width], row[1]);
}

/// A bit for each lane of the vector at `start` that is within the row.
#[inline(always)]
fn lanes(start: usize, width: usize) -> u64 {
    u64::MAX >> 64usize.saturating_sub(width - start)
}

/// The set of the strategies of the best paid in each block, from three `scored` rows whose planes are a `stride` apart.
#[inline(always)]
fn best_paid<S: Simd, const CELLS: usize>(
    simd: S,
    scored: [&[u8]; 3],
    planes: usize,
    stride: usize,
    start: usize,
) -> S::u8s {
    let zero = S::u8s::splat(simd, 0);
    let mut sets = load_blocks::<S, CELLS>(simd, scored, planes * stride + start);
    // From the highest byte down, whoever falls behind loses its set.
    for plane in (0..planes).rev() {
        let (mut scores, mut best) = (load_blocks::<S, CELLS>(simd, scored, plane * stride + start), zero);
        for cell in 0..CELLS {
            scores[cell] = sets[cell].simd_eq(zero).select(zero, scores[cell]);
            best = best.max(scores[cell]);
        }
        for cell in 0..CELLS {
            sets[cell] = scores[cell].simd_eq(best).select(sets[cell], zero);
        }
    }
    let mut union = zero;
    for set in sets {
        union |= set;
    }
    union
}

impl<'a> VectorLattice<'a> {
    /// Whether this kernel can play a structure. With a side below 3, some neighbours are the same cell.
    pub fn serves(structure: Structure, rule: Rule, strategies: usize) -> bool {
        let Structure::Lattice { width, height, .. } = structure else { return false };
        rule == Rule::ImitateBest && width.min(height) >= 3 && strategies <= MOST_STRATEGIES
    }

    pub fn new(
        model: &'a UpdateModel,
        torus: &'a Torus,
        mutation: Trials,
        migration: ProcessMigration,
        level: Level,
    ) -> Self {
        let width = torus.width as usize;
        let (scores, row) = (ScoreTable::new(model, torus.degree(0)), || vec![0; width + MARGINS]);
        VectorLattice {
            model,
            torus,
            level,
            width,
            mutation,
            migration,
            rows: std::array::from_fn(|_| row()),
            scored: std::array::from_fn(|_| row().repeat(scores.planes() + 1)),
            scores,
            top: vec![0; 2 * width],
            next: row(),
            alike: row(),
            owes_payoff: false,
        }
    }

    /// Updates the lattice row by row. `CELLS` counts a cell and its neighbours.
    #[inline(always)]
    fn sweep<S: Simd, const CELLS: usize>(
        &mut self,
        simd: S,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        let (width, height) = (self.width, population.cells.len() / self.width);
        self.top.copy_from_slice(&population.cells[..2 * width]);
        let (owes_payoff, seconds, mut tally) =
            (std::mem::take(&mut self.owes_payoff), population.counts.get(1).copied(), 0);
        // Each step reads a row, scores the one above it, and updates the one above that.
        for step in 0..height + 4 {
            check(cancel)?;
            let read = match step.checked_sub(height + 2) {
                Some(row) => &self.top[row * width..],
                None => &population.cells[(step + height - 2) % height * width..],
            };
            self.rows.rotate_left(1);
            self.rows[2][1..=width].copy_from_slice(&read[..width]);
            wrap(&mut self.rows[2], width);
            let is_tallied = owes_payoff && (3..height + 3).contains(&step);
            if step >= 2 {
                self.score::<S, CELLS>(simd, is_tallied);
            }
            if is_tallied {
                tally += self.scores.tally(&self.scored[2], &mut self.alike, width, height + 2 - step);
            }
            if step >= 4 {
                self.imitate::<S, CELLS>(simd, dice);
                let mut column = 0;
                while let Some(mutant) = self.mutation.first(column, width, dice) {
                    (self.next[mutant], column) = (self.model.mutant(dice), mutant + 1);
                }
                self.count_changes(simd, population);
                population.cells[(step - 4) * width..][..width].copy_from_slice(&self.next[..width]);
            }
        }
        if owes_payoff {
            let (agents, neighbours) = (population.cells.len() as u32, CELLS as u32 - 1);
            let earned = self.scores.earned(self.model, tally, [agents, seconds.unwrap_or(0)], neighbours);
            population.payoff_sum += self.model.mean_payoff(earned, agents, neighbours);
        }
        Ok(())
    }

    fn update(&mut self, population: &mut Population, dice: &mut Dice, cancel: &Cancel) -> Result<(), Halt> {
        match self.torus.degree(0) {
            4 => dispatch!(self.level, simd => self.sweep::<_, 5>(simd, population, dice, cancel)),
            _ => dispatch!(self.level, simd => self.sweep::<_, 9>(simd, population, dice, cancel)),
        }
    }

    #[inline(always)]
    fn score<S: Simd, const CELLS: usize>(&mut self, simd: S, is_tallied: bool) {
        self.scored.rotate_left(1);
        let ([above, row, below], planes) = (&self.rows, &mut self.scored[2]);
        self.scores.score::<S, CELLS>(
            simd,
            [above, row, below],
            self.width,
            planes,
            is_tallied.then_some(&mut self.alike),
        );
        let (width, row) = (self.width, &row[..]);
        let sets = &mut planes[self.scores.planes() * row.len()..];
        for start in (1..width + 1).step_by(S::u8s::LEN) {
            store::<S>(look_up(simd, &SET_OF, load(simd, row, start)), sets, start);
        }
        for plane in planes.chunks_exact_mut(row.len()) {
            wrap(plane, width);
        }
    }

    #[inline(always)]
    fn imitate<S: Simd, const CELLS: usize>(&mut self, simd: S, dice: &mut Dice) {
        // Without local slices, each store of bytes would make the compiler load the fields again.
        let (scored, row, next) =
            (self.scored.each_ref().map(Vec::as_slice), &self.rows[0][..], &mut self.next[..]);
        let (width, planes) = (self.width, self.scores.planes());
        for start in (0..width).step_by(S::u8s::LEN) {
            let best = best_paid::<S, CELLS>(simd, scored, planes, row.len(), start);
            let own = load(simd, row, start + 1);
            let own_set = look_up(simd, &SET_OF, own);
            let choices = (best & own_set).simd_eq(0).select(best, own_set);
            let only =
                look_up(simd, &MEMBER_OF[0], choices & 15) | look_up(simd, &MEMBER_OF[1], choices >> 4);
            store::<S>(only, next, start);
            let mut tied = (choices & (choices - 1)).simd_ne(0).to_bitmask() & lanes(start, width);
            while tied != 0 {
                let lane = tied.trailing_zeros() as usize;
                let passed = dice.below(choices[lane].count_ones());
                let rest = (0..passed).fold(choices[lane], |set, _| set & (set - 1));
                (next[start + lane], tied) = (rest.trailing_zeros() as u8, tied & (tied - 1));
            }
        }
    }

    #[inline(always)]
    fn count_changes<S: Simd>(&self, simd: S, population: &mut Population) {
        let (before, after) = (&self.rows[0][1..], &self.next[..]);
        for strategy in 0..population.counts.len() {
            let (mut births, mut deaths) = (0, 0);
            for start in (0..self.width).step_by(S::u8s::LEN) {
                let had = load(simd, before, start).simd_eq(strategy as u8).to_bitmask();
                let has = load(simd, after, start).simd_eq(strategy as u8).to_bitmask();
                let changed = (had ^ has) & lanes(start, self.width);
                births += (changed & has).count_ones();
                deaths += (changed & had).count_ones();
            }
            population.counts[strategy] = population.counts[strategy] + births - deaths;
            population.births[strategy] += u64::from(births);
            population.deaths[strategy] += u64::from(deaths);
        }
    }
}

impl Kernel for VectorLattice<'_> {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.migration.play(self.torus, &mut population.cells, dice, cancel)?;
        self.update(population, dice, cancel)
    }

    /// Sweeps a copy of the lattice, which is quicker than any count that goes cell by cell.
    fn mean_payoff(
        &mut self,
        _: &UpdateModel,
        population: &Population,
        cancel: &Cancel,
    ) -> Result<f64, Halt> {
        let (mut copy, mut dice) = (Population { payoff_sum: 0.0, ..population.clone() }, Dice::new(0));
        let mutation = std::mem::replace(&mut self.mutation, Trials::new(0.0, &mut dice));
        self.owes_payoff = true;
        self.update(&mut copy, &mut dice, cancel)?;
        self.mutation = mutation;
        Ok(copy.payoff_sum)
    }

    fn defers_payoff(&mut self) -> bool {
        self.owes_payoff = self.migration.is_none();
        self.owes_payoff
    }
}
