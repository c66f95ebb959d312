//! F - F_n, the gap between Theorem 2's formula and the true free energy, by two estimators.

use serde::{Deserialize, Serialize};

use super::average::{Experiment, column, mean_of};
use super::interpolation::{Interpolation, NODES, is_nearly_linear};
use super::truths::{Basis, choose_route, exact_cost, truth_cost, truth_of};
use crate::model::cost::Cost;
use crate::model::{Disorder, Model, ModelRecipe, Sample};
use crate::numeric::gaussian::{log_cosh, mean_log_cosh};
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::numeric::statistics::{Estimate, controlled_mean};
use crate::numeric::sums::sum;
use crate::theory::fixed_point::FixedPoint;
use crate::truth::Route;
use crate::truth::exact::Want;
use crate::{Law, Result};

/// Beside Guerra's estimator, the direct one is noisier and cheaper, so it gets this many exact samples for each.
const DIRECT_SAMPLES: u8 = 6;

#[derive(Serialize)]
pub struct Gap {
    pub model: ModelRecipe,
    pub estimators: Estimators,
    pub sweeps: usize,
}

/// Guerra's estimator needs Gaussian couplings, no signal and exact solves.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Estimators {
    Both,
    /// Guerra's where it applies, and otherwise the direct one.
    Best,
    Direct,
}

#[derive(Serialize, Deserialize)]
pub struct Gaps {
    /// The integral of the remainder, or NaN.
    pub guerra: f64,
    pub direct: Vec<Direct>,
    pub basis: Basis,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Direct {
    pub log_z_per_site: f64,
    /// F minus that.
    pub gap: f64,
    /// Three sums of mean 0, per site, that explain most of its spread: of log cosh W_ij, of W_ij, and of
    /// log cosh(h_i + p sum_j W_ij). The first and last have a known mean only for Gaussian couplings, so other laws
    /// take W_ij^2 and (sum_j W_ij)^2.
    pub controls: [f64; 3],
}

impl Gaps {
    pub fn by_guerra(rows: &[Self]) -> Estimate {
        mean_of(rows, &|row| row.guerra)
    }

    /// F_n itself, by the direct estimator.
    pub fn free_energy(rows: &[Self]) -> Estimate {
        let Direct { log_z_per_site, gap, .. } = rows[0].direct[0];
        let Estimate { value: mean_gap, error } = Self::directly(rows);
        Estimate { value: log_z_per_site + gap - mean_gap, error }
    }

    pub fn directly(rows: &[Self]) -> Estimate {
        let all: Vec<Direct> = rows.iter().flat_map(|row| &row.direct).copied().collect();
        let controls = (0..3).map(|k| column(&all, &|each| each.controls[k])).collect();
        controlled_mean(&column(&all, &|each| each.gap), controls)
    }
}

impl Gap {
    fn wants_guerra(&self) -> bool {
        let ModelRecipe { profile, law, signal, .. } = &self.model;
        self.estimators != Estimators::Direct && *law == Law::Gaussian && !profile.is_given() && !signal.is_felt()
    }

    /// How many direct measurements go with each draw.
    fn direct_samples(&self, is_exact: bool) -> u8 {
        match self.estimators {
            Estimators::Both if is_exact => DIRECT_SAMPLES,
            Estimators::Best if is_exact && self.wants_guerra() => 0,
            _ => 1,
        }
    }
}

impl Experiment for Gap {
    type Row = Gaps;

