//! The API's calls on a model: each checks its arguments at once, and does its work later.

use std::rc::Rc;

use crate::algorithms::estimator::{Iteration, Method, Run, amp};
use crate::error::{Result, refuse};
use crate::formats::{Format, Options, check_file_rows, matrix_market, site_table};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::matrix::Matrix;
use crate::model::profile::Column;
use crate::numeric::pace::Progress;
use crate::settings::{H, Input, Kind, LAW, LAWS, Number, Parameter, SEED, Settings, T};
use crate::theory::{Summary, solve};
use crate::truth::check_field_count;
use crate::truth::exact::{Exact, check_reach, exact};
use crate::truth::monte_carlo::{Budget, Sampled, monte_carlo};

const MODEL: &[Parameter] = &[Kind::Profile(&[]).named("profile", "", ""), T, H, LAW];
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
    model: Settings,
    fields: Option<Rc<dyn Column>>,
    options: Settings,
}

pub enum Answer {
    Solution(Vec<f64>, Summary),
    Estimate(Run),
    Matrix(Matrix),
    Exact(Exact),
    Sampled(Sampled),
    File(String),
}

impl Call {
    fn options_of(name: &str) -> Result<(Work, &'static [Parameter])> {
        Ok(match name {
            "solve" => (Work::Solve, &[]),
            "amp" => (Work::Amp, &[SEED, ITERATIONS, METHOD, DAMPING]),
            "exact" => (Work::Exact, &[SEED, FIELDS]),
            "monteCarlo" => (Work::MonteCarlo, &[SEED, FIELDS, CHAINS, SWEEPS]),
            "variances" => (Work::Variances, &[]),
            "couplings" => (Work::Couplings, &[SEED]),
            _ => refuse!(
                "call",
                "is {}; give solve, amp, exact, monteCarlo, variances or couplings",
                Input::Text(name.into())
            ),
        })
    }

    pub fn read(name: &str, model: &Input, options: &Input) -> Result<Self> {
        let (work, parameters) = Self::options_of(name)?;
        let required: &[&str] = match work {
            Work::Variances => &["profile"],
            Work::Couplings => &["profile", "t"],
            _ => &["profile", "t", "h"],
        };
        let model = Settings::read("the model", model, MODEL, required)?;
        let options = Settings::read(&format!("the options of {name}"), options, parameters, &[])?;
        // An exact answer has tighter limits of its own, which say more.
        model.recipe().check(!matches!(work, Work::Solve | Work::Exact))?;
        if matches!(work, Work::Exact) {
            check_reach(model.recipe())?;
        }
        let given = if matches!(work, Work::Exact | Work::MonteCarlo) { options.raw("fields") } else { None };
        let fields = given.map(|fields| fields.column("fields")).transpose()?;
        fields.iter().try_for_each(|fields| check_field_count(model.recipe().n(), fields.count()))?;
        Ok(Self { work, model, fields, options })
    }

    /// The call on a view's model, with those of its options that the view has.
    pub fn of_view(name: &str, parameters: &Input) -> Result<Self> {
        let fields = parameters.fields("the parameters")?;
        let among = |known: &[Parameter]| {
            Input::Object(
                fields.iter().filter(|field| known.iter().any(|known| known.name == field.0)).cloned().collect(),
            )
        };
        Self::read(name, &among(MODEL), &among(Self::options_of(name)?.1))
    }

    /// The answer as a file: Matrix Market for a matrix, else CSV.
    pub async fn file(self, progress: Progress<'_>) -> Result<Answer> {
        let comment = match self.work {
            Work::Variances => "glasslab: variances S".into(),
            Work::Couplings => {
                let (t, law) = (self.model.number("t"), LAWS[self.model.choice("law")].0);
                format!("glasslab: couplings W at t = {t}, seed {}, law {law}", self.options.seed())
            }
            _ => String::new(),
        };
        let model = self.model().await?;
        if !comment.is_empty() {
            check_file_rows(model.profile().pairs())?;
        }
        Ok(Answer::File(match self.work_on(&model, progress).await? {
            Answer::Matrix(matrix) => matrix_market(&matrix, &comment).await,
            Answer::Solution(q, summary) => site_table(&[("q", &q)], &[("regime", summary.regime.name())]).await,
            Answer::Estimate(estimate) => {
                site_table(&[("m", &estimate.m)], &[("status", estimate.status.name())]).await
            }
            Answer::Exact(exact) => site_table(&[("m", &exact.m)], &[]).await,
            Answer::Sampled(run) => {
                site_table(&[("m", &run.m), ("mError", &run.m_error)], &[("mixed", &run.mixed.to_string())]).await
            }
            Answer::File(text) => text,
        }))
    }

    pub async fn answer(self, progress: Progress<'_>) -> Result<Answer> {
        self.work_on(&self.model().await?, progress).await
    }

    async fn model(&self) -> Result<Model> {
        self.model.model(self.model.recipe().build().await?)
    }

    async fn work_on(&self, model: &Model, progress: Progress<'_>) -> Result<Answer> {
        let (options, fields) = (&self.options, self.fields.as_ref().map(|fields| fields.numbers()));
        let disorder = || Disorder::new(options.seed(), 0);
        Ok(match self.work {
            Work::Solve => solve(model).await.map(|(q, summary)| Answer::Solution(q, summary))?,
            Work::Amp => {
                let (method, iterations) = (Method::ALL[options.choice("method")], options.whole("iterations"));
                let iteration = Iteration { method, iterations, damping: options.number("damping") };
                Answer::Estimate(amp(model, disorder(), iteration, progress).await?)
            }
            Work::Exact => Answer::Exact(exact(model, disorder(), fields, progress).await?),
            Work::MonteCarlo => {
                let budget =
                    Budget { seed: options.seed(), chains: options.whole("chains"), sweeps: options.whole("sweeps") };
                Answer::Sampled(monte_carlo(model, disorder(), fields, budget, progress).await?)
            }
            Work::Variances => Answer::Matrix(model.profile().variances().await?),
            Work::Couplings => Answer::Matrix(disorder().matrix(model).await?),
        })
    }
}

/// The options of `readMatrix`.
pub fn reading_options(options: &Input) -> Result<Options> {
    const fn flag(name: &'static str) -> Parameter {
        Kind::Flag(false).named(name, "", "")
    }
    const FORMAT: Parameter = Kind::Choice(&[("auto", ""), ("edges", ""), ("table", "")]).named("format", "", "");
    let given = Settings::read(
        "the options of readMatrix",
        options,
        &[flag("symmetrise"), FORMAT, flag("header"), flag("decimalComma"), flag("distinctNames"), flag("asVariances")],
        &[],
    )?;
    Ok(Options {
        symmetrise: given.flag("symmetrise"),
        format: [None, Some(Format::Edges), Some(Format::Table)][given.choice("format")],
        header: options.get("header").map(|_| given.flag("header")),
        decimal_comma: given.flag("decimalComma"),
        distinct_names: given.flag("distinctNames"),
        as_variances: given.flag("asVariances"),
    })
}
