//! The stability number, and what may be claimed in each regime. Neither is in the paper.

use serde::{Deserialize, Serialize};

use super::fixed_point::FixedPoint;
use crate::model::Model;
use crate::model::profile::Profile;
use crate::numeric::lanczos::largest_eigenvalue;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::sum;
use crate::{Law, Result};

/// How far below its true value a reported stability number can lie (relative, above 1).
pub const TOLERANCE: f64 = 5e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Regime {
    /// Assumption 2 holds and the couplings are Gaussian, so the theorems hold as K grows.
    Proven,
    /// State evolution contracts, but the paper proves nothing.
    Stable,
    /// The replica-symmetric value is not the free energy.
    Unstable,
    /// The couplings are fixed, and the theory speaks only of a random W of their variances.
    Given,
}

impl Regime {
    pub fn of(model: &Model, stability: f64) -> Self {
        if model.profile().is_given() {
            Self::Given
        } else if model.law() == Law::Gaussian && model.t() < model.profile().assumptions().proven_below() {
            Self::Proven
        } else if stability < 1.0 {
            Self::Stable
        } else {
            Self::Unstable
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Stable => "stable",
            Self::Unstable => "unstable",
            Self::Given => "given",
        }
    }
}

impl<'a> FixedPoint<'a> {
    /// The largest eigenvalue of t D^(1/2) S D^(1/2), with D = diag E sech^4(sqrt(q_i) xi + h).
    pub async fn stability(&mut self, profile: &'a Profile, tolerance: f64) -> f64 {
        // Merging the middle of a band at depth L lowers the number by at most about 1 / (6 L^2).
        let (depth, table, t) = ((0.3 / tolerance).sqrt() as usize, self.table, self.t);
        let mut cells = profile.structure().and_then(|structure| structure.cells(depth));
        if cells.is_none() {
            self.deepen(profile, depth);
        }
        let (q, last) = (&self.q, self.q.len() - 1);
        let (classes, cell) = cells.as_mut().map_or((&mut self.classes, 1), |(classes, cell)| (classes, *cell));
        let n = classes.n as f64;
        // The top eigenvector is non-negative, so it holds at least one class's share of the ones vector.
        let share = classes.sizes.iter().fold(n, |least, &size| least.min(size)) / n;
        let ones = classes.sizes.iter().map(|size| (size / n).sqrt()).collect();
        let mean_root = |a: usize| sum(cell, |k| (t * table.sech4(q[last.min(a * cell + k)])).sqrt()) / cell as f64;
        let estimate = largest_eigenvalue(&mut classes.sandwiched(mean_root), ones, share, tolerance).await;
        // At h = 0 the Poincare inequality gives g(q) <= D q, so a root q > 0 forces a value of at least 1.
        if table.h() == 0.0 && q.iter().any(|&q| q > 1e-11) { estimate.max(1.0) } else { estimate }
    }
}

/// The t in `low..=high` at which the stability number reaches 1, to about three digits, if it does.
/// For SK this is the de Almeida-Thouless line.
pub async fn threshold(profile: &Profile, table: &MeanTable, low: f64, high: f64) -> Result<Option<f64>> {
    let excess =
        async |t: f64| Result::Ok(FixedPoint::find(profile, t, table).await?.stability(profile, 1e-4).await - 1.0);
    if low > high {
        return Ok(None);
    }
    if table.h() == 0.0 {
        // q is 0 up to the threshold, so the number is linear in t there. Beyond, it is too flat to search.
        let t = low / (excess(low).await? + 1.0);
        return Ok((t <= high).then_some(t));
    }
    let (mut below, mut above) = ((low, excess(low).await?), (high, excess(high).await?));
    if above.1 < 0.0 {
        return Ok(None);
    }
    // Regula falsi, halving the far end's value when it is kept twice (the Illinois rule).
    let (mut t, mut was_below) = (high, None);
    for _ in 0..40 {
        t = (below.0 * above.1 - above.0 * below.1) / (above.1 - below.1);
        let value = excess(t).await?;
        if value.abs() < 1e-6 || above.0 - below.0 < 1e-4 * t {
            break;
        }
        let (moved, kept) = if value < 0.0 { (&mut below, &mut above) } else { (&mut above, &mut below) };
        *moved = (t, value);
        if was_below.replace(value < 0.0) == Some(value < 0.0) {
            kept.1 /= 2.0;
        }
    }
    Ok(Some(t))
}
