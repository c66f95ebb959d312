//! Solves a linear system that is known only by its product, and need not be symmetric.

use super::lanczos::Operator;
use super::pace::yield_if_due;
use super::sums::dot;

/// Van der Vorst's BiCGSTAB, from 0. It gives up unless the residual falls to the share `reduction` of
/// `right_side` within `most_steps`.
pub async fn solve(
    matrix: &mut dyn Operator,
    right_side: &[f64],
    reduction: f64,
    most_steps: usize,
) -> Option<Vec<f64>> {
    let size = right_side.len();
    let target = reduction * reduction * dot([right_side, right_side]);
    let mut solution = vec![0.0; size];
    let mut rest = right_side.to_vec();
    let mut direction = rest.clone();
    let mut image = vec![0.0; size];
    let mut rest_image = vec![0.0; size];
    let mut alignment = dot([right_side, &rest]);
    for _ in 0..most_steps {
        matrix.multiply(&direction, &mut image);
        let length = alignment / dot([right_side, &image]);
        for k in 0..size {
            solution[k] += length * direction[k];
            rest[k] -= length * image[k];
        }
        if dot([&rest, &rest]) <= target {
            return Some(solution);
        }
        matrix.multiply(&rest, &mut rest_image);
        let smoothing = dot([&rest_image, &rest]) / dot([&rest_image, &rest_image]);
        for k in 0..size {
            solution[k] += smoothing * rest[k];
            rest[k] -= smoothing * rest_image[k];
        }
        if dot([&rest, &rest]) <= target {
            return Some(solution);
        }
        let last_alignment = std::mem::replace(&mut alignment, dot([right_side, &rest]));
        let kept = alignment / last_alignment * length / smoothing;
        if !kept.is_finite() {
            return None;
        }
        (0..size).for_each(|k| direction[k] = rest[k] + kept * (direction[k] - smoothing * image[k]));
        yield_if_due(2 * matrix.cost() + 10 * size).await;
    }
    None
}
