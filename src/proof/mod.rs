//! Exhibits of the proof of Theorem 5: the polynomial that stands in for Tanh, and the algorithms that lead to AMP.

pub mod non_backtracking;
pub mod polynomial;
pub mod precise;
pub mod self_avoiding;
