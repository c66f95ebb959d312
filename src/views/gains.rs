//! What Parisi's formula takes off Theorem 2's value, for the views that rest on that value.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::numeric::statistics::Estimate;
use crate::tasks::{Reporter, Task};
use crate::theory::claim::Claim;
use crate::theory::parisi::{Goal, parisi};

/// At some values of t.
#[derive(Serialize)]
pub struct Gains {
    pub model: ModelRecipe,
    pub couplings: Vec<f64>,
    pub goal: Goal,
}

#[derive(Serialize, Deserialize)]
pub struct Gain {
    pub t: f64,
    /// With its error, or why there is none. The rest of the view stands without it.
    pub found: std::result::Result<Estimate, String>,
}

impl Task for Gains {
    type Outcome = Vec<Gain>;

    fn cost(&self) -> Cost {
        // Rows mostly sum to about 1, and then nothing is to do below t = 1.
        self.goal.cost(self.model.size()).times(self.couplings.iter().filter(|&&t| t >= 1.0).count())
    }

    async fn run(&self, reporter: &Reporter) -> Result<Vec<Gain>> {
        let model = self.model.shared().await?;
        let mut gains = Vec::new();
        for &t in &self.couplings {
            let model = model.at(t)?;
            let found = match Claim::at_a_glance(&model) {
                Some(_) => Ok(Estimate { value: 0.0, error: 0.0 }),
                None => parisi(&model, self.goal, &|_| ()).await.map_err(|error| error.to_string()).map(|answer| {
                    Estimate { value: answer.ladder[0].free_energy - answer.reading.free_energy, error: answer.error }
                }),
            };
            gains.push(Gain { t, found });
            reporter.publish(&gains, gains.len() as f64 / self.couplings.len() as f64);
        }
        Ok(gains)
    }
}
