//! The chapter "Inside the proof": section 2 of the paper, step by step.

pub mod cavity;
pub mod guerra;
pub mod norm_bound;
pub mod polynomial;
pub mod six_algorithms;
pub mod universality;
