//! `planted`: the hidden pattern of one sample, and the hints at it.

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::{Needs, SEED};
use crate::settings::parameters;

pub struct Planted;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
    }
}

record! {
    pub struct Output {
        /// x: all 1 unless the model is planted.
        pub signs: Sites,
        /// The fields that `hint` adds to h.
        pub hints: Sites,
    }
}

impl Call for Planted {
    const NAME: &str = "planted";
    const ABOUT: &str = "The pattern and the hints that every call with this seed uses.";
    const RESULT: &str = "Pattern";
    const NEEDS: Needs = Needs::Profile;

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, _: &Options) -> Result<Cost> {
        Ok(Cost::of_nanoseconds(20.0 * model.n() as f64))
    }

    async fn run(model: &Model, options: &Options, _: Progress<'_>) -> Result<Output> {
        let sample = model.sample(Disorder::new(options.seed, 0));
        Ok(Output { signs: Sites(sample.signs()), hints: Sites(sample.hints()) })
    }
}
