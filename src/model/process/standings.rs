//! All that follows from the strategies in a space's cells, kept up to date change by change.
//!
//! Under `moran` a hub is replaced in nearly every update, which changes the payoffs of all its neighbours. So the payoffs
//! are kept once for each way to give strategies to such hubs, and a change of a hub only picks another copy.

use super::Rule;
use super::earnings::Earnings;
use super::fitness_tree::FitnessTree;
use super::model::UpdateModel;
use super::neighbourhood::Neighbourhood;
use crate::error::Cancel;
use crate::model::engine::Halt;
use crate::order::Order;

/// The most cells of all copies together.
pub(super) const MOST_COPIED: usize = 1 << 22;

/// A hub gets copies if it costs the mean update so many payoffs for each copy.
const LOAD_FOR_A_COPY: f64 = 8.0;

pub(super) struct CellEarnings<'a, N> {
    pub earnings: Earnings<'a, N>,
    /// The fitness of all agents, kept only under [`Rule::Moran`].
    pub tree: Option<FitnessTree>,
}

impl<'a, N: Neighbourhood> CellEarnings<'a, N> {
    fn new(model: &'a UpdateModel, space: N, cells: &[u8], cancel: &Cancel) -> Result<Self, Halt> {
        let mut earnings = Earnings::new(model, space);
        earnings.reckon(cells, cancel)?;
        let is_moran = model.settings.rule == Rule::Moran;
        let tree = is_moran.then(|| FitnessTree::new(&mut earnings, cells.len(), cancel)).transpose()?;
        Ok(CellEarnings { earnings, tree })
    }
}

pub(super) struct Standings<'a, N> {
    /// One copy for each seating. A seating is a number whose digits are the strategies of the hubs.
    pub copies: Vec<CellEarnings<'a, N>>,
    hubs: Vec<u32>,
    strategies: usize,
    seating: usize,
}

/// The hubs that are worth copies, among so many `cells`.
pub(super) fn busy_hubs(model: &UpdateModel, space: impl Neighbourhood, cells: usize) -> Vec<u32> {
    if model.settings.rule != Rule::Moran || model.payoffs.strategies < 2 {
        return Vec::new();
    }
    let degree = |cell: u32| f64::from(space.degree(cell));
    let load = |cell: u32| {
        let children: f64 = space.around(cell, &mut [0; 8]).iter().map(|&parent| 1.0 / degree(parent)).sum();
        degree(cell) * children / cells as f64
    };
    let large =
        (0..cells as u32).filter(|&cell| degree(cell) * degree(cell) > LOAD_FOR_A_COPY * cells as f64);
    let mut loads: Vec<(f64, u32)> = large.map(|cell| (load(cell), cell)).collect();
    loads.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut copies = 1;
    let is_worth_it = |&(load, _): &(f64, u32)| {
        copies *= model.payoffs.strategies;
        load > LOAD_FOR_A_COPY * copies as f64 && copies * cells <= MOST_COPIED
    };
    loads.into_iter().take_while(is_worth_it).map(|(_, cell)| cell).collect()
}

impl<'a, N: Neighbourhood> Standings<'a, N> {
    pub fn new(
        model: &'a UpdateModel,
        space: N,
        hubs: Vec<u32>,
        cells: &mut [u8],
        cancel: &Cancel,
    ) -> Result<Self, Halt> {
        let mut standings =
            Standings { copies: Vec::new(), hubs, strategies: model.payoffs.strategies, seating: 0 };
        standings.find(model, space, cells, cancel).map(|()| standings)
    }

    /// Works everything out from the `cells`.
    pub fn find(
        &mut self,
        model: &'a UpdateModel,
        space: N,
        cells: &mut [u8],
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.copies.clear();
        self.read_seating(cells);
        for seating in 0..self.strategies.pow(self.hubs.len() as u32) {
            self.seat(seating, cells);
            self.copies.push(CellEarnings::new(model, space, cells, cancel)?);
        }
        self.seat(self.seating, cells);
        Ok(())
    }

    #[inline(always)]
    pub fn current(&mut self) -> &mut CellEarnings<'a, N> {
        &mut self.copies[self.seating]
    }

    fn read_seating(&mut self, cells: &[u8]) {
        self.seating = self
            .hubs
            .iter()
            .rfold(0, |later, &hub| later * self.strategies + usize::from(cells[hub as usize]));
    }

    #[inline(always)]
    fn seat(&self, mut seating: usize, cells: &mut [u8]) {
        for &hub in &self.hubs {
            (cells[hub as usize], seating) = ((seating % self.strategies) as u8, seating / self.strategies);
        }
    }

    /// Takes note that `cell` has changed from the strategy `former`. It leaves the `cells` as they were given.
    pub fn follow(&mut self, cells: &mut [u8], cell: u32, former: u8) {
        if self.hubs.contains(&cell) {
            return self.read_seating(cells);
        }
        for seating in 0..self.copies.len() {
            self.seat(seating, cells);
            let CellEarnings { earnings, tree } = &mut self.copies[seating];
            earnings.follow(cells, cell, former);
            if let Some(tree) = tree {
                tree.follow(earnings, cell);
            }
        }
        self.seat(self.seating, cells);
    }
}
