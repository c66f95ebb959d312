//! `exact`: one sample's Gibbs measure, by a sum over all states.

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{flag, parameters};
use crate::truth::exact::{Plan, Want, check_reach, expected_cost};

pub struct Exact;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
        /// Also gives `correlations`.
        pairs: bool = flag(false),
    }
}

record! {
    pub struct Output {
        pub log_z: f64,
        /// The mean of each spin.
        pub m: Sites,
        /// With `pairs`: the mean of s_i s_j, for each entry of `couplings` in turn.
        pub correlations: Option<Vec<f64>>,
    }
}

impl Call for Exact {
    const NAME: &str = "exact";
    const ABOUT: &str = "One sample's Gibbs measure, by elimination along a tree, or by enumeration.";
    const RESULT: &str = "Exact";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        check_reach(&model.profile)?;
        Ok(expected_cost(&model.profile).times(if options.pairs { 3 } else { 1 }))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let sample = model.sample(Disorder::new(options.seed, 0));
        let plan = Plan::new(model.profile()).await?;
        let want = if options.pairs { Want::Pairs } else { Want::Magnetisations };
        let exact = plan.solve(&plan.couplings(sample).await?, &sample.fields(), want, progress).await;
        let correlations = if options.pairs { Some(plan.correlations(sample, &exact).await?) } else { None };
        Ok(Output { log_z: exact.log_z, m: Sites(exact.m), correlations })
    }
}
