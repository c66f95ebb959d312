//! Two estimators of F - F_n, the gap between Theorem 2's formula and the true free energy.

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::matrix::Matrix;
use crate::numeric::gaussian::{log_cosh, normal_nodes};
use crate::numeric::means::MeanTable;
use crate::numeric::random::{Key, Purpose};
use crate::theory::fixed_point::FixedPoint;
use crate::truth::exact::{Plan, Want};

/// A model with all that its samples share.
pub struct Gap<'a> {
    model: &'a Model,
    plan: Plan,
    pub variances: Matrix,
    q: Vec<f64>,
    g: Vec<f64>,
    free_energy: f64,
    /// E Tanh(sqrt(q) xi) at the mean q.
    typical_spin: f64,
    /// The means of the first and third controls.
    expected: [f64; 2],
}

impl<'a> Gap<'a> {
    pub async fn new(model: &'a Model, table: &MeanTable) -> Result<Self> {
        let (t, profile) = (model.t(), model.profile());
        let (point, variances) = (FixedPoint::find(profile, t, table).await?, profile.variances().await?);
        let mean_q = point.classes.mean(|a| point.q[a]);
        let typical_spin: f64 =
            normal_nodes(mean_q).map(|(xi, weight)| weight * libm::tanh(mean_q.sqrt() * xi + model.h())).sum();
        let no_field = MeanTable::new(0.0);
        let of_pairs = variances.values.iter().map(|s| no_field.log_cosh(t * s)).sum::<f64>() / model.n() as f64;
        let classes = profile.classes(usize::MAX);
        let of_sites = classes.mean(|a| table.log_cosh(typical_spin * typical_spin * t * classes.row_sums[a]));
        let q = point.classes.at_sites(&point.q);
        let g = q.iter().map(|&q| table.g(q)).collect();
        let (plan, free_energy) = (Plan::new(profile).await?, point.free_energy());
        Ok(Self { model, plan, variances, q, g, free_energy, typical_spin, expected: [of_pairs, of_sites] })
    }

    /// F - (log Z)/n, then three controls of mean 0 that explain most of its spread: per site, the
    /// sums of log cosh W_ij, of W_ij, and of log cosh(h + p sum_j W_ij).
    pub async fn direct(&self, seed: u32, sample: u32) -> Result<[f64; 4]> {
        let (n, h) = (self.model.n(), self.model.h());
        let couplings = self.plan.couplings(self.model, Disorder::new(seed, sample)).await?;
        let log_z = self.plan.solve(&couplings, &vec![h; n], Want::LogZ, &|_| ()).await.log_z;
        let (mut of_pairs, mut total, mut row_sums) = (0.0, 0.0, vec![0.0; n]);
        for (i, j, _) in self.variances.entries() {
            let w = couplings[self.plan.slot(i, j)];
            (of_pairs, total) = (of_pairs + log_cosh(w), total + w);
            (row_sums[i], row_sums[j]) = (row_sums[i] + w, row_sums[j] + w);
        }
        let of_sites: f64 = row_sums.iter().map(|sum| log_cosh(h + self.typical_spin * sum)).sum();
        let [log_z, of_pairs, total, of_sites] = [log_z, of_pairs, total, of_sites].map(|sum| sum / n as f64);
        Ok([self.free_energy - log_z, of_pairs - self.expected[0], total, of_sites - self.expected[1]])
    }

    /// The integral over u of the remainder of Guerra's interpolation, by three Gauss-Legendre nodes.
    /// At u the couplings are sqrt(u) W and the fields h + sqrt((1 - u) q_i) xi_i, and the remainder is
    /// (t/4n) sum_ij s_ij (<s_i s_j>^2 - g_j m_i^2 - g_i m_j^2 + g_i g_j).
    pub async fn guerra(&self, seed: u32, sample: u32) -> Result<f64> {
        let (n, g) = (self.model.n(), &self.g);
        let couplings = self.plan.couplings(self.model, Disorder::new(seed, sample)).await?;
        let noise = Key::new(seed, Purpose::Fields, sample, 0).normals(n);
        let mut integral = 0.0;
        for (u, weight) in [(0.5 - 0.15f64.sqrt(), 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.5 + 0.15f64.sqrt(), 5.0 / 18.0)] {
            let weakened: Vec<f64> = couplings.iter().map(|w| u.sqrt() * w).collect();
            let fields: Vec<f64> =
                self.q.iter().zip(&noise).map(|(q, xi)| self.model.h() + ((1.0 - u) * q).sqrt() * xi).collect();
            let exact = self.plan.solve(&weakened, &fields, Want::Pairs, &|_| ()).await;
            let term = |(i, j, s): (usize, usize, f64)| {
                let (pair, m) = (exact.pairs[self.plan.slot(i, j)], &exact.m);
                s * (pair * pair - g[j] * m[i] * m[i] - g[i] * m[j] * m[j] + g[i] * g[j])
            };
            integral += weight * self.variances.entries().map(term).sum::<f64>();
        }
        Ok(integral * self.model.t() / (2.0 * n as f64))
    }
}
