//! The constants in Assumptions 1 to 3 of the paper, measured on one profile.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assumptions {
    /// The largest row sum of S: C_row in Assumption 1.
    pub row_sum: f64,
    /// The largest s_ij. Times `k`, it is C_s in Assumptions 1 and 3.
    pub largest_entry: f64,
    /// The most neighbours of any site. Over `k`, it is C_card in Assumption 3.
    pub largest_degree: usize,
    /// K, the mean number of neighbours.
    pub k: f64,
    /// Theorem 5's condition K >= log n.
    pub k_at_least_log_n: bool,
    /// Every row sums to 1, so Corollary 3 applies.
    pub doubly_stochastic: bool,
}

/// The extremes of a profile, from which the assumptions follow.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    /// Pairs i < j with s_ij > 0.
    pub pairs: u64,
    pub smallest_row_sum: f64,
    pub largest_row_sum: f64,
    pub largest_entry: f64,
    pub largest_degree: usize,
}

impl Extremes {
    /// For a profile in which every row has `degree` entries that sum to 1.
    pub fn stochastic(n: usize, degree: usize, largest_entry: f64) -> Self {
        let pairs = n as u64 * degree as u64 / 2;
        Self { pairs, smallest_row_sum: 1.0, largest_row_sum: 1.0, largest_entry, largest_degree: degree }
    }
}

impl Assumptions {
    pub fn new(n: usize, extremes: Extremes) -> Self {
        let k = 2.0 * extremes.pairs as f64 / n as f64;
        Self {
            row_sum: extremes.largest_row_sum,
            largest_entry: extremes.largest_entry,
            largest_degree: extremes.largest_degree,
            k,
            k_at_least_log_n: k >= libm::log(n as f64),
            doubly_stochastic: [extremes.smallest_row_sum, extremes.largest_row_sum]
                .iter()
                .all(|sum| (sum - 1.0).abs() <= 1e-10),
        }
    }

    /// Assumption 2 holds for t below this: log 2 / C_row, which is infinite when S = 0.
    pub fn proven_below(&self) -> f64 {
        LN_2 / self.row_sum
    }
}
