//! One sample at another temperature T, at which a state of energy E weighs exp(-E/T). The model as given has T = 1.

use serde::{Deserialize, Serialize};

use super::truths::Basis;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::profile::Profile;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::statistics::Estimate;
use crate::numeric::sums::{dot, largest};
use crate::tasks::{Reporter, Task};
use crate::truth::Route;
use crate::truth::exact::Want;
use crate::truth::ground::Instance;
use crate::truth::monte_carlo::{Budget, monte_carlo};

/// There are many temperatures to solve, and the energy needs every pair's correlation.
const PATIENCE_SECONDS: f64 = 0.1;
/// Parallel tempering costs about this many plain runs, on average over the temperatures.
const USUAL_RUNGS: usize = 8;

#[derive(Serialize)]
pub struct Cooling {
    pub model: ModelRecipe,
    /// Its seed also names the sample.
    pub budget: Budget,
    /// In units of the root mean square of what a site feels from free spins and its field.
    pub relative_temperature: f64,
}

/// Each quantity is per site.
#[derive(Serialize, Deserialize)]
pub struct Thermal {
    pub temperature: f64,
    pub log_z: Estimate,
    pub energy: Estimate,
    pub entropy: Estimate,
    pub basis: Basis,
}

impl Task for Cooling {
    /// `None` if there are neither couplings nor fields.
    type Outcome = Option<Thermal>;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        let cost = size.cost(self.budget.work()).times(USUAL_RUNGS);
        Cost { bytes: cost.bytes + 60.0 * size.pairs as f64, ..cost }
    }

    async fn run(&self, reporter: &Reporter) -> Result<Option<Thermal>> {
        let disorder = Disorder::new(self.budget.seed, 0);
        let Instance { mut bonds, mut fields } = Instance::of(self.model.shared().await?.sample(disorder)).await?;
        let n = fields.len() as f64;
        let top = largest(bonds.values.iter().chain(&fields).map(|value| value.abs()));
        if top < f64::MIN_POSITIVE {
            return Ok(None);
        }
        // By the largest first, so that no square underflows.
        bonds.values.iter_mut().chain(&mut fields).for_each(|value| *value /= top);
        let felt = ((2.0 * dot([&bonds.values, &bonds.values]) + dot([&fields, &fields])) / n).sqrt();
        let divisor = self.relative_temperature * felt;
        bonds.values.iter_mut().chain(&mut fields).for_each(|value| *value /= divisor);
        let model = Model::new(Profile::given(bonds).await?, 1.0, 0.0)?.with_fields(&fields)?;

        let progress = |done: f64| reporter.progress.set(done);
        let exactly = |value: f64| Estimate { value, error: 0.0 };
        // The energy is that of the divided couplings, which is E/T.
        let (log_z, energy, basis) = match Route::choose_within(&model, self.budget, PATIENCE_SECONDS).await {
            Route::Exact(plan) => {
                let couplings = plan.couplings(model.sample(disorder)).await?;
                let exact = plan.solve(&couplings, &fields, Want::Pairs, &progress).await;
                let energy = -dot([&couplings, &exact.pairs]) - dot([&fields, &exact.m]);
                (exactly(exact.log_z), exactly(energy), Basis::Exact)
            }
            Route::MonteCarlo(budget) => {
                let run = monte_carlo(&model, disorder, budget, &progress).await?;
                let basis = if run.mixed { Basis::MonteCarlo } else { Basis::Unmixed };
                (Estimate { value: run.log_z, error: run.log_z_error }, run.energy, basis)
            }
        };
        let temperature = divisor * top;
        let times = |factor: f64, Estimate { value, error }| Estimate { value: factor * value, error: factor * error };
        let entropy = Estimate { value: log_z.value + energy.value, error: libm::hypot(log_z.error, energy.error) };
        Ok(Some(Thermal {
            temperature,
            log_z: times(1.0 / n, log_z),
            energy: times(temperature / n, energy),
            entropy: times(1.0 / n, entropy),
            basis,
        }))
    }
}
