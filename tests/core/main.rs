//! The core's suites. They run in WebAssembly under wasm-bindgen-test, and natively under `cargo test`.

// The naive twins use the standard library's functions, to stay independent of the code under test.
#![allow(clippy::disallowed_methods)]

mod amp;
mod beyond;
mod corollaries;
mod couplings;
mod exact;
mod explore;
mod fields;
mod figures;
mod file_writers;
mod files;
mod fixed_point;
mod formats;
mod graphs;
mod ground_states;
mod hard_models;
mod kernels;
mod laws;
#[cfg(not(target_arch = "wasm32"))]
mod layering;
mod lecture;
mod links;
mod monte_carlo;
mod naive;
mod own_profiles;
mod parisi;
mod profiles;
mod proof;
mod proof_steps;
#[cfg(not(target_arch = "wasm32"))]
mod saved_files;
mod settings;
mod signal;
mod spin_figures;
mod stages;
mod start;
mod stretches;
mod support;
mod sweep;
mod theorems;
mod toolbox;
mod verdicts;
mod views;
