//! Numerical building blocks that know nothing of spin glasses.

pub mod convolution;
pub mod digest;
pub mod filling;
pub mod gaussian;
pub mod kernels;
pub mod krylov;
pub mod lanczos;
pub mod means;
pub mod pace;
pub mod random;
pub mod recent;
pub mod statistics;
pub mod sums;

/// The last point of `low..high` before a condition turns true, to 2^-60 of that range.
pub fn bisect(mut low: f64, mut high: f64, is_past: &dyn Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        *(if is_past(middle) { &mut high } else { &mut low }) = middle;
    }
    low
}

/// A function's value and derivative at one point.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Tangent {
    pub value: f64,
    pub slope: f64,
}
