//! log Z, magnetisations and pair correlations, exactly, by enumeration or by a transfer matrix.

mod enumeration;
mod moments;
mod ordering;
mod plan;
mod transfer;
mod transfer_step;

pub use plan::{Engine, Plan, check_reach, expected_cost};

use crate::Result;
use crate::model::{Disorder, Model};
use crate::numeric::pace::Progress;

/// How much to compute. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Want {
    LogZ,
    Magnetisations,
    Pairs,
}

#[derive(Clone, Debug, Default)]
pub struct Exact {
    pub log_z: f64,
    /// The mean of each spin.
    pub m: Vec<f64>,
    /// The mean of s_i s_j at [`Plan::slot`]`(i, j)`.
    pub pairs: Vec<f64>,
}

/// Spins in a row, each coupled to at most the `width` before it.
#[derive(Clone, Copy)]
struct Banded<'a> {
    width: usize,
    /// W between spin k and spin k - d is at `k * width + d - 1`.
    couplings: &'a [f64],
    fields: &'a [f64],
}

impl Banded<'_> {
    /// Spin k's couplings, from the nearest earlier spin to the farthest.
    fn row(&self, k: usize) -> &[f64] {
        &self.couplings[k * self.width..][..self.width]
    }
}

/// Where an engine writes: laid out as its fields and couplings are, or empty if not wanted.
struct Moments<'a> {
    m: &'a mut [f64],
    pairs: &'a mut [f64],
}

/// log Z and the magnetisations of one sample.
pub async fn exact(model: &Model, disorder: Disorder, progress: Progress<'_>) -> Result<Exact> {
    Plan::new(model.profile()).await?.sample(model.sample(disorder), progress).await
}
