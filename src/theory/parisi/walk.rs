//! The walk Y of one site's field through the levels of Parisi's recursion,
//!
//! phi_k(y) = log cosh y,  phi_(r-1)(y) = (1/x_r) log E exp(x_r phi_r(y + sqrt(q^r - q^(r-1)) xi)).
//!
//! Its step into level r is that Gaussian, tilted by exp(x_r phi_r). Every phi_r is even, so a level keeps only
//! y = 0, 1, 2, ... times its spacing. Lower levels are smoother, and get coarser grids.

use std::f64::consts::FRAC_PI_2;

use wide::f64x4;

use super::stencil::{REACH, Stencil};
use crate::numeric::gaussian::log_cosh;

/// Of the grid, in units of the length over which phi bends. It is finest for a field that hardly spreads.
const WIDEST_SPACING: f64 = 0.3;
const FINEST_SPACING: f64 = 0.1;
/// The cells over which the stencils of narrow steps can carry any weight.
const MARGIN: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Parity {
    Even,
    Odd,
}

/// An even function of y, and its derivative.
#[derive(Clone)]
pub struct Curve {
    pub value: Vec<f64>,
    pub slope: Vec<f64>,
}

pub struct Level {
    /// phi_r less its value at 0. Its slope is the magnetisation m_r.
    pub phi: Curve,
    /// phi_r''.
    pub curvature: Vec<f64>,
    /// The law of |Y_r|.
    pub law: Vec<f64>,
    /// The step that leads here.
    pub step: Step,
    /// phi_(r-1)(0) - phi_r(0).
    pub rise: f64,
}

/// A tilted Gaussian step, from each point of a coarser grid to a finer one.
pub struct Step {
    pub x: f64,
    stencil: Stencil,
    /// The cells of the finer grid in one of the coarser.
    stride: usize,
    /// exp(x phi) at every point that a step can reach, from the stencil's first.
    tilt: Vec<f64>,
    /// One over the mean tilt, for each starting point.
    normaliser: Vec<f64>,
}

pub struct Walk {
    pub levels: Vec<Level>,
    /// E phi_0(h + sqrt(q^0) xi).
    pub value: f64,
    /// Its derivative in |h|: the mean spin.
    pub spin: f64,
}

impl Walk {
    /// `gaps[r]` is q^r - q^(r-1), and `x[r]` its exponent, with `x[0]` = 0.
    pub fn new(h: f64, gaps: &[f64], x: &[f64]) -> Self {
        let top = gaps.len() - 1;
        let points = |level: usize, spacing: f64| {
            let variance: f64 = gaps[..=level].iter().sum();
            let drift: f64 = (0..=level).map(|r| x[r] * gaps[r]).sum();
            ((h.abs() + drift) / spacing + libm::hypot(REACH * variance.sqrt() / spacing, MARGIN)) as usize
        };
        let fineness = (FINEST_SPACING + 0.1 * gaps.iter().sum::<f64>().sqrt()).min(WIDEST_SPACING);
        let mut spacing = fineness;
        let mut bend_length = 1.0;
        let (mut phi, mut curvature) = free_spin(spacing, points(top, spacing));
        let mut levels = Vec::with_capacity(gaps.len());
        let mut value = 0.0;
        for r in (0..=top).rev() {
            let smoothed = (bend_length * bend_length + FRAC_PI_2 * gaps[r]).sqrt();
            bend_length = (1.0 / (x[r] + 1.0 / smoothed)).max(bend_length);
            let stride = ((fineness * bend_length / spacing) as usize).max(1);
            let (centre, rows) = if r == 0 { (h.abs(), 1) } else { (0.0, points(r - 1, spacing * stride as f64)) };
            let stencil = Stencil::new(centre / spacing, gaps[r].sqrt() / spacing, x[r] * gaps[r] / spacing);
            let (step, mut below) = Step::new(stencil, stride, rows, x[r], &phi, spacing);

            let rise = below[0];
            value += rise;
            below.iter_mut().for_each(|phi| *phi -= rise);
            let m = step.mean(&phi.slope, Parity::Odd);
            let curvature_below = step.slope_of_mean([&phi.slope, &curvature], &phi.slope, [&m, &m], Parity::Even);
            levels.push(Level { phi, curvature, law: Vec::new(), step, rise });
            phi = Curve { value: below, slope: m };
            curvature = curvature_below;
            spacing *= stride as f64;
        }
        levels.reverse();
        let mut law: &[f64] = &[1.0];
        for level in &mut levels {
            level.law = level.step.carry(law, level.curvature.len());
            law = &level.law;
        }
        Self { levels, value, spin: phi.slope[0] }
    }
}

