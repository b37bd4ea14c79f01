//! A lattice at a few rounds, from the first to the last.

use super::lattice::{Board, LatticeHistory, Snapshot};
use super::layout::Titled;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::error::Result;

pub(super) fn draw(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let each = match points.len() {
        1 => 6,
        2..=4 => 4,
        _ => 1,
    };
    let lattices = LatticeHistory::read_each(data, points, 8 * each)?;
    let Some(fewest) = lattices.iter().map(|lattice| lattice.rounds.kept.len()).min() else { return Ok(()) };
    let each = each.min(fewest);
    let snapshots = lattices.iter().flat_map(|lattice| spread(lattice, each)).collect();
    let board = Board::new(&data.palette, snapshots, (lattices.len() > 1 && each > 1).then_some(each));
    gallery.of_points(lattices.len() as u64, points.len() as u64, |gallery| {
        gallery.add("snapshots", board.figure(), &|canvas, body| board.draw(canvas, body))
    })
}

/// `count` evenly spaced snapshots that end with the last.
fn spread<'a>(lattice: &'a LatticeHistory, count: usize) -> impl Iterator<Item = Snapshot<'a>> {
    let last = lattice.rounds.kept.len() - 1;
    let place = move |step: usize| (step * last).checked_div(count - 1).unwrap_or(last);
    (0..count).map(move |step| lattice.at(lattice.rounds.kept[place(step)].0))
}
