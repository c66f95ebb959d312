//! The replica-symmetric free energy (Theorem 2, Corollaries 3 and 4).

use std::f64::consts::LN_2;

use super::fixed_point::FixedPoint;
use super::mean_field::MeanField;
use crate::numeric::gaussian::Means;

impl FixedPoint<'_> {
    /// F = log 2 + mean E log cosh(sqrt(q_i) xi + h_i) + (t/4n) (1 - g(q))' S (1 - g(q)).
    pub async fn free_energy(&self) -> f64 {
        self.independent_spins().await + self.interaction().await - self.double_counting().await
    }

    /// With a mean, (mean/2n) M' S M, which the independent spins count twice.
    async fn double_counting(&self) -> f64 {
        let pulls = self.sites.fields.pulls();
        if pulls.is_empty() {
            return 0.0;
        }
        let m = self.by_class(|means| means.spin).await;
        self.sites.classes.mean(|a| m[a] * pulls[a]) / 2.0
    }

    /// -2t dF/dt - mean h_i dF/dh_i: the energy per site, over the temperature. Added to F, it gives the entropy.
    pub async fn energy(&self) -> f64 {
        let MeanField { classes, t, fields } = &self.sites;
        let mut energies = Vec::with_capacity(self.q.len());
        let energy = |a: usize, means: Means| {
            let of_couplings = (t * classes.row_sums[a] - means.g * self.q[a]) / 2.0;
            energies.push(of_couplings + fields.outer_energy(a, self.q[a], means));
        };
        fields.visit_means(&self.q, energy).await;
        -classes.mean(|a| energies[a])
    }

    /// Theorem 2's first two terms: the free energy of independent spins in fields of variance q.
    pub async fn independent_spins(&self) -> f64 {
        let log_coshes = self.sites.fields.log_coshes(&self.q).await;
        LN_2 + self.sites.classes.mean(|a| log_coshes[a])
    }

    /// Theorem 2's last term. It needs no product, because t S (1 - g(q)) = t S 1 - q.
    pub async fn interaction(&self) -> f64 {
        let MeanField { classes, t, .. } = &self.sites;
        let g = self.by_class(|means| means.g).await;
        classes.mean(|a| (1.0 - g[a]) * (t * classes.row_sums[a] - self.q[a])) / 4.0
    }
}
