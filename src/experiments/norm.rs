//! The spectral norm of W, and the bound on it that ends the proof of Theorem 5.

use serde::Serialize;

use super::average::Experiment;
use crate::Result;
use crate::model::cost::{Cost, Work};
use crate::model::couplings::Couplings;
use crate::model::{Disorder, ModelRecipe, Sample};
use crate::numeric::kernels::padded;
use crate::numeric::lanczos::{Operator, largest_eigenvalue};
use crate::numeric::pace::finish;
use crate::numeric::random::Purpose;

/// How far below the squared norm the estimate may lie.
const TOLERANCE: f64 = 2e-3;
/// A random direction holds less than this over n of the top eigenvector about once in a thousand.
const UNLUCKY_SHARE: f64 = 1e-6;

/// W^2, whose top eigenvalue is the squared norm whichever end of W's spectrum that comes from.
struct Squared<'a> {
    couplings: Couplings<'a>,
    vectors: [Vec<f32>; 2],
    cost: usize,
}

impl Operator for Squared<'_> {
    fn multiply(&mut self, x: &[f64], y: &mut [f64]) {
        let [first, second] = &mut self.vectors;
        first.iter_mut().zip(x).for_each(|(rounded, &x)| *rounded = x as f32);
        finish(self.couplings.multiply(first, second));
        finish(self.couplings.multiply(second, first));
        y.iter_mut().zip(first).for_each(|(y, image)| *y = f64::from(*image));
    }

    fn cost(&self) -> usize {
        self.cost
    }
}

/// The norm of one sample, by Lanczos's method from a random start: from below, to 0.1% if it is 1 or more.
pub async fn spectral_norm(sample: Sample<'_>) -> Result<f64> {
    let n = sample.n();
    let couplings = Couplings::of(sample).await?;
    let mut start = sample.disorder.key(Purpose::Fields).normals(n);
    let length = start.iter().map(|x| x * x).sum::<f64>().sqrt();
    start.iter_mut().for_each(|x| *x /= length);
    let vectors = [vec![0.0; padded(n)], vec![0.0; padded(n)]];
    let mut squared = Squared { couplings, vectors, cost: sample.model.profile().pairs() as usize + 2 * n };
    Ok(largest_eigenvalue(&mut squared, start, UNLUCKY_SHARE / n as f64, TOLERANCE).await.sqrt())
}

/// [`spectral_norm`], for an average.
#[derive(Serialize)]
pub struct Norm(pub ModelRecipe);

impl Experiment for Norm {
    type Row = f64;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Amp { iterations: 300 })
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<f64>> {
        let model = self.0.shared().await?;
        let mut rows = Vec::new();
        for &disorder in draws {
            rows.push(spectral_norm(model.sample(disorder)).await?);
        }
        Ok(rows)
    }
}

/// Bandeira and van Handel's bound on the mean norm for Gaussian couplings, at the best of 500 values of
/// its free parameter. The paper prints it without the factor sqrt(t).
pub fn norm_bound(t: f64, n: f64, row_sum: f64, largest_entry: f64) -> f64 {
    let at = |delta: f64| {
        (1.0 + delta) * (2.0 * row_sum.sqrt() + 6.0 * (largest_entry * libm::log(n) / libm::log1p(delta)).sqrt())
    };
    t.sqrt() * (1..=500).map(|k| at(f64::from(k) / 1000.0)).fold(f64::INFINITY, f64::min)
}
