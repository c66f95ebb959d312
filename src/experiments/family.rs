//! Profiles with K neighbours per site and s_ij = 1/K, which stay within reach of exact answers.

use crate::Result;
use crate::model::matrix::Matrix;
use crate::model::profile::{Profile, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Band,
    /// A band that couples odd distances only.
    BipartiteBand,
    /// SK on K + 1 sites, scaled so that its rows sum to 1.
    Complete,
}

impl Family {
    /// For the bands, `k` is even and `n` is their length.
    pub async fn profile(self, k: usize, n: usize) -> Result<Profile> {
        match self {
            Self::Band => Profile::band(n, k / 2, Shape::Flat, false),
            Self::BipartiteBand => {
                let row = |i: usize| (i + 1..n.min(i + k)).step_by(2).map(move |j| (i, j, 1.0 / k as f64));
                Profile::matrix(Matrix::from_entries(n, (0..n).flat_map(row)), false).await
            }
            Self::Complete => Profile::blocks(&[k + 1], &[vec![(k + 1) as f64 / k as f64]]),
        }
    }
}
