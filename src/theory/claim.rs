//! What may be claimed of a model. Every verdict on the theory, in every call and view, is made here.

use std::f64::consts::LN_2;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::fixed_point::FixedPoint;
use super::stability::TOLERANCE;
use crate::Result;
use crate::model::Model;
use crate::model::assumptions::Assumptions;
use crate::numeric::random::Law;
use crate::record::words;

/// The theorems are limits of many neighbours. With an effective K below this, or below log n, they say little.
const FEWEST_NEIGHBOURS: f64 = 8.0;

words! {
    pub enum Regime {
        /// The paper's assumptions hold, so its theorems do as K grows.
        Proven = "proven",
        /// The stability number is below 1, but the paper proves nothing.
        Stable = "stable",
        /// The stability number is below 1, but a site has too few neighbours for a limit of many.
        Sparse = "sparse",
        /// The replica-symmetric value is not the free energy.
        Unstable = "unstable",
        /// The couplings are fixed, and the theory speaks only of a random W of their variances.
        Given = "given",
    }
}

/// Why the paper's theorems cover a model at no t.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    FixedCouplings,
    FewNeighbours,
    NotGaussian,
    UnevenFields,
    /// A mean in the couplings, or a hint.
    Signal,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub regime: Regime,
    pub obstacle: Option<Obstacle>,
    /// The regime is proven for t below this: log 2 / C_row (Assumption 2), or 0 if there is an obstacle.
    pub proven_below: f64,
    /// (t^2 / 8n) times the sum of s_ij^2: the leading part of F - F_n at small h. It is not a bound.
    pub finite_size: f64,
    /// Whether the equations were seen to have several solutions, of which AMP may find any.
    pub has_rivals: bool,
}

impl Claim {
    /// For a model whose stability number is known, at least as to its side of 1.
    pub fn knowing(model: &Model, stability: f64) -> Self {
        let obstacle = obstacle(model);
        let proven_below =
            if obstacle.is_some() { 0.0 } else { high_temperature_below(&model.profile().assumptions()) };
        let regime = match obstacle {
            Some(Obstacle::FixedCouplings) => Regime::Given,
            _ if stability >= 1.0 => Regime::Unstable,
            _ if model.t() < proven_below => Regime::Proven,
            _ => unproved_regime(obstacle),
        };
        let finite_size = model.t() * model.t() * model.profile().sum_of_squares() / (8.0 * model.n() as f64);
        Self { regime, obstacle, proven_below, finite_size, has_rivals: false }
    }

    /// Uneven fields can hold a magnet in a state that is not its best, however weak the noise.
    pub fn may_have_rivals(model: &Model) -> bool {
        model.signal().mean > 0.0 && model.fields().even().is_none()
    }

    /// Computes no more of the stability number than it takes to tell its side of 1.
    pub async fn of(model: &Model) -> Result<Self> {
        match Self::at_a_glance(model).filter(|_| !Self::may_have_rivals(model)) {
            Some(claim) => Ok(claim),
            None => Ok(Self::at(model, &mut FixedPoint::find(model).await?).await),
        }
    }

    /// The claim, if it needs no fixed point. Its regime is then never `unstable`.
    pub fn at_a_glance(model: &Model) -> Option<Self> {
        let upper_bound = model.t() * model.profile().assumptions().row_sum;
        (upper_bound < 1.0 || model.profile().is_given()).then(|| Self::knowing(model, upper_bound))
    }

    /// [`Self::of`], for one who has the fixed point.
    pub async fn at<'a>(model: &'a Model, point: &mut FixedPoint<'a>) -> Self {
        let has_rivals = point.has_rivals;
        if let Some(claim) = Self::at_a_glance(model) {
            return Self { has_rivals, ..claim };
        }
        const ROUGH: f64 = 0.03;
        let mut stability = point.stability(model.profile(), ROUGH).await;
        if (1.0 - ROUGH..1.0).contains(&stability) {
            stability = point.stability(model.profile(), TOLERANCE).await;
        }
        Self { has_rivals, ..Self::knowing(model, stability) }
    }

    /// The regime from `proven_below` up to the stability threshold.
    pub fn unproved_regime(&self) -> Regime {
        unproved_regime(self.obstacle)
    }

    pub fn is_proven(&self) -> bool {
        self.regime == Regime::Proven
    }
}

words! {
    /// On what Parisi's formula rests, as the free energy of a model.
    pub enum Standing {
        /// The formula has no step, and Theorem 2 applies.
        Paper = "paper",
        /// As n grows: Guerra and Talagrand for SK; Barra, Contucci, Mingione, Tantari and Panchenko for blocks whose
        /// variances are positive semi-definite.
        Theorem = "theorem",
        /// The replica method, as K grows.
        Prediction = "prediction",
        /// The same, but a site has too few neighbours for a limit of many.
        Sparse = "sparse",
    }
}

impl Standing {
    pub fn of(model: &Model, claim: &Claim) -> Self {
        if claim.is_proven() { Self::Paper } else { Self::at_any_t(model) }
    }

    pub fn at_any_t(model: &Model) -> Self {
        match obstacle(model) {
            Some(Obstacle::FewNeighbours) => Self::Sparse,
            None if model.profile().blocks_variances().is_some_and(is_surely_semi_definite) => Self::Theorem,
            _ => Self::Prediction,
        }
    }

    pub fn is_proved(self) -> bool {
        matches!(self, Self::Paper | Self::Theorem)
    }
}

/// But for rounding. It does not look at more blocks than it can factor in milliseconds.
fn is_surely_semi_definite(variances: &[Vec<f64>]) -> bool {
    let count = variances.len();
    // Each block is measured against its own variance, so that a faint one cannot hide behind a strong one.
    let entry = |a: usize, b: usize| variances[a][b] + if a == b { 1e-13 * variances[a][a] + 1e-300 } else { 0.0 };
    count <= 256 && DMatrix::from_fn(count, count, entry).cholesky().is_some()
}

/// Assumption 2 holds for t below this, which is infinite when S = 0. The stability number is below 1 there too.
pub fn high_temperature_below(assumptions: &Assumptions) -> f64 {
    LN_2 / assumptions.row_sum
}

pub fn has_many_neighbours(assumptions: &Assumptions) -> bool {
    assumptions.effective_k >= FEWEST_NEIGHBOURS && assumptions.k_at_least_log_n
}

fn obstacle(model: &Model) -> Option<Obstacle> {
    if model.profile().is_given() {
        Some(Obstacle::FixedCouplings)
    } else if !has_many_neighbours(&model.profile().assumptions()) {
        Some(Obstacle::FewNeighbours)
    } else if model.signal().is_felt() {
        Some(Obstacle::Signal)
    } else if model.law() != Law::Gaussian {
        Some(Obstacle::NotGaussian)
    } else if model.fields().even().is_none() {
        Some(Obstacle::UnevenFields)
    } else {
        None
    }
}

fn unproved_regime(obstacle: Option<Obstacle>) -> Regime {
    if obstacle == Some(Obstacle::FewNeighbours) { Regime::Sparse } else { Regime::Stable }
}
