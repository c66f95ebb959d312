//! What the paper predicts: Walid Hachem, "The SK model with a sparse variance profile: free energy
//! and AMP algorithm for TAP equations at high temperature" (arXiv:2604.25535).

pub mod fixed_point;
pub mod fluctuations;
pub mod free_energy;
pub mod predicted_step;
pub mod stability;
pub mod state_evolution;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::model::Model;
use crate::model::assumptions::Assumptions;
use crate::numeric::means::MeanTable;
use fixed_point::FixedPoint;
use stability::Regime;

/// What the theory says of a model, besides q.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// Theorem 2's F.
    pub free_energy: f64,
    pub stability: f64,
    pub regime: Regime,
    pub assumptions: Assumptions,
}

impl Summary {
    pub async fn of<'a>(model: &'a Model, point: &mut FixedPoint<'a>) -> Self {
        let (profile, free_energy) = (model.profile(), point.free_energy());
        let stability = point.stability(profile, stability::TOLERANCE).await;
        let (assumptions, regime) = (profile.assumptions(), Regime::of(model, stability));
        Self { free_energy, stability, regime, assumptions }
    }
}

/// The fixed point q, site by site, and what follows from it.
pub async fn solve(model: &Model) -> Result<(Vec<f64>, Summary)> {
    let table = MeanTable::new(model.h());
    let mut point = FixedPoint::find(model.profile(), model.t(), &table).await?;
    Ok((point.classes.at_sites(&point.q), Summary::of(model, &mut point).await))
}
