//! `exact`: one sample's Gibbs measure, by a sum over all states.

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::parameters;
use crate::truth::exact::{check_reach, exact, expected_cost};

pub struct Exact;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
    }
}

record! {
    pub struct Output {
        pub log_z: f64,
        /// The mean of each spin.
        pub m: Sites,
    }
}

impl Call for Exact {
    const NAME: &str = "exact";
    const ABOUT: &str = "One sample's Gibbs measure, by enumeration or a transfer matrix.";
    const RESULT: &str = "Exact";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, _: &Options) -> Result<Cost> {
        check_reach(&model.profile)?;
        Ok(expected_cost(&model.profile))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let exact = exact(model, Disorder::new(options.seed, 0), progress).await?;
        Ok(Output { log_z: exact.log_z, m: Sites(exact.m) })
    }
}
