//! `parisi`: the free energy on both sides of the stability threshold.

use super::call::Call;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::{Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::record;
use crate::settings::{parameters, whole};
use crate::theory::claim::Standing;
use crate::theory::parisi::{Goal, MOST_STEPS, Stairs, check_recipe, parisi};

pub struct Parisi;

parameters! {
    pub struct Options {
        /// Steps of replica symmetry breaking. Left out, the result is the limit of many.
        steps: Option<usize> = whole(0, MOST_STEPS).optional(),
    }
}

record! {
    pub struct Output {
        /// With `steps` steps, or their limit. Below the threshold it is Theorem 2's value.
        pub free_energy: f64,
        /// How far `freeEnergy` may be from the formula's exact value, the grouping of sites included.
        pub error: f64,
        /// Per site, for the same steps.
        pub entropy: f64,
        /// The free energy with 0, 1, 2, ... steps. It ends early where a further step would gain nothing.
        pub ladder: Vec<f64>,
        /// The exponents of the last rung, one for each of its steps.
        pub x: Vec<f64>,
        /// The levels of the last rung, averaged over the sites. There is one more of them than of `x`.
        pub overlaps: Vec<f64>,
        /// Whether a theorem says that the limit of many steps is the free energy, as the model grows.
        pub proved: bool,
        /// On what that claim rests.
        pub standing: Standing,
    }
}

impl Options {
    fn goal(&self) -> Goal {
        self.steps.map_or(Goal::Limit, Goal::Steps)
    }
}

impl Call for Parisi {
    const NAME: &str = "parisi";
    const ABOUT: &str = "The free energy by Parisi's formula, which goes on past the stability threshold.";
    const RESULT: &str = "Parisi";

    type Options = Options;
    type Output = Output;

    fn check(model: &ModelRecipe, options: &Options) -> Result<Cost> {
        check_recipe(model)?;
        Ok(options.goal().cost(model.size()))
    }

    async fn run(model: &Model, options: &Options, progress: Progress<'_>) -> Result<Output> {
        let answer = parisi(model, options.goal(), progress).await?;
        let Stairs { x, overlaps } = answer.last_stairs().clone();
        Ok(Output {
            free_energy: answer.reading.free_energy,
            error: answer.error,
            entropy: answer.reading.entropy,
            ladder: answer.ladder.iter().map(|rung| rung.free_energy).collect(),
            x,
            overlaps,
            proved: answer.standing.is_proved(),
            standing: answer.standing,
        })
    }
}
