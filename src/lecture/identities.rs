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

/// A positive definite 2 x 2 matrix A.
#[derive(Clone, Copy)]
pub struct Quadratic {
    pub a11: f64,
    pub a12: f64,
    pub a22: f64,
}

/// One side of each Gaussian identity: equation 14, with a real exponent, and equation 15.
#[derive(Clone, Copy, Default)]
pub struct Sides {
    pub real: f64,
    pub imaginary: f64,
}

impl Quadratic {
    pub fn determinant(self) -> f64 {
        self.a11 * self.a22 - self.a12 * self.a12
    }

    /// v'Av.
    fn at(self, [x, y]: [f64; 2]) -> f64 {
        self.a11 * x * x + 2.0 * self.a12 * x * y + self.a22 * y * y
    }

    /// The left sides: exp(v'Av/2) and exp(-v'Av/2).
    pub fn left(self, v: [f64; 2]) -> Sides {
        Sides { real: exp(self.at(v) / 2.0), imaginary: exp(-self.at(v) / 2.0) }
    }

    /// Their right sides: the integrals over p of exp(<p, v>) and exp(i <p, v>) against
    /// exp(-p'A^-1 p / 2) / (2 pi sqrt(det A)). Good to 1e-12 while v'Av <= 27.
    pub fn right(self, v: [f64; 2]) -> Sides {
        const STEP: f64 = 0.45;
        let Self { a11, a12, a22 } = self;
        let determinant = self.determinant();
        let inverse = Self { a11: a22 / determinant, a12: -a12 / determinant, a22: a11 / determinant };
        // The grid is sheared to follow the weight, however narrow that is.
        let first_step = STEP * a11.sqrt();
        let second_step = STEP * (determinant / a11).sqrt();
        let area = first_step * second_step / (TAU * determinant.sqrt());
        let mut sides = Sides::default();
        for (i, j) in (-31..=31).flat_map(|i| (-31..=31).map(move |j| (f64::from(i), f64::from(j)))) {
            let p = [i * first_step, i * first_step * a12 / a11 + j * second_step];
            let exponent = -inverse.at(p) / 2.0;
            let inner = p[0] * v[0] + p[1] * v[1];
            sides.real += area * exp(exponent + inner);
            sides.imaginary += area * exp(exponent) * libm::cos(inner);
        }
        sides
    }
}
