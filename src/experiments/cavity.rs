//! The four mean squares that Lemmas 6, 7 and 8 bound, exactly, in one sample at one u.

use std::ops::Range;

use super::gibbs::Gibbs;
use super::interpolation::Interpolation;
use crate::truth::exact::Want;

/// Averaged over the sites i of `centre`, and over their neighbours j:
/// m_ij^2, (m_i - Tanh of its cavity field)^2, (m_j - m_(i),j)^2 and <(R_12(i) - q_i)^2>.
pub async fn mean_squares(path: &Interpolation<'_>, gibbs: &Gibbs<'_>, centre: Range<usize>) -> [f64; 4] {
    let m = gibbs.solve(Want::Magnetisations).await.m;
    let (mut covariances, mut means) = (vec![Vec::new(); m.len()], [0.0; 4]);
    for i in centre.clone() {
        // Each neighbour, with t s_ij.
        let pairs = path.variances.entries().filter(|&(a, b, _)| a == i || b == i);
        let around: Vec<(usize, f64)> = pairs.map(|(a, b, s)| (a + b - i, path.model.t() * s)).collect();
        let without = gibbs.without(&|site| site == i).await;
        let (mut field, mut overlap, mut squared_overlap, mut sums) = (gibbs.fields[i], 0.0, 0.0, [0.0; 4]);
        for &(j, weight) in &around {
            if covariances[j].is_empty() {
                covariances[j] = gibbs.covariances(j, &m).await;
            }
            sums[0] += square(covariances[j][i]) / around.len() as f64;
            sums[2] += square(m[j] - without[j]) / around.len() as f64;
            field += gibbs.couplings[gibbs.plan.slot(i, j)] * without[j];
            // Two replicas are independent, so <s_j^1 s_j^2 s_l^1 s_l^2> = <s_j s_l>^2.
            overlap += weight * m[j] * m[j];
            squared_overlap +=
                weight * around.iter().map(|&(l, other)| other * square(covariances[j][l] + m[j] * m[l])).sum::<f64>();
        }
        sums[1] = square(m[i] - libm::tanh(field));
        sums[3] = squared_overlap - 2.0 * path.q[i] * overlap + square(path.q[i]);
        (0..4).for_each(|k| means[k] += sums[k] / centre.len() as f64);
    }
    means
}

fn square(value: f64) -> f64 {
    value * value
}
