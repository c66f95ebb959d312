//! A heuristic for F - F_n at finite K, from Gaussian fluctuations of the replicas. It is not in
//! the paper and is not proved. It assumes row sums near 1.
//!
//! With a = E sech^2, b = E sech^4 and c = 3b - 2a at Corollary 3's q, and mu the eigenvalues of t S,
//! F_n - F is the mean of (3/4) log(1 - mu b) - (1/2) log(1 - mu c) + (a^2 - c) mu / (4 (1 - mu c)).

use super::fixed_point::FixedPoint;
use crate::Result;
use crate::model::matrix::Matrix;
use crate::numeric::gaussian::Means;

/// `None` past the stability threshold, where the logarithm does not exist.
pub async fn predicted_gap(variances: &Matrix, t: f64, h: f64) -> Result<Option<f64>> {
    let means = Means::at(FixedPoint::doubly_stochastic(t, h).await?.q[0], h);
    let a = 1.0 - means.g;
    let b = means.sech4;
    let c = 3.0 * b - 2.0 * a;
    let mean_log = |factor: f64| mean_log_determinant(variances, factor * t);
    let gap = || {
        // The mean of mu / (1 - mu c) is minus the derivative of that of log(1 - mu c).
        let resolvent = (mean_log(c - 1e-5)? - mean_log(c + 1e-5)?) / 2e-5;
        Some(-(0.75 * mean_log(b)? - 0.5 * mean_log(c)? + (a * a - c) * resolvent / 4.0))
    };
    Ok(gap())
}

/// (1/n) log det(I - factor S) by elimination within S's band, if that matrix is positive definite.
fn mean_log_determinant(variances: &Matrix, factor: f64) -> Option<f64> {
    let (n, width) = (variances.n, variances.entries().map(|(i, j, _)| j - i).max().unwrap_or(0));
    // Row i from its diagonal onwards.
    let mut rows = vec![[vec![1.0], vec![0.0; width]].concat(); n];
    variances.entries().for_each(|(i, j, s)| rows[i][j - i] = -factor * s);
    let mut total = 0.0;
    for i in 0..n {
        let (row, later) = rows[i..].split_first_mut()?;
        if row[0] <= 0.0 {
            return None;
        }
        total += libm::log(row[0]);
        for (d, other) in (1..=width).zip(later) {
            other.iter_mut().zip(&row[d..]).for_each(|(entry, above)| *entry -= row[d] / row[0] * above);
        }
    }
    Some(total / n as f64)
}
