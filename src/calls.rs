//! The API's calls on a model: each checks its arguments at once, and does its work later.

use crate::error::{Result, refuse};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::matrix::Matrix;
use crate::model::profile::Recipe;
use crate::numeric::pace::Progress;
use crate::settings::{H, Input, Kind, Number, Parameter, SEED, Settings, T};
use crate::theory::amp::{Estimate, amp};
use crate::theory::{Summary, solve};

const MODEL: &[Parameter] = &[Kind::Profile(&[]).named("profile", "", ""), T, H];
const ITERATIONS: Parameter = Number::whole(0, 1_000_000).or(30.0).named("iterations", "", "");

#[derive(Clone, Copy)]
enum Work {
    Solve,
    Amp,
    Variances,
    Couplings,
}

/// A call whose arguments have passed every check that is quick.
pub struct Call {
    work: Work,
    recipe: Recipe,
    t: f64,
    h: f64,
    options: Settings,
}

pub enum Answer {
    Solution(Vec<f64>, Summary),
    Estimate(Estimate),
    Matrix(Matrix),
}

impl Call {
    pub fn read(name: &str, model: &Input, options: &Input) -> Result<Self> {
        let (work, parameters): (_, &[Parameter]) = match name {
            "solve" => (Work::Solve, &[]),
            "amp" => (Work::Amp, &[SEED, ITERATIONS]),
            "variances" => (Work::Variances, &[]),
            "couplings" => (Work::Couplings, &[SEED]),
            _ => refuse!(name, "is not a call"),
        };
        let required: &[&str] = match work {
            Work::Variances => &["profile"],
            Work::Couplings => &["profile", "t"],
            _ => &["profile", "t", "h"],
        };
        let model = Settings::read("the model", model, MODEL, required)?;
        let options = Settings::read(&format!("the options of {name}"), options, parameters, &[])?;
        model.recipe().check(!matches!(work, Work::Solve))?;
        Ok(Self { work, recipe: model.recipe().clone(), t: model.number("t"), h: model.number("h"), options })
    }

    pub async fn answer(self, progress: Progress<'_>) -> Result<Answer> {
        let model = Model::new(self.recipe.build().await?, self.t, self.h)?;
        let disorder = || Disorder::new(self.options.seed(), 0);
        Ok(match self.work {
            Work::Solve => solve(&model).await.map(|(q, summary)| Answer::Solution(q, summary))?,
            Work::Amp => Answer::Estimate(amp(&model, disorder(), self.options.whole("iterations"), progress).await?),
            Work::Variances => Answer::Matrix(model.profile().variances().await?),
            Work::Couplings => Answer::Matrix(disorder().matrix(&model).await?),
        })
    }
}
