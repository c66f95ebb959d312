//! The work behind `spins`: two replicas that run on, and what is seen of them at one moment.

use serde::{Deserialize, Serialize};

use crate::algorithms::settling::Status;
use crate::figure::Placement;
use crate::model::cost::{Cost, Work};
use crate::model::profile::Recipe;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::digest::{Digest, digest, encode};
use crate::numeric::random::Purpose;
use crate::numeric::sums::sum;
use crate::tasks::{Memory, Reporter, Running, Task};
use crate::theory::claim::Claim;
use crate::theory::fixed_point::FixedPoint;
use crate::truth::dynamics::Replicas;
use crate::{Iteration, Matrix, Method, Result, amp};

/// So few sites are drawn as a graph, and of more than this side squared only a corner.
const MOST_GRAPH_SITES: usize = 40;
const LONGEST_SIDE: usize = 256;
/// The picture waits for AMP after each change, so beyond this many couplings it gets fewer steps.
const MANY_PAIRS: u64 = 300_000;

#[derive(Clone, Serialize)]
pub struct Watch {
    pub model: ModelRecipe,
    pub seed: u32,
    /// Names the random start and the heat bath's random numbers.
    pub quench: u32,
    /// Of the run of fixed length.
    pub sweeps: usize,
}

/// How the sites in sight are laid out.
#[derive(Clone, Serialize, Deserialize)]
pub enum Arrangement {
    Graph { placement: Placement, bonds: Matrix },
    Rows { columns: usize },
}

/// All that follows from the model, and does not change as the replicas run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Expected {
    pub arrangement: Arrangement,
    pub claim: Claim,
    pub overlap: f64,
    pub amp_has_settled: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub expected: Expected,
    pub sweeps: u64,
    pub averaged_sweeps: u64,
    pub overlaps: Vec<f32>,
    /// For each site in sight: whether it is up in each replica, its average over both, and AMP's answer.
    pub is_up: Vec<[bool; 2]>,
    pub averages: Vec<f32>,
    pub amp: Vec<f32>,
    /// Root mean squares over all sites: of the average less AMP's answer, and of half the difference between the
    /// replicas' own averages, which is the error of their joint one.
    pub distance: f64,
    pub noise: f64,
}

struct Stage {
    replicas: Replicas,
    /// Of the settings that start the replicas afresh, and of the whole model.
    start_key: Digest,
    model_key: Digest,
    expected: Expected,
    amp: Vec<f64>,
    in_sight: Vec<usize>,
}

impl Watch {
    /// Damping leaves AMP's answer as it is, and ends the two-cycles of small patches.
    fn iteration(&self) -> Iteration {
        let iterations = if self.model.size().pairs > MANY_PAIRS { 80 } else { 240 };
        Iteration { method: Method::Amp, iterations, damping: 0.4 }
    }

    /// Brings the last stage to these settings. Its replicas run on if only the conditions have changed.
    async fn stage(&self, last: Option<Stage>) -> Result<Stage> {
        let start_key = digest(&(&self.model.profile, self.seed, self.quench));
        let model_key = digest(&self.model);
        let last = match last.filter(|last| last.start_key == start_key) {
            Some(last) if last.model_key == model_key => return Ok(last),
            last => last,
        };
        let model = self.model.shared().await?;
        let disorder = Disorder::new(self.seed, 0);
        let sample = model.sample(disorder);
        let replicas = match last {
            Some(Stage { mut replicas, .. }) => replicas.retune(sample).await.map(|()| replicas)?,
            None => {
                Replicas::new(sample, Disorder::new(self.seed, self.quench.into()).key(Purpose::Chains).draws()).await?
            }
        };
        let run = amp(&model, disorder, self.iteration(), &|_| ()).await?;
        let point = FixedPoint::find(&model).await?;
        let g = point.by_class(|means| means.g).await;
        let (arrangement, in_sight) = self.arrange(&model).await?;
        let expected = Expected {
            arrangement,
            claim: Claim::of(&model).await?,
            overlap: point.sites.classes.mean(|a| g[a]),
            amp_has_settled: run.status == Status::Settled,
        };
        Ok(Stage { replicas, start_key, model_key, expected, amp: run.m, in_sight })
    }

    async fn arrange(&self, model: &Model) -> Result<(Arrangement, Vec<usize>)> {
        let n = model.n();
        if let Recipe::Lattice { side, .. } = self.model.profile {
            let columns = side.min(LONGEST_SIDE);
            let corner = (0..columns * columns).map(|k| k / columns * side + k % columns);
            return Ok((Arrangement::Rows { columns }, corner.collect()));
        }
        let shown = n.min(LONGEST_SIDE * LONGEST_SIDE);
        let mut arrangement = Arrangement::Rows { columns: (shown - 1).isqrt() + 1 };
        if n <= MOST_GRAPH_SITES {
            // At t = 1, so that the graph keeps its shape at t = 0.
            let bonds = model.at(1.0)?.sample(Disorder::new(self.seed, 0)).matrix().await?;
            let placement = Placement::of(&bonds).await;
            if placement.period.is_none() {
                arrangement = Arrangement::Graph { placement, bonds };
            }
        }
        Ok((arrangement, (0..shown).collect()))
    }

    /// Takes `sweeps` more from where `memory` left off.
    pub fn frame(self, memory: Memory, sweeps: usize) -> Running {
        Box::pin(async move {
            let mut stage = self.stage(memory.take()).await?;
            for _ in 0..sweeps {
                stage.replicas.sweep().await;
            }
            let moment = encode(&stage.moment());
            memory.keep(stage);
            Ok(moment)
        })
    }
}

impl Stage {
    fn moment(&self) -> Moment {
        let Self { replicas, amp, in_sight, .. } = self;
        let average = |site: usize| replicas.averages(site).iter().sum::<f64>() / 2.0;
        let spread = |of: &dyn Fn(usize) -> f64| (sum(amp.len(), |site| of(site) * of(site)) / amp.len() as f64).sqrt();
        Moment {
            expected: self.expected.clone(),
            sweeps: replicas.sweeps(),
            averaged_sweeps: replicas.averaged_sweeps(),
            overlaps: replicas.overlaps(),
            is_up: in_sight.iter().map(|&site| replicas.spins(site).map(|spin| spin > 0.0)).collect(),
            averages: in_sight.iter().map(|&site| average(site) as f32).collect(),
            amp: in_sight.iter().map(|&site| amp[site] as f32).collect(),
            distance: spread(&|site| average(site) - amp[site]),
            noise: spread(&|site| replicas.averages(site)[0] - average(site)),
        }
    }
}

impl Task for Watch {
    type Outcome = Moment;

    fn cost(&self) -> Cost {
        let cost = |work: Work| self.model.size().cost(work);
        cost(self.iteration().work()).then(cost(Work::MonteCarlo { chains: 16, sweeps: self.sweeps }))
    }

    async fn run(&self, reporter: &Reporter) -> Result<Moment> {
        let mut stage = self.stage(None).await?;
        for done in 1..=self.sweeps {
            stage.replicas.sweep().await;
            reporter.progress.set(done as f64 / self.sweeps as f64);
        }
        Ok(stage.moment())
    }
}
