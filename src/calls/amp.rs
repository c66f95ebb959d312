//! `amp`: AMP, or a rival, on one sample.

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::algorithms::estimator::{Iteration, Method, Run, amp};
use crate::algorithms::settling::{Status, Summary};
use crate::model::cost::{Cost, Size, Work};
use crate::model::stretch::Stretch;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::digest::Floats;
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{choice, parameters, real, whole};
use crate::tasks::{Reporter, Stages, Task};
use crate::theory::claim::{Claim, Regime};
use crate::{Result, algorithms};

/// A shorter stretch is not worth its messages.
const LEAST_SECONDS_OF_STRETCH: f64 = 0.01;
const MOST_STRETCHES: usize = 64;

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
        /// Only with a `mean` and `fields`: whether the equations have several solutions, so that `m` may be the wrong one.
        pub several_solutions: Option<bool>,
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
        let Run { m, status, regime, has_rivals, steps } =
            amp(model, Disorder::new(options.seed, 0), options.iteration(), progress).await?;
        let several_solutions = Claim::may_have_rivals(model).then_some(has_rivals);
        Ok(Output { m: Sites(m), status, regime, several_solutions, steps })
    }

    fn spread(model: &ModelRecipe, options: &Options, stages: &mut Stages) -> Result<Option<Output>> {
        let iteration = options.iteration();
        let worthwhile = (model.size().cost(iteration.work()).seconds / LEAST_SECONDS_OF_STRETCH) as usize;
        let stretches = Stretch::all(model, iteration.iterations, worthwhile.min(MOST_STRETCHES));
        if stretches.is_empty() || iteration.method.onsager().is_none() {
            return Ok(None);
        }
        let regime = stages.tasks.add(RegimeOf(model.clone()));
        let add = |stretch| stages.tasks.add(Part { model: model.clone(), seed: options.seed, iteration, stretch });
        let parts: Vec<_> = stretches.into_iter().map(add).collect();
        let Some(outcomes) = stages.wait() else { return Ok(None) };
        let mut m = Vec::with_capacity(model.n());
        let summaries = parts.iter().filter_map(|part| outcomes.get(part)).map(|end| {
            m.extend(end.m.0.iter().map(|&m| f64::from(m)));
            end.summary
        });
        let (Some(summary), Some(regime)) = (summaries.reduce(Summary::join), outcomes.get(&regime)) else {
            unreachable!("every task is done")
        };
        Ok(Some(Output {
            m: Sites(m),
            status: summary.status(),
            regime,
            several_solutions: None,
            steps: summary.squared_steps,
        }))
    }
}

#[derive(Serialize)]
struct RegimeOf(ModelRecipe);

impl Task for RegimeOf {
    type Outcome = Regime;

    fn cost(&self) -> Cost {
        // On a band, no row sum passes 1, so a smaller t needs no fixed point.
        self.0.size().cost(Work::Solve { points: usize::from(self.0.t >= 1.0) })
    }

    async fn run(&self, _: &Reporter) -> Result<Regime> {
        Ok(Claim::of(&self.0.build().await?).await?.regime)
    }
}

/// The whole iteration on one stretch of a long band.
#[derive(Serialize)]
struct Part {
    model: ModelRecipe,
    seed: u32,
    iteration: Iteration,
    stretch: Stretch,
}

#[derive(Serialize, Deserialize)]
struct End {
    m: Floats,
    summary: Summary,
}

impl Task for Part {
    type Outcome = End;

    fn cost(&self) -> Cost {
        let whole = self.model.size();
        let n = self.stretch.n;
        Size { n, pairs: whole.pairs * n as u64 / whole.n as u64, ..whole }.cost(self.iteration.work())
    }

    async fn run(&self, reporter: &Reporter) -> Result<End> {
        let Iteration { method, iterations, damping } = self.iteration;
        let onsager = method.onsager().expect("belief propagation is not spread");
        let model = self.stretch.model(&self.model).await?;
        let sample = model.sample(Disorder::new(self.seed, 0));
        let mut run = algorithms::amp::Amp::on(sample, &self.stretch, onsager, damping, iterations).await?;
        for done in 1..=iterations {
            run.advance().await;
            reporter.progress.set(done as f64 / iterations as f64);
        }
        Ok(End { m: Floats(run.m().to_vec()), summary: run.settling.summary })
    }
}
