//! The AMP [`Recursion`] in f64, with Tanh or a polynomial: the last two of the paper's six algorithms.

use super::polynomial::Polynomial;
use crate::Result;
use crate::algorithms::recursion::{Medium, Onsager, Recursion};
use crate::model::Model;
use crate::model::neighbours::Neighbours;
use crate::numeric::Tangent;
use crate::numeric::pace::yield_if_due;

#[derive(Clone, Copy)]
pub enum Activation<'a> {
    /// At this field h.
    Tanh(f64),
    Polynomial(&'a Polynomial),
}

impl Activation<'_> {
    pub fn at(self, x: f64) -> Tangent {
        match self {
            Self::Tanh(h) => {
                let value = libm::tanh(x + h);
                Tangent { value, slope: 1.0 - value * value }
            }
            Self::Polynomial(polynomial) => polynomial.with_slope(x),
        }
    }
}

struct Precise<'a> {
    couplings: &'a Neighbours,
    activation: Activation<'a>,
}

impl Precise<'_> {
    async fn sum_rows(&self, are_squared: bool, of: &[f64], out: &mut [f64]) {
        for (i, out) in out[..self.couplings.n()].iter_mut().enumerate() {
            *out = self.couplings.around(i).map(|(j, w)| if are_squared { w * w * of[j] } else { w * of[j] }).sum();
        }
        yield_if_due(self.couplings.n() * (20 + self.couplings.row(0).len())).await;
    }
}

impl Medium for Precise<'_> {
    type Lanes = f64;

    fn activate(&self, _: usize, x: &[f64], m: &mut [f64]) {
        m.iter_mut().zip(x).for_each(|(m, &x)| *m = self.activation.at(x).value);
    }

    async fn multiply(&mut self, m: &[f64], out: &mut [f64]) {
        self.sum_rows(false, m, out).await;
    }

    async fn onsager_coefficients(&mut self, x: &[f64], _: &[f64], out: &mut [f64]) {
        self.sum_rows(true, &x.iter().map(|&x| self.activation.at(x).slope).collect::<Vec<f64>>(), out).await;
    }
}

/// The iterates 1..=`depth`, each with the paper's Onsager term: equation 4 for Tanh, 16 for a polynomial.
pub async fn iterates(
    model: &Model,
    couplings: &Neighbours,
    activation: Activation<'_>,
    depth: usize,
) -> Result<Vec<Vec<f64>>> {
    let onsager = if matches!(activation, Activation::Tanh(_)) { Onsager::Expected } else { Onsager::Sampled };
    let mut recursion = Recursion::new(Precise { couplings, activation }, onsager, 0.0, model, depth).await?;
    let mut all = Vec::new();
    for _ in 0..depth {
        recursion.advance().await;
        all.push(recursion.fields().to_vec());
    }
    Ok(all)
}
