//! `fermi` and `death-birth` on a lattice whose cells are [`Surroundings`] codes, so that an update computes no payoff.
//!
//! It draws exactly what the kernel for any space draws.

use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::Torus;
use super::population::{Kernel, check};
use super::surroundings::{BORDER, MIXED, STRATEGY, Surroundings};
use super::{Population, Rule, Structure};
use crate::error::Cancel;
use crate::model::engine::{Halt, prefetch, rarely, reserve};
use crate::model::random::Dice;
use crate::model::random::Foresight;
use crate::model::samplers::{Trials, weighted_at};

/// Updates between two looks at the cancel flag.
const STRETCH: u32 = 1 << 16;

/// The tables are worth making if the lattice has a cell for so many codes.
const CODES_FOR_A_CELL: u32 = 4;

pub(super) struct CodedLattice<'a, const NEIGHBOURS: usize> {
    model: &'a UpdateModel,
    torus: &'a Torus,
    tables: Surroundings,
    codes: Vec<u16>,
    /// What takes a cell inside the border to each neighbour, by wrapping addition.
    offsets: [u32; NEIGHBOURS],
    /// By two ranks, a [`threshold`] of copying or else the bits of a weight beside the best, with every bit flipped. Each is found
    /// when first needed, and is 0 until then.
    by_pair: Vec<u64>,
    /// The units that all agents earn.
    earned: i128,
    mutation: Trials,
    migration: ProcessMigration,
}

/// The number below which the top 53 bits of a draw lie just when its fraction is below this `chance`.
fn threshold(chance: f64) -> u64 {
    (chance * (1u64 << 53) as f64).ceil() as u64
}

/// The neighbours of each cell, for a lattice that this kernel can play. With a side below 3, some are the same cell.
pub(super) fn coded_neighbours(structure: Structure, rule: Rule, strategies: usize) -> Option<u32> {
    let Structure::Lattice { width, height, neighbours } = structure else { return None };
    let is_large = Surroundings::codes(strategies, neighbours)? <= CODES_FOR_A_CELL * width * height;
    (matches!(rule, Rule::Fermi | Rule::DeathBirth) && width.min(height) >= 3 && is_large)
        .then_some(neighbours)
}

impl<'a, const NEIGHBOURS: usize> CodedLattice<'a, NEIGHBOURS> {
    pub fn new(
        model: &'a UpdateModel,
        torus: &'a Torus,
        cells: &[u8],
        mutation: Trials,
        migration: ProcessMigration,
    ) -> Self {
        let (tables, inner, mut codes) =
            (Surroundings::new(model, NEIGHBOURS as u32), torus.width + 1, Vec::new());
        reserve(&mut codes, cells.len());
        codes.resize(cells.len(), 0);
        let offsets = std::array::from_fn(|place| torus.neighbour(inner, place).wrapping_sub(inner));
        let by_pair = vec![0; tables.payoffs.len().pow(2)];
        let mut lattice =
            CodedLattice { model, torus, tables, codes, offsets, by_pair, earned: 0, mutation, migration };
        lattice.encode(cells);
        lattice
    }

    fn encode(&mut self, cells: &[u8]) {
        self.tables.encode(cells, self.torus.width as usize, NEIGHBOURS, &mut self.codes);
        self.earned = self.codes.iter().map(|&code| i128::from(self.tables.earned[usize::from(code)])).sum();
    }

    #[inline(always)]
    fn neighbour(&self, cell: u32, code: u16, place: usize) -> usize {
        if code & BORDER == 0 {
            return cell.wrapping_add(self.offsets[place]) as usize;
        }
        rarely();
        self.torus.neighbour(cell, place) as usize
    }

    /// Gives another `strategy` to a `cell` with this `code`.
    #[inline(never)]
    fn change(&mut self, population: &mut Population, cell: u32, code: u16, strategy: u16) {
        let (former, now, Surroundings { parts, joint, .. }) =
            (code & STRATEGY, code & !STRATEGY | strategy, &self.tables);
        let part = parts[usize::from(strategy)].wrapping_sub(parts[usize::from(former)]);
        self.earned += i128::from(joint[usize::from(now)] - joint[usize::from(code)]);
        self.codes[cell as usize] = now;
        for place in 0..NEIGHBOURS {
            let other = self.neighbour(cell, code, place);
            self.codes[other] = self.codes[other].wrapping_add(part);
        }
        population.change(former.into(), strategy.into(), 1);
    }

    #[inline(always)]
    fn rank(&self, code: u16) -> usize {
        self.tables.ranks[usize::from(code)].into()
    }

    /// Finds the entry of `by_pair` for these two ranks, and returns it unflipped.
    #[cold]
    #[inline(never)]
    fn find_pair(&mut self, [own, other]: [usize; 2]) -> u64 {
        let (settings, payoffs) = (&self.model.settings, &self.tables.payoffs);
        let found = match settings.rule {
            Rule::Fermi => threshold(settings.fermi(payoffs[other] - payoffs[own])),
            _ => settings.weight(payoffs[own], payoffs[other]).to_bits(),
        };
        self.by_pair[own * payoffs.len() + other] = !found;
        found
    }

