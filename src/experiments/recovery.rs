//! How much of a hidden pattern AMP and two eigenvectors recover, on Nishimori's line.

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use crate::algorithms::estimator::Estimator;
use crate::algorithms::spectral::{LANCZOS_STEPS, top_eigenvector};
use crate::model::cost::{Cost, Work};
use crate::model::couplings::Couplings;
use crate::model::limits::LARGEST_T;
use crate::model::signal::Signal;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::random::Purpose;
use crate::numeric::sums::dot;
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::TOLERANCE;
use crate::{Iteration, Method, Result};

/// The top eigenvalue of S. Recovery begins where t times this passes 1.
pub async fn top_of_profile(model: &Model) -> Result<f64> {
    let free = Model::new(model.profile().clone(), 0.0, 0.0)?;
    Ok(FixedPoint::find(&free).await?.gain(free.profile(), &|_| 1.0, TOLERANCE).await)
}

/// The same planted model with mean = t, where the Gibbs measure is the posterior of the pattern.
pub fn on_nishimori_s_line(model: &Model, t: f64) -> Result<Model> {
    model.at(t)?.with_signal(Signal { mean: t, ..model.signal() })
}

/// The squared cosine of the angle between an estimate and the pattern.
pub fn agreement(estimate: &[f64], signs: &[f64]) -> f64 {
    let along = dot([estimate, signs]);
    if along == 0.0 { 0.0 } else { along * along / (dot([estimate, estimate]) * signs.len() as f64) }
}

#[derive(Serialize)]
pub struct Recovery {
    /// It is planted, and its own t and mean play no part.
    pub model: ModelRecipe,
    /// t times the top eigenvalue of S.
    pub strength: f64,
    pub iterations: usize,
}

/// Each is an [`agreement`], or NaN where that strength needs a t past the limit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Recovered {
    pub amp: f64,
    /// Of W, and of W - diag(t S 1), which allows for the profile.
    pub plain_eigenvector: f64,
    pub corrected_eigenvector: f64,
}

impl Experiment for Recovery {
    type Row = Recovered;

    fn cost(&self) -> Cost {
        let cost = self.model.size().cost(Work::Amp { iterations: self.iterations + 2 * LANCZOS_STEPS });
        Cost { bytes: cost.bytes + (8 * LANCZOS_STEPS * self.model.n()) as f64, ..cost }
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Recovered>> {
        let model = self.model.shared().await?;
        let t = self.strength / top_of_profile(&model).await?;
        if t > LARGEST_T {
            return Ok(vec![
                Recovered { amp: f64::NAN, plain_eigenvector: f64::NAN, corrected_eigenvector: f64::NAN };
                draws.len()
            ]);
        }
        let model = on_nishimori_s_line(&model, t)?;
        let classes = model.profile().classes(2);
        let totals: Vec<f64> = classes.at_sites(&classes.row_sums).iter().map(|sum| t * sum).collect();
        let mut rows = Vec::new();
        for &disorder in draws {
            let sample = model.sample(disorder);
            let signs = sample.signs();
            let mut estimator = Estimator::new(sample, Iteration::of(Method::Amp, self.iterations)).await?;
            for _ in 0..self.iterations {
                estimator.advance().await;
            }
            let amp = agreement(&estimator.magnetisations(), &signs);
            drop(estimator);
            let mut couplings = Couplings::of(sample).await?;
            let start = disorder.key(Purpose::Fields).normals(model.n());
            let plain = top_eigenvector(&mut couplings, &vec![0.0; model.n()], &start).await;
            let corrected = top_eigenvector(&mut couplings, &totals, &start).await;
            rows.push(Recovered {
                amp,
                plain_eigenvector: agreement(&plain, &signs),
                corrected_eigenvector: agreement(&corrected, &signs),
            });
        }
        Ok(rows)
    }
}
