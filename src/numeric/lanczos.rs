//! The largest eigenvalue of a symmetric operator by Lanczos's method, with a proof of when to stop.
//!
//! Let the start vector put a known share of its mass, or more, on the top eigenvector. The Lanczos
//! polynomials p_k bound the mass at any point mu by 1 / sum p_k(mu)^2, and that bound falls as mu
//! rises past the largest Ritz value. Once it is below the known share at (Ritz value + tolerance),
//! the eigenvalue cannot lie beyond. A stalled estimate proves nothing: a small component may hide
//! a larger eigenvalue.

use super::bisect;
use super::pace::yield_if_due;
use super::sums::dot;

/// A symmetric matrix, known by its product.
pub trait Operator {
    fn multiply(&mut self, x: &[f64], y: &mut [f64]);
    /// Rough nanoseconds per product.
    fn cost(&self) -> usize;
}

/// The top eigenvalue, from below, to within `tolerance` (relative, above 1). `start` is a unit
/// vector whose squared overlap with the top eigenvector is at least `share`.
pub async fn largest_eigenvalue(operator: &mut dyn Operator, start: Vec<f64>, share: f64, tolerance: f64) -> f64 {
    let size = start.len();
    let (mut current, mut previous, mut image) = (start, vec![0.0; size], vec![0.0; size]);
    let mut matrix = Tridiagonal::default();
    let mut beta = 0.0;
    loop {
        operator.multiply(&current, &mut image);
        let alpha = dot([&current, &image]);
        for (previous, (image, current)) in previous.iter_mut().zip(image.iter().zip(&current)) {
            *previous = image - alpha * current - beta * *previous;
        }
        beta = dot([&previous, &previous]).sqrt();
        matrix.0.push((alpha, beta));

        // Checking costs as much as the matrix is long, so long runs check less often.
        let steps = matrix.0.len();
        if beta == 0.0 || steps % (1 + steps / 16).next_power_of_two() == 0 {
            let ritz = matrix.largest_eigenvalue();
            if beta == 0.0 || matrix.mass_is_below(share, ritz + tolerance * ritz.max(1.0)) {
                return ritz;
            }
        }
        let scale = 1.0 / beta;
        previous.iter_mut().for_each(|value| *value *= scale);
        std::mem::swap(&mut current, &mut previous);
        yield_if_due(operator.cost() + 3 * size).await;
    }
}

/// Each diagonal entry with the off-diagonal entry that follows it.
#[derive(Default)]
struct Tridiagonal(Vec<(f64, f64)>);

impl Tridiagonal {
    /// By bisection: mu is above the spectrum when every pivot of mu - T is positive.
    fn largest_eigenvalue(&self) -> f64 {
        let is_above = |mu: f64| {
            let mut carried = 0.0;
            self.0.iter().all(|&(alpha, beta)| {
                let pivot = mu - alpha - carried;
                carried = beta * beta / pivot;
                pivot > 0.0
            })
        };
        let low = self.0[0].0;
        let high = self.0.iter().fold(low, |top, &(alpha, beta)| top.max(alpha.abs() + 2.0 * beta)) * 2.0;
        bisect(low, high, &is_above)
    }

    fn mass_is_below(&self, share: f64, mu: f64) -> bool {
        let mut p = 1.0;
        let mut carried = 0.0;
        let mut squares = 1.0;
        self.0.iter().any(|&(alpha, beta)| {
            (p, carried) = (((mu - alpha) * p - carried) / beta, beta * p);
            squares += p * p;
            squares * share > 1.0
        })
    }
}
