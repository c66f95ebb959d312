//! `variances`: S as a list of pairs.

use super::call::Call;
use crate::Result;
use crate::model::cost::{Cost, Work};
use crate::model::matrix::Matrix;
use crate::model::{Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::settings::model::Needs;

pub struct Variances;

impl Call for Variances {
    const NAME: &str = "variances";
    const ABOUT: &str = "S.";
    const RESULT: &str = "Matrix";
    const NEEDS: Needs = Needs::Profile;

    type Options = ();
    type Output = Matrix;

    fn check(model: &ModelRecipe, (): &()) -> Result<Cost> {
        model.profile.check_storable()?;
        Ok(model.size().cost(Work::List))
    }

    async fn run(model: &Model, (): &(), _: Progress<'_>) -> Result<Matrix> {
        model.profile().variances().await
    }
}
