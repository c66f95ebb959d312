//! Numerical building blocks that know nothing of spin glasses.

pub mod convolution;
pub mod eigen;
pub mod gaussian;
pub mod kernels;
pub mod lanczos;
pub mod means;
pub mod pace;
pub mod random;
pub mod statistics;
pub mod sums;
