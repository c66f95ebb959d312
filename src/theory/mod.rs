//! What the paper predicts for the ensemble: Walid Hachem, "The SK model with a sparse variance profile: free
//! energy and AMP algorithm for TAP equations at high temperature" (arXiv:2604.25535).

pub mod claim;
pub mod fixed_point;
pub mod fluctuations;
pub mod free_energy;
pub mod mean_field;
mod ordered;
pub mod parisi;
pub mod predicted_step;
mod response;
pub mod stability;
pub mod state_evolution;

use crate::Result;
use crate::model::Model;
use crate::model::assumptions::Assumptions;
use claim::{Claim, Regime};
use fixed_point::FixedPoint;

/// What the theory says of a model, besides q.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Theorem 2's F. It is the free energy only as far as `regime` says.
    pub free_energy: f64,
    /// The order of magnitude by which F exceeds the free energy of this finite model.
    pub finite_size: f64,
    /// That of the same formula. A true entropy of spins is never negative, but this one is at large t.
    pub entropy: f64,
    /// The mean of g(q_i).
    pub overlap: f64,
    pub stability: f64,
    pub regime: Regime,
    pub assumptions: Assumptions,
    /// The mean over samples of each spin, times its sign x_i.
    pub magnetisation: Vec<f64>,
    /// See [`FixedPoint::has_rivals`].
    pub has_rivals: bool,
}

/// The fixed point q, site by site, and what follows from it.
///
/// ```
/// use glasslab::{Model, Profile, finish, solve};
///
/// // Without a field and below t = 1, q is 0 and F is log 2 + t/4.
/// let ring = Profile::band(1000, 50, glasslab::Shape::Flat, true)?;
/// let (q, summary) = finish(solve(&Model::new(ring, 0.5, 0.0)?))?;
/// assert_eq!(q[0], 0.0);
/// assert!((summary.free_energy - (2f64.ln() + 0.5 / 4.0)).abs() < 1e-10);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn solve(model: &Model) -> Result<(Vec<f64>, Summary)> {
    let mut point = FixedPoint::find(model).await?;
    let q = point.sites.classes.at_sites(&point.q);
    // A pattern that nothing follows is independent of the spins.
    let is_unrelated = model.signal().planted && !model.signal().is_felt();
    let magnetisation = point.by_class(|means| if is_unrelated { 0.0 } else { means.spin }).await;
    let magnetisation = point.sites.classes.at_sites(&magnetisation);
    let g = point.by_class(|means| means.g).await;
    let overlap = point.sites.classes.mean(|a| g[a]);
    let free_energy = point.free_energy().await;
    let entropy = free_energy + point.energy().await;
    let tolerance = if point.q.len() <= stability::FEW_CLASSES { 1e-10 } else { stability::TOLERANCE };
    let stability = point.stability(model.profile(), tolerance).await;
    let Claim { regime, finite_size, .. } = Claim::knowing(model, stability);
    let summary = Summary {
        free_energy,
        finite_size,
        entropy,
        overlap,
        stability,
        regime,
        assumptions: model.profile().assumptions(),
        magnetisation,
        has_rivals: point.has_rivals,
    };
    Ok((q, summary))
}
