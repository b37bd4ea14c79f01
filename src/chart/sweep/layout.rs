//! The cells of a chart against swept keys: its panels, its axes, and which cell each sweep point falls in.

use super::dimension::Dimension;
use super::pooling::{MOST_APART, slots_of_a_line, slots_of_a_map, slots_of_lines};
use super::view::{Sweep, View};
use crate::chart::theme::{Marks, Panels, Scale};
use crate::error::{Error, Result, option};
use crate::text::excerpt;

/// The most cells times subjects that a grid holds.
const MOST_TALLIES: usize = 400_000;

/// The most keys whose effects are drawn.
const MOST_KEYS: usize = 24;

/// Cells are numbered by panel, then by row, then along `x`.
pub(crate) struct GridLayout {
    pub x: Dimension,
    /// The side of a map, or the key with a line for each value.
    pub y: Option<Dimension>,
    pub panels: Vec<Dimension>,
    /// The number of sweep points in each cell.
    points: Vec<u32>,
    /// Whether a cell pools the points of a sample or a table.
    pub is_sample: bool,
    /// The names of the keys that vary and are not shown.
    other_keys: String,
}

impl GridLayout {
    /// One layout, or one for each key's effect.
    pub fn of_view(sweep: &Sweep, view: &View) -> Result<Vec<GridLayout>> {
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
        Ok(axes.into_iter().map(|(x, y)| GridLayout::new(sweep, x, y, panels())).collect())
    }

    fn new(sweep: &Sweep, x: Dimension, y: Option<Dimension>, panels: Vec<Dimension>) -> GridLayout {
        let shown = || [&x].into_iter().chain(&y).chain(&panels);
        let mut averaged = sweep.survey.varying();
        averaged.retain(|key| shown().all(|dimension| !dimension.keys.contains(key)));
        let binned = shown().filter(|dimension| dimension.is_binned()).map(|dimension| dimension.keys[0]);
        let is_sample =
            averaged.iter().copied().chain(binned).any(|key| !sweep.selection.keys[key].is_crossed());
        let other_keys: Vec<&str> = averaged.iter().map(|key| sweep.selection.keys[*key].shown()).collect();
        let points = vec![0; shown().map(Dimension::len).product()];
        GridLayout { x, y, panels, points, is_sample, other_keys: excerpt(&other_keys.join(", ")) }
    }

    pub fn cell_count(&self) -> usize {
        self.points.len()
    }

    /// Counts the sweep point with these values, and returns its cell.
    pub fn add_point(&mut self, values: &[String]) -> Option<usize> {
        self.cell(values).inspect(|cell| self.points[*cell] += 1)
    }

    /// Whether some cell has several sweep points.
    pub fn is_pooled(&self) -> bool {
        self.points.iter().any(|points| *points > 1)
    }

    /// The cell of the sweep point with these values, unless an axis has no room for it.
    pub fn cell(&self, values: &[String]) -> Option<usize> {
        let mut dimensions = self.panels.iter().chain(&self.y).chain([&self.x]);
        dimensions.try_fold(0, |cell, own| Some(cell * own.len() + own.slot(|key| &values[key])?))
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
    pub fn pooling_note(&self, is_pooled: bool) -> String {
        let shown = [&self.x].into_iter().chain(&self.y).chain(&self.panels);
        let note: String = shown.map(|dimension| dimension.note.as_str()).collect();
        match self.other_keys.as_str() {
            "" => note,
            keys if is_pooled => {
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

    /// The cells of one row of a panel, each with its place on the axis. A slot without sweep points is left out,
    /// so that it makes no gap in a curve.
    pub fn row(&self, panel: usize, row: usize) -> impl Iterator<Item = (f64, usize)> {
        let (_, places, _) = self.axis();
        let cells = places.into_iter().zip((panel * self.rows() + row) * self.x.len()..);
        cells.filter(|(_, cell)| self.points[*cell] > 0)
    }
}
