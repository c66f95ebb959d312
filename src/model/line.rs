//! A likeness of a long, thin profile, which is cheap to invert.
//!
//! Along a line, S has no spectral gap: it hardly damps a long wave, and so iterations on it crawl. On such waves it
//! acts as R (R + L)^-1 R does, where R holds the row sums and L is a chain of equal springs, tied down at both ends.

use super::classes::Classes;
use crate::numeric::kernels::sparse::Pattern;

/// A line of fewer half-widths has gap enough.
const SHORTEST: usize = 24;
/// Springs that are a little too stiff keep the likeness stable wherever S is.
const MARGIN: f64 = 1.1;

/// How the classes lie along a line, in their order.
#[derive(Clone, Copy)]
pub struct Line {
    /// The sum of s_ij (j - i)^2 over the pairs, for each site.
    stiffness: f64,
}

impl Line {
    /// Of `length` sites, where `psi[d - 1]` is the variance at distance d.
    pub fn of_band(psi: &[f64], length: usize) -> Option<Self> {
        let stiffness = (1u32..).map(f64::from).zip(psi).map(|(d, psi)| psi * d * d).sum();
        (length >= SHORTEST * psi.len()).then_some(Self { stiffness })
    }

    /// If the sites are numbered along a line or a ring, and a fair share of the near pairs are coupled.
    pub fn of_graph(pattern: &Pattern, variances: &[f64]) -> Option<Self> {
        let n = pattern.n();
        let farthest = (n / SHORTEST).min(8 * variances.len() / n);
        let mut total = 0.0;
        for i in 0..n {
            for k in pattern.row(i) {
                let apart = (pattern.cols()[k] as usize).abs_diff(i);
                let distance = apart.min(n - apart);
                if distance > farthest {
                    return None;
                }
                total += variances[k] * distance as f64 * distance as f64;
            }
        }
        (total > 0.0).then_some(Self { stiffness: total / n as f64 })
    }
}

/// Nearly the inverse of I - S B, for a diagonal B. It is I + R (R + L - R B R)^-1 R B.
pub struct RoughInverse {
    rungs: Vec<Rung>,
}

/// One class's part in the factors of the tridiagonal matrix.
struct Rung {
    row_sum: f64,
    /// Its size times R B, over its pivot.
    load: f64,
    /// The spring, over its pivot.
    carried: f64,
}

impl RoughInverse {
    /// It is positive definite, whatever B is. `None` if the classes do not lie along a line, or need no help.
    pub fn new(classes: &Classes, b: &[f64]) -> Option<Self> {
        // A folded band has two springs between neighbouring classes.
        let spring = MARGIN * classes.line.filter(|_| !classes.is_tame(b))?.stiffness * classes.sizes[0];
        (0..12).find_map(|stiffenings| Self::with_spring(classes, b, spring * f64::from(1 << (2 * stiffenings))))
    }

    fn with_spring(classes: &Classes, b: &[f64], spring: f64) -> Option<Self> {
        let mut rungs = Vec::with_capacity(b.len());
        // How firmly the classes so far hold the next one.
        let mut hold = spring;
        for (a, ((&size, &row_sum), b)) in classes.sizes.iter().zip(&classes.row_sums).zip(b).enumerate() {
            hold += size * row_sum * (1.0 - row_sum * b);
            let pivot = if classes.is_middle(a) { hold } else { hold + spring };
            if pivot <= 0.0 {
                return None;
            }
            let inverse = 1.0 / pivot;
            rungs.push(Rung { row_sum, load: size * row_sum * b * inverse, carried: spring * inverse });
            hold *= spring * inverse;
        }
        Some(Self { rungs })
    }

    #[inline(never)]
    pub fn apply(&self, x: &[f64], y: &mut [f64]) {
        // It keeps a tail that dies away from numbers that underflow, which are slow.
        const FLOOR: f64 = 1e-200;
        let mut passed = 0.0;
        for ((y, x), rung) in y.iter_mut().zip(x).zip(&self.rungs) {
            passed = (rung.load * x + FLOOR) + rung.carried * passed;
            *y = passed;
        }
        passed = 0.0;
        for ((y, x), rung) in y.iter_mut().zip(x).zip(&self.rungs).rev() {
            passed = *y + rung.carried * passed;
            *y = x + rung.row_sum * passed;
        }
    }
}
