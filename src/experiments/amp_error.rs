//! Theorem 5's error, the mean over sites of (m_i - Tanh x_i^l)^2, for AMP or a rival.

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::sum;
use crate::theory::estimator::{Iteration, estimate};

/// The error against `truth` at l = 0, 1, ..., and the last estimate.
pub async fn errors(
    model: &Model,
    table: &MeanTable,
    disorder: Disorder,
    iteration: Iteration,
    truth: &[f64],
) -> Result<(Vec<f64>, Vec<f64>)> {
    let error = |m: &[f64]| sum(m.len(), |i| (m[i] - truth[i]) * (m[i] - truth[i])) / m.len() as f64;
    let mut errors = vec![error(&vec![libm::tanh(model.h()); model.n()])];
    let last = estimate(model, table, disorder, iteration, &|_| (), Some(&mut |m| errors.push(error(m)))).await?;
    Ok((errors, last.m))
}
