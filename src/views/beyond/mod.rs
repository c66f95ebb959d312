//! The chapter "Beyond the paper".

mod cooling;
pub mod ferromagnet;
pub mod ground_state;
mod ground_work;
mod overlap_law;
pub mod parisi;
pub mod planted;
mod planted_run;
pub mod replicas;

use serde::Serialize;

use crate::Result;
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::settings::model::{Conditions, H, LAW, T};
use crate::settings::{Form, Readable, profiles};
use crate::tasks::{Reporter, Task};
use crate::theory::parisi::{Goal, Parisi, parisi};

/// A model that starts past the threshold. Its profile starts from `default`, which is spelt as in a link.
fn cold_model(default: &'static str, t: f64, h: f64, highest_t: f64) -> impl FnOnce(&mut Form) -> ModelRecipe {
    move |form| {
        let profile = profiles::read(form, Some(default));
        let t = T.or(t).slider(0.0, highest_t, 0.05).read(form, "t", "");
        let h = H.or(h).read(form, "h", "");
        Conditions { t, h, law: LAW.read(form, "law", "") }.on(profile)
    }
}

/// Parisi's formula for one model.
#[derive(Serialize)]
struct Solving {
    model: ModelRecipe,
    goal: Goal,
}

impl Task for Solving {
    type Outcome = Parisi;

    fn cost(&self) -> Cost {
        self.goal.cost(self.model.size())
    }

    async fn run(&self, reporter: &Reporter) -> Result<Parisi> {
        parisi(&self.model.shared().await?, self.goal, &|done| reporter.progress.set(done)).await
    }
}
