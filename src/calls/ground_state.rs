//! `groundState`: one sample's state of lowest energy.

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::matrix::Matrix;
use crate::model::profile::Recipe;
use crate::model::{Disorder, ModelRecipe, Sample};
use crate::record::{Sites, record};
use crate::settings::model::SEED;
use crate::settings::{Parameter, parameters, real};
use crate::tasks::{Reporter, Stages, Task};
use crate::truth::ground::{Ground, Instance, Search, State};

pub const EFFORT: Parameter<f64> = real(0.001, 1000.0)
    .or(1.0)
    .log_slider(0.01, 100.0)
    .label("effort")
    .help("The work of the search. At 1, a few thousand sparse spins take about a second of one core.");

pub struct GroundState;

parameters! {
    pub struct Options {
        seed: u32 = SEED,
        effort: f64 = EFFORT,
    }
}

record! {
    pub struct Output {
        /// Each is 1 or -1.
        pub spins: Sites,
        /// -(sum of W_ij s_i s_j + sum of h_i s_i).
        pub energy: f64,
        /// The sum of the given values, before any flip or scaling, over the pairs whose spins differ. For a random
        /// profile, the sum of W.
        pub cut: f64,
        /// Whether no state is lower. Otherwise this is only the lowest that a search found.
        pub is_exact: bool,
    }
}

/// The values whose sum over a cut is reported.
pub async fn cut_values(model: &ModelRecipe, sample: Sample<'_>) -> Result<Matrix> {
    match &model.profile {
        Recipe::Given { couplings, .. } => couplings.read(),
        _ => sample.matrix().await,
    }
}

#[derive(Serialize)]
enum Stage {
    /// Solves exactly, or else counts the islands.
    Start,
    Island {
        number: usize,
        islands: usize,
    },
    Cross(Vec<State>),
}

#[derive(Serialize, Deserialize)]
enum Outcome {
    Islands(usize),
    Explored(State),
    Done { ground: Ground, cut: f64 },
}

#[derive(Serialize)]
struct Part {
    model: ModelRecipe,
    search: Search,
    stage: Stage,
}

impl Task for Part {
    type Outcome = Outcome;

    fn cost(&self) -> Cost {
        let whole = self.search.cost(self.model.size());
        let share = if let Stage::Island { islands, .. } = self.stage { 0.9 / islands as f64 } else { 0.05 };
        Cost { seconds: share * whole.seconds, ..whole }
    }

    async fn run(&self, reporter: &Reporter) -> Result<Outcome> {
        let search = self.search;
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(search.seed, 0));
        let progress = |done: f64| reporter.progress.set(done);
        let ground = match &self.stage {
            Stage::Start => match search.exactly(sample, &progress).await? {
                Some(state) => Ground { state, is_exact: true },
                None => return Ok(Outcome::Islands(search.islands(model.profile().size()))),
            },
            &Stage::Island { number, islands } => {
                let instance = Instance::of(sample).await?;
                return search
                    .explore(&instance, number, islands, &|done, _| progress(done))
                    .await
                    .map(Outcome::Explored);
            }
            Stage::Cross(states) => {
                Ground { state: search.cross(&Instance::of(sample).await?, states.clone()).await?, is_exact: false }
            }
        };
        Ok(Outcome::Done { cut: ground.state.cut(&cut_values(&self.model, sample).await?), ground })
    }
}

impl Options {
    fn search(&self) -> Search {
        Search { seed: self.seed, effort: self.effort }
    }
}

impl Call for GroundState {
    const NAME: &str = "groundState";
    const ABOUT: &str = "One sample's state of lowest energy: exact where that is cheap, and otherwise by a search.";
    const RESULT: &str = "GroundState";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        model.profile.check_storable()?;
        Ok(options.search().cost(model.size()))
    }

    fn spread(model: &ModelRecipe, options: &Options, stages: &mut Stages) -> Result<Option<Output>> {
        let mut next = vec![Stage::Start];
        loop {
            let add = |stage| stages.tasks.add(Part { model: model.clone(), search: options.search(), stage });
            let tickets: Vec<_> = next.drain(..).map(add).collect();
            let Some(outcomes) = stages.wait() else { return Ok(None) };
            let mut states = Vec::new();
            for outcome in tickets.iter().filter_map(|ticket| outcomes.get(ticket)) {
                match outcome {
                    Outcome::Islands(islands) => {
                        next.extend((0..islands).map(|number| Stage::Island { number, islands }))
                    }
                    Outcome::Explored(state) => states.push(state),
                    Outcome::Done { ground: Ground { state, is_exact }, cut } => {
                        let spins = Sites(state.spins.into_iter().map(f64::from).collect());
                        return Ok(Some(Output { spins, energy: state.energy, cut, is_exact }));
                    }
                }
            }
            if next.is_empty() {
                next.push(Stage::Cross(states));
            }
        }
    }
}
