//! `solve`: what the theory says of a model.

use super::call::Call;
use crate::Result;
use crate::model::assumptions::Assumptions;
use crate::model::cost::{Cost, Work};
use crate::model::{Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Sites, record};
use crate::theory::claim::Regime;
use crate::theory::solve;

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
        /// The mean of each spin over samples. If the model is planted, it is multiplied by its hidden sign.
        pub magnetisation: Sites,
        /// Given with a mean: whether several solutions were found. The answer is that of the largest `freeEnergy`.
        pub several_solutions: Option<bool>,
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
        let (q, summary) = solve(model).await?;
        Ok(Output {
            q: Sites(q),
            free_energy: summary.free_energy,
            finite_size: summary.finite_size,
            entropy: summary.entropy,
            overlap: summary.overlap,
            stability: summary.stability,
            regime: summary.regime,
            assumptions: summary.assumptions,
            magnetisation: Sites(summary.magnetisation),
            several_solutions: (model.signal().mean > 0.0).then_some(summary.has_rivals),
        })
    }
}
