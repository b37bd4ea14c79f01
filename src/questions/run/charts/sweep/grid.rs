//! The sweep points' means pooled into the cells of a chart, so that memory does not grow with the sweep.

use std::collections::BTreeMap;

use super::topic::SweepSeries;
use crate::chart::sweep::layout::GridLayout;
use crate::chart::sweep::view::{Sweep, View};
use crate::chart::theme::{Curve, Estimate};
use crate::error::Result;
use crate::questions::run::charts::readings::{self, ReadPoints, Reading, WantedPoints};
use crate::questions::run::charts::tally::Tally;
use crate::questions::run::headcount::Headcount;
use crate::scenario::measure::Quantity;

pub(super) struct Grid {
    pub layout: GridLayout,
    subjects: usize,
    quantities: Vec<Quantity>,
    /// The tournaments of each cell.
    headcounts: Vec<Headcount>,
    /// The tallies by cell, quantity and subject.
    tallies: Vec<Tally>,
    pub predictions: Predictions,
}

/// What the theory expects, to be drawn over the measured shares.
#[derive(Default)]
pub(super) struct Predictions {
    /// The shares along `x`, by panel, row and subject.
    pub paths: BTreeMap<[usize; 3], Vec<(f64, Estimate)>>,
    /// What a caption says of them.
    pub note: String,
}

impl std::ops::Deref for Grid {
    type Target = GridLayout;

    fn deref(&self) -> &GridLayout {
        &self.layout
    }
}

impl Grid {
    /// One grid, or one for each key's effect, filled with what `read` finds of these quantities.
    pub fn filled(
        sweep: &Sweep,
        view: &View,
        read: ReadPoints,
        quantities: &[Quantity],
    ) -> Result<Vec<Grid>> {
        let subjects = sweep.data.roster().0.len();
        let empty = |layout: GridLayout| Grid {
            subjects,
            quantities: quantities.into(),
            headcounts: vec![Headcount::default(); layout.cell_count()],
            tallies: vec![Tally::default(); layout.cell_count() * quantities.len() * subjects],
            predictions: Predictions::default(),
            layout,
        };
        let mut grids: Vec<Grid> = GridLayout::of_view(sweep, view)?.into_iter().map(empty).collect();
        sweep.with_points(|points| {
            read(sweep.data, points, quantities, &mut |_, values, readings| {
                grids.iter_mut().for_each(|grid| grid.add(values, &readings));
            })?;
            readings::headcounts(sweep.data, points, &mut |_, values, headcount| {
                grids.iter_mut().for_each(|grid| grid.add_point(values, headcount));
            })
        })?;
        Ok(grids)
    }

    fn add_point(&mut self, values: &[String], headcount: Headcount) {
        let Some(cell) = self.layout.add_point(values) else { return };
        self.headcounts[cell].merge(headcount);
    }

    fn add(&mut self, values: &[String], readings: &[Reading]) {
        let Some(cell) = self.cell(values) else { return };
        for reading in readings {
            let first = self.first_tally(cell, reading.quantity);
            self.tallies[first + reading.subject].add(reading);
        }
    }

    fn first_tally(&self, cell: usize, quantity: Quantity) -> usize {
        let place = self.quantities.iter().position(|own| *own == quantity).expect("only these are read");
        (cell * self.quantities.len() + place) * self.subjects
    }

    /// How many sweep points have a value for a series, and how many tournaments are behind those values.
    pub fn basis(&self, series: SweepSeries) -> [u64; 2] {
        let tallies = (0..self.cell_count()).map(|cell| self.tally(cell, series));
        tallies.fold([0, 0], |[points, tournaments], own| {
            [points + own.points as u64, tournaments + own.tournaments as u64]
        })
    }

    /// Whether any sweep point has a value for a series.
    pub fn has(&self, series: SweepSeries) -> bool {
        self.basis(series)[0] > 0
    }

