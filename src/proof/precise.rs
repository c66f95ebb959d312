//! The AMP [`Recursion`] in f64, with Tanh or a polynomial: the last two of the paper's six algorithms.

use super::polynomial::Polynomial;
use crate::algorithms::recursion::{Medium, Onsager, Recursion};
use crate::model::Model;
use crate::model::neighbours::Neighbours;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;

#[derive(Clone, Copy)]
pub enum Activation<'a> {
    /// At this field h.
    Tanh(f64),
    Polynomial(&'a Polynomial),
}

impl Activation<'_> {
    /// f(x) and f'(x).
    pub fn at(self, x: f64) -> [f64; 2] {
        match self {
            Self::Tanh(h) => {
                let value = libm::tanh(x + h);
                [value, 1.0 - value * value]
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
    type Number = f64;
    type Lanes = f64;

    fn start(&self) -> f64 {
        self.activate(0.0)
    }

    fn activate(&self, x: f64) -> f64 {
        self.activation.at(x)[0]
    }

    async fn multiply(&mut self, m: &[f64], out: &mut [f64]) {
        self.sum_rows(false, m, out).await;
    }

    async fn onsager_coefficients(&mut self, x: &[f64], _: &[f64], out: &mut [f64]) {
        self.sum_rows(true, &x.iter().map(|&x| self.activation.at(x)[1]).collect::<Vec<f64>>(), out).await;
    }
}

/// The iterates 1..=`depth`, each with the paper's Onsager term: equation 4 for Tanh, 16 for a polynomial.
pub async fn iterates(
    model: &Model,
    table: &MeanTable,
    couplings: &Neighbours,
    activation: Activation<'_>,
    depth: usize,
) -> Vec<Vec<f64>> {
    let onsager = if matches!(activation, Activation::Tanh(_)) { Onsager::Expected } else { Onsager::Sampled };
    let (mut recursion, mut all) =
        (Recursion::new(Precise { couplings, activation }, onsager, model, table, depth), Vec::new());
    for _ in 0..depth {
        recursion.advance().await;
        all.push(recursion.fields().to_vec());
    }
    all
}
