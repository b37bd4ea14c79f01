//! The neighbours of a cell, from a graph's lists or from a lattice's shape.

use crate::model::engine::{Graph, Remainders};
use crate::model::random::Dice;

pub(super) trait Neighbourhood: Copy {
    fn degree(self, cell: u32) -> u32;

    /// The neighbours of `cell`, which may be put into `spare`.
    fn around<'a>(self, cell: u32, spare: &'a mut [u32; 8]) -> &'a [u32]
    where
        Self: 'a;

    /// The neighbour that random `bits` pick, if there is any.
    fn pick(self, cell: u32, bits: u64) -> Option<u32>;
}

impl Neighbourhood for &Graph {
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
}

impl Torus {
    pub fn new(width: u32, height: u32, neighbours: u32) -> Torus {
        // A torus of up to 3 × 3 has every kind of step, and merges the same ones on a short side.
        let (columns, rows) = (width.min(3), height.min(3));
        let onward = |step: u32, side: u32| if step == 2 { side - 1 } else { step };
        let step = |&cell: &u32| [onward(cell % columns, width), onward(cell / columns, height) * width];
        let steps = Graph::lattice(columns, rows, neighbours).neighbours(0).iter().map(step).collect();
        Torus { width, cells: width * height, columns: Remainders::new(width), steps }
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torus_has_the_neighbours_of_a_lattice_of_any_size() {
        for (width, height, neighbours) in (0..50).map(|n| (1 + n % 5, 1 + n / 5 % 5, 4 + n / 25 * 4)) {
            let (torus, graph) =
                (Torus::new(width, height, neighbours), Graph::lattice(width, height, neighbours));
            for cell in 0..width * height {
                let mut around = torus.around(cell, &mut [0; 8]).to_vec();
                around.sort_unstable();
                assert_eq!(around, graph.neighbours(cell), "{width} × {height}");
            }
        }
    }
}
