//! The four mean squares that Lemmas 6, 7 and 8 bound, exactly, at one u of Guerra's interpolation.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use super::gibbs::Gibbs;
use super::interpolation::Interpolation;
use super::{square, without_rounding};
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::tasks::{Reporter, Task};
use crate::truth::exact::{Plan, Want, expected_cost};

#[derive(Serialize)]
pub struct CavitySquares {
    pub model: ModelRecipe,
    pub u: f64,
}

impl CavitySquares {
    /// The sites i that are averaged over: the middle ones, which in a band lie far from both ends.
    fn centre(&self) -> Range<usize> {
        let n = self.model.n();
        let count = n.min(8);
        (n - count) / 2..(n + count) / 2
    }
}

/// Means over the sites i, and over their neighbours j.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Squares {
    /// m_ij^2.
    pub covariance: f64,
    /// (m_i - Tanh of its cavity field)^2.
    pub cavity: f64,
    /// (m_j - m_(i),j)^2.
    pub removal: f64,
    /// <(R_12(i) - q_i)^2>.
    pub overlap: f64,
}

impl Experiment for CavitySquares {
    type Row = Squares;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        expected_cost(&self.model.profile).times(2 * self.centre().len() + 2 * size.pairs as usize / size.n)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Squares>> {
        let model = self.model.shared().await?;
        let path = Interpolation::new(&model, Plan::new(model.profile()).await?).await?;
        let mut rows = Vec::new();
        for &disorder in draws {
            rows.push(mean_squares(&path, &path.at(&path.ends(disorder).await?, self.u), self.centre()).await);
        }
        Ok(rows)
    }
}

pub async fn mean_squares(path: &Interpolation<'_>, gibbs: &Gibbs<'_>, centre: Range<usize>) -> Squares {
    let m = gibbs.solve(Want::Magnetisations).await.m;
    let mut covariances = vec![Vec::new(); m.len()];
    let mut sums = Squares::default();
    for i in centre.clone() {
        // Each neighbour, with t s_ij.
        let pairs = path.variances.entries().filter(|&(a, b, _)| a == i || b == i);
        let around: Vec<(usize, f64)> = pairs.map(|(a, b, s)| (a + b - i, path.model.t() * s)).collect();
        let without = gibbs.without(&|site| site == i).await;
        let mut cavity_field = gibbs.fields[i];
        let mut overlap = 0.0;
        let mut squared_overlap = 0.0;
        for &(j, weight) in &around {
            if covariances[j].is_empty() {
                covariances[j] = gibbs.covariances(j, &m).await;
            }
            sums.covariance += square(covariances[j][i]) / around.len() as f64;
            sums.removal += square(m[j] - without[j]) / around.len() as f64;
            cavity_field += gibbs.couplings[gibbs.plan.slot(i, j)] * without[j];
            // Two replicas are independent, so <s_j^1 s_j^2 s_l^1 s_l^2> = <s_j s_l>^2.
            overlap += weight * m[j] * m[j];
            squared_overlap +=
                weight * around.iter().map(|&(l, other)| other * square(covariances[j][l] + m[j] * m[l])).sum::<f64>();
        }
        sums.cavity += square(m[i] - libm::tanh(cavity_field));
        sums.overlap += squared_overlap - 2.0 * path.q[i] * overlap + square(path.q[i]);
    }
    let mean = |sum: f64| without_rounding(sum / centre.len() as f64);
    Squares {
        covariance: mean(sums.covariance),
        cavity: mean(sums.cavity),
        removal: mean(sums.removal),
        overlap: mean(sums.overlap),
    }
}

/// The covariances of all pairs in one sample, row by row, with NaN on the diagonal.
#[derive(Serialize)]
pub struct Covariances {
    pub model: ModelRecipe,
    pub u: f64,
    pub disorder: Disorder,
}

impl Task for Covariances {
    type Outcome = Vec<f64>;

    fn cost(&self) -> Cost {
        expected_cost(&self.model.profile).times(self.model.n())
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<f64>> {
        let model = self.model.shared().await?;
        let path = Interpolation::new(&model, Plan::new(model.profile()).await?).await?;
        let gibbs = path.at(&path.ends(self.disorder).await?, self.u);
        let m = gibbs.solve(Want::Magnetisations).await.m;
        let mut all = Vec::new();
        for i in 0..model.n() {
            let mut row = gibbs.covariances(i, &m).await;
            row.iter_mut().filter(|value| without_rounding(square(**value)) == 0.0).for_each(|value| *value = 0.0);
            row[i] = f64::NAN;
            all.append(&mut row);
        }
        Ok(all)
    }
}
