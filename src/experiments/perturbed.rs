//! Three random models with a perturbation, whose free energy U_n is concave in it. The slope of U_n is the
//! mean of the observable that the perturbation multiplies, per spin.

use serde::Serialize;

use super::average::Experiment;
use crate::lecture::curie_weiss::{Counts, Exponent};
use crate::lecture::spherical::{self, Spherical};
use crate::model::cost::Cost;
use crate::model::profile::Recipe;
use crate::numeric::Tangent;
use crate::numeric::gaussian::Means;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Purpose;
use crate::tasks::{Reporter, Task};
use crate::theory::fixed_point::FixedPoint;
use crate::truth::exact::{Plan, Want, expected_cost};
use crate::{Disorder, Model, Profile, Result};

/// The standard deviation of the random fields of [`Perturbed::Kink`].
const FIELD_SIZE: f64 = 0.3;

#[derive(Clone, Copy, Serialize)]
pub enum Perturbed {
    /// The spiked spherical model, perturbed by lambda s_1^2.
    Spherical { beta: f64 },
    /// SK, perturbed by its field h, with U_n = -(log Z)/n.
    Sk { t: f64 },
    /// Curie-Weiss in random fields, perturbed by lambda times the sum of the spins. When cold, its limit has a kink at 0.
    Kink { beta: f64 },
}

impl Perturbed {
    /// U_n and its slope in one sample, at each size of the perturbation.
    pub async fn sample(self, n: usize, disorder: Disorder, sizes: &[f64]) -> Result<Vec<Tangent>> {
        let mut draws = disorder.key(Purpose::Toolbox).draws();
        let mut values = Vec::new();
        let spins = n as f64;
        match self {
            Self::Spherical { beta } => {
                let model = Spherical::sample(n, &mut draws);
                for &lambda in sizes {
                    values.push(model.at(beta, lambda));
                    yield_if_due(1000 * n).await;
                }
            }
            Self::Sk { t } => {
                let model = Model::new(Profile::sk(n)?, t, 0.0)?;
                let plan = Plan::new(model.profile()).await?;
                let couplings = plan.couplings(model.sample(disorder)).await?;
                for &h in sizes {
                    let exact = plan.solve(&couplings, &vec![h; n], Want::Magnetisations, &|_| ()).await;
                    values.push(Tangent { value: -exact.log_z / spins, slope: -exact.m.iter().sum::<f64>() / spins });
                }
            }
            Self::Kink { beta } => {
                let fields: Vec<f64> = (0..n).map(|_| beta * FIELD_SIZE * draws.normal()).collect();
                let counts = Counts::in_fields(&fields);
                for &lambda in sizes {
                    let log_z = counts.solve(beta, -beta * lambda);
                    values.push(Tangent { value: -log_z.value / (spins * beta), slope: log_z.slope });
                }
                yield_if_due(n * n).await;
            }
        }
        Ok(values)
    }

    /// The limit u and its slope, which is NaN at a kink. For SK it is Corollary 3's formula, whatever the regime.
    pub async fn limit(self, size: f64) -> Result<Tangent> {
        Ok(match self {
            Self::Spherical { beta } => spherical::limit(beta, size),
            Self::Sk { t } => {
                let point = FixedPoint::doubly_stochastic(t, size).await?;
                Tangent { value: -point.free_energy().await, slope: -Means::at(point.q[0], size).spin }
            }
            Self::Kink { beta } => {
                let f = Exponent { beta, h: -beta * size, variance: beta * beta * FIELD_SIZE * FIELD_SIZE };
                let m = f.peak();
                Tangent { value: -f.at(m) / beta, slope: if size == 0.0 && m.abs() > 1e-6 { f64::NAN } else { m } }
            }
        })
    }
}

/// [`Perturbed::sample`], for an average.
#[derive(Serialize)]
pub struct PerturbedSamples {
    pub model: Perturbed,
    pub n: usize,
    pub sizes: Vec<f64>,
}

impl Experiment for PerturbedSamples {
    type Row = Vec<Tangent>;

    fn cost(&self) -> Cost {
        let each = match self.model {
            Perturbed::Sk { .. } => expected_cost(&Recipe::Sk { n: self.n }),
            _ => Cost::of_nanoseconds(1000.0 * self.n as f64),
        };
        each.times(self.sizes.len())
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Vec<Tangent>>> {
        let mut rows = Vec::new();
        for &disorder in draws {
            rows.push(self.model.sample(self.n, disorder, &self.sizes).await?);
        }
        Ok(rows)
    }
}

/// [`Perturbed::limit`] at each size of the perturbation.
#[derive(Serialize)]
pub struct PerturbedLimit {
    pub model: Perturbed,
    pub sizes: Vec<f64>,
}

impl Task for PerturbedLimit {
    type Outcome = Vec<Tangent>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Tangent>> {
        let mut values = Vec::new();
        for &size in &self.sizes {
            values.push(self.model.limit(size).await?);
        }
        Ok(values)
    }
}
