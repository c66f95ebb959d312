//! The core's suites. They run in WebAssembly under wasm-bindgen-test, and natively under `cargo test`.

// The naive twins use the standard library's functions, to stay independent of the code under test.
#![allow(clippy::disallowed_methods)]

mod amp;
mod corollaries;
mod couplings;
mod exact;
mod figures;
mod files;
mod fixed_point;
mod kernels;
mod laws;
mod lecture;
mod links;
mod monte_carlo;
mod naive;
mod own_profiles;
mod profiles;
mod proof;
mod proof_steps;
mod settings;
mod support;
mod theorems;
mod toolbox;
mod views;
