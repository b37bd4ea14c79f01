//! Undirected graphs of cells, and their generators.

use rustc_hash::FxHashSet;

use crate::model::random::{Chance, Dice};

/// Each cell's neighbours, sorted, without loops or repeats.
#[derive(Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Graph {
    starts: Vec<u32>,
    /// Every cell's number of neighbours where they all have the same, and otherwise 0. It saves a look-up.
    degree: usize,
    neighbours: Vec<u32>,
}

impl Graph {
    pub const MOST_EDGES: u64 = 40_000_000;
    pub const MOST_DRAWS: u64 = 1_000_000_000;

    pub fn cells(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn edges(&self) -> u64 {
        self.neighbours.len() as u64 / 2
    }

    /// The fewest and the most neighbours that a cell has.
    pub fn degrees(&self) -> std::ops::RangeInclusive<u32> {
        let degrees = self.starts.windows(2).map(|pair| pair[1] - pair[0]);
        degrees.clone().min().unwrap_or(0)..=degrees.max().unwrap_or(0)
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: u32) -> &[u32] {
        let cell = cell as usize;
        match self.degree {
            0 => &self.neighbours[self.starts[cell] as usize..self.starts[cell + 1] as usize],
            degree => &self.neighbours[cell * degree..][..degree],
        }
    }

    /// Builds the graph from a function that lists a cell's neighbours in any order.
    fn from_lists(cells: u32, mut list: impl FnMut(u32, &mut Vec<u32>)) -> Graph {
        let mut graph = Graph { starts: vec![0], degree: 0, neighbours: Vec::new() };
        let mut around = Vec::new();
        for cell in 0..cells {
            list(cell, &mut around);
            around.sort_unstable();
            around.dedup();
            graph.neighbours.extend(around.drain(..).filter(|&other| other != cell));
            graph.starts.push(graph.neighbours.len() as u32);
        }
        let mut degrees = graph.starts.windows(2).map(|pair| pair[1] - pair[0]);
        graph.degree =
            degrees.next().filter(|&first| degrees.all(|other| other == first)).unwrap_or(0) as usize;
        graph
    }

    pub fn from_edges(cells: u32, edges: impl IntoIterator<Item = [u32; 2]>) -> Graph {
        let mut arcs: Vec<[u32; 2]> = edges.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        arcs.sort_unstable_by_key(|&[from, _]| from);
        let mut arcs = arcs.into_iter().peekable();
        Graph::from_lists(cells, |cell, around| {
            around.extend(std::iter::from_fn(|| arcs.next_if(|&[from, _]| from == cell)).map(|[_, to]| to));
        })
    }

    /// A torus whose cells are numbered row by row. `neighbours` is 4 or 8.
    pub fn lattice(width: u32, height: u32, neighbours: u32) -> Graph {
        Graph::from_lists(width * height, |cell, around| {
            around.extend(lattice_neighbours(width, height, neighbours, cell))
        })
    }

    /// Watts and Strogatz: a circle on which each cell is joined to its `degree` nearest, and then each
    /// edge has its far end moved to a random cell with chance `rewiring`.
    pub fn small_world(cells: u32, degree: u32, rewiring: f64, dice: &mut Dice) -> Graph {
        let circle = (1..=degree / 2).flat_map(|reach| (0..cells).map(move |a| (a, (a + reach) % cells)));
        let mut edges = EdgeSet::new(cells, degree);
        circle.clone().for_each(|(a, b)| edges.set(a, b, true));
        let mut degrees = vec![degree; cells as usize];
        let rewiring = Chance::new(rewiring);
        for (near, far) in circle {
            if !dice.happens(rewiring) || degrees[near as usize] == cells - 1 {
                continue;
            }
            let other = edges.draw_stranger(near, cells, dice);
            edges.set(near, other, true);
            edges.set(near, far, false);
            degrees[far as usize] -= 1;
            degrees[other as usize] += 1;
        }
        match edges {
            EdgeSet::Sparse(edges) => Graph::from_edges(cells, edges),
            EdgeSet::Dense(rows) => Graph::from_lists(cells, |cell, around| {
                around.extend((0..cells).filter(|&other| has_bit(&rows[cell as usize], other)));
            }),
        }
    }

    /// About how many cells [`Graph::small_world`] draws until every moved edge has found a free one.
    pub fn rewiring_draws(cells: u32, degree: u32, rewiring: f64) -> f64 {
        match cells - 1 - degree {
            0 => 0.0,
            free => {
                f64::from(cells) * f64::from(degree / 2) * rewiring * f64::from(cells - 1) / f64::from(free)
            }
        }
    }

    /// Barabási and Albert: from a star, each new cell joins `links` older ones, chosen by their degree.
    pub fn scale_free(cells: u32, links: u32, dice: &mut Dice) -> Graph {
        let mut edges: Vec<[u32; 2]> = (1..=links).map(|leaf| [0, leaf]).collect();
        let mut last_joined_by = vec![0; cells as usize];
        for cell in links + 1..cells {
            let older_edges = edges.len();
            while edges.len() < older_edges + links as usize {
                let target = edges.as_flattened()[dice.below(2 * older_edges as u32) as usize];
                if std::mem::replace(&mut last_joined_by[target as usize], cell) != cell {
                    edges.push([cell, target]);
                }
            }
        }
        Graph::from_edges(cells, edges)
    }

    /// A hash of the cells and edges.
    pub fn fingerprint(&self) -> String {
        let numbers = self.starts.iter().chain(&self.neighbours);
        blake3::hash(&numbers.flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>()).to_string()
    }
}

/// A lattice cell's neighbours, in no order. On a side of under 3 cells, some are repeated.
pub(super) fn lattice_neighbours(
    width: u32,
    height: u32,
    neighbours: u32,
    cell: u32,
) -> impl Iterator<Item = u32> {
    // Steps of -1, 0 and 1, plus one.
    const STEPS: [[u32; 2]; 8] = [[0, 1], [2, 1], [1, 0], [1, 2], [0, 0], [0, 2], [2, 0], [2, 2]];
    let (x, y) = (cell % width + width - 1, cell / width + height - 1);
    STEPS[..neighbours as usize].iter().map(move |[dx, dy]| (y + dy) % height * width + (x + dx) % width)
}

/// The edges of a graph that is being rewired.
enum EdgeSet {
    Sparse(FxHashSet<[u32; 2]>),
    /// A bit for every pair. Where most draws hit a neighbour, that is many times quicker to ask.
    Dense(Vec<Vec<u64>>),
}

fn has_bit(row: &[u64], index: u32) -> bool {
    row[index as usize / 64] >> (index % 64) & 1 == 1
}

impl EdgeSet {
    /// An empty set, in the representation that takes less memory.
    fn new(cells: u32, degree: u32) -> EdgeSet {
        match degree > cells / 32 {
            true => EdgeSet::Dense(vec![vec![0; cells.div_ceil(64) as usize]; cells as usize]),
            false => {
                let edges = cells as usize * degree as usize / 2;
                EdgeSet::Sparse(FxHashSet::with_capacity_and_hasher(edges, Default::default()))
            }
        }
    }

