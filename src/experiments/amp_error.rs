//! Theorem 5's error, the mean over sites of (m_i - Tanh x_i^l)^2, for AMP or a rival.

use std::ops::Range;

use crate::Result;
use crate::algorithms::estimator::{Iteration, Method, estimate};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::{largest, sum};
use crate::truth::exact::Plan;

/// The error against `truth` at l = 0, 1, ..., and the last estimate.
pub async fn errors(
    model: &Model,
    table: &MeanTable,
    disorder: Disorder,
    iteration: Iteration,
    truth: &[f64],
) -> Result<(Vec<f64>, Vec<f64>)> {
    let error = |m: &[f64]| mean_square(m, truth);
    let mut errors = vec![error(&vec![libm::tanh(model.h()); model.n()])];
    let last = estimate(model, table, disorder, iteration, &|_| (), Some(&mut |m| errors.push(error(m)))).await?;
    Ok((errors, last.m))
}

/// Against exact magnetisations, tells `keep` of each sample: every method's error after its last step, and
/// the largest squared error of the first method at any site.
pub async fn final_errors(
    model: &Model,
    methods: &[Method],
    iterations: usize,
    seed: u32,
    samples: Range<u32>,
    keep: &mut dyn FnMut(&[f64], f64),
) -> Result<()> {
    let (plan, table) = (Plan::new(model.profile()).await?, MeanTable::new(model.h()));
    for disorder in samples.map(|sample| Disorder::new(seed, sample)) {
        let (truth, mut means, mut worst) = (plan.sample(model, disorder, None, &|_| ()).await?.m, Vec::new(), None);
        for &method in methods {
            let m = estimate(model, &table, disorder, Iteration::of(method, iterations), &|_| (), None).await?.m;
            means.push(mean_square(&m, &truth));
            worst.get_or_insert_with(|| largest(m.iter().zip(&truth).map(|(m, truth)| (m - truth) * (m - truth))));
        }
        keep(&means, worst.unwrap_or_default());
    }
    Ok(())
}

fn mean_square(m: &[f64], truth: &[f64]) -> f64 {
    sum(m.len(), |i| (m[i] - truth[i]) * (m[i] - truth[i])) / m.len() as f64
}
