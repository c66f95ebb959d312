//! Iterations that estimate the magnetisations of one sample: AMP and its rivals.

pub mod amp;
pub mod belief_propagation;
pub mod estimator;
mod local_onsager;
pub mod recursion;
pub mod settling;
pub mod spectral;
pub mod twins;
