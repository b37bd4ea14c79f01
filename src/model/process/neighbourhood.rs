//! The neighbours of a cell, from a graph's lists or from a lattice's shape.

use crate::model::engine::{Graph, Remainders, Rules};
use crate::model::random::Dice;

/// A cell, with the borders of a lattice that it lies on. Its neighbours then follow without a division.
#[derive(Clone, Copy)]
pub(super) struct MarkedCell(u32);

impl MarkedCell {
    /// The low bits stand for the first and the last column, and for the first and the last row.
    const BORDER_BITS: u32 = 4;

    fn inner(cell: u32) -> MarkedCell {
        const { assert!(Rules::MOST_AGENTS.leading_zeros() >= MarkedCell::BORDER_BITS) };
        MarkedCell(cell << MarkedCell::BORDER_BITS)
    }

    #[inline(always)]
    pub fn cell(self) -> u32 {
        self.0 >> MarkedCell::BORDER_BITS
    }

    #[inline(always)]
    fn borders(self) -> usize {
        self.0 as usize % (1 << MarkedCell::BORDER_BITS)
    }
}

/// Every neighbour must be below [`Neighbourhood::cells`], since stirring does not check that.
pub(super) trait Neighbourhood: Copy {
    fn cells(self) -> u32;

    fn degree(self, cell: u32) -> u32;

    /// The neighbours of `cell`, which may be put into `spare`.
    fn around<'a>(self, cell: u32, spare: &'a mut [u32; 8]) -> &'a [u32]
    where
        Self: 'a;

    /// The neighbour that random `bits` pick, if there is any.
    fn pick(self, cell: u32, bits: u64) -> Option<u32>;

    /// Makes `marked` the list of all cells, in order.
    fn list_marked(self, marked: &mut Vec<MarkedCell>) {
        marked.clear();
        marked.extend((0..self.cells()).map(MarkedCell::inner));
        self.mark_borders(marked);
    }

    fn mark_borders(self, _marked: &mut [MarkedCell]) {}

    /// What [`Neighbourhood::pick`] gives for the cell, or the cell itself if it has no neighbour.
    #[inline(always)]
    fn pick_beside(self, own: MarkedCell, bits: u64) -> u32 {
        self.pick(own.cell(), bits).unwrap_or(own.cell())
    }
}

impl Neighbourhood for &Graph {
    fn cells(self) -> u32 {
        Graph::cells(self)
    }

    #[inline(always)]
    fn degree(self, cell: u32) -> u32 {
        self.neighbours(cell).len() as u32
    }

    #[inline(always)]
    fn around<'a>(self, cell: u32, _: &'a mut [u32; 8]) -> &'a [u32]
    where
        Self: 'a,
    {
        self.neighbours(cell)
    }

    #[inline(always)]
    fn pick(self, cell: u32, bits: u64) -> Option<u32> {
        self.neighbours(cell).get(Dice::scale(bits, self.degree(cell)) as usize).copied()
    }
}

/// `Graph::lattice` without its lists.
pub(super) struct Torus {
    pub width: u32,
    cells: u32,
    columns: Remainders,
    /// The offset of each neighbour, wrapping around: along its row, and by whole rows.
    steps: Vec<[u32; 2]>,
    /// By the borders of a [`MarkedCell`], what takes it to each neighbour by wrapping addition.
    offsets: [[u32; 8]; 1 << MarkedCell::BORDER_BITS],
}

impl Torus {
    pub fn new(width: u32, height: u32, neighbours: u32) -> Torus {
        // A torus of up to 3 × 3 has every kind of step, and merges the same ones on a short side.
        let (columns, rows) = (width.min(3), height.min(3));
        let onward = |step: u32, side: u32| if step == 2 { side - 1 } else { step };
        let step = |&cell: &u32| [onward(cell % columns, width), onward(cell / columns, height) * width];
        let steps = Graph::lattice(columns, rows, neighbours).neighbours(0).iter().map(step).collect();
        let mut torus = Torus {
            width,
            cells: width * height,
            columns: Remainders::new(width),
            steps,
            offsets: Default::default(),
        };
        // The first, second and last place on each side give every set of borders.
        let places = |side: u32| [0, 1 % side, side - 1];
        for (row, column) in
            places(height).into_iter().flat_map(|row| places(width).map(|column| (row, column)))
        {
            let ends = [column == 0, column == width - 1, row == 0, row == height - 1];
            let (borders, cell) =
                (ends.iter().rfold(0, |bits, &end| 2 * bits + usize::from(end)), row * width + column);
            for place in 0..torus.steps.len() {
                torus.offsets[borders][place] = torus.neighbour(cell, place).wrapping_sub(cell);
            }
        }
        torus
    }

    /// The neighbour that is at this `place` among those of `cell`.
    #[inline(always)]
    pub fn neighbour(&self, cell: u32, place: usize) -> u32 {
        self.step(cell, self.steps[place])
    }

    #[inline(always)]
    fn step(&self, cell: u32, [along, down]: [u32; 2]) -> u32 {
        let wrap = |place: u32, end: u32| place.min(place.wrapping_sub(end));
        let column = self.columns.of(cell);
        wrap(cell - column + down, self.cells) + wrap(column + along, self.width)
    }
}

impl Neighbourhood for &Torus {
    fn cells(self) -> u32 {
        self.cells
    }

    #[inline(always)]
    fn degree(self, _: u32) -> u32 {
        self.steps.len() as u32
    }

    #[inline(always)]
    fn around<'a>(self, cell: u32, spare: &'a mut [u32; 8]) -> &'a [u32]
    where
        Self: 'a,
    {
        spare.iter_mut().zip(&self.steps).for_each(|(other, &step)| *other = self.step(cell, step));
        &spare[..self.steps.len()]
    }

    #[inline(always)]
    fn pick(self, cell: u32, bits: u64) -> Option<u32> {
        self.steps.get(Dice::scale(bits, self.degree(cell)) as usize).map(|&step| self.step(cell, step))
    }

    fn mark_borders(self, marked: &mut [MarkedCell]) {
        let width = self.width as usize;
        for row in marked.chunks_mut(width) {
            row[0].0 |= 1;
            row[width - 1].0 |= 2;
        }
        marked.iter_mut().take(width).for_each(|own| own.0 |= 4);
        marked.iter_mut().rev().take(width).for_each(|own| own.0 |= 8);
    }

    #[inline(always)]
    fn pick_beside(self, own: MarkedCell, bits: u64) -> u32 {
        let place = Dice::scale(bits, self.steps.len() as u32) as usize;
        own.cell().wrapping_add(self.offsets[own.borders()][place % 8])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torus_has_the_neighbours_of_a_lattice_of_any_size() {
        for (width, height, neighbours) in (0..50).map(|n| (1 + n % 5, 1 + n / 5 % 5, 4 + n / 25 * 4)) {
            let (torus, graph) =
                (Torus::new(width, height, neighbours), Graph::lattice(width, height, neighbours));
            let mut marked = Vec::new();
            torus.list_marked(&mut marked);
            for (cell, own) in (0..).zip(marked) {
                for bits in (0..64).map(|top| top << 58) {
                    assert_eq!(torus.pick_beside(own, bits), torus.pick(cell, bits).unwrap_or(cell));
                }

                let mut around = torus.around(cell, &mut [0; 8]).to_vec();
                around.sort_unstable();
                assert_eq!(around, graph.neighbours(cell), "{width} × {height}");
            }
        }
    }
}
