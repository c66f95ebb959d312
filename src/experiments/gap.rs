//! F - F_n, the gap between Theorem 2's formula and the true free energy, from exact values of log Z.

use super::interpolation::Interpolation;
use crate::model::couplings::Disorder;
use crate::numeric::gaussian::{log_cosh, mean_spin};
use crate::numeric::means::MeanTable;
use crate::truth::exact::Want;
use crate::{Law, Result};

pub struct Gap<'a> {
    path: &'a Interpolation<'a>,
    /// E Tanh(sqrt(q) xi) at the mean q.
    typical_spin: f64,
    /// The means of the first and third controls.
    expected: [f64; 2],
}

impl<'a> Gap<'a> {
    pub fn new(path: &'a Interpolation<'a>, table: &MeanTable) -> Self {
        let (t, n) = (path.model.t(), path.model.n() as f64);
        let (typical_spin, no_field) = (mean_spin(path.q.iter().sum::<f64>() / n, table.h()), MeanTable::new(0.0));
        if path.model.law() != Law::Gaussian {
            let squares = t * path.variances.values.iter().sum::<f64>() / n;
            return Self { path, typical_spin, expected: [squares, 2.0 * squares] };
        }
        let of_pairs = path.variances.values.iter().map(|s| no_field.log_cosh(t * s)).sum::<f64>() / n;
        let classes = path.model.profile().classes(usize::MAX);
        let of_sites = classes.mean(|a| table.log_cosh(typical_spin * typical_spin * t * classes.row_sums[a]));
        Self { path, typical_spin, expected: [of_pairs, of_sites] }
    }

    /// F - (log Z)/n, then three controls of mean 0 that explain most of its spread: per site, the sums
    /// of log cosh W_ij, of W_ij, and of log cosh(h + p sum_j W_ij). The first and last have a known mean
    /// only for Gaussian couplings, so other laws take W_ij^2 and (sum_j W_ij)^2 in their place.
    pub async fn direct(&self, disorder: Disorder) -> Result<[f64; 4]> {
        let Interpolation { model, plan, variances, start, slope, .. } = self.path;
        let (n, h, is_gaussian) = (model.n(), model.h(), model.law() == Law::Gaussian);
        let couplings = plan.couplings(model, disorder).await?;
        let log_z = plan.solve(&couplings, &vec![h; n], Want::LogZ, &|_| ()).await.log_z;
        let (mut of_pairs, mut total, mut row_sums) = (0.0, 0.0, vec![0.0; n]);
        for (i, j, _) in variances.entries() {
            let w = couplings[plan.slot(i, j)];
            (of_pairs, total) = (of_pairs + if is_gaussian { log_cosh(w) } else { w * w }, total + w);
            (row_sums[i], row_sums[j]) = (row_sums[i] + w, row_sums[j] + w);
        }
        let of_site = |sum: &f64| if is_gaussian { log_cosh(h + self.typical_spin * sum) } else { sum * sum };
        let of_sites: f64 = row_sums.iter().map(of_site).sum();

        let [log_z, of_pairs, total, of_sites] = [log_z, of_pairs, total, of_sites].map(|sum| sum / n as f64);
        Ok([start + slope - log_z, of_pairs - self.expected[0], total, of_sites - self.expected[1]])
    }
}