    fn set(&mut self, a: u32, b: u32, is_joined: bool) {
        match self {
            EdgeSet::Sparse(edges) if is_joined => drop(edges.insert([a.min(b), a.max(b)])),
            EdgeSet::Sparse(edges) => drop(edges.remove(&[a.min(b), a.max(b)])),
            EdgeSet::Dense(rows) => {
                for [row, bit] in [[a, b], [b, a]] {
                    let word = &mut rows[row as usize][bit as usize / 64];
                    *word = *word & !(1 << (bit % 64)) | u64::from(is_joined) << (bit % 64);
                }
            }
        }
    }

    /// Draws cells until one is not joined to `cell`. There must be one.
    fn draw_stranger(&self, cell: u32, cells: u32, dice: &mut Dice) -> u32 {
        let mut draws = std::iter::repeat_with(|| dice.other_than(cell, cells));
        let stranger = match self {
            EdgeSet::Sparse(edges) => {
                draws.find(|&other| !edges.contains(&[cell.min(other), cell.max(other)]))
            }
            EdgeSet::Dense(rows) => {
                let row = &rows[cell as usize][..];
                draws.find(|&other| !has_bit(row, other))
            }
        };
        stranger.unwrap_or(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn degrees(graph: &Graph) -> Vec<usize> {
        (0..graph.cells()).map(|cell| graph.neighbours(cell).len()).collect()
    }

    #[test]
    fn a_lattice_wraps_around() {
        assert_eq!(Graph::lattice(4, 3, 4).neighbours(0), [1, 3, 4, 8]);
        assert_eq!(Graph::lattice(4, 3, 8).neighbours(0), [1, 3, 4, 5, 7, 8, 9, 11]);
        assert_eq!(Graph::lattice(2, 1, 8).neighbours(0), [1]);
    }

    #[test]
    fn rewiring_keeps_the_number_of_edges_and_moves_its_share_of_them() {
        let circle = Graph::small_world(2000, 6, 0.0, &mut Dice::new(1));
        assert_eq!(circle.neighbours(0), [1, 2, 3, 1997, 1998, 1999]);
        let rewired = Graph::small_world(2000, 6, 0.2, &mut Dice::new(1));
        assert_eq!(degrees(&rewired).iter().sum::<usize>(), 12_000);
        let moved =
            |cell| rewired.neighbours(cell).iter().filter(|n| !circle.neighbours(cell).contains(n)).count();
        let moved = (0..2000).map(moved).sum::<usize>() as f64 / 2.0;
        assert!((moved - 1200.0).abs() < 4.0 * (6000.0f64 * 0.2 * 0.8).sqrt(), "{moved}");
        assert_eq!(degrees(&Graph::small_world(5, 4, 1.0, &mut Dice::new(1))), [4; 5]);
    }

    #[test]
    fn a_scale_free_graph_has_the_degrees_that_theory_gives() {
        let degrees = degrees(&Graph::scale_free(20_000, 2, &mut Dice::new(1)));
        assert_eq!(degrees.iter().sum::<usize>(), 2 * 2 * (20_000 - 2));
        for degree in [2, 3, 4, 10] {
            let expected = 20_000.0 * 12.0 / (degree * (degree + 1) * (degree + 2)) as f64;
            let found = degrees.iter().filter(|&&d| d == degree).count() as f64;
            assert!((found - expected).abs() < 4.0 * expected.sqrt(), "degree {degree}: {found}");
        }
    }
}
