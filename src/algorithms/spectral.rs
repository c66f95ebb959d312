//! The simplest way to look for a hidden pattern: the top eigenvector of W, with or without a change of its diagonal.

use nalgebra::{DMatrix, SymmetricEigen};

use crate::model::couplings::Couplings;
use crate::numeric::kernels::padded;
use crate::numeric::sums::dot;

/// Enough to part an eigenvalue from the rest once it is a few per cent above them.
pub const LANCZOS_STEPS: usize = 48;

/// The top eigenvector of W - diag(`lowering`), by Lanczos's method from `start`. It is not normalised.
pub async fn top_eigenvector(couplings: &mut Couplings<'_>, lowering: &[f64], start: &[f64]) -> Vec<f64> {
    let n = start.len();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    let mut tridiagonal = DMatrix::zeros(LANCZOS_STEPS, LANCZOS_STEPS);
    let mut next = start.to_vec();
    let mut input = vec![0.0; padded(n)];
    let mut image = vec![0.0; padded(n)];
    for k in 0..LANCZOS_STEPS.min(n) {
        let length = dot([&next, &next]).sqrt();
        // The start lay in a space that W does not leave.
        if k > 0 && length < 1e-6 * tridiagonal.amax() + f64::MIN_POSITIVE {
            break;
        }
        let current: Vec<f64> = next.iter().map(|value| value / length).collect();
        input.iter_mut().zip(&current).for_each(|(rounded, &value)| *rounded = value as f32);
        couplings.multiply(&input, &mut image).await;
        (0..n).for_each(|i| next[i] = f64::from(image[i]) - lowering[i] * current[i]);
        let diagonal = dot([&next, &current]);
        (0..n).for_each(|i| next[i] -= diagonal * current[i]);
        tridiagonal[(k, k)] = diagonal;
        if let Some(previous) = basis.last() {
            (0..n).for_each(|i| next[i] -= length * previous[i]);
            tridiagonal[(k, k - 1)] = length;
            tridiagonal[(k - 1, k)] = length;
        }
        basis.push(current);
    }
    let small = SymmetricEigen::new(tridiagonal.view((0, 0), (basis.len(), basis.len())).into_owned());
    let weights = small.eigenvectors.column(small.eigenvalues.imax());
    (0..n).map(|i| basis.iter().zip(&weights).map(|(vector, weight)| vector[i] * weight).sum()).collect()
}
