//! The stability number: the factor by which AMP's squared step shrinks at large K. It is not in the paper.

use super::claim::high_temperature_below;
use super::fixed_point::FixedPoint;
use super::response::respond;
use crate::Result;
use crate::model::Model;
use crate::model::classes::{Arrangement, Classes};
use crate::model::profile::Profile;
use crate::numeric::gaussian::Means;
use crate::numeric::lanczos::largest_eigenvalue;
use crate::numeric::sums::{dot, largest, sum};

/// How far below its true value a reported stability number can lie (relative, above 1).
pub const TOLERANCE: f64 = 5e-6;
/// With so few classes of sites, more digits cost next to nothing.
pub const FEW_CLASSES: usize = 512;
const CELLS_PER_HALF_WIDTH: usize = 64;

impl<'a> FixedPoint<'a> {
    /// The largest eigenvalue of t D^(1/2) S D^(1/2), with D = diag E sech^4(sqrt(q_i) xi + h_i).
    pub async fn stability(&mut self, profile: &'a Profile, tolerance: f64) -> f64 {
        let t = self.sites.t;
        let estimate = self.gain(profile, &|means| t * means.sech4, tolerance).await;
        // At h = 0 the Poincare inequality gives g(q) <= D q, so a root q > 0 forces a value of at least 1.
        let is_frozen_without_field = self.sites.fields.even() == Some(0.0) && self.q.iter().any(|&q| q > 1e-11);
        if is_frozen_without_field { estimate.max(1.0) } else { estimate }
    }

    /// The largest eigenvalue of S times a diagonal matrix of `weight`s, from below.
    pub async fn gain(&mut self, profile: &'a Profile, weight: &dyn Fn(Means) -> f64, tolerance: f64) -> f64 {
        // Merging the middle of a band at depth L lowers the number by at most about 1 / (6 L^2).
        let depth = (0.3 / tolerance.max(TOLERANCE)).sqrt() as usize;
        let is_open_band = self.sites.classes.arrangement == Arrangement::Mirrored;
        let cells = profile
            .structure()
            .filter(|_| is_open_band)
            .and_then(|structure| structure.cells(depth, CELLS_PER_HALF_WIDTH));
        if cells.is_none() {
            self.deepen(profile, depth);
        }
        let roots = self.roots(weight).await;
        match cells {
            Some((mut classes, cell)) => {
                let mean_root = |a: usize| sum(cell, |k| roots[(a * cell + k).min(roots.len() - 1)]) / cell as f64;
                top_eigenvalue(&mut classes, &mean_root, tolerance).await
            }
            None => top_eigenvalue(&mut self.sites.classes, &|a| roots[a], tolerance).await,
        }
    }

    /// The stability number, with the classes taken as they are.
    pub(super) async fn stability_on_classes(&mut self, tolerance: f64) -> f64 {
        let t = self.sites.t;
        let roots = self.roots(&|means| t * means.sech4).await;
        top_eigenvalue(&mut self.sites.classes, &|a| roots[a], tolerance).await
    }

    async fn roots(&self, weight: &dyn Fn(Means) -> f64) -> Vec<f64> {
        self.by_class(|means| weight(means).max(0.0).sqrt()).await
    }
}

/// Of A S A, with A = diag `scale`.
async fn top_eigenvalue(classes: &mut Classes<'_>, scale: &dyn Fn(usize) -> f64, tolerance: f64) -> f64 {
    if classes.line.is_some()
        && tolerance >= TOLERANCE
        && let Some(top) = by_inverse_iteration(classes, scale, tolerance / 16.0).await
    {
        return top;
    }
    let n = classes.n as f64;
    // The top eigenvector is non-negative, so it holds at least one class's share of the ones vector.
    let share = classes.sizes.iter().fold(n, |least, &size| least.min(size)) / n;
    let ones = classes.sizes.iter().map(|size| (size / n).sqrt()).collect();
    largest_eigenvalue(&mut classes.sandwiched(scale), ones, share, tolerance).await
}

