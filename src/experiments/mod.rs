//! Measurements that put the theory beside the truth, one sample of the disorder at a time.

pub mod amp_error;
pub mod family;
pub mod gap;
pub mod wrapping;
