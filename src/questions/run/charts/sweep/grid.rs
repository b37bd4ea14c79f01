//! The sweep points' means pooled into the cells of a chart, so that memory does not grow with the sweep.

use super::dimension::Dimension;
use super::pooling::{MOST_APART, slots_of_a_line, slots_of_a_map, slots_of_lines};
use super::topic::SweepSeries;
use super::view::{Sweep, View};
use crate::chart::theme::{Curve, Estimate, Marks, Panels, Scale};
use crate::error::{Error, Result, option};
use crate::questions::run::charts::readings::{self, ReadPoints, Reading};
use crate::questions::run::charts::tally::Tally;
use crate::questions::run::headcount::Headcount;
use crate::scenario::measure::Quantity;
use crate::text::excerpt;

/// The most cells times subjects that a grid holds.
const MOST_TALLIES: usize = 400_000;

/// The most keys whose effects are drawn.
const MOST_KEYS: usize = 24;

/// Cells are numbered by panel, then by row, then along `x`.
pub(super) struct Grid {
    pub x: Dimension,
    /// The side of a map, or the key with a line for each value.
    pub y: Option<Dimension>,
    panels: Vec<Dimension>,
    subjects: usize,
    quantities: Vec<Quantity>,
    /// For each cell: the sweep points that fall in it, and their tournaments.
    points: Vec<u32>,
    headcounts: Vec<Headcount>,
    /// The tallies by cell, quantity and subject.
    tallies: Vec<Tally>,
    is_sample: bool,
    /// The names of the keys that vary and are not shown.
    other_keys: String,
}

