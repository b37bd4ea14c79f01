//! The recorded states of a lattice, and a figure that shows some of them.

use std::collections::BTreeSet;

use plotters::style::RGBColor;

use super::layout::Titled;
use crate::chart::canvas::{Bitmap, Canvas, Rect};
use crate::chart::data::Data;
use crate::chart::theme::{BLANK, Figure, Legend, LegendKey, Palette, Panels, Scale};
use crate::error::Result;
use crate::order::IntoTree;
use crate::questions::run::charts::series::Rounds;
use crate::text::grouped;

/// The first recorded tournament of one sweep point.
pub(super) struct LatticeHistory<'a> {
    title: &'a str,
    replicate: u64,
    width: usize,
    /// Under a standard process no cell is ever empty.
    has_empty_cells: bool,
    strategies: Vec<usize>,
    /// The colour of each character that a cell can hold, by its code.
    colours: Vec<Option<RGBColor>>,
    /// The lattice's rows in each round. There is at least one round.
    pub rounds: Rounds<String>,
}

impl<'a> LatticeHistory<'a> {
    /// The lattices of the sweep points that have one, with at most `most` rounds each.
    pub fn read_each(data: &Data, points: &'a [Titled], most: usize) -> Result<Vec<LatticeHistory<'a>>> {
        points.iter().filter_map(|point| LatticeHistory::read(data, point, most).transpose()).collect()
    }

    fn read(data: &Data, (point, title): &'a Titled, most: usize) -> Result<Option<LatticeHistory<'a>>> {
        let Some(mut table) = data.table("snapshots")? else { return Ok(None) };
        let [replicate, round, cells] = table.columns(["replicate", "round", "cells"])?;
        if !data.advance_within(&mut table, *point)? {
            return Ok(None);
        }
        let strategies: Vec<usize> =
            data.by_strategy("summary", *point, [])?.iter().map(|row| row.0).collect();
        let mut lattice = LatticeHistory {
            title,
            replicate: table.count(replicate)?,
            width: table.text(cells).chars().count().max(1),
            has_empty_cells: false,
            colours: cell_colours(&data.palette, &strategies),
            strategies,
            rounds: Rounds::at_most(most),
        };
        loop {
            let row = table.text(cells);
            let is_known = |cell| lattice.colour(cell).is_some();
            if row.chars().count() != lattice.width || !row.chars().all(is_known) {
                return Err(table.error(cells, &format!("{} of the point's letters and dots", lattice.width)));
            }
            lattice.has_empty_cells |= row.contains('.');
            lattice.rounds.add(&table, round, row.into())?;
            if !data.advance_within(&mut table, *point)? || table.count(replicate)? != lattice.replicate {
                return Ok(Some(lattice));
            }
        }
    }

    fn colour(&self, cell: char) -> Option<RGBColor> {
        *self.colours.get(cell as usize)?
    }

    /// The last snapshot up to `round`, or else the first.
    pub fn at(&self, round: u64) -> Snapshot<'_> {
        let later = self.rounds.kept.partition_point(|(recorded, _)| *recorded <= round);
        let (round, rows) = &self.rounds.kept[later.saturating_sub(1)];
        Snapshot { lattice: self, round: *round, rows }
    }
}

fn cell_colours(palette: &Palette, strategies: &[usize]) -> Vec<Option<RGBColor>> {
    let mut colours = vec![None; 0x100 + strategies.len()];
    colours['.' as usize] = Some(BLANK);
    for (code, strategy) in ('a' as usize..='z' as usize).chain(0x100..).zip(strategies) {
        colours[code] = Some(palette.colour(*strategy));
    }
    colours
}

pub(super) struct Snapshot<'a> {
    lattice: &'a LatticeHistory<'a>,
    round: u64,
    rows: &'a [String],
}

impl Snapshot<'_> {
    fn bitmap(&self) -> Bitmap {
        let colour = |cell| self.lattice.colour(cell).unwrap_or(BLANK);
        let cells = self.rows.iter().flat_map(|row| row.chars()).map(colour).collect();
        Bitmap { columns: self.lattice.width, cells }
    }
}

/// Snapshots in panels.
pub(super) struct Board<'a> {
    palette: &'a Palette,
    snapshots: Vec<Snapshot<'a>>,
    panels: Panels,
}

impl<'a> Board<'a> {
    pub fn new(palette: &'a Palette, snapshots: Vec<Snapshot<'a>>, columns: Option<usize>) -> Board<'a> {
        let titles = snapshots.iter().map(|one| match one.lattice.title {
            "" => format!("Round {}", grouped(one.round)),
            title => format!("{title}, round\u{a0}{}", grouped(one.round)),
        });
        let tallest =
            snapshots.iter().map(|one| one.rows.len() as f64 / one.lattice.width as f64).fold(0.05, f64::max);
        let panels = Panels::alike(titles, &Scale::hidden(), &Scale::hidden()).aspect(tallest.min(4.0));
        let panels = if let Some(columns) = columns { panels.columns(columns) } else { panels };
        Board { palette, snapshots, panels }
    }

    pub fn figure(&self) -> Figure {
        let lattices = || self.snapshots.iter().map(|snapshot| snapshot.lattice);
        let mut keys =
            self.palette.keys_of_parts(lattices().flat_map(|lattice| lattice.strategies.iter().copied()));
        if lattices().any(|lattice| lattice.has_empty_cells) {
            keys.push(LegendKey::new("empty", BLANK));
        }
        let size = |one: &Snapshot| format!("{} × {}", one.lattice.width, one.rows.len());
        let listed = |texts: BTreeSet<String>| Vec::from_iter(texts).join(", ");
        let replicates = listed(lattices().map(|lattice| lattice.replicate.to_string()).into_tree());
        let sizes = listed(self.snapshots.iter().map(size).into_tree());
        let caption =
            format!("One tournament, replicate {replicates}, on {sizes} cells. The edges wrap around.");
        self.panels.figure("The lattice", &caption, Legend::Keys(keys))
    }

    pub fn draw(&self, canvas: &Canvas, body: Rect) {
        self.panels.draw(canvas, body, &|panel, plot| {
            let bitmap = self.snapshots[panel].bitmap();
            let (columns, rows) = (bitmap.columns as f64, bitmap.rows() as f64);
            let cell = (plot.rect.width / columns).min(plot.rect.height / rows);
            canvas.image(Rect { width: cell * columns, height: cell * rows, ..plot.rect }, bitmap);
        });
    }
}
