//! The chapter "Inside the proof": section 2 of the paper, step by step.

mod cavity;
mod guerra;
mod norm_bound;
mod polynomial;
mod six_algorithms;
mod universality;

pub use cavity::Cavity;
pub use guerra::Guerra;
pub use norm_bound::NormBound;
pub use polynomial::PolynomialView;
pub use six_algorithms::SixAlgorithms;
pub use universality::Universality;

/// A square this small is the rounding of an exact 0.
fn without_rounding(square: f64) -> f64 {
    if square < 1e-26 { 0.0 } else { square }
}