/// log cosh y, and its second derivative.
fn free_spin(spacing: f64, points: usize) -> (Curve, Vec<f64>) {
    let value = (0..points).map(|j| log_cosh(j as f64 * spacing)).collect();
    let slope: Vec<f64> = (0..points).map(|j| libm::tanh(j as f64 * spacing)).collect();
    let curvature = slope.iter().map(|m| 1.0 - m * m).collect();
    (Curve { value, slope }, curvature)
}

impl Step {
    /// Also gives the next phi down, at each of the `rows` starting points.
    fn new(stencil: Stencil, stride: usize, rows: usize, x: f64, phi: &Curve, spacing: f64) -> (Self, Vec<f64>) {
        let reached = (rows - 1) * stride + stencil.weights.len();
        let mut step = Self { x, stencil, stride, tilt: vec![1.0; reached], normaliser: vec![1.0; rows] };
        if x == 0.0 {
            let below = step.mean(&phi.value, Parity::Even);
            return (step, below);
        }
        // Past the end of its grid, phi goes on straight.
        let last = phi.value.len() - 1;
        let continued = |j: usize| phi.value[j.min(last)] + j.saturating_sub(last) as f64 * spacing * phi.slope[last];
        // The tilt is near 1 for a small x, so only its excess keeps the digits.
        let farthest = reached.saturating_add_signed(step.stencil.first);
        let excess: Vec<f64> = (0..farthest).map(|j| libm::expm1(x * continued(j))).collect();
        let mut below = step.mean(&excess, Parity::Even);
        step.tilt = step.unfolded(&excess, Parity::Even);
        step.tilt.iter_mut().for_each(|tilt| *tilt += 1.0);
        for (normaliser, below) in step.normaliser.iter_mut().zip(&mut below) {
            *normaliser = 1.0 / (1.0 + *below);
            *below = libm::log1p(*below) / x;
        }
        (step, below)
    }

    /// Rough nanoseconds for one [`Self::mean`].
    pub fn cost(&self) -> usize {
        self.normaliser.len() * (8 + self.stencil.weights.len() / 3) + 4 * self.tilt.len()
    }

    /// The tilt times `f` at every point that a step can reach. Past the end of its grid, `f` stays level.
    fn unfolded(&self, f: &[f64], parity: Parity) -> Vec<f64> {
        let mirror = if parity == Parity::Even { 1.0 } else { -1.0 };
        let last = f.len() - 1;
        let mut values = self.tilt.clone();
        for (index, tilted) in values.iter_mut().enumerate() {
            let point = self.stencil.first + index as isize;
            let distance = point.unsigned_abs();
            let value = f[if distance < last { distance } else { last }];
            *tilted *= if point < 0 { mirror * value } else { value };
        }
        values
    }

    /// The mean of `f` after the step, from each starting point.
    pub fn mean(&self, f: &[f64], parity: Parity) -> Vec<f64> {
        let values = self.unfolded(f, parity);
        let weights = self.stencil.weights.as_chunks::<4>().0;
        let mut means = self.normaliser.clone();
        for row in 0..means.len() {
            let window = values[row * self.stride..][..4 * weights.len()].as_chunks::<4>().0;
            let mut sums = f64x4::ZERO;
            for i in 0..weights.len() {
                sums += f64x4::from_array(weights[i]) * f64x4::from_array(window[i]);
            }
            let [a, b, c, d] = sums.to_array();
            means[row] *= (a + b) + (c + d);
        }
        means
    }

    /// The derivative of the mean of f, which is the mean of f' plus x times the covariance of f and m. It takes f
    /// and f', then m, then the means of f and m. `parity` is that of f'.
    pub fn slope_of_mean(&self, f: [&[f64]; 2], m: &[f64], means: [&[f64]; 2], parity: Parity) -> Vec<f64> {
        let mut terms = f[1].to_vec();
        for j in 0..terms.len() {
            terms[j] += self.x * f[0][j] * m[j];
        }
        let mut slopes = self.mean(&terms, parity);
        for row in 0..slopes.len() {
            slopes[row] -= self.x * means[0][row] * means[1][row];
        }
        slopes
    }

    /// The law of |Y| after the step, on a grid of so many `points`, from its `law` before.
    fn carry(&self, law: &[f64], points: usize) -> Vec<f64> {
        let weights = &self.stencil.weights;
        let mut arriving = vec![0.0; self.tilt.len()];
        for row in 0..law.len() {
            let mass = law[row] * self.normaliser[row];
            let window = &mut arriving[row * self.stride..][..weights.len()];
            for i in 0..weights.len() {
                window[i] += mass * weights[i];
            }
        }
        let mut after = vec![0.0; points];
        for (index, mass) in arriving.iter().enumerate() {
            let distance = (self.stencil.first + index as isize).unsigned_abs();
            after[distance.min(points - 1)] += mass * self.tilt[index];
        }
        after
    }
}
