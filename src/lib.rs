//! The Sherrington-Kirkpatrick spin glass with a variance profile.
//!
//! Heavy functions are `async` so that a web worker can pause them; [`finish`] runs one to its end.
//!
//! | Function | Gives |
//! |---|---|
//! | [`solve`], [`parisi`](theory::parisi::parisi) | What the theory says of a [`Model`], before and past the threshold |
//! | [`amp`] | An estimate of one sample's magnetisations |
//! | [`exact`], [`monte_carlo`] | The truth about that sample |
//! | [`Search::run`](truth::ground::Search::run) | Its state of lowest energy |
//! | [`read_matrix`](formats::read_matrix) | The matrix in a file |
//!
//! ```
//! use glasslab::{Disorder, Iteration, Method, Model, Profile, Shape, amp, finish, solve};
//!
//! let model = Model::new(Profile::band(1000, 150, Shape::Flat, true)?, 0.6, 0.5)?;
//! let (q, summary) = finish(solve(&model))?;
//! assert!((q[0] - 0.1566813312).abs() < 1e-10);
//! assert!((summary.free_energy - 0.9549095350).abs() < 1e-10);
//!
//! let estimate = finish(amp(&model, Disorder::new(1, 0), Iteration::of(Method::Amp, 30), &|_progress| ()))?;
//! assert_eq!(estimate.m.len(), 1000);
//! # Ok::<(), glasslab::Error>(())
//! ```

pub mod algorithms;
pub mod calls;
mod error;
pub mod experiments;
pub mod figure;
pub mod formats;
pub mod lecture;
pub mod link;
pub mod model;
pub mod numeric;
pub mod proof;
pub mod record;
pub mod settings;
pub mod tasks;
pub mod theory;
pub mod truth;
pub mod views;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use algorithms::estimator::{Iteration, Method, amp};
pub use error::{Error, Result};
pub use model::matrix::Matrix;
pub use model::profile::{Preset, Profile, Shape};
pub use model::{Disorder, Model};
pub use numeric::pace::finish;
pub use numeric::random::Law;
pub use theory::solve;
pub use truth::exact::exact;
pub use truth::monte_carlo::{Budget, monte_carlo};
