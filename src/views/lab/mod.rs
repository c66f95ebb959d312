//! The chapter "Lab": four views of one model.

pub mod amp;
pub mod fixed_point;
pub mod free_energy;
mod free_energy_tasks;
pub mod profile;
mod sites;

use crate::model::ModelRecipe;
use crate::settings::model::{SEED, with_profile, with_signal};
use crate::settings::{Form, Parameter};

/// The Lab's model. The opening one has a q_i that visibly falls at the ends, and AMP settles on it.
pub fn model(form: &mut Form) -> ModelRecipe {
    with_signal(with_profile("profile=band&n=1000&half-width=150&shape=triangle"))(form)
}

/// The model's seed, for a view that draws no sample and so has no control for it. Its files do draw one.
pub const UNSEEN_SEED: Parameter<u32> = SEED.label("");
