//! The two things that rest points need of a small square matrix.

type Square = Vec<Vec<f64>>;

/// Solves linear equations, each of which is its coefficients and then its constant, by elimination with full pivoting.
/// Returns None if a pivot is smaller than `tiny`.
pub(super) fn solve(mut equations: Vec<Vec<f64>>, tiny: f64) -> Option<Vec<f64>> {
    let (size, mut pivots) = (equations.len(), Vec::new());
    for done in 0..size {
        let free = (0..size).filter(|column| !pivots.contains(column));
        let places = free.flat_map(|column| (done..size).map(move |row| (row, column)));
        let magnitude = |(row, column): (usize, usize)| equations[row][column].abs();
        let largest = places.reduce(|best, next| if magnitude(next) > magnitude(best) { next } else { best });
        let (row, column) = largest.filter(|place| magnitude(*place) >= tiny)?;
        equations.swap(done, row);
        pivots.push(column);
        let pivot = equations[done].clone();
        for equation in &mut equations[done + 1..] {
            let factor = equation[column] / pivot[column];
            equation.iter_mut().zip(&pivot).for_each(|(own, pivot)| *own -= factor * pivot);
        }
    }
    let mut solution = vec![0.0; size];
    for (equation, column) in equations.iter().zip(pivots).rev() {
        let known: f64 = equation.iter().zip(&solution).map(|(coefficient, value)| coefficient * value).sum();
        solution[column] = (equation[size] - known) / equation[column];
    }
    Some(solution)
}

fn product(first: &Square, second: &Square, factor: f64) -> Square {
    let mut product = vec![vec![0.0; first.len()]; first.len()];
    for (sums, row) in product.iter_mut().zip(first) {
        for (own, others) in row.iter().zip(second) {
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += factor * own * other);
        }
    }
    product
}

fn norm(matrix: &Square) -> f64 {
    matrix.iter().map(|row| row.iter().map(|entry| entry.abs()).sum()).fold(0.0, f64::max)
}

/// The least and the greatest real part of the eigenvalues of a matrix A. They are the rates at which exp(At) grows
/// toward either end of time, and repeated squaring soon reaches a time at which nothing else counts.
pub(super) fn extreme_growth_rates(matrix: &Square) -> [f64; 2] {
    const TAYLOR_TERMS: u32 = 12;
    const SQUARINGS: u32 = 44;
    let step = 0.25 / norm(matrix).max(1.0);
    [-step, step].map(|mut time| {
        let mut flow = vec![vec![0.0; matrix.len()]; matrix.len()];
        for term in (1..=TAYLOR_TERMS).rev() {
            flow = product(matrix, &flow, time / f64::from(term));
            flow.iter_mut().enumerate().for_each(|(place, row)| row[place] += 1.0);
        }
        let mut rate = 0.0;
        for _ in 0..SQUARINGS {
            let size = norm(&flow);
            rate += libm::log(size) / time;
            (flow, time) = (product(&flow, &flow, 1.0 / (size * size)), 2.0 * time);
        }
        rate
    })
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::model::random::Dice;

    #[test]
    fn solutions_and_rates_are_those_of_nalgebra() {
        let mut dice = Dice::new(1);
        for size in (1..=15).cycle().take(300) {
            let matrix = DMatrix::from_fn(size, size, |_, _| dice.fraction() - 0.5);
            let rows: Square = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
            let rates = matrix.complex_eigenvalues().map(|value| value.re);
            let [least, most] = extreme_growth_rates(&rows);
            assert!((least - rates.min()).abs() < 1e-10 && (most - rates.max()).abs() < 1e-10, "{matrix}");

            let solution = solve(rows.iter().map(|row| [row, &[1.0][..]].concat()).collect(), 1e-12).unwrap();
            assert!((matrix * DVector::from(solution)).iter().all(|side| (side - 1.0).abs() < 1e-9));
        }
    }

    #[test]
    fn rotations_and_shears_do_not_grow_and_dependent_equations_have_no_solution() {
        for rows in
            [[[0.0, 3.0], [-0.5, 0.0]], [[0.0, 1.0], [0.0, 0.0]], [[0.3, -0.3], [0.3, -0.3]], [[0.0; 2]; 2]]
        {
            let rates = extreme_growth_rates(&rows.map(Vec::from).into());
            assert!(rates.iter().all(|rate| rate.abs() < 1e-7), "{rows:?}: {rates:?}");
        }
        assert_eq!(solve(vec![vec![0.1, 0.3, 1.0], vec![0.2, 0.6, 2.0]], 1e-9), None);
    }
}
