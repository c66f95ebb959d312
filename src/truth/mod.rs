//! The Gibbs measure of one sample, computed without any of the theory. This module never imports
//! [`crate::theory`] or [`crate::algorithms`], nor they it, so their agreement means something.

pub mod dynamics;
pub mod exact;
pub mod ground;
pub mod monte_carlo;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::model::cost::Work;
use crate::model::{Model, Sample};
use crate::numeric::pace::Progress;
use crate::numeric::statistics::Estimate;
use crate::numeric::sums::dot;
use exact::Plan;
use monte_carlo::{Budget, Sampled};

/// A reader waits this long for an exact answer, however quick Monte Carlo would be.
pub const PATIENCE_SECONDS: f64 = 2.0;

/// The way to a sample's truth. Whatever needs the truth, and does not mind how it is found, chooses here.
pub enum Route {
    Exact(Plan),
    MonteCarlo(Budget),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Truth {
    pub m: Vec<f64>,
    pub log_z: Estimate,
    pub origin: Origin,
}

/// How a truth was found, and so how far it can be trusted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Origin {
    Exact,
    MonteCarlo {
        sweeps: usize,
        temperatures: usize,
        mixed: bool,
        /// The mean squared standard error of the magnetisations.
        noise: f64,
    },
}

impl Truth {
    pub fn sampled(
        Sampled { m, m_error, mixed, log_z, log_z_error, temperatures, .. }: Sampled,
        sweeps: usize,
    ) -> Self {
        let noise = dot([&m_error, &m_error]) / m.len() as f64;
        let origin = Origin::MonteCarlo { sweeps, temperatures, mixed, noise };
        Self { m, log_z: Estimate { value: log_z, error: log_z_error }, origin }
    }
}

impl Origin {
    pub fn noise(self) -> f64 {
        if let Self::MonteCarlo { noise, .. } = self { noise } else { 0.0 }
    }
}

impl Route {
    /// Exact, if that is quick or no slower than Monte Carlo on this budget.
    pub async fn choose(model: &Model, budget: Budget) -> Self {
        Self::choose_within(model, budget, PATIENCE_SECONDS).await
    }

    /// The same, where an exact answer is quick if it takes no more than `patience` seconds.
    pub async fn choose_within(model: &Model, budget: Budget, patience: f64) -> Self {
        let seconds = |work: Work| model.profile().size().cost(work).seconds;
        let allowed = patience.max(seconds(budget.work())) - seconds(Work::Exact { nanoseconds: 0.0 });
        Plan::within(model.profile(), 1e9 * allowed).await.map_or(Self::MonteCarlo(budget), Self::Exact)
    }

    pub async fn follow(&self, sample: Sample<'_>, progress: Progress<'_>) -> Result<Truth> {
        match self {
            Self::Exact(plan) => {
                let exact = plan.sample(sample, progress).await?;
                Ok(Truth { m: exact.m, log_z: Estimate { value: exact.log_z, error: 0.0 }, origin: Origin::Exact })
            }
            Self::MonteCarlo(budget) => {
                let sampled = monte_carlo::monte_carlo(sample.model, sample.disorder, *budget, progress).await?;
                Ok(Truth::sampled(sampled, budget.sweeps))
            }
        }
    }
}
