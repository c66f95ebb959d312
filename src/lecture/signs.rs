//! The chance that n random signs have the mean m, as a contour integral: for any x, it is the mean of
//! exp(n F(x + iy)) over |y| < pi/2, with F(z) = log cosh z - m z. Only near the saddle, x = atanh m, does
//! the integrand keep one sign; elsewhere the answer is what little is left when its waves cancel.

use std::f64::consts::{LN_2, PI, TAU};

use libm::log;
use rustfft::num_complex::Complex64;

use super::log_binomial;
use crate::numeric::gaussian::log_cosh;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Signs {
    n: usize,
    ups: usize,
}

impl Signs {
    /// At the mean nearest to `m` that n >= 2 signs can have, short of all being equal.
    pub fn nearest(n: usize, m: f64) -> Self {
        Self { n, ups: ((n as f64 * (1.0 + m) / 2.0).round() as usize).clamp(1, n - 1) }
    }

    pub fn mean(self) -> f64 {
        (2.0 * self.ups as f64 - self.n as f64) / self.n as f64
    }

    pub fn saddle(self) -> f64 {
        log(self.ups as f64 / (self.n - self.ups) as f64) / 2.0
    }

    pub fn log_exact(self) -> f64 {
        log_binomial(self.n, self.ups) - self.n as f64 * LN_2
    }

    /// F on the real axis, where the integrand of each contour is largest.
    pub fn height(self, x: f64) -> f64 {
        log_cosh(x) - self.mean() * x
    }

    /// F(x + iy) - F(x), as a function of y.
    pub fn along(self, x: f64) -> impl Fn(f64) -> Complex64 {
        let tanh = libm::tanh(x);
        move |y| {
            let (sin, cos) = libm::sincos(y);
            Complex64::new(
                libm::log1p((tanh * tanh - 1.0) * sin * sin) / 2.0,
                libm::atan2(tanh * sin, cos) - self.mean() * y,
            )
        }
    }

    /// The integral along the contour at x, over exp(n F(x)). The integrand has at most n waves, so with
    /// more midpoints than that only rounding is left.
    pub fn integral(self, x: f64) -> f64 {
        let half = (self.n / 2 + 1).max(256);
        let n = self.n as f64;
        let exponent = self.along(x);
        let term = |k: usize| {
            let Complex64 { re: size, im: phase } = exponent((k as f64 + 0.5) * PI / (2 * half) as f64);
            libm::exp(n * size) * libm::cos(n * phase)
        };
        (0..half).map(term).sum::<f64>() / half as f64
    }

    /// How many leading digits of the probability that integral gets right, from 0 to 16.
    pub fn correct_digits(self, x: f64) -> f64 {
        let ratio = self.integral(x) * libm::exp((self.n as f64 * self.height(x) - self.log_exact()).min(700.0));
        (-libm::log10((ratio - 1.0).abs())).clamp(0.0, 16.0) + 0.0
    }

    /// The saddle-point estimate, 2 exp(n F) / sqrt(2 pi n (1 - m^2)), in logs.
    pub fn log_estimate(self) -> f64 {
        let (n, m) = (self.n as f64, self.mean());
        LN_2 + n * self.height(self.saddle()) - log(TAU * n * (1.0 - m * m)) / 2.0
    }
}
