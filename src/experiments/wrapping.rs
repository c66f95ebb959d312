//! What closing a band into a ring adds to the free energy, which Corollary 4's proof bounds.

use serde::Serialize;

use super::average::Experiment;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::truth::exact::{Plan, Want, expected_cost};

/// (log Z_ring - log Z_band)/n on the same couplings. Averaging over both signs of the bonds that
/// wrap around removes their first-order effect, which is pure noise.
#[derive(Serialize)]
pub struct Wrapping {
    pub band: ModelRecipe,
    pub ring: ModelRecipe,
    pub half_width: usize,
}

impl Experiment for Wrapping {
    type Row = f64;

    fn cost(&self) -> Cost {
        expected_cost(&self.ring.profile)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<f64>> {
        let band = self.band.build().await?;
        let ring = self.ring.build().await?;
        let band_plan = Plan::new(band.profile()).await?;
        let ring_plan = Plan::new(ring.profile()).await?;
        let n = band.n();
        let fields = band.fields().at_sites(n);
        let log_z =
            async |plan: &Plan, couplings: &[f64]| plan.solve(couplings, &fields, Want::LogZ, &|_| ()).await.log_z;
        let mut rows = Vec::new();
        for &disorder in draws {
            let open = log_z(&band_plan, &band_plan.couplings(band.sample(disorder)).await?).await;
            let mut couplings = ring_plan.couplings(ring.sample(disorder)).await?;
            let closed = log_z(&ring_plan, &couplings).await;
            for i in 0..self.half_width {
                (n + i - self.half_width..n).for_each(|j| couplings[ring_plan.slot(i, j)] *= -1.0);
            }
            let twisted = log_z(&ring_plan, &couplings).await;
            rows.push(((closed + twisted) / 2.0 - open) / n as f64);
        }
        Ok(rows)
    }
}
