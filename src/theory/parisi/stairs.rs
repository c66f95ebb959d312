//! A solution's overlaps, as a reader sees them.

use serde::{Deserialize, Serialize};

/// A law of the overlap: it is `overlaps[r]` with the probability x_(r+1) - x_r, where x_0 = 0 and x_(k+1) = 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stairs {
    /// x_1 to x_k.
    pub x: Vec<f64>,
    pub overlaps: Vec<f64>,
}

impl Stairs {
    /// x_r, for r from 0 to k + 1.
    pub fn edge(&self, r: usize) -> f64 {
        if r == 0 { 0.0 } else { *self.x.get(r - 1).unwrap_or(&1.0) }
    }

    /// The overlap against x.
    pub fn corners(&self) -> Vec<(f64, f64)> {
        let tread = |(r, &overlap): (usize, &f64)| [(self.edge(r), overlap), (self.edge(r + 1), overlap)];
        self.overlaps.iter().enumerate().flat_map(tread).collect()
    }

    /// The curve that a staircase of many steps follows: through the middle of each riser, between two plateaus.
    pub fn smoothed(&self) -> Vec<(f64, f64)> {
        let Self { x, overlaps } = self;
        let k = x.len();
        if k < 2 {
            return self.corners();
        }
        let first_bend = x[0] - (x[1] - x[0]) / 2.0;
        let last_bend = (x[k - 1] + (x[k - 1] - x[k - 2]) / 2.0).min(1.0);
        // A lowest tread no wider than the next is part of a slope that runs down to 0, as it does at h = 0.
        let has_plateau = x[0] > 1.2 * (x[1] - x[0]);
        let mut curve =
            if has_plateau { vec![(0.0, overlaps[0]), (first_bend, overlaps[0])] } else { vec![(0.0, 0.0)] };
        curve.extend((0..k).map(|r| (x[r], (overlaps[r] + overlaps[r + 1]) / 2.0)));
        curve.extend([(last_bend, overlaps[k]), (1.0, overlaps[k])]);
        curve
    }
}
