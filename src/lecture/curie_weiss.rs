//! The Curie-Weiss model, in which n spins of mean m weigh exp(n (beta m^2 / 2 + h m)), alone or in
//! random fields. The Gaussian identity turns its sum into the integral of exp(n f(x)), with
//! f(x) = -beta x^2 / 2 + log 2 cosh(beta x + h), which Laplace's method then estimates.

use std::f64::consts::{LN_2, TAU};

use libm::{exp, log};

use super::log_binomial;
use crate::numeric::gaussian::{Means, log_cosh, mean_log_cosh};
use crate::numeric::{Tangent, bisect};

/// For each number of spins up, the log of the total weight of those states in their own fields.
pub struct Counts(Vec<f64>);

impl Counts {
    pub fn without_fields(n: usize) -> Self {
        Self((0..=n).map(|k| log_binomial(n, k)).collect())
    }

    /// In O(n^2). It stays within f64 while the sum of log cosh of the fields is below 700.
    pub fn in_fields(fields: &[f64]) -> Self {
        // The mean weight of the states with k spins up, over the product of cosh of the fields so far.
        let (mut means, mut log_scale) = (vec![1.0], 0.0);
        for &field in fields {
            let (count, tanh) = (means.len() as f64, libm::tanh(field));
            let ([if_up, if_down], mut below) = ([1.0 + tanh, 1.0 - tanh].map(|weight| weight / count), 0.0);
            means.push(0.0);
            for (k, mean) in means.iter_mut().enumerate() {
                (*mean, below) = ((count - k as f64) * if_down * *mean + k as f64 * if_up * below, *mean);
            }
            log_scale += log_cosh(field);
        }
        Self((0..).zip(means).map(|(k, mean)| log_binomial(fields.len(), k) + log(mean) + log_scale).collect())
    }

    /// log Z, and its slope in n h, which is the mean of m.
    pub fn solve(&self, beta: f64, h: f64) -> Tangent {
        let n = (self.0.len() - 1) as f64;
        let terms = self.0.iter().enumerate().map(|(k, count)| {
            let m = 2.0 * k as f64 / n - 1.0;
            (count + n * m * (beta * m / 2.0 + h), m)
        });
        let top = terms.clone().fold(f64::MIN, |top, term| top.max(term.0));
        let [z, moment] = terms.fold([0.0; 2], |[z, moment], (exponent, m)| {
            let weight = exp(exponent - top);
            [z + weight, moment + weight * m]
        });
        Tangent { value: top + log(z), slope: moment / z }
    }
}

/// f, averaged over Gaussian fields of a variance.
#[derive(Clone, Copy)]
pub struct Exponent {
    pub beta: f64,
    pub h: f64,
    pub variance: f64,
}

impl Exponent {
    pub fn at(self, x: f64) -> f64 {
        -self.beta * x * x / 2.0 + LN_2 + mean_log_cosh(self.variance, self.beta * x + self.h)
    }

    /// Where f is largest. At h = 0 its mirror image is as high.
    pub fn peak(self) -> f64 {
        bisect(0.0, 1.0, &|x| x > Means::at(self.variance, self.beta * x + self.h.abs()).spin).copysign(self.h)
    }

    /// Without random fields: -f'' at the peak, unless that is too flat to have a Gaussian shape.
    pub fn curvature(self) -> Option<f64> {
        let x = self.peak();
        Some(self.beta * (1.0 - self.beta * (1.0 - x * x))).filter(|&curvature| curvature > 1e-9)
    }

    /// Without random fields: the limit of log Z - n max f, from the Gaussian shape of each highest peak.
    pub fn correction(self) -> Option<f64> {
        let has_twin = self.h == 0.0 && self.beta > 1.0;
        Some(log(self.beta / self.curvature()?) / 2.0 + if has_twin { LN_2 } else { 0.0 })
    }

    /// Without random fields: log Z, as the log of sqrt(n beta / 2 pi) times the integral of exp(n f).
    pub fn log_integral(self, n: f64) -> f64 {
        // The integrand is a mixture of Gaussians of this width, centred within [-1, 1].
        let (width, top) = (1.0 / (n * self.beta).sqrt(), self.at(self.peak()));
        let reach = (2.0 / width) as i32 + 19;
        let total: f64 = (-reach..=reach).map(|k| exp(n * (self.at(f64::from(k) * width / 2.0) - top))).sum();
        n * top + log(total / 2.0 / TAU.sqrt())
    }
}
