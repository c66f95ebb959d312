//! The chapter "Toolbox": the lecture's methods, each on a model with an exact answer.

mod identities;
mod laplace;
mod overlap;
mod saddle_point;
mod sandwich;
mod wishart;

pub use identities::Identities;
pub use laplace::Laplace;
pub use overlap::Overlap;
pub use saddle_point::SaddlePoint;
pub use sandwich::Sandwich;
pub use wishart::WishartView;
