//! log Z, magnetisations, pair correlations and ground states, exactly: by eliminating spins along a tree, or for a
//! small and dense component by enumeration.

mod arithmetic;
mod backward;
mod elimination;
mod enumeration;
mod forward;
mod greedy;
mod kernel;
mod lists;
mod moments;
mod ordering;
mod plan;
mod reach;
mod tree;

use std::ops::Range;

pub use plan::{Engine, Plan};
pub use reach::{check_reach, expected_cost};

use crate::Result;
use crate::model::{Disorder, Model};
use crate::numeric::pace::Progress;

/// What to compute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Want {
    LogZ,
    /// Also log Z.
    Magnetisations,
    /// Also the magnetisations and log Z.
    Pairs,
    /// One state of the greatest weight: its spins in place of the means, and the log of its weight for log Z.
    GroundState,
}

#[derive(Clone, Debug, Default)]
pub struct Exact {
    pub log_z: f64,
    /// The mean of each spin.
    pub m: Vec<f64>,
    /// The mean of s_i s_j at [`Plan::slot`]`(i, j)`.
    pub pairs: Vec<f64>,
}

/// Spins in the order of a plan, each with its couplings to later ones.
#[derive(Clone, Copy)]
struct Problem<'a> {
    first_slots: &'a [u32],
    couplings: &'a [f64],
    fields: &'a [f64],
}

impl<'a> Problem<'a> {
    #[inline(always)]
    fn slots(&self, spin: usize) -> Range<usize> {
        self.first_slots[spin] as usize..self.first_slots[spin + 1] as usize
    }

    /// The couplings and the field that a step takes in.
    #[inline(always)]
    fn terms(&self, step: tree::Step) -> (&'a [f64], f64) {
        let spin = step.spin as usize;
        if step.is_merge { (&[], 0.0) } else { (&self.couplings[self.slots(spin)], self.fields[spin]) }
    }
}

/// Where an engine writes: laid out as its fields and couplings are, or empty if not wanted.
struct Moments<'a> {
    m: &'a mut [f64],
    pairs: &'a mut [f64],
}

/// log Z and the magnetisations of one sample.
///
/// ```
/// use glasslab::{Disorder, Matrix, Model, Profile, exact, finish};
///
/// // Two spins with a coupling of 1 have Z = 4 cosh 1.
/// let pair = finish(Profile::given(Matrix::from_entries(2, [(0, 1, 1.0)])))?;
/// let found = finish(exact(&Model::new(pair, 1.0, 0.0)?, Disorder::new(1, 0), &|_progress| ()))?;
/// assert!((found.log_z - (4.0 * 1f64.cosh()).ln()).abs() < 1e-12);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn exact(model: &Model, disorder: Disorder, progress: Progress<'_>) -> Result<Exact> {
    Plan::new(model.profile()).await?.sample(model.sample(disorder), progress).await
}
