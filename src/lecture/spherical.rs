//! The spiked spherical model: H = <s, W s> + lambda s_1^2 on the sphere of radius sqrt(n), with W from the
//! GOE of off-diagonal variance 1/n.
//!
//! A rotation that fixes the first axis makes -W tridiagonal, with independent entries (Dumitriu and
//! Edelman, "Matrix models for beta ensembles"). With A = -W - lambda e_1 e_1', Z is then one contour
//! integral of exp E(z), E = n beta z - (1/2) log det(z - A), at O(n) for each z.

use std::f64::consts::{PI, SQRT_2, TAU};

use libm::log;
use rustfft::num_complex::Complex64;

use crate::numeric::random::Draws;
use crate::numeric::sums::largest;
use crate::numeric::{Tangent, bisect};

/// The contour is a hyperbola through the saddle, which leans back by this slope: 22.5 degrees. Within 45
/// degrees of the vertical, every eigenvalue's share of the integrand only falls. A parabola would climb
/// again near the transition, where 2 beta |lambda| = 1.
const LEAN: f64 = SQRT_2 - 1.0;
/// The step in the hyperbola's parameter, for 13 digits.
const STEP: f64 = 0.08;
/// The contour ends once the integrand has fallen by this much, in logs.
const NEGLIGIBLE: f64 = 38.0;

pub struct Spherical {
    /// From the last row of -W to the first: its diagonal entry, and the square of its link to the row below.
    pub rows: Vec<[f64; 2]>,
}

impl Spherical {
    pub fn sample(n: usize, draws: &mut Draws) -> Self {
        let size = n as f64;
        Self { rows: (0..n).map(|k| [draws.normal() * (2.0 / size).sqrt(), draws.chi_squared(k) / size]).collect() }
    }

    /// U_n = -(log Z)/(n beta), and its slope in lambda, <s_1^2>/n.
    pub fn at(&self, beta: f64, lambda: f64) -> Tangent {
        let (mut rows, n) = (self.rows.clone(), self.rows.len() as f64);
        rows.last_mut().expect("at least one spin")[0] -= lambda;
        let radius = 2.0 * largest(rows.iter().map(|[diagonal, link]| diagonal.abs() + link.sqrt()));
        let top = bisect(-radius, radius, &|z| log_det_slopes(&rows, z).is_some());
        let is_past = |z: f64| log_det_slopes(&rows, z).is_some_and(|[first, _]| first < 2.0 * n * beta);
        let saddle = bisect(top, top + 0.5 / beta, &is_past);
        let [_, second] = log_det_slopes(&rows, saddle).expect("the saddle lies above the spectrum");

        let (width, peak, mut sums) = ((-2.0 / second).sqrt(), log_det(&rows, saddle.into()).0.re, [0.0; 2]);
        for growth in (0..200).map(|k| libm::exp((f64::from(k) + 0.5) * STEP)) {
            let (sinh, cosh) = ((growth - 1.0 / growth) / 2.0, (growth + 1.0 / growth) / 2.0);
            let shift = width * Complex64::new(LEAN * (1.0 - cosh), sinh);
            let (log_det, corner) = log_det(&rows, saddle + shift);
            let exponent = n * beta * shift - (log_det - peak) / 2.0;
            if exponent.re < -NEGLIGIBLE {
                break;
            }
            let (sin, cos) = libm::sincos(exponent.im);
            let term = libm::exp(exponent.re) * Complex64::new(cos, sin) * Complex64::new(-LEAN * sinh, cosh);
            sums = [sums[0] + term.im, sums[1] + (term * corner).im];
        }
        let log_integral = n * beta * saddle - peak / 2.0 + log(sums[0] * width * STEP / PI);
        let log_z = libm::lgamma(n / 2.0) + (1.0 - n / 2.0) * log(n * beta) + log_integral;
        Tangent { value: -log_z / (n * beta), slope: sums[1] / sums[0] / (2.0 * n * beta) }
    }
}

/// The first two derivatives of log det(z - A), if z is above the spectrum: then every pivot is positive.
fn log_det_slopes(rows: &[[f64; 2]], z: f64) -> Option<[f64; 2]> {
    // The last pivot's inverse, and its two derivatives over itself.
    let (mut inverse, mut first, mut second, mut sums) = (0.0, 0.0, 0.0, [0.0; 2]);
    for &[diagonal, link] in rows {
        let carried = link * inverse;
        let pivot = Some(z - diagonal - carried).filter(|&pivot| pivot > 0.0)?;
        inverse = 1.0 / pivot;
        (first, second) = ((1.0 + carried * first) * inverse, carried * (second - 2.0 * first * first) * inverse);
        sums = [sums[0] + first, sums[1] + second - first * first];
    }
    Some(sums)
}

/// log det(z - A) for Im z >= 0, on the branch that is real above the spectrum, and the first entry of (z - A)^-1.
fn log_det(rows: &[[f64; 2]], z: Complex64) -> (Complex64, Complex64) {
    let mut inverse = Complex64::ZERO;
    let mut product = Complex64::ONE;
    let mut log_size = 0.0;
    let mut turns = 0.0;
    for &[diagonal, link] in rows {
        let (pivot, was_above) = (z - diagonal - link * inverse, product.im >= 0.0);
        (inverse, product) = (pivot.inv(), product * pivot);
        // Each pivot turns the product forwards by less than half a circle, so no crossing is missed.
        turns += f64::from(was_above && product.im < 0.0);
        let size = product.norm_sqr();
        if !(1e-100..1e100).contains(&size) {
            (product, log_size) = (product / size.sqrt(), log_size + log(size) / 2.0);
        }
    }
    let angle = libm::atan2(product.im, product.re) + TAU * turns;
    (Complex64::new(log_size + log(product.norm_sqr()) / 2.0, angle), inverse)
}

/// The limit u of U_n, and its slope.
pub fn limit(beta: f64, lambda: f64) -> Tangent {
    // The semicircle's Stieltjes transform at the saddle, which sticks to the edge or to the spike's eigenvalue.
    let spike = (-lambda).max(1.0);
    let g = (2.0 * beta).min(1.0 / spike);
    let log_z = beta * (g + 1.0 / g) - g * g / 4.0 + log(g / (2.0 * beta)) / 2.0 - 0.5;
    Tangent { value: -log_z / beta, slope: (1.0 - 1.0 / (spike * spike)) * (1.0 - g / (2.0 * beta)) }
}
