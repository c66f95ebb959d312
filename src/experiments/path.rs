//! Guerra's interpolation followed from end to end, with the remainder split by the signs of S's eigenvalues.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use super::interpolation::{Interpolation, NODES, nodes};
use crate::Profile;
use crate::error::{Error, Result};
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::gaussian::log_cosh;
use crate::tasks::{Reporter, Task};
use crate::truth::exact::{Plan, Want, expected_cost};

/// Up to this many sites, one enumeration gives the correlations of all pairs.
const FEW_SITES: usize = 16;
const MOST_SITES_TO_SPLIT: usize = 64;
/// Rough nanoseconds for one u of one sample: the most that splitting may cost, and the most in all.
const SPLIT_BUDGET: f64 = 5e6;
const BUDGET: f64 = 2e8;

pub fn too_slow(n: usize) -> Error {
    let remedy = "use at most 28 sites, or a band of half-width at most 12 and at most 10000 sites";
    Error::new("profile", format!("has {n} sites that take too long to solve exactly at every u; {remedy}"))
}

async fn interpolation(model: &Model) -> Result<Interpolation<'_>> {
    let n = model.n();
    let plan = Plan::new(&if n <= FEW_SITES { Profile::sk(n)? } else { model.profile().clone() }).await.ok();
    Interpolation::new(model, plan.filter(|plan| plan.cost() <= BUDGET).ok_or_else(|| too_slow(n))?).await
}

fn can_split(path: &Interpolation) -> bool {
    let n = path.model.n();
    n <= FEW_SITES || (n <= MOST_SITES_TO_SPLIT && n as f64 * path.plan.cost() <= SPLIT_BUDGET)
}

/// What the theory gives of the path.
#[derive(Serialize)]
pub struct PathTheory(pub ModelRecipe);

#[derive(Serialize, Deserialize)]
pub struct Line {
    /// phi(0).
    pub start: f64,
    /// D.
    pub slope: f64,
    /// Of S, or none if the remainder is not split.
    pub eigenvalues: Vec<f64>,
}

impl Task for PathTheory {
    type Outcome = Line;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Line> {
        let model = self.0.shared().await?;
        let path = interpolation(&model).await?;
        let eigenvalues = if can_split(&path) { path.split().eigenvalues } else { Vec::new() };
        Ok(Line { start: path.start, slope: path.slope, eigenvalues })
    }
}

#[derive(Serialize)]
pub struct Path(pub ModelRecipe);

#[derive(Serialize, Deserialize)]
pub struct Walk {
    /// Quantities of mean 0 that explain most of the spread of phi, in no order that matters.
    pub controls: [f64; 4],
    /// At each of the [`nodes`].
    pub stations: Vec<Station>,
}

#[derive(Serialize, Deserialize)]
pub struct Station {
    pub phi: f64,
    pub remainder: f64,
    /// The part of the remainder from S's positive eigenvalues, or NaN.
    pub positive: f64,
}

impl Walk {
    /// Of the remainder over u.
    pub fn integral(&self) -> f64 {
        nodes().iter().zip(&self.stations).map(|(node, station)| node.weight * station.remainder).sum()
    }
}

impl Experiment for Path {
    type Row = Walk;

    fn cost(&self) -> Cost {
        // A slower solve is refused.
        let solve = expected_cost(&self.0.profile);
        Cost { seconds: solve.seconds.min(1e-9 * BUDGET), ..solve }.times(2 * NODES)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Walk>> {
        let model = self.0.shared().await?;
        let n = model.n() as f64;
        let path = interpolation(&model).await?;
        let positive_part = can_split(&path).then(|| path.split().positive_part);
        let mean_squares = model.t() * path.variances.values.iter().sum::<f64>();
        let mut rows = Vec::new();
        for &disorder in draws {
            let ends = path.ends(disorder).await?;
            let free_fields = ends.noise.iter().enumerate().map(|(i, eta)| model.fields().at(i) + eta);
            let controls = [
                ends.couplings.iter().sum::<f64>() / n,
                (ends.couplings.iter().map(|w| w * w).sum::<f64>() - mean_squares) / n,
                ends.noise.iter().sum::<f64>() / n,
                free_fields.map(|field| LN_2 + log_cosh(field)).sum::<f64>() / n - path.start,
            ];
            let mut stations = Vec::new();
            for node in nodes() {
                let gibbs = path.at(&ends, node.u);
                let exact = gibbs.solve(Want::Pairs).await;
                let positive = match &positive_part {
                    Some(matrix) => path.remainder_of(matrix, &gibbs, &exact).await,
                    None => f64::NAN,
                };
                stations.push(Station { phi: exact.log_z / n, remainder: path.remainder(&exact), positive });
            }
            rows.push(Walk { controls, stations });
        }
        Ok(rows)
    }
}
