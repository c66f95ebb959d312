//! The polynomial that stands in for Tanh (Lemma 9), and its state evolution (Lemma 10, equation 17).
//!
//! The paper proves only that one exists. This one is Tanh's Hermite series under N(0, A^2), cut at a
//! degree, with its constant term reset so that p(0) = Tanh(0).

use std::f64::consts::{LN_2, TAU};
use std::sync::LazyLock;

use super::precise::Activation;
use crate::numeric::Tangent;

pub const HIGHEST_DEGREE: usize = 25;
/// The grid below resolves Tanh(A xi) up to this A.
pub const WIDEST: f64 = 2.0;
/// Lemma 10 needs a mean square error of at most this on 0 <= alpha <= 1.
pub const LEMMA_10_ERROR: f64 = (1.0 - LN_2) * (1.0 - LN_2) / 100.0;

/// Nodes and weights for a standard normal. They reach to 14, because xi^50 peaks at 7 under its density.
static NODES: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    (-140..=140).map(|k| f64::from(k) / 10.0).map(|xi| (xi, libm::exp(-xi * xi / 2.0) / 10.0 / TAU.sqrt())).collect()
});

pub struct Polynomial {
    /// Of 1, x, x^2, ...
    pub coefficients: Vec<f64>,
    h: f64,
}

impl Polynomial {
    /// The sum of c_k He_k(x/A) up to `degree`, with c_k = E Tanh(A xi) He_k(xi) / k! and A = `width`.
    pub fn fit(h: f64, degree: usize, width: f64) -> Self {
        let mut series = vec![0.0; degree + 1];
        for &(xi, weight) in NODES.iter() {
            // He_k(xi) / k!, for k - 1 and k.
            let mut before = 0.0;
            let mut now = 1.0;
            let value = weight * libm::tanh(width * xi + h);
            for (k, c) in series.iter_mut().enumerate() {
                *c += value * now;
                (before, now) = (now, (xi * now - before) / (k + 1) as f64);
            }
        }
        let mut coefficients = vec![0.0; degree + 1];
        for (k, c) in series.iter().enumerate() {
            // He_k has the terms (-1)^j k! x^(k - 2j) / (j! 2^j (k - 2j)!).
            let mut term = c / libm::pow(width, k as f64);
            for j in 0..=k / 2 {
                let power = (k - 2 * j) as f64;
                coefficients[k - 2 * j] += term;
                term *= -power * (power - 1.0) * width * width / (2 * j + 2) as f64;
            }
        }
        coefficients[0] = libm::tanh(h);
        Self { coefficients, h }
    }

    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        self.coefficients.iter().rev().fold(0.0, |value, c| value * x + c)
    }

    pub fn with_slope(&self, x: f64) -> Tangent {
        let horner = |Tangent { value, slope }, c: &f64| Tangent { value: value * x + c, slope: slope * x + value };
        self.coefficients.iter().rev().fold(Tangent::default(), horner)
    }

    /// Lemma 9's e for the value and for the slope: the largest E (p - Tanh)^2 (alpha xi), over 33 values
    /// of alpha from 0 to `reach`.
    pub fn errors(&self, reach: f64) -> Tangent {
        let mut worst = Tangent::default();
        for alpha in (0..=32).map(|k| reach * f64::from(k) / 32.0) {
            let mut mean = Tangent::default();
            for &(xi, weight) in NODES.iter() {
                let own = self.with_slope(alpha * xi);
                let tanh = Activation::Tanh(self.h).at(alpha * xi);
                mean.value += weight * (own.value - tanh.value) * (own.value - tanh.value);
                mean.slope += weight * (own.slope - tanh.slope) * (own.slope - tanh.slope);
            }
            worst = Tangent { value: worst.value.max(mean.value), slope: worst.slope.max(mean.slope) };
        }
        worst
    }

    /// The next variance, t E p(sqrt(q) xi)^2, for rows that sum to 1. Equation 17 is printed without the square.
    pub fn evolve(&self, t: f64, q: f64) -> f64 {
        let square = |value: f64| value * value;
        t * NODES.iter().map(|&(xi, weight)| weight * square(self.at(q.sqrt() * xi))).sum::<f64>()
    }
}
