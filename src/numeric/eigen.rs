//! All eigenvalues and eigenvectors of a small symmetric matrix, by Jacobi's rotations, in O(n^3).

/// `matrix` is n x n, row by row. Returns the eigenvalues, and the eigenvectors as rows.
pub fn decompose(n: usize, mut matrix: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
    let mut vectors = vec![0.0; n * n];
    vectors.iter_mut().step_by(n + 1).for_each(|one| *one = 1.0);
    let negligible = 1e-16 * super::sums::largest(matrix.iter().map(|entry| entry.abs()));
    let mut has_turned = true;
    while std::mem::take(&mut has_turned) {
        for (p, q) in (0..n).flat_map(|p| (p + 1..n).map(move |q| (p, q))) {
            let entry = matrix[p * n + q];
            if entry.abs() <= negligible {
                continue;
            }
            let (sin, cos) = libm::sincos(libm::atan(2.0 * entry / (matrix[q * n + q] - matrix[p * n + p])) / 2.0);
            let turn = |values: &mut [f64], across: usize, along: usize| {
                for (a, b) in (0..n).map(|k| (p * across + k * along, q * across + k * along)) {
                    (values[a], values[b]) = (cos * values[a] - sin * values[b], sin * values[a] + cos * values[b]);
                }
            };
            turn(&mut matrix, n, 1);
            turn(&mut matrix, 1, n);
            turn(&mut vectors, n, 1);
            (matrix[p * n + q], matrix[q * n + p], has_turned) = (0.0, 0.0, true);
        }
    }
    (matrix.into_iter().step_by(n + 1).collect(), vectors)
}
