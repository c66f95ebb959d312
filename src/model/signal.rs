//! A mean in the couplings, and a hidden pattern that it may follow. The paper has neither.

use serde::Serialize;

use super::limits::check_range;
use crate::Result;

pub const LARGEST_MEAN: f64 = 25.0;
pub const LARGEST_HINT: f64 = 25.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Signal {
    /// W_ij gains the mean `mean` s_ij x_i x_j.
    pub mean: f64,
    /// Whether x is a vector of random signs, drawn with the sample. Otherwise x = 1, a ferromagnet.
    pub planted: bool,
    /// Site i gains the field `hint` x_i + sqrt(`hint`) xi_i: a noisy look at x.
    pub hint: f64,
}

impl Signal {
    /// Whether it changes the samples at all.
    pub fn is_felt(self) -> bool {
        self.mean > 0.0 || self.hint > 0.0
    }

    pub(super) fn check(self, has_given_couplings: bool) -> Result<()> {
        check_range("mean", self.mean, 0.0, LARGEST_MEAN)?;
        check_range("hint", self.hint, 0.0, LARGEST_HINT)?;
        if has_given_couplings && self.mean > 0.0 {
            crate::error::refuse!("mean", "is for random couplings, and these are fixed; leave it at 0");
        }
        Ok(())
    }
}
