//! `sweep`: one measure against one number of the model. The views that sweep use the same parts.

pub mod measures;
mod plan;
mod probe;
pub mod template;

pub use plan::{Design, Finding, MOST_VALUES, Point, Sweep};

use super::call::Call;
use crate::error::{Error, Result, refuse, typed};
use crate::experiments::average::{FEWEST, MOST_SAMPLES};
use crate::experiments::truths::{self, Basis};
use crate::model::ModelRecipe;
use crate::model::column::Column;
use crate::model::cost::Cost;
use crate::record::{Word, record};
use crate::settings::controls::Control;
use crate::settings::model::SEED;
use crate::settings::{Chosen, Form, Parameter, list, one_of, parameters, whole};
use crate::tasks::{Stages, Tasks};
use measures::MEASURES;
use template::{ITERATIONS, Template};

pub const SAMPLES: Parameter<usize> = whole(FEWEST, MOST_SAMPLES)
    .log_slider(10.0, 4000.0)
    .label("samples")
    .help("How many random samples each point averages over.");

pub const SWEEPS: Parameter<usize> = whole(16, 1_000_000)
    .or(truths::SWEEPS as f64)
    .log_slider(100.0, 1e5)
    .label("Monte Carlo sweeps")
    .help("The length of each Monte Carlo chain, where an exact answer would be slow.");

pub struct SweepCall;

parameters! {
    pub struct Options {
        model: Vec<Control> = |form: &mut Form| form.controls().cloned().collect(),
        /// A number of the model or its profile, which `values` replace; or `neighbours` (K); or `iterations`.
        vary: Chosen = one_of(template::variable_choices).required(),
        values: Column = list().required(),
        measure: Chosen = one_of(measures::choices).required(),
        samples: usize = SAMPLES.or(40.0),
        seed: u32 = SEED,
        iterations: usize = ITERATIONS,
        sweeps: usize = SWEEPS,
    }
}

record! {
    #[derive(Default)]
    pub struct Output {
        /// The values. Every other list has an entry for each.
        pub x: Vec<f64>,
        /// NaN at a point that failed.
        pub y: Vec<f64>,
        /// One standard error, and 0 for a formula.
        pub error: Vec<f64>,
        /// As `solve` gives it.
        pub regime: Vec<String>,
        /// How y was found: "formula", "exact", "monte-carlo", "unmixed" and so on, or "failed".
        pub truth: Vec<String>,
        /// Why a point failed or cannot be trusted. Otherwise it is empty.
        pub notes: Vec<String>,
    }
}

impl Options {
    fn plan(&self, model: &ModelRecipe, tasks: &mut Tasks) -> Result<Sweep> {
        let measures = vec![&MEASURES[self.measure.0]];
        let template = Template::new(model.clone(), &self.model, self.iterations, self.samples);
        let variable = template.variable("vary", template::variable_choices()[self.vary.0].value, &measures)?;
        let points = template.listed_points(&variable, &checked_values(&self.values)?)?;
        Sweep::plan(Design { curves: vec![points], measures, seed: self.seed, sweeps: self.sweeps }, tasks)
    }
}

pub fn checked_values(values: &Column) -> Result<Vec<f64>> {
    if !(1..=MOST_VALUES).contains(&values.count()) {
        refuse!("values", "has {} entries; give from 1 to {MOST_VALUES}", values.count());
    }
    Ok(values.numbers())
}

impl Output {
    fn push(&mut self, x: f64, finding: &Result<Finding>) {
        let found = finding.as_ref().ok();
        self.x.push(x);
        self.y.push(found.map_or(f64::NAN, |found| found.y.value));
        self.error.push(found.map_or(f64::NAN, |found| found.y.error));
        self.regime.push(found.and_then(|found| found.claim).map_or("", |claim| claim.regime.name()).into());
        self.truth.push(found.map_or("failed", |found| found.basis.name()).into());
        self.notes.push(match finding {
            Err(error) => error.to_string(),
            Ok(found) if found.basis == Basis::Unmixed => {
                "Monte Carlo has not mixed, so neither the value nor its error can be trusted; raise sweeps".into()
            }
            Ok(found) if found.basis == Basis::Searched => "Found by a search, so the true energy may be lower".into(),
            Ok(_) => String::new(),
        });
    }
}

/// The same error, saying at which value it arose.
fn at_value(x: f64, error: Error) -> Error {
    Error { detail: format!("{} (at the sweep's value {})", error.detail, typed(x)), ..error }
}

impl Call for SweepCall {
    const NAME: &str = "sweep";
    const ABOUT: &str = "A measure at each of some values of one number of the model, on all the workers.";
    const RESULT: &str = "Sweep";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        let mut tasks = Tasks::default();
        options.plan(model, &mut tasks)?;
        Ok(tasks.cost())
    }

    fn spread(model: &ModelRecipe, options: &Options, stages: &mut Stages) -> Result<Option<Output>> {
        let sweep = options.plan(model, &mut stages.tasks)?;
        let Some(outcomes) = stages.wait() else { return Ok(None) };
        let points = sweep.points(0, 0, outcomes);
        if let Some((x, Err(error))) = points.first()
            && points.iter().all(|(_, finding)| finding.is_err())
        {
            return Err(at_value(*x, error.clone()));
        }
        let mut output = Output::default();
        points.iter().for_each(|(x, finding)| output.push(*x, finding));
        Ok(Some(output))
    }
}