impl Grid {
    /// One grid, or one for each key's effect, filled with what `read` finds of these quantities.
    pub fn filled(
        sweep: &Sweep,
        view: &View,
        read: ReadPoints,
        quantities: &[Quantity],
    ) -> Result<Vec<Grid>> {
        let panels = || view.panels().iter().map(|key| Dimension::of_panels(sweep, *key)).collect::<Vec<_>>();
        let count = panels().iter().map(Dimension::len).fold(1, usize::saturating_mul);
        if count > MOST_APART {
            let (names, slices) = (sweep.names(view.panels()), option("slices"));
            return Err(Error::input(format!(
                "the values of {names} would need more than {MOST_APART} panels; choose fewer with {slices}"
            )));
        }
        let room = (MOST_TALLIES / count / sweep.data.roster().0.len().max(1)).max(4 * MOST_APART);
        let along = |keys: &[usize], room: usize| match keys {
            [key] => Ok::<_, Error>(Dimension::new(sweep, *key, slots_of_a_line(sweep, *key, room)?)),
            _ => Ok(Dimension::of_rows(sweep, keys.into())),
        };
        let axes: Vec<(Dimension, Option<Dimension>)> = match view {
            View::Along { x, lines, .. } => {
                let lines =
                    lines.map(|key| slots_of_lines(sweep, key).map(|most| Dimension::new(sweep, key, most)));
                let lines = lines.transpose()?;
                vec![(along(x, room / lines.as_ref().map_or(1, Dimension::len))?, lines)]
            }
            View::Map { x, y, .. } => {
                let side = |key| {
                    slots_of_a_map(sweep, key, room.isqrt()).map(|most| Dimension::new(sweep, key, most))
                };
                vec![(side(*x)?, Some(side(*y)?.upward()))]
            }
            View::Effects { keys, .. } => keys
                .iter()
                .take(MOST_KEYS)
                .map(|keys| Ok((along(keys, room)?, None)))
                .collect::<Result<_>>()?,
        };
        let mut grids: Vec<Grid> =
            axes.into_iter().map(|(x, y)| Grid::new(sweep, x, y, panels(), quantities)).collect();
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

    fn new(
        sweep: &Sweep,
        x: Dimension,
        y: Option<Dimension>,
        panels: Vec<Dimension>,
        quantities: &[Quantity],
    ) -> Grid {
        let shown = || [&x].into_iter().chain(&y).chain(&panels);
        let mut averaged = sweep.survey.varying();
        averaged.retain(|key| shown().all(|dimension| !dimension.keys.contains(key)));
        let binned = shown().filter(|dimension| dimension.is_binned()).map(|dimension| dimension.keys[0]);
        let is_sample =
            averaged.iter().copied().chain(binned).any(|key| !sweep.selection.keys[key].is_crossed());
        let other_keys: Vec<&str> = averaged.iter().map(|key| sweep.selection.keys[*key].shown()).collect();
        let (cells, subjects): (usize, _) =
            (shown().map(Dimension::len).product(), sweep.data.roster().0.len());
        Grid {
            x,
            y,
            panels,
            subjects,
            quantities: quantities.into(),
            points: vec![0; cells],
            headcounts: vec![Headcount::default(); cells],
            tallies: vec![Tally::default(); cells * quantities.len() * subjects],
            is_sample,
            other_keys: excerpt(&other_keys.join(", ")),
        }
    }

    /// The cell of the sweep point with these values, unless an axis has no room for it.
    fn cell(&self, values: &[String]) -> Option<usize> {
        let mut dimensions = self.panels.iter().chain(&self.y).chain([&self.x]);
        dimensions.try_fold(0, |cell, own| Some(cell * own.len() + own.slot(|key| &values[key])?))
    }

    fn add_point(&mut self, values: &[String], headcount: Headcount) {
        let Some(cell) = self.cell(values) else { return };
        self.points[cell] += 1;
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

    pub fn panel_titles(&self) -> Vec<String> {
        self.panels.iter().fold(vec![String::new()], |titles, dimension| {
            let extended = |title: &String| {
                let start = if title.is_empty() { String::new() } else { format!("{title}, ") };
                dimension.labels.iter().map(move |label| format!("{start}{label}"))
            };
            titles.iter().flat_map(extended).collect()
        })
    }

    /// Panels with the grid's two axes.
    pub fn map_panels(&self, titles: Vec<String>) -> Panels {
        let y = self.y.as_ref().map_or_else(Scale::hidden, Dimension::for_cells);
        Panels::of_maps(titles, &self.x.for_cells(), &y)
    }

    /// The horizontal axis of the grid's curves, each slot's place on it, and the marks that suit it.
    pub fn axis(&self) -> (Scale, Vec<f64>, Marks) {
        self.x.for_lines(self.y.is_some())
    }

    /// What a caption must say about the pooling.
    pub fn note(&self) -> String {
        let shown = [&self.x].into_iter().chain(&self.y).chain(&self.panels);
        let note: String = shown.map(|dimension| dimension.note.as_str()).collect();
        match self.other_keys.as_str() {
            "" => note,
            keys if self.tallies.iter().any(|tally| tally.points > 1.0) => {
                format!("{note} Pooled over {keys}.")
            }
            keys => format!("{note} The points also differ in {keys}."),
        }
    }

    pub fn rows(&self) -> usize {
        self.y.as_ref().map_or(1, Dimension::len)
    }

    /// One panel's cells as a picture has them: row by row, from the last value of `y` down.
    pub fn cells(&self, panel: usize) -> impl Iterator<Item = usize> + use<> {
        let (columns, rows) = (self.x.len(), self.rows());
        let row_starts = (0..rows).rev().map(move |row| (panel * rows + row) * columns);
        row_starts.flat_map(move |start| start..start + columns)
    }

    pub fn has_points(&self, panel: usize) -> bool {
        self.points_in(panel) > 0
    }

    pub fn points_in(&self, panel: usize) -> u64 {
        self.cells(panel).map(|cell| u64::from(self.points[cell])).sum()
    }

    /// How many sweep points fall in any cell.
    pub fn points(&self) -> u64 {
        self.points.iter().copied().map(u64::from).sum()
    }

    /// How many sweep points have a value for a series, and how many tournaments are behind those values.
    pub fn basis(&self, series: SweepSeries) -> [u64; 2] {
        let tallies = (0..self.points.len()).map(|cell| self.tally(cell, series));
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

    /// The cells of one row of a panel, each with its place on the axis. A slot without sweep points is left out,
    /// so that it makes no gap in a curve.
    pub fn row(&self, panel: usize, row: usize) -> impl Iterator<Item = (f64, usize)> {
        let (_, places, _) = self.axis();
        let cells = places.into_iter().zip((panel * self.rows() + row) * self.x.len()..);
        cells.filter(|(_, cell)| self.points[*cell] > 0)
    }

    /// One row of a panel as the curve with this `number`, unless it has no values.
    pub fn curve(&self, panel: usize, row: usize, series: SweepSeries, number: usize) -> Option<Curve> {
        let estimate = |cell| self.tally(cell, series).estimate(self.is_sample);
        let path: Vec<_> = self.row(panel, row).map(|(x, cell)| (x, estimate(cell))).collect();
        let mixtures = self.row(panel, row).map(|(_, cell)| self.is_mixture(cell, series)).collect();
        path.iter().any(|(_, y)| y.value.is_finite()).then_some(Curve { strategy: number, path, mixtures })
    }
}
