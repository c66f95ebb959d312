//! Approximate message passing, as in Theorem 5 (equation 4): the [`Recursion`] with f = Tanh, in f32 lanes.

use wide::f32x8;

use super::recursion::{Medium, Onsager, Recursion};
use super::settling::Settling;
use crate::Result;
use crate::model::Model;
use crate::model::couplings::{Couplings, Disorder};
use crate::numeric::kernels::elementary::tanh;
use crate::numeric::means::MeanTable;

pub struct Fast<'a> {
    couplings: Couplings<'a>,
    /// W squared, if the Onsager term is sampled.
    squares: Option<Couplings<'a>>,
    h: f64,
}

impl Medium for Fast<'_> {
    type Number = f32;
    type Lanes = f32x8;

    fn start(&self) -> f64 {
        libm::tanh(self.h)
    }

    #[inline(always)]
    fn activate(&self, x: f32x8) -> f32x8 {
        tanh(x + self.h as f32)
    }

    async fn multiply(&mut self, m: &[f32], out: &mut [f32]) {
        self.couplings.multiply(m, out).await;
    }

    async fn onsager_coefficients(&mut self, _: &[f32], m: &[f32], out: &mut [f32]) {
        let slopes: Vec<f32> = m.iter().map(|m| 1.0 - m * m).collect();
        self.squares.as_mut().expect("`with` squared W").multiply(&slopes, out).await;
    }
}

/// The iteration, one step at a time, watched for whether it settles.
pub struct Amp<'a> {
    pub recursion: Recursion<'a, Fast<'a>>,
    pub settling: Settling,
    /// `steps[l]` is the mean of (x^(l+1) - x^l)^2.
    pub steps: Vec<f64>,
}

impl<'a> Amp<'a> {
    /// Starts at l = 0, prepared for `iterations` steps. `table` is for the model's h.
    pub async fn new(model: &'a Model, table: &'a MeanTable, disorder: Disorder, iterations: usize) -> Result<Self> {
        let medium = Fast { couplings: Couplings::sample(model, disorder).await?, squares: None, h: model.h() };
        let recursion = Recursion::new(medium, Onsager::Expected, model, table, iterations);
        Ok(Self { recursion, settling: Settling::new(model.n(), iterations), steps: Vec::new() })
    }

    /// Departs from the paper: another Onsager term, and a share of the old x kept at each step.
    pub fn with(mut self, onsager: Onsager, damping: f64) -> Result<Self> {
        let Recursion { medium, .. } = &mut self.recursion;
        medium.squares = (onsager == Onsager::Sampled).then(|| medium.couplings.squared()).transpose()?;
        (self.recursion.onsager, self.recursion.damping, self.settling.damping) = (onsager, damping, damping as f32);
        Ok(self)
    }

    /// Tanh(x^l), the estimate of the magnetisations.
    pub fn magnetisations(&self) -> &[f32] {
        &self.recursion.m[0][..self.recursion.evolution.classes.n]
    }

    /// Goes from l to l + 1.
    pub async fn advance(&mut self) {
        self.steps.push(self.recursion.advance().await);
        self.settling.record(self.steps.len(), &self.recursion.x);
    }
}
