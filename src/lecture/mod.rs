//! Models with exact answers at finite n, for the methods of Song Mei's lecture "Concentration
//! Inequalities and Field theoretic calculations" (STAT260, lecture 7).
//!
//! The lecture weighs a state by exp(-beta H) and calls -(log Z)/(n beta) the free energy; the paper
//! weighs it by exp(H) and uses +(log Z)/n.

pub mod curie_weiss;
pub mod identities;
pub mod overlap;
pub mod signs;
pub mod spherical;
pub mod wishart;

/// The log of n choose k.
fn log_binomial(n: usize, k: usize) -> f64 {
    let log_factorial = |count: usize| libm::lgamma(count as f64 + 1.0);
    log_factorial(n) - log_factorial(k) - log_factorial(n - k)
}
