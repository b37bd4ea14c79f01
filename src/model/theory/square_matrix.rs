//! The two things that rest points need of a small square matrix. A library for them would take a twentieth of the build.

use num_complex::Complex64;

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

/// A Givens rotation of the row or column at `place` with the one before it.
struct Rotation {
    place: usize,
    cosine: Complex64,
    sine: Complex64,
}

impl Rotation {
    /// Rotates two rows so that the entry at `place` in `column` becomes 0.
    fn clear(matrix: &mut [Vec<Complex64>], place: usize, column: usize) -> Option<Rotation> {
        let [upper, lower] = matrix.get_disjoint_mut([place - 1, place]).ok()?;
        let length = libm::hypot(upper[column].norm(), lower[column].norm());
        let (cosine, sine) = (length > 0.0).then(|| (upper[column] / length, lower[column] / length))?;
        for (a, b) in upper.iter_mut().zip(lower) {
            (*a, *b) = (cosine.conj() * *a + sine.conj() * *b, cosine * *b - sine * *a);
        }
        Some(Rotation { place, cosine, sine })
    }

    /// Rotates the two columns to match, so that the eigenvalues are again what they were.
    fn complete(&self, matrix: &mut [Vec<Complex64>]) {
        let Rotation { place, cosine, sine } = *self;
        for row in matrix {
            let (a, b) = (row[place - 1], row[place]);
            (row[place - 1], row[place]) = (a * cosine + b * sine, b * cosine.conj() - a * sine.conj());
        }
    }
}

/// The real parts of the eigenvalues, by the QR algorithm with Wilkinson's shifts. Returns None if it does not settle.
pub(super) fn growth_rates(rows: &[Vec<f64>]) -> Option<Vec<f64>> {
    const MOST_STEPS: u32 = 10_000;
    let negligible = f64::EPSILON * rows.iter().flatten().map(|entry| entry.abs()).sum::<f64>();
    let mut matrix: Vec<Vec<Complex64>> =
        rows.iter().map(|row| row.iter().map(Complex64::from).collect()).collect();
    // With only zeros below the subdiagonal, a step takes one rotation for each row.
    for column in 0..rows.len() {
        for place in (column + 2..rows.len()).rev() {
            Rotation::clear(&mut matrix, place, column).inspect(|rotation| rotation.complete(&mut matrix));
        }
    }
    let mut rates = Vec::new();
    for step in 1..=MOST_STEPS {
        let Some(last) = matrix.len().checked_sub(1) else { return Some(rates) };
        let corner = matrix[last][last];
        if last == 0 || matrix[last][last - 1].norm() <= negligible {
            rates.push(corner.re);
            matrix.pop();
            continue;
        }
        let (half, beside) = ((matrix[last - 1][last - 1] - corner) / 2.0, matrix[last][last - 1]);
        let root = (half * half + beside * matrix[last - 1][last]).sqrt();
        let nearer = if (half - root).norm() < (half + root).norm() { half - root } else { half + root };
        // Wilkinson's shifts stall on a cycle of strategies, so now and then another one breaks the symmetry.
        let shift = corner + if step % 10 == 0 { beside * Complex64::new(0.6, 0.4) } else { nearer };
        (0..=last).for_each(|place| matrix[place][place] -= shift);
        let rotations =
            Vec::from_iter((1..=last).filter_map(|place| Rotation::clear(&mut matrix, place, place - 1)));
        rotations.iter().for_each(|rotation| rotation.complete(&mut matrix));
        (0..=last).for_each(|place| matrix[place][place] += shift);
    }
    None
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
            let rows: Vec<Vec<f64>> = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
            let (mut found, mut expected) =
                (growth_rates(&rows).unwrap(), matrix.complex_eigenvalues().map(|value| value.re));
            found.sort_by(f64::total_cmp);
            expected.as_mut_slice().sort_by(f64::total_cmp);
            assert!((DVector::from(found) - expected).amax() < 1e-10, "{matrix}");

            let solution = solve(rows.iter().map(|row| [row, &[1.0][..]].concat()).collect(), 1e-12).unwrap();
            assert!((matrix * DVector::from(solution)).iter().all(|side| (side - 1.0).abs() < 1e-9));
        }
    }

    #[test]
    fn a_cycle_has_the_roots_of_unity() {
        let cycle = Vec::from_iter(
            (0..4).map(|row| (0..4).map(|column| f64::from(column == (row + 1) % 4)).collect()),
        );
        let mut rates = growth_rates(&cycle).unwrap();
        rates.sort_by(f64::total_cmp);
        assert!(
            rates.iter().zip([-1.0, 0.0, 0.0, 1.0]).all(|(rate, root)| (rate - root).abs() < 1e-12),
            "{rates:?}"
        );
    }

    #[test]
    fn rotations_and_shears_do_not_grow_and_dependent_equations_have_no_solution() {
        for rows in
            [[[0.0, 3.0], [-0.5, 0.0]], [[0.0, 1.0], [0.0, 0.0]], [[0.3, -0.3], [0.3, -0.3]], [[0.0; 2]; 2]]
        {
            let rates = growth_rates(&rows.map(Vec::from)).unwrap();
            assert!(rates.iter().all(|rate| rate.abs() < 1e-7), "{rows:?}: {rates:?}");
        }
        assert_eq!(solve(vec![vec![0.1, 0.3, 1.0], vec![0.2, 0.6, 2.0]], 1e-9), None);
    }
}