    fn cost(&self) -> Cost {
        let Some(solve) = exact_cost(&self.model, self.sweeps) else { return truth_cost(&self.model, self.sweeps) };
        // Correlations cost twice what magnetisations do, and log Z half. Rows mostly sum to about 1.
        let nodes = if is_nearly_linear(self.model.t, 1.0) { 2 } else { NODES };
        solve.times(2 * nodes * usize::from(self.wants_guerra()) + usize::from(self.direct_samples(true).div_ceil(2)))
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Gaps>> {
        let model = self.model.shared().await?;
        let route = choose_route(&model, self.sweeps).await;
        let direct_samples = self.direct_samples(matches!(route, Route::Exact(_)));
        let blank = |_| Gaps { guerra: f64::NAN, direct: Vec::new(), basis: Basis::Exact };
        let mut rows: Vec<Gaps> = draws.iter().map(blank).collect();
        if direct_samples > 0 {
            let estimator = DirectEstimator::new(&model).await?;
            for (row, disorder) in rows.iter_mut().zip(draws) {
                for extra in 0..direct_samples {
                    let (direct, basis) = estimator.measure(model.sample(disorder.companion(extra)), &route).await?;
                    row.direct.push(direct);
                    row.basis = row.basis.max(basis);
                }
            }
        }
        if let Route::Exact(plan) = route
            && self.wants_guerra()
        {
            let path = Interpolation::new(&model, plan).await?;
            for (row, &disorder) in rows.iter_mut().zip(draws) {
                row.guerra = path.integral(disorder).await?;
            }
        }
        Ok(rows)
    }
}

struct DirectEstimator {
    /// Theorem 2's F.
    formula: f64,
    /// The p of the site control: the mean of E Tanh(sqrt(q_i) xi).
    typical_spin: f64,
    /// The means of the first and last controls, before those are taken off.
    pair_mean: f64,
    site_mean: f64,
}

impl DirectEstimator {
    async fn new(model: &Model) -> Result<Self> {
        let t = model.t();
        let per_site = |term: &dyn Fn(usize) -> f64| sum(model.n(), term) / model.n() as f64;
        let point = FixedPoint::find(model).await?;
        let formula = point.free_energy().await;
        let spins = point.by_class(|means| means.spin).await;
        let typical_spin = point.sites.classes.mean(|a| spins[a]);
        let is_gaussian = model.law() == Law::Gaussian;
        let no_field = MeanTable::new(0.0);
        let mut row_sums = vec![0.0; model.n()];
        let mut of_pairs = 0.0;
        for (i, j, s) in model.profile().variances().await?.entries() {
            row_sums[i] += t * s;
            row_sums[j] += t * s;
            of_pairs += if is_gaussian { no_field.log_cosh(t * s) } else { t * s };
            yield_if_due(20).await;
        }
        let mut of_sites = row_sums;
        for (i, term) in of_sites.iter_mut().enumerate().filter(|_| is_gaussian) {
            *term = mean_log_cosh(typical_spin * typical_spin * *term, model.fields().at(i));
            yield_if_due(1000).await;
        }
        Ok(Self {
            formula,
            typical_spin,
            pair_mean: of_pairs / model.n() as f64,
            site_mean: per_site(&|i| of_sites[i]),
        })
    }

    async fn measure(&self, sample: Sample<'_>, route: &Route) -> Result<(Direct, Basis)> {
        let (log_z, basis) = match route {
            Route::Exact(plan) => {
                let couplings = plan.couplings(sample).await?;
                (plan.solve(&couplings, &sample.fields(), Want::LogZ, &|_| ()).await.log_z, Basis::Exact)
            }
            Route::MonteCarlo(_) => {
                let truth = truth_of(sample, route).await?;
                (truth.log_z.value, truth.origin.into())
            }
        };
        let log_z_per_site = log_z / sample.n() as f64;
        // The controls' means are known only for random couplings of mean 0.
        let has_controls = !sample.model.profile().is_given() && !sample.model.signal().is_felt();
        let controls = if has_controls { self.controls(sample).await? } else { [0.0; 3] };
        Ok((Direct { log_z_per_site, gap: self.formula - log_z_per_site, controls }, basis))
    }

    async fn controls(&self, sample: Sample<'_>) -> Result<[f64; 3]> {
        let is_gaussian = sample.model.law() == Law::Gaussian;
        let mut of_pairs = 0.0;
        let mut total = 0.0;
        let mut row_sums = vec![0.0; sample.n()];
        let mut add = |(i, j, w): (usize, usize, f64)| {
            of_pairs += if is_gaussian { log_cosh(w) } else { w * w };
            total += w;
            row_sums[i] += w;
            row_sums[j] += w;
        };
        sample.visit_all(&mut |batch| batch.entries().for_each(&mut add)).await?;
        let of_site = |(i, sum): (usize, &f64)| match is_gaussian {
            true => log_cosh(sample.model.fields().at(i) + self.typical_spin * sum),
            false => sum * sum,
        };
        let of_sites: f64 = row_sums.iter().enumerate().map(of_site).sum();
        let n = sample.n() as f64;
        Ok([of_pairs / n - self.pair_mean, total / n, of_sites / n - self.site_mean])
    }
}
