//! Profiles with K neighbours per site and s_ij = 1/K.

use crate::model::profile::{Recipe, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Band,
    Ring,
    /// A band that couples odd distances only.
    BipartiteBand,
    /// SK on K + 1 sites, scaled so that its rows sum to 1.
    Complete,
}

impl Family {
    /// For the bands and the ring, `k` is even and `n` is their length.
    pub fn recipe(self, k: usize, n: usize) -> Recipe {
        match self {
            Self::Band | Self::Ring => {
                Recipe::Band { n, half_width: k / 2, shape: Shape::Flat, ring: self == Self::Ring }
            }
            Self::BipartiteBand => Recipe::BipartiteBand { n, neighbours: k },
            Self::Complete => Recipe::Blocks { sizes: vec![k + 1], variances: vec![vec![(k + 1) as f64 / k as f64]] },
        }
    }
}
