//! The replica-symmetric free energy (Theorem 2, Corollaries 3 and 4).

use std::f64::consts::LN_2;

use super::fixed_point::FixedPoint;
use crate::Result;
use crate::model::classes::Classes;
use crate::numeric::means::MeanTable;

impl FixedPoint<'_> {
    /// F = log 2 + mean E log cosh(sqrt(q_i) xi + h) + (t/4n) (1 - g(q))' S (1 - g(q)).
    pub fn free_energy(&self) -> f64 {
        self.independent_spins() + self.interaction()
    }

    /// Theorem 2's first two terms: the free energy of independent spins in fields of variance q.
    pub fn independent_spins(&self) -> f64 {
        LN_2 + self.classes.mean(|a| self.table.log_cosh(self.q[a]))
    }

    /// Theorem 2's last term. It needs no product, because t S (1 - g(q)) = t S 1 - q.
    pub fn interaction(&self) -> f64 {
        let term = |a: usize| (1.0 - self.table.g(self.q[a])) * (self.t * self.classes.row_sums[a] - self.q[a]);
        self.classes.mean(term) / 4.0
    }
}

/// Corollary 3: the fixed point of any profile whose rows sum to 1, where q = t g(q). Its free
/// energy is also Corollary 4's limit for a long open band.
pub async fn doubly_stochastic(t: f64, table: &MeanTable) -> Result<FixedPoint<'_>> {
    FixedPoint::on(Classes::stochastic(1), t, table).await
}