    /// The number of sweep points at which a chart of these series has something to draw.
    pub fn points_with(
        &self,
        sweep: &Sweep,
        read: ReadPoints,
        series: &[(usize, SweepSeries)],
    ) -> Result<u64> {
        if series.iter().any(|(_, series)| self.basis(*series)[0] == self.points()) {
            return Ok(self.points());
        }
        let mut is_drawn = vec![false; sweep.data.shape().points as usize];
        let is_wanted = |&Reading { quantity, subject, estimate, .. }: &Reading| {
            estimate.value.is_finite()
                && series.iter().any(|(_, own)| *own == SweepSeries { quantity, subject })
        };
        sweep.with_points(|points| {
            read(sweep.data, points, &self.quantities, &mut |point, values, readings| {
                if let Some(is_drawn) = is_drawn.get_mut(point as usize) {
                    *is_drawn |= self.cell(values).is_some() && readings.iter().any(is_wanted);
                }
            })
        })?;
        Ok(is_drawn.into_iter().map(u64::from).sum())
    }

    pub fn headcount(&self, cell: usize) -> Headcount {
        self.headcounts[cell]
    }

    /// The tournaments of all cells.
    pub fn tournaments(&self) -> u64 {
        self.headcounts.iter().map(|own| own.tournaments).sum()
    }

    /// The subjects' estimates of a quantity in a cell. A subject that has no value there gets NaN.
    pub fn estimates(&self, cell: usize, quantity: Quantity) -> impl Iterator<Item = Estimate> {
        let tallies = &self.tallies[self.first_tally(cell, quantity)..][..self.subjects];
        tallies.iter().map(|tally| tally.estimate(self.is_sample))
    }

    /// Whether every sweep point has its strategies' dominance. Format 1 did not record it.
    pub fn has_dominance(&self) -> bool {
        let tournaments = |quantity: Quantity, subject| self.basis(SweepSeries { quantity, subject })[1];
        (0..self.subjects).all(|own| tournaments(Quantity::Dominance, own) >= tournaments(Quantity::Win, own))
    }

    pub fn tally(&self, cell: usize, SweepSeries { quantity, subject }: SweepSeries) -> Tally {
        self.tallies[self.first_tally(cell, quantity) + subject]
    }

    pub fn is_mixture(&self, cell: usize, series: SweepSeries) -> bool {
        let all = &self.tallies[self.first_tally(cell, series.quantity)..][..self.subjects];
        matches!(series.quantity, Quantity::Share | Quantity::Dominance)
            && all[series.subject].is_mixture(all)
    }

    /// One row of a panel as the curve with this `number`, unless it has no values.
    pub fn curve(&self, panel: usize, row: usize, series: SweepSeries, number: usize) -> Option<Curve> {
        let estimate = |cell| self.tally(cell, series).estimate(self.is_sample);
        let path: Vec<_> = self.row(panel, row).map(|(x, cell)| (x, estimate(cell))).collect();
        let mixtures = self.row(panel, row).map(|(_, cell)| self.is_mixture(cell, series)).collect();
        path.iter()
            .any(|(_, y)| y.value.is_finite())
            .then_some(Curve { mixtures, ..Curve::new(number, path) })
    }

    /// The same curve, followed by what the theory expects of it if that is known.
    pub fn curves(
        &self,
        panel: usize,
        row: usize,
        series: SweepSeries,
        number: usize,
    ) -> impl Iterator<Item = Curve> {
        let is_share = matches!(series.quantity, Quantity::Share | Quantity::Dominance);
        let path = self.predictions.paths.get(&[panel, row, series.subject]).filter(|_| is_share);
        let predicted = path.map(|path| Curve { is_prediction: true, ..Curve::new(number, path.clone()) });
        self.curve(panel, row, series, number).into_iter().chain(predicted)
    }

    /// What a caption must say about the pooling.
    pub fn note(&self) -> String {
        self.pooling_note(self.tallies.iter().any(|tally| tally.points > 1.0))
    }
}

impl Sweep<'_> {
    /// Calls `read` with the selected sweep points.
    pub(super) fn with_points(&self, read: impl FnOnce(&WantedPoints) -> Result<()>) -> Result<()> {
        read(&WantedPoints { numbers: 0..=u32::MAX, includes: &|values| self.includes(values) })
    }
}
