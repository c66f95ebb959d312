//! The chapter "Explore".

mod comparison;
mod range;
mod settings;
pub mod sweep;
