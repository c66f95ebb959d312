//! F - F_n, the gap between Theorem 2's formula and the true free energy, by two estimators on exact solves.

use serde::{Deserialize, Serialize};

use super::average::{Experiment, mean_of};
use super::interpolation::{Interpolation, NODES};
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::gaussian::{Means, log_cosh, mean_log_cosh};
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::{Estimate, controlled_mean};
use crate::numeric::sums::sum;
use crate::truth::exact::{Plan, Want, expected_cost};
use crate::{Law, Result};

/// The direct estimator is noisier and cheaper, so it gets this many samples for each of Guerra's.
const DIRECT_SAMPLES: u8 = 6;

#[derive(Serialize)]
pub struct Gap {
    pub model: ModelRecipe,
}

#[derive(Serialize, Deserialize)]
pub struct Gaps {
    /// The integral of the remainder. It is NaN unless the couplings are Gaussian.
    guerra: f64,
    direct: Vec<Direct>,
}

/// F - (log Z)/n, and three sums of mean 0, per site, that explain most of its spread. The usual first and last
/// have a known mean only for Gaussian couplings, so other laws take squares in their place.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Direct {
    pub gap: f64,
    /// Of log cosh W_ij, or of W_ij^2.
    pub pair_control: f64,
    /// Of W_ij.
    pub linear_control: f64,
    /// Of log cosh(h_i + p sum_j W_ij), or of (sum_j W_ij)^2.
    pub site_control: f64,
}

impl Gaps {
    pub fn by_guerra(rows: &[Self]) -> Estimate {
        mean_of(rows, &|row| row.guerra)
    }

    pub fn directly(rows: &[Self]) -> Estimate {
        let column = |of: fn(&Direct) -> f64| rows.iter().flat_map(|row| &row.direct).map(of).collect::<Vec<f64>>();
        let controls = vec![
            column(|each| each.pair_control),
            column(|each| each.linear_control),
            column(|each| each.site_control),
        ];
        controlled_mean(&column(|each| each.gap), controls)
    }
}

impl Experiment for Gap {
    type Row = Gaps;

    fn cost(&self) -> Cost {
        expected_cost(&self.model.profile).times(2 * NODES + usize::from(DIRECT_SAMPLES) / 2)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Gaps>> {
        let model = self.model.shared().await?;
        let path = Interpolation::new(&model, Plan::new(model.profile()).await?).await?;
        let estimator = DirectEstimator::new(&path);
        let mut rows = Vec::new();
        for &disorder in draws {
            let guerra =
                if model.law() == Law::Gaussian { path.integral(&path.ends(disorder).await?).await } else { f64::NAN };
            let mut direct = Vec::new();
            for extra in 0..DIRECT_SAMPLES {
                direct.push(estimator.measure(disorder.companion(extra)).await?);
            }
            rows.push(Gaps { guerra, direct });
        }
        Ok(rows)
    }
}

pub struct DirectEstimator<'a> {
    path: &'a Interpolation<'a>,
    /// The p of the site control: the mean of E Tanh(sqrt(q_i) xi).
    typical_spin: f64,
    /// The means of the two controls, before those are taken off.
    pair_mean: f64,
    site_mean: f64,
}

impl<'a> DirectEstimator<'a> {
    pub fn new(path: &'a Interpolation<'a>) -> Self {
        let Interpolation { model, variances, q, .. } = path;
        let t = model.t();
        let per_site = |term: &dyn Fn(usize) -> f64| sum(model.n(), term) / model.n() as f64;
        let typical_spin = per_site(&|i| Means::at(q[i], model.fields().at(i)).spin);
        let mut row_sums = vec![0.0; model.n()];
        for (i, j, s) in variances.entries() {
            row_sums[i] += t * s;
            row_sums[j] += t * s;
        }
        if model.law() != Law::Gaussian {
            let site_mean = per_site(&|i| row_sums[i]);
            return Self { path, typical_spin, pair_mean: site_mean / 2.0, site_mean };
        }
        let no_field = MeanTable::new(0.0);
        let pair_mean = variances.values.iter().map(|s| no_field.log_cosh(t * s)).sum::<f64>() / model.n() as f64;
        let site_mean = per_site(&|i| mean_log_cosh(typical_spin * typical_spin * row_sums[i], model.fields().at(i)));
        Self { path, typical_spin, pair_mean, site_mean }
    }

    pub async fn measure(&self, disorder: Disorder) -> Result<Direct> {
        let Interpolation { model, plan, variances, start, slope, .. } = self.path;
        let sample = model.sample(disorder);
        let is_gaussian = model.law() == Law::Gaussian;
        let fields = sample.fields();
        let couplings = plan.couplings(sample).await?;
        let log_z = plan.solve(&couplings, &fields, Want::LogZ, &|_| ()).await.log_z;
        let mut of_pairs = 0.0;
        let mut total = 0.0;
        let mut row_sums = vec![0.0; model.n()];
        for (i, j, _) in variances.entries() {
            let w = couplings[plan.slot(i, j)];
            of_pairs += if is_gaussian { log_cosh(w) } else { w * w };
            total += w;
            row_sums[i] += w;
            row_sums[j] += w;
        }
        let of_site =
            |(sum, h): (&f64, &f64)| if is_gaussian { log_cosh(h + self.typical_spin * sum) } else { sum * sum };
        let of_sites: f64 = row_sums.iter().zip(&fields).map(of_site).sum();
        let n = model.n() as f64;
        Ok(Direct {
            gap: start + slope - log_z / n,
            pair_control: of_pairs / n - self.pair_mean,
            linear_control: total / n,
            site_control: of_sites / n - self.site_mean,
        })
    }
}
