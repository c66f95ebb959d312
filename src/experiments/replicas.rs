//! The law of the overlap of two replicas, in one sample after another.

use serde::Serialize;

use super::average::{Experiment, own_seed};
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::truth::monte_carlo::{Budget, Overlaps, overlaps};

/// A ladder has about this many rungs at the sizes in reach.
const USUAL_RUNGS: usize = 8;

#[derive(Serialize)]
pub struct ReplicaOverlaps {
    pub model: ModelRecipe,
    pub sweeps: usize,
}

impl ReplicaOverlaps {
    fn budget(&self, seed: u32) -> Budget {
        Budget { seed, chains: 16, sweeps: self.sweeps }
    }
}

impl Experiment for ReplicaOverlaps {
    type Row = Overlaps;

    fn cost(&self) -> Cost {
        self.model.size().cost(self.budget(0).work()).times(USUAL_RUNGS)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Overlaps>> {
        let model = self.model.shared().await?;
        let mut rows = Vec::new();
        for &disorder in draws {
            rows.push(overlaps(model.sample(disorder), self.budget(own_seed(disorder))).await?);
        }
        Ok(rows)
    }
}
