//! Measurements that put the theory beside the truth, one sample of the disorder at a time.

pub mod amp_error;
pub mod cavity;
pub mod chain;
pub mod family;
pub mod gap;
pub mod gibbs;
pub mod interpolation;
pub mod norm;
pub mod perturbed;
pub mod wrapping;
