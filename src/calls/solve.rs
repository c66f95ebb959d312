//! `solve`: what the theory says of a model.

use super::call::Call;
use crate::Result;
use crate::model::assumptions::Assumptions;
use crate::model::cost::{Cost, Work};
use crate::model::{Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::theory::claim::Regime;
use crate::theory::{Summary, solve};

pub struct Solve;

record! {
    pub struct Output {
        /// The variance of the field that the other spins exert on each site.
        pub q: Sites,
        /// Theorem 2's value. It is the free energy only as far as `regime` says.
        pub free_energy: f64,
        /// The order of magnitude by which `freeEnergy` exceeds that of this finite model. It is not a bound.
        pub finite_size: f64,
        /// Per site, by the same formula. Far past the threshold it is negative, which no true entropy is.
        pub entropy: f64,
        /// The mean over sites of the squared magnetisation: what physicists call q.
        pub overlap: f64,
        /// The factor by which AMP's squared step shrinks at large K.
        pub stability: f64,
        pub regime: Regime,
        pub assumptions: Assumptions,
        /// The mean of each spin over samples.
        pub magnetisation: Sites,
    }
}

impl Call for Solve {
    const NAME: &str = "solve";
    const ABOUT: &str = "The fixed point of Lemma 1, the free energy of Theorem 2, and where they can be trusted.";
    const RESULT: &str = "Solution";

    type Options = ();
    type Output = Output;

    fn check(model: &ModelRecipe, (): &()) -> Result<Cost> {
        model.check_solvable()?;
        Ok(model.size().cost(Work::Solve { points: 1 }))
    }

    async fn run(model: &Model, (): &(), _: Progress<'_>) -> Result<Output> {
        let (q, Summary { free_energy, finite_size, entropy, overlap, stability, regime, assumptions, magnetisation }) =
            solve(model).await?;
        Ok(Output {
            q: Sites(q),
            free_energy,
            finite_size,
            entropy,
            overlap,
            stability,
            regime,
            assumptions,
            magnetisation: Sites(magnetisation),
        })
    }
}
