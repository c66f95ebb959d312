//! The chapter "Toolbox": the lecture's methods, each on a model with an exact answer.

pub mod identities;
pub mod laplace;
pub mod overlap;
pub mod saddle_point;
pub mod sandwich;
pub mod wishart;
