//! Theorem 5's error, the mean over sites of (m_i - Tanh x_i^l)^2, for AMP or a rival.

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use super::square;
use crate::Result;
use crate::algorithms::estimator::{Estimator, Iteration, Method};
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::sums::{largest, sum};
use crate::truth::exact::{Plan, expected_cost};

/// Some methods after their last step, against exact magnetisations.
#[derive(Serialize)]
pub struct FinalErrors {
    pub model: ModelRecipe,
    pub methods: &'static [Method],
    pub iterations: usize,
}

#[derive(Serialize, Deserialize)]
pub struct ByMethod(Vec<(Method, SquaredError)>);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SquaredError {
    pub mean: f64,
    pub worst_site: f64,
}

impl ByMethod {
    /// # Panics
    /// If the method was not run.
    pub fn of(&self, method: Method) -> SquaredError {
        self.0.iter().find(|(own, _)| *own == method).expect("a method of the experiment").1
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
        self.methods.iter().fold(expected_cost(&self.model.profile), add)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<ByMethod>> {
        let model = self.model.shared().await?;
        let plan = Plan::new(model.profile()).await?;
        let mut rows = Vec::new();
        for sample in draws.iter().map(|&disorder| model.sample(disorder)) {
            let truth = plan.sample(sample, &|_| ()).await?.m;
            let mut row = Vec::new();
            for &method in self.methods {
                let mut estimator = Estimator::new(sample, Iteration::of(method, self.iterations)).await?;
                for _ in 0..self.iterations {
                    estimator.advance().await;
                }
                row.push((method, SquaredError::between(&estimator.magnetisations(), &truth)));
            }
            rows.push(ByMethod(row));
        }
        Ok(rows)
    }
}
