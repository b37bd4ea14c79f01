//! The cells of a space: which are neighbours, and which are empty.

use super::graph::{Graph, lattice_neighbours};

/// Remainders by one divisor without a division, by Lemire, Kaser and Kurz's method.
#[derive(Clone, Copy)]
pub(crate) struct Remainders {
    divisor: u32,
    reciprocal: u64,
}

impl Remainders {
    pub fn new(divisor: u32) -> Remainders {
        Remainders { divisor, reciprocal: (u64::MAX / u64::from(divisor)).wrapping_add(1) }
    }

    #[inline(always)]
    pub fn of(self, number: u32) -> u32 {
        ((u128::from(self.reciprocal.wrapping_mul(number.into())) * u128::from(self.divisor)) >> 64) as u32
    }
}

/// A lattice's neighbours, in the order of [`Graph::lattice`]. Computing them beats fetching them from memory.
pub(crate) struct Lattice {
    width: u32,
    cells: u32,
    columns: Remainders,
    degree: usize,
    /// The offset of each neighbour: by first, middle or last row, and the same for the column.
    steps: [[u32; 8]; 16],
}

impl Lattice {
    /// With fewer cells than this, the neighbour lists stay in the cache.
    const FEWEST_CELLS: u32 = 1 << 15;

    /// Returns None where neighbour lists would be faster than computing the neighbours.
    pub fn if_large(width: u32, height: u32, neighbours: u32) -> Option<Lattice> {
        (width.min(height) >= 3 && width * height >= Self::FEWEST_CELLS)
            .then(|| Lattice::new(width, height, neighbours))
    }

    fn new(width: u32, height: u32, neighbours: u32) -> Lattice {
        let mut steps = [[0; 8]; 16];
        for (place, steps) in steps.iter_mut().enumerate().take(9) {
            let cell = [0, 1, height - 1][place / 3] * width + [0, 1, width - 1][place % 3];
            let mut around: Vec<u32> = lattice_neighbours(width, height, neighbours, cell).collect();
            around.sort_unstable();
            steps.iter_mut().zip(around).for_each(|(step, other)| *step = other.wrapping_sub(cell));
        }
        Lattice {
            width,
            cells: width * height,
            columns: Remainders::new(width),
            degree: neighbours as usize,
            steps,
        }
    }

    #[inline(always)]
    fn steps(&self, cell: u32) -> &[u32] {
        let column = self.columns.of(cell);
        let across = usize::from(column > 0) + usize::from(column == self.width - 1);
        let down = usize::from(cell >= self.width) + usize::from(cell >= self.cells - self.width);
        &self.steps[3 * down + across][..self.degree]
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Adjacency<'a> {
    Listed(&'a Graph),
    Computed(&'a Lattice),
}

/// A cell's neighbours, in order.
#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    origin: u32,
    steps: &'a [u32],
}

impl Around<'_> {
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.steps.len() as u32
    }

    #[inline(always)]
    pub fn get(self, place: u32) -> Option<u32> {
        self.steps.get(place as usize).map(|&step| self.origin.wrapping_add(step))
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u32> {
        self.steps.iter().map(move |&step| self.origin.wrapping_add(step))
    }
}

pub(super) struct Cells<'a> {
    adjacency: Adjacency<'a>,
    pub count: u32,
    /// A bit for each cell, set while the cell is empty.
    empty: Vec<u64>,
    /// Each cell's number of empty neighbours. A large lattice counts them each time, which saves a cache miss.
    empty_around: Vec<u32>,
}

impl<'a> Cells<'a> {
    /// Makes the cells, all of them occupied.
    pub fn new(adjacency: Adjacency<'a>) -> Self {
        let (count, empty_around) = match adjacency {
            Adjacency::Listed(graph) => (graph.cells(), vec![0; graph.cells() as usize]),
            Adjacency::Computed(lattice) => (lattice.cells, Vec::new()),
        };
        Cells { adjacency, count, empty: vec![0; count.div_ceil(64) as usize], empty_around }
    }

    #[inline(always)]
    pub fn around(&self, cell: u32) -> Around<'a> {
        match self.adjacency {
            Adjacency::Listed(graph) => Around { origin: 0, steps: graph.neighbours(cell) },
            Adjacency::Computed(lattice) => Around { origin: cell, steps: lattice.steps(cell) },
        }
    }

    #[inline(always)]
    pub fn is_empty(&self, cell: u32) -> bool {
        self.empty[cell as usize / 64] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn empty_around(&self, cell: u32) -> u32 {
        match self.empty_around.get(cell as usize) {
            Some(&count) => count,
            None => self.around(cell).iter().map(|other| u32::from(self.is_empty(other))).sum(),
        }
    }

    /// Makes a full cell empty, or an empty one full.
    #[inline(always)]
    pub fn flip(&mut self, cell: u32) {
        self.empty[cell as usize / 64] ^= 1 << (cell % 64);
        let Adjacency::Listed(graph) = self.adjacency else { return };
        let change = if self.is_empty(cell) { 1 } else { -1 };
        for &other in graph.neighbours(cell) {
            self.empty_around[other as usize] = self.empty_around[other as usize].wrapping_add_signed(change);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computed_neighbours_are_the_listed_ones() {
        let small = (0..18).map(|n| (3 + n % 3, 3 + n / 3 % 3, 4 + n / 9 * 4));
        for (width, height, neighbours) in small.chain([(64, 3, 8), (3, 1001, 4), (9973, 5, 8)]) {
            let (lattice, graph) =
                (Lattice::new(width, height, neighbours), Graph::lattice(width, height, neighbours));
            let mut both = [Adjacency::Computed(&lattice), Adjacency::Listed(&graph)].map(Cells::new);
            both.iter_mut().for_each(|cells| (0..cells.count).step_by(3).for_each(|cell| cells.flip(cell)));
            for cell in 0..width * height {
                assert!(
                    both[0].around(cell).iter().eq(graph.neighbours(cell).iter().copied()),
                    "{width} × {height}"
                );
                assert_eq!(both[0].empty_around(cell), both[1].empty_around(cell));
            }
        }
    }
}
