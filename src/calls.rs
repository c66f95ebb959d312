//! The API's calls on a model: each checks its arguments at once, and does its work later.

use std::rc::Rc;

use crate::error::{Result, refuse};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::matrix::Matrix;
use crate::model::profile::{Column, Recipe};
use crate::numeric::pace::Progress;
use crate::settings::{H, Input, Kind, Number, Parameter, SEED, Settings, T};
use crate::theory::estimator::{Estimate, Iteration, Method, amp};
use crate::theory::{Summary, solve};
use crate::truth::check_field_count;
use crate::truth::exact::{Exact, exact};
use crate::truth::monte_carlo::{Budget, Sampled, monte_carlo};

const MODEL: &[Parameter] = &[Kind::Profile(&[]).named("profile", "", ""), T, H];
const ITERATIONS: Parameter = Number::whole(0, 1_000_000).or(30.0).named("iterations", "", "");

const METHOD: Parameter = Kind::Choice(&[("amp", ""), ("naive", ""), ("tap", ""), ("bp", "")]).named("method", "", "");
const DAMPING: Parameter = Number::real(0.0, 0.99).or(0.0).named("damping", "", "");
const FIELDS: Parameter = Kind::List.named("fields", "", "");
const CHAINS: Parameter = Number::whole(2, 4096).or(16.0).named("chains", "", "");
const SWEEPS: Parameter = Number::whole(1, 1_000_000).or(1000.0).named("sweeps", "", "");

#[derive(Clone, Copy)]
enum Work {
    Solve,
    Amp,
    Variances,
    Couplings,
    Exact,
    MonteCarlo,
}

/// A call whose arguments have passed every check that is quick.
pub struct Call {
    work: Work,
    recipe: Recipe,
    t: f64,
    h: f64,
    fields: Option<Rc<dyn Column>>,
    options: Settings,
}

pub enum Answer {
    Solution(Vec<f64>, Summary),
    Estimate(Estimate),
    Matrix(Matrix),
    Exact(Exact),
    Sampled(Sampled),
}

impl Call {
    pub fn read(name: &str, model: &Input, options: &Input) -> Result<Self> {
        let (work, parameters): (_, &[Parameter]) = match name {
            "solve" => (Work::Solve, &[]),
            "amp" => (Work::Amp, &[SEED, ITERATIONS, METHOD, DAMPING]),
            "exact" => (Work::Exact, &[SEED, FIELDS]),
            "monteCarlo" => (Work::MonteCarlo, &[SEED, FIELDS, CHAINS, SWEEPS]),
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
        // An exact answer has tighter limits of its own, which say more.
        model.recipe().check(!matches!(work, Work::Solve | Work::Exact))?;
        let given = if matches!(work, Work::Exact | Work::MonteCarlo) { options.raw("fields") } else { None };
        let fields = given.map(|fields| fields.column("fields")).transpose()?;
        fields.iter().try_for_each(|fields| check_field_count(model.recipe().n(), fields.count()))?;
        Ok(Self { work, recipe: model.recipe().clone(), t: model.number("t"), h: model.number("h"), fields, options })
    }

    pub async fn answer(self, progress: Progress<'_>) -> Result<Answer> {
        let model = Model::new(self.recipe.build().await?, self.t, self.h)?;
        let (options, fields) = (&self.options, self.fields.map(|fields| fields.numbers()));
        let disorder = || Disorder::new(options.seed(), 0);
        Ok(match self.work {
            Work::Solve => solve(&model).await.map(|(q, summary)| Answer::Solution(q, summary))?,
            Work::Amp => {
                let (method, iterations) = (Method::ALL[options.choice("method")], options.whole("iterations"));
                let iteration = Iteration { method, iterations, damping: options.number("damping") };
                Answer::Estimate(amp(&model, disorder(), iteration, progress).await?)
            }
            Work::Exact => Answer::Exact(exact(&model, disorder(), fields, progress).await?),
            Work::MonteCarlo => {
                let budget =
                    Budget { seed: options.seed(), chains: options.whole("chains"), sweeps: options.whole("sweeps") };
                Answer::Sampled(monte_carlo(&model, disorder(), fields, budget, progress).await?)
            }
            Work::Variances => Answer::Matrix(model.profile().variances().await?),
            Work::Couplings => Answer::Matrix(disorder().matrix(&model).await?),
        })
    }
}
