//! The little linear algebra that a rating fit needs.

pub(super) type Matrix = Vec<Vec<f64>>;

/// Inverts a positive definite matrix by Gauss-Jordan elimination, which then needs no pivoting.
pub(super) fn invert(mut matrix: Matrix) -> Matrix {
    for k in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[k]);
        let pivot = std::mem::replace(&mut pivot_row[k], 1.0);
        for entry in &mut pivot_row {
            *entry /= pivot;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[k]);
            for (entry, pivot_entry) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * pivot_entry;
            }
        }
        matrix[k] = pivot_row;
    }
    matrix
}

pub(super) fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}
