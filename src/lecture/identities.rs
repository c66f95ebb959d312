//! The delta function and the two Gaussian identities (equations 11 to 15 of the lecture), by quadrature.

use std::f64::consts::{PI, TAU};

use libm::exp;

use crate::numeric::gaussian::normal_nodes;

/// The function that the delta function is tried on. It is 1 at 0.
pub fn test_function(x: f64) -> f64 {
    exp(-x * x / 2.0)
}

/// The Gaussian density of standard deviation `width`.
pub fn bump(width: f64, x: f64) -> f64 {
    test_function(x / width) / (width * TAU.sqrt())
}

/// Equation 12 cut at |p| <= `cutoff`: the integral of exp(i p x) / 2 pi.
pub fn ripple(cutoff: f64, x: f64) -> f64 {
    if x == 0.0 { cutoff / PI } else { libm::sin(cutoff * x) / (PI * x) }
}

/// The integral of the test function against a [`bump`].
pub fn against_bump(width: f64) -> f64 {
    normal_nodes(width * width).map(|(xi, weight)| weight * test_function(width * xi)).sum()
}

/// The integral of the test function against a [`ripple`], for a cutoff of at most 50.
pub fn against_ripple(cutoff: f64) -> f64 {
    (-90..=90).map(|k| f64::from(k) / 10.0).map(|x| test_function(x) * ripple(cutoff, x) / 10.0).sum()
}

/// A positive definite 2 x 2 matrix A: its entries 11, 12 and 22.
#[derive(Clone, Copy)]
pub struct Form(pub [f64; 3]);

impl Form {
    pub fn determinant(self) -> f64 {
        self.0[0] * self.0[2] - self.0[1] * self.0[1]
    }

    /// v'Av.
    fn at(self, [x, y]: [f64; 2]) -> f64 {
        self.0[0] * x * x + 2.0 * self.0[1] * x * y + self.0[2] * y * y
    }

    /// The left sides of equations 14 and 15: exp(v'Av/2) and exp(-v'Av/2).
    pub fn left(self, v: [f64; 2]) -> [f64; 2] {
        [0.5, -0.5].map(|half| exp(half * self.at(v)))
    }

    /// Their right sides: the integrals over p of exp(<p, v>) and exp(i <p, v>) against
    /// exp(-p'A^-1 p / 2) / (2 pi sqrt(det A)). Good to 1e-12 while v'Av <= 27.
    pub fn right(self, v: [f64; 2]) -> [f64; 2] {
        const STEP: f64 = 0.45;
        let (Self([a, b, c]), determinant) = (self, self.determinant());
        let inverse = Self([c, -b, a].map(|entry| entry / determinant));
        // The grid is sheared to follow the weight, however narrow that is.
        let steps = [STEP * a.sqrt(), STEP * (determinant / a).sqrt()];
        let mut sums = [0.0; 2];
        for (i, j) in (-31..=31).flat_map(|i| (-31..=31).map(move |j| (f64::from(i), f64::from(j)))) {
            let p = [i * steps[0], i * steps[0] * b / a + j * steps[1]];
            let (exponent, inner) = (-inverse.at(p) / 2.0, p[0] * v[0] + p[1] * v[1]);
            sums = [sums[0] + exp(exponent + inner), sums[1] + exp(exponent) * libm::cos(inner)];
        }
        sums.map(|sum| sum * steps[0] * steps[1] / (TAU * determinant.sqrt()))
    }
}
