//! Measurements that put the theory beside the truth, one sample of the disorder at a time.

pub mod amp_error;
pub mod average;
pub mod cavity;
pub mod chain;
pub mod family;
pub mod gap;
pub mod gibbs;
pub mod interpolation;
pub mod norm;
pub mod path;
pub mod perturbed;
pub mod polynomial_runs;
pub mod recovery;
pub mod replicas;
pub mod thermal;
pub mod truths;
pub mod wrapping;

/// A square this small is the rounding of an exact 0.
fn without_rounding(square: f64) -> f64 {
    if square < 1e-26 { 0.0 } else { square }
}

fn square(value: f64) -> f64 {
    value * value
}
