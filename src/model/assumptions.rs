//! The constants in Assumptions 1 to 3 of the paper, measured on one profile.

use serde::{Deserialize, Serialize};

use crate::record::record;

record! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Assumptions {
        /// The largest row sum of S: C_row in Assumption 1.
        pub row_sum: f64,
        /// The largest s_ij.
        pub largest_entry: f64,
        /// The most neighbours of any site.
        pub largest_degree: usize,
        /// The mean number of neighbours of a site, however weakly they are coupled.
        pub k: f64,
        /// The K of Assumption 1: the largest row sum over the largest entry, or 0 if S = 0.
        pub effective_k: f64,
        /// Theorem 5's condition, for the effective K.
        pub k_at_least_log_n: bool,
        /// Every row sums to 1, so Corollary 3 applies.
        pub doubly_stochastic: bool,
    }
}

/// The counts, sums and extremes of a profile, from which the assumptions follow.
#[derive(Clone, Copy, Debug)]
pub struct Census {
    /// Pairs i < j with s_ij > 0.
    pub pairs: u64,
    pub smallest_row_sum: f64,
    pub largest_row_sum: f64,
    pub largest_entry: f64,
    pub largest_degree: usize,
    /// The sum of s_ij^2 over all i and j.
    pub sum_of_squares: f64,
}

impl Census {
    /// For a profile in which every row has `degree` equal entries that sum to 1.
    pub fn regular(n: usize, degree: usize) -> Self {
        Self {
            pairs: n as u64 * degree as u64 / 2,
            smallest_row_sum: 1.0,
            largest_row_sum: 1.0,
            largest_entry: 1.0 / degree as f64,
            largest_degree: degree,
            sum_of_squares: n as f64 / degree as f64,
        }
    }
}

impl Assumptions {
    pub fn new(n: usize, census: Census) -> Self {
        let ratio = if census.pairs == 0 { 0.0 } else { census.largest_row_sum / census.largest_entry };
        // Rounding must not put a K of exactly 8 below 8.
        let effective_k = if (ratio - ratio.round()).abs() <= 1e-12 * ratio { ratio.round() } else { ratio };
        let is_one = |row_sum: f64| (row_sum - 1.0).abs() <= 1e-10;
        Self {
            row_sum: census.largest_row_sum,
            largest_entry: census.largest_entry,
            largest_degree: census.largest_degree,
            k: 2.0 * census.pairs as f64 / n as f64,
            effective_k,
            k_at_least_log_n: effective_k >= libm::log(n as f64),
            doubly_stochastic: is_one(census.smallest_row_sum) && is_one(census.largest_row_sum),
        }
    }
}