/// [`top_eigenvalue`] where there is no gap, but systems are quick to solve: Noda's iteration.
///
/// With D = A^2, any positive x encloses the eigenvalue, between its Rayleigh quotient and the largest (S D x)_i / x_i
/// (Collatz and Wielandt). So the answer does not rest on how well the systems were solved.
async fn by_inverse_iteration(classes: &mut Classes<'_>, scale: &dyn Fn(usize) -> f64, tolerance: f64) -> Option<f64> {
    const MOST_ROUNDS: usize = 40;
    /// Keeps x clear of rounding, far from where the eigenvector lies.
    const FLOOR: f64 = 1e-4;
    let weights: Vec<f64> = (0..classes.count()).map(scale).map(|root| root * root).collect();
    let mut x = vec![1.0; weights.len()];
    let mut image = x.clone();
    for _ in 0..MOST_ROUNDS {
        let mut weighted: Vec<f64> = x.iter().zip(&weights).map(|(x, weight)| x * weight).collect();
        classes.multiply(1.0, &weighted, &mut image);
        let lower = dot([&classes.sizes, &weighted, &image]) / dot([&classes.sizes, &weighted, &x]);
        let upper = largest(image.iter().zip(&x).map(|(image, x)| image / x));
        if !lower.is_finite() || x.iter().any(|&x| x <= 0.0) {
            return None;
        }
        let allowed = tolerance * lower.max(1.0);
        if upper - lower <= allowed {
            return Some(lower);
        }
        let shift = upper + allowed / 8.0;
        weighted.iter_mut().zip(&weights).for_each(|(shifted, weight)| *shifted = weight / shift);
        let top = largest(x.iter().copied());
        let source: Vec<f64> = x.iter().map(|x| x / top + FLOOR).collect();
        x = respond(classes, &weighted, &source, |a, change| change <= 0.25 * weighted[a] * source[a]).await;
    }
    None
}

/// A value of t, and the logarithm of the stability number there, which is nearly linear in that of t.
#[derive(Clone, Copy)]
struct Probe {
    t: f64,
    excess: f64,
}

async fn probe(model: &Model, t: f64) -> Result<Probe> {
    let model = model.at(t)?;
    let stability = FixedPoint::find_roughly(&model).await?.stability(model.profile(), 1e-4).await;
    Ok(Probe { t, excess: libm::log(stability.max(1e-30)) })
}

/// The t up to `highest` at which the model's stability number reaches 1, to about three digits, if it does.
/// For SK this is the de Almeida-Thouless line.
pub async fn threshold(model: &Model, highest: f64) -> Result<Option<f64>> {
    let lowest = high_temperature_below(&model.profile().assumptions());
    if lowest > highest {
        return Ok(None);
    }
    let mut below = probe(model, lowest).await?;
    if model.at(lowest)?.fields().are_zero() && !model.signal().is_felt() {
        // q is 0 up to the threshold, so the number is linear in t there. Beyond, it is too flat to search.
        let t = lowest * libm::exp(-below.excess);
        return Ok((t <= highest).then_some(t));
    }
    let mut above = probe(model, highest).await?;
    if above.excess < 0.0 {
        return Ok(None);
    }
    // Regula falsi, halving the far end's value when it is kept twice (the Illinois rule).
    let mut latest = above;
    for step in 0..40 {
        let was_below = latest.excess < 0.0;
        let share = below.excess / (below.excess - above.excess);
        latest = probe(model, below.t * libm::pow(above.t / below.t, share)).await?;
        if latest.excess.abs() < 1e-5 || above.t - below.t < 1e-4 * latest.t {
            break;
        }
        let is_below = latest.excess < 0.0;
        let (moved, kept) = if is_below { (&mut below, &mut above) } else { (&mut above, &mut below) };
        *moved = latest;
        if step > 0 && is_below == was_below {
            kept.excess /= 2.0;
        }
    }
    Ok(Some(latest.t))
}
