//! What closing a band into a ring adds to the free energy, which Corollary 4's proof bounds.

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::profile::{Profile, Shape};
use crate::truth::exact::{Plan, Want};

pub struct Wrapping {
    band: (Model, Plan),
    ring: (Model, Plan),
    half_width: usize,
}

impl Wrapping {
    pub async fn new(n: usize, half_width: usize, model_of: &dyn Fn(Profile) -> Result<Model>) -> Result<Self> {
        let planned = async |ring: bool| {
            let model = model_of(Profile::band(n, half_width, Shape::Flat, ring)?)?;
            let plan = Plan::new(model.profile()).await?;
            Result::Ok((model, plan))
        };
        Ok(Self { band: planned(false).await?, ring: planned(true).await?, half_width })
    }

    /// (log Z_ring - log Z_band)/n on the same couplings. Averaging over both signs of the bonds that
    /// wrap around removes their first-order effect, which is pure noise.
    pub async fn difference(&self, disorder: Disorder) -> Result<f64> {
        let ((band, band_plan), (ring, ring_plan)) = (&self.band, &self.ring);
        let (n, fields) = (band.n(), vec![band.h(); band.n()]);
        let log_z =
            async |plan: &Plan, couplings: &[f64]| plan.solve(couplings, &fields, Want::LogZ, &|_| ()).await.log_z;
        let open = log_z(band_plan, &band_plan.couplings(band, disorder).await?).await;
        let mut couplings = ring_plan.couplings(ring, disorder).await?;
        let closed = log_z(ring_plan, &couplings).await;
        for i in 0..self.half_width {
            (n + i - self.half_width..n).for_each(|j| couplings[ring_plan.slot(i, j)] *= -1.0);
        }
        Ok(((closed + log_z(ring_plan, &couplings).await) / 2.0 - open) / n as f64)
    }
}
