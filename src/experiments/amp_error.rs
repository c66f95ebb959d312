//! Theorem 5's error, the mean over sites of (m_i - Tanh x_i^l)^2, for AMP or a rival.

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use super::square;
use super::truths::{Basis, choose_route, truth_cost, truth_of};
use crate::Result;
use crate::algorithms::estimator::{Estimator, Iteration, Method};
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::sums::{largest, sum};

/// Some methods after their last step, against the true magnetisations.
#[derive(Serialize)]
pub struct FinalErrors {
    pub model: ModelRecipe,
    pub methods: Vec<Method>,
    pub iterations: usize,
    /// Where the truth is from Monte Carlo. Its noise is then taken off the mean error.
    pub sweeps: usize,
}

#[derive(Serialize, Deserialize)]
pub struct ByMethod {
    errors: Vec<(Method, SquaredError)>,
    pub basis: Basis,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SquaredError {
    pub mean: f64,
    pub worst_site: f64,
}

impl ByMethod {
    /// # Panics
    /// If the method was not run.
    pub fn of(&self, method: Method) -> SquaredError {
        self.errors.iter().find(|(own, _)| *own == method).expect("a method of the experiment").1
    }
}

impl SquaredError {
    pub fn between(m: &[f64], truth: &[f64]) -> Self {
        let at = |i: usize| square(m[i] - truth[i]);
        Self { mean: sum(m.len(), at) / m.len() as f64, worst_site: largest((0..m.len()).map(at)) }
    }
}

impl Experiment for FinalErrors {
    type Row = ByMethod;

    fn cost(&self) -> Cost {
        let add = |cost: Cost, &method: &Method| {
            cost.then(self.model.size().cost(Iteration::of(method, self.iterations).work()))
        };
        self.methods.iter().fold(truth_cost(&self.model, self.sweeps), add)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<ByMethod>> {
        let model = self.model.shared().await?;
        let route = choose_route(&model, self.sweeps).await;
        let mut rows = Vec::new();
        for sample in draws.iter().map(|&disorder| model.sample(disorder)) {
            let truth = truth_of(sample, &route).await?;
            let mut errors = Vec::new();
            for &method in &self.methods {
                let mut estimator = Estimator::new(sample, Iteration::of(method, self.iterations)).await?;
                for _ in 0..self.iterations {
                    estimator.advance().await;
                }
                let error = SquaredError::between(&estimator.magnetisations(), &truth.m);
                errors.push((method, SquaredError { mean: error.mean - truth.origin.noise(), ..error }));
            }
            rows.push(ByMethod { errors, basis: truth.origin.into() });
        }
        Ok(rows)
    }
}
