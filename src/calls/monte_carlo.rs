//! `monteCarlo`: one sample's Gibbs measure, by Markov chains.

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{parameters, whole};
use crate::truth::monte_carlo::{Budget, Sampled, monte_carlo};

pub struct MonteCarlo;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
        /// How many independent chains run. It is rounded up to a multiple of 16.
        chains: usize = whole(2, 4096).or(16.0),
        /// For each chain and temperature, warm-up included.
        sweeps: usize = whole(1, 1_000_000).or(1000.0),
    }
}

record! {
    pub struct Output {
        /// The mean of each spin.
        pub m: Sites,
        /// The standard error of each m.
        pub m_error: Sites,
        /// Whether the chains passed every test of mixing. If not, neither the values nor their errors can be trusted.
        pub mixed: bool,
        pub log_z: f64,
        pub log_z_error: f64,
        /// 1 for plain chains, more if parallel tempering was used.
        pub temperatures: usize,
    }
}

impl Options {
    fn budget(&self) -> Budget {
        Budget { seed: self.seed, chains: self.chains, sweeps: self.sweeps }
    }
}

impl Call for MonteCarlo {
    const NAME: &str = "monteCarlo";
    const ABOUT: &str = "One sample's Gibbs measure, by Markov chains.";
    const RESULT: &str = "Sampled";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        model.profile.check_storable()?;
        Ok(model.size().cost(options.budget().work()))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let Sampled { m, m_error, mixed, log_z, log_z_error, temperatures } =
            monte_carlo(model, Disorder::new(options.seed, 0), options.budget(), progress).await?;
        Ok(Output { m: Sites(m), m_error: Sites(m_error), mixed, log_z, log_z_error, temperatures })
    }
}
