//! The trace of the resolvent, S = tr (X'X + lambda)^-1 / d, for X of n x d entries N(0, 1/d).
//!
//! sqrt(d) X has the singular values of a bidiagonal matrix of independent chi variables (Silverstein,
//! "The smallest eigenvalue of a large dimensional Wishart matrix"), so a sample costs O(d).

use std::f64::consts::TAU;

use crate::numeric::random::Draws;

pub struct Wishart {
    pub d: usize,
    /// For each of min(n, d) columns, the squares of its diagonal entry and of the entry below that.
    pub columns: Vec<[f64; 2]>,
}

impl Wishart {
    pub fn sample(n: usize, d: usize, draws: &mut Draws) -> Self {
        let (short, long) = (n.min(d), n.max(d));
        Self {
            d,
            columns: (0..short).map(|k| [draws.chi_squared(long - k), draws.chi_squared(short - 1 - k)]).collect(),
        }
    }

    /// Visits each pivot of d (X'X + shift), as its inverse and its derivative in d shift.
    /// Nothing cancels if the shift is positive.
    fn pivots(&self, shift: f64, mut visit: impl FnMut(f64, f64)) {
        let (mut carried, mut carried_slope) = (0.0, 0.0);
        for &[diagonal, below] in &self.columns {
            let (rest, slope) = (shift * self.d as f64 + carried, 1.0 + carried_slope);
            let inverse = 1.0 / (diagonal + rest);
            visit(inverse, slope);
            (carried, carried_slope) = (below * rest * inverse, below * diagonal * slope * inverse * inverse);
        }
    }

    /// S, as the derivative of a log determinant.
    pub fn resolvent_trace(&self, lambda: f64) -> f64 {
        let mut trace = (self.d - self.columns.len()) as f64 / (lambda * self.d as f64);
        self.pivots(lambda, |inverse, slope| trace += slope * inverse);
        trace
    }

    /// The share of X'X's eigenvalues that are positive and below x: one for each negative pivot.
    pub fn share_below(&self, x: f64) -> f64 {
        let mut count = 0.0;
        self.pivots(-x, |inverse, _| count += f64::from(inverse < 0.0));
        count / self.d as f64
    }
}

/// The limit of S as n/d tends to gamma: the positive root of lambda s^2 + (lambda + gamma - 1) s - 1.
pub fn limit(gamma: f64, lambda: f64) -> f64 {
    let b = lambda + gamma - 1.0;
    let sum = b.abs() + (b * b + 4.0 * lambda).sqrt();
    if b > 0.0 { 2.0 / sum } else { sum / (2.0 * lambda) }
}

/// The limit of d times the standard deviation of S. It is not in the lecture.
pub fn limiting_spread(gamma: f64, lambda: f64) -> f64 {
    let sum = lambda + 1.0 + gamma;
    (2.0 * gamma).sqrt() / (sum * sum - 4.0 * gamma)
}

/// The Lipschitz constant of S in sqrt(d) X, reached where every squared singular value of X is lambda/3.
pub fn lipschitz(n: usize, d: usize, lambda: f64) -> f64 {
    let shift = lambda * d as f64;
    (27.0 * n.min(d) as f64 / (64.0 * shift * shift * shift)).sqrt()
}

/// The ends of the Marchenko-Pastur density.
pub fn edges(gamma: f64) -> [f64; 2] {
    [-1.0, 1.0].map(|side| 1.0 + gamma + 2.0 * side * gamma.sqrt())
}

/// That density. For gamma < 1 the rest of the mass is at 0.
pub fn density(gamma: f64, x: f64) -> f64 {
    let [low, high] = edges(gamma);
    ((high - x) * (x - low)).max(0.0).sqrt() / (TAU * x)
}
