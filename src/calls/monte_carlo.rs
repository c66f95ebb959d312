//! `monteCarlo`: one sample's Gibbs measure, by Markov chains.

use serde::Serialize;

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{flag, parameters, whole};
use crate::tasks::{Reporter, Stages, Task};
use crate::truth::monte_carlo::{Budget, Findings, Round, Sampled};

/// A shorter job is not worth a second worker. One that tempers takes some ten times as long as its estimate.
const LEAST_SECONDS_TO_SPREAD: f64 = 0.005;
/// Each site or pair of each share sends about 100 bytes to the worker that joins them.
const MOST_TALLIES_TO_SEND: u64 = 1 << 22;
const USUAL_RUNGS: f64 = 10.0;

pub struct MonteCarlo;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
        /// How many independent chains run. It is rounded up to a multiple of 16.
        chains: usize = whole(2, 4096).or(16.0),
        /// For each chain and temperature, warm-up included.
        sweeps: usize = whole(1, 1_000_000).or(1000.0),
        /// Also gives `correlations`.
        pairs: bool = flag(false),
    }
}

record! {
    pub struct Output {
        /// The mean of each spin.
        pub m: Sites,
        /// The standard error of each m.
        pub m_error: Sites,
        /// With `pairs`: the mean of s_i s_j, for each entry of `couplings` in turn.
        pub correlations: Option<Vec<f64>>,
        /// The standard error of each correlation.
        pub correlations_error: Option<Vec<f64>>,
        /// Whether the chains passed every test of mixing. If not, neither the values nor their errors can be trusted.
        pub mixed: bool,
        pub log_z: f64,
        pub log_z_error: f64,
        /// 1 for plain chains, more if parallel tempering was used.
        pub temperatures: usize,
    }
}

impl Options {
    fn round(&self) -> Round {
        Round::first(Budget { seed: self.seed, chains: self.chains, sweeps: self.sweeps }, self.pairs)
    }
}

impl Call for MonteCarlo {
    const NAME: &str = "monteCarlo";
    const ABOUT: &str = "One sample's Gibbs measure, by Markov chains.";
    const RESULT: &str = "Sampled";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        model.profile.check_storable()?;
        Ok(cost(model, &options.round()))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let sampled = options.round().follow(model.sample(Disorder::new(options.seed, 0)), progress).await?;
        Ok(Output::new(sampled, options))
    }

    fn spread(model: &ModelRecipe, options: &Options, stages: &mut Stages) -> Result<Option<Output>> {
        let first = options.round();
        let cost = cost(model, &first);
        let tallied = model.n() as u64 + if options.pairs { model.size().pairs } else { 0 };
        if cost.seconds < LEAST_SECONDS_TO_SPREAD || tallied * first.shares() as u64 > MOST_TALLIES_TO_SEND {
            return Ok(None);
        }
        let mut findings = |round: &Round| {
            let add = |number| stages.tasks.add(Share { model: model.clone(), round: round.clone(), number });
            let tickets: Vec<_> = (0..round.shares()).map(add).collect();
            let outcomes = stages.wait()?;
            Some(Findings::join(tickets.iter().filter_map(|ticket| outcomes.get(ticket))))
        };
        let Some(plain) = findings(&first) else { return Ok(None) };
        let tempered = first.next(&plain).map_or(Some(Findings::default()), |round| findings(&round));
        Ok(tempered.map(|tempered| Output::new(Sampled::new(plain, tempered), options)))
    }
}

impl Output {
    fn new(sampled: Sampled, options: &Options) -> Self {
        let Sampled { m, m_error, correlations, mixed, log_z, log_z_error, temperatures, .. } = sampled;
        Self {
            m: Sites(m),
            m_error: Sites(m_error),
            correlations: options.pairs.then(|| correlations.iter().map(|pair| pair.value).collect()),
            correlations_error: options.pairs.then(|| correlations.iter().map(|pair| pair.error).collect()),
            mixed,
            log_z,
            log_z_error,
            temperatures,
        }
    }
}

/// Of plain chains.
fn cost(model: &ModelRecipe, round: &Round) -> Cost {
    let cost = model.size().cost(round.budget.work());
    match round.measures_pairs {
        true => Cost { seconds: 2.0 * cost.seconds, bytes: cost.bytes + 220.0 * model.size().pairs as f64 },
        false => cost,
    }
}

/// Some of a round's chains.
#[derive(Serialize)]
struct Share {
    model: ModelRecipe,
    round: Round,
    number: usize,
}

impl Task for Share {
    type Outcome = Findings;

    fn cost(&self) -> Cost {
        let cost = cost(&self.model, &self.round);
        let rungs = if self.round.tempered.is_some() { USUAL_RUNGS } else { 1.0 };
        Cost { seconds: rungs * cost.seconds / self.round.shares() as f64, ..cost }
    }

    async fn run(&self, reporter: &Reporter) -> Result<Findings> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.round.budget.seed, 0));
        self.round.run(sample, self.number..self.number + 1, &|done| reporter.progress.set(done)).await
    }
}
