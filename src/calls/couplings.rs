//! `couplings`: one sample's W as a list of pairs.

use super::call::Call;
use crate::Result;
use crate::model::cost::{Cost, Work};
use crate::model::matrix::Matrix;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::settings::model::{Needs, SEED};
use crate::settings::parameters;

pub struct Couplings;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
    }
}

impl Call for Couplings {
    const NAME: &str = "couplings";
    const ABOUT: &str = "W: the one that every call with this seed uses.";
    const RESULT: &str = "Matrix";
    const NEEDS: Needs = Needs::Couplings;

    type Options = Options;
    type Output = Matrix;

    fn check(model: &ModelRecipe, _: &Options) -> Result<Cost> {
        model.profile.check_storable()?;
        Ok(model.size().cost(Work::List))
    }

    async fn run(model: &Model, options: &Options, _: Progress<'_>) -> Result<Matrix> {
        model.sample(Disorder::new(options.seed, 0)).matrix().await
    }
}
