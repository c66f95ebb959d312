//! The chapter "Test the theorems": the paper's results against exact answers and Monte Carlo.

pub mod amp_error;
pub mod amp_vs_truth;
pub mod band_vs_ring;
mod comparing;
pub mod free_energy_gap;
pub mod phase_diagram;
mod phase_plane;
