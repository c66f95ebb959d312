//! `amp`: AMP, or a rival, on one sample.

use super::call::Call;
use crate::Result;
use crate::algorithms::estimator::{Iteration, Method, Run, amp};
use crate::algorithms::settling::Status;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{choice, parameters, real, whole};
use crate::theory::claim::Regime;

pub struct Amp;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
        /// How many steps are taken.
        iterations: usize = whole(0, 1_000_000).or(30.0),
        /// Theorem 5; no Onsager term; that term from W squared; or belief propagation.
        method: Method = choice(),
        /// The share of the old value that each update keeps.
        damping: f64 = real(0.0, 0.99).or(0.0),
    }
}

record! {
    pub struct Output {
        /// tanh(x + h) after the last step.
        pub m: Sites,
        /// Whether the iteration stopped. It may stop far from the truth.
        pub status: Status,
        /// What the theory lets one expect of `m`.
        pub regime: Regime,
        /// `steps[l]` is the mean of (x^(l+1) - x^l)^2.
        pub steps: Vec<f64>,
    }
}

impl Options {
    fn iteration(&self) -> Iteration {
        Iteration { method: self.method, iterations: self.iterations, damping: self.damping }
    }
}

impl Call for Amp {
    const NAME: &str = "amp";
    const ABOUT: &str = "Theorem 5's estimate of the magnetisations, on one sample.";
    const RESULT: &str = "Estimate";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        model.profile.check_storable()?;
        options.method.check(model.size())?;
        Ok(model.size().cost(options.iteration().work()))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let Run { m, status, regime, steps } =
            amp(model, Disorder::new(options.seed, 0), options.iteration(), progress).await?;
        Ok(Output { m: Sites(m), status, regime, steps })
    }
}