    /// The unflipped entry for two ranks, which is the greatest number until it has been found.
    #[inline(always)]
    fn of_pair(&self, [own, other]: [usize; 2]) -> u64 {
        !self.by_pair[own * self.tables.payoffs.len() + other]
    }

    /// Plays so many `updates` without mutation. Each draws a cell and a neighbour, and a third number if it has a choice.
    #[inline(never)]
    fn play_updates<const IS_FERMI: bool>(
        &mut self,
        updates: u32,
        population: &mut Population,
        dice: &mut Dice,
    ) {
        let (mut draws, cells) = (Foresight::new(dice), self.codes.len() as u32);
        let mut next = Dice::scale(draws.next[0], cells);
        for _ in 0..updates {
            let (cell, code, [_, way, choice, after]) = (next, self.codes[next as usize], draws.next);
            // Both cells that may come next are on their way before it is known which does.
            let candidates = [Dice::scale(choice, cells), Dice::scale(after, cells)];
            prefetch(&self.codes, candidates[0]);
            prefetch(&self.codes, candidates[1]);
            draws.pass::<2>();
            next = candidates[0];
            let strategy = if IS_FERMI {
                let theirs =
                    self.codes[self.neighbour(cell, code, Dice::scale(way, NEIGHBOURS as u32) as usize)];
                if (code ^ theirs) & STRATEGY == 0 {
                    continue;
                }
                draws.pass::<1>();
                next = candidates[1];
                let (ranks, drawn) = ([self.rank(code), self.rank(theirs)], choice >> 11);
                let known = self.of_pair(ranks);
                if drawn >= known || (known == u64::MAX && drawn >= self.find_pair(ranks)) {
                    continue;
                }
                theirs & STRATEGY
            } else if let agreed = self.tables.agreed[usize::from(code)]
                && agreed != MIXED
            {
                agreed.into()
            } else {
                draws.pass::<1>();
                next = candidates[1];
                self.by_fitness(cell, code, Dice::to_fraction(choice))
            };
            if IS_FERMI || strategy != code & STRATEGY {
                self.change(population, cell, code, strategy);
            }
        }
        *dice = draws.into_dice();
    }

    /// The strategy of the neighbour that this `fraction` picks in proportion to fitness.
    #[inline(always)]
    fn by_fitness(&mut self, cell: u32, code: u16, fraction: f64) -> u16 {
        let (mut around, mut ranks, mut weights) = ([0; NEIGHBOURS], [0; NEIGHBOURS], [0.0; NEIGHBOURS]);
        for place in 0..NEIGHBOURS {
            around[place] = self.codes[self.neighbour(cell, code, place)];
            ranks[place] = self.rank(around[place]);
        }
        let best = ranks.into_iter().fold(0, usize::max);
        for place in 0..NEIGHBOURS {
            let known = self.of_pair([ranks[place], best]);
            weights[place] =
                f64::from_bits(if known == u64::MAX { self.find_pair([ranks[place], best]) } else { known });
        }
        around[weighted_at(&weights, fraction)] & STRATEGY
    }

    fn mutate(&mut self, population: &mut Population, dice: &mut Dice) {
        let [cell, _] = [dice.below(self.codes.len() as u32), dice.below(NEIGHBOURS as u32)];
        assert!(self.mutation.succeeds(dice), "the failures were passed");
        let (code, strategy) = (self.codes[cell as usize], self.model.mutant(dice).into());
        if strategy != code & STRATEGY {
            self.change(population, cell, code, strategy);
        }
    }
}

impl<const NEIGHBOURS: usize> Kernel for CodedLattice<'_, NEIGHBOURS> {
    fn play_round(
        &mut self,
        population: &mut Population,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        if !self.migration.is_none() {
            self.migration.play(self.torus, &mut population.cells, dice, cancel)?;
            self.encode(&population.cells);
        }
        let mut left = self.codes.len() as u32;
        while left > 0 {
            check(cancel)?;
            let updates = self.mutation.pass(left.min(STRETCH));
            match self.model.settings.rule {
                _ if updates == 0 => self.mutate(population, dice),
                Rule::Fermi => self.play_updates::<true>(updates, population, dice),
                _ => self.play_updates::<false>(updates, population, dice),
            }
            left -= updates.max(1);
        }
        population.cells.iter_mut().zip(&self.codes).for_each(|(cell, code)| *cell = (code & STRATEGY) as u8);
        Ok(())
    }

    fn mean_payoff(&mut self, model: &UpdateModel, _: &Population, _: &Cancel) -> Result<f64, Halt> {
        Ok(model.mean_payoff(self.earned, self.codes.len() as u32, NEIGHBOURS as u32))
    }
}
