//! Two runs of AMP on one sample, from nearby starts.
//!
//! Both start from Gaussian fields of the fixed point's variance q, so state evolution is at rest from the first step.
//! While the runs are close, each step then multiplies their squared distance by the stability number.

use super::amp::Amp;
use super::recursion::Onsager;
use crate::Result;
use crate::model::Sample;
use crate::numeric::random::Key;
use crate::numeric::sums::sum;
use crate::theory::fixed_point::FixedPoint;

/// The standard deviation of the difference between the two starting fields.
const NUDGE: f64 = 3e-3;

/// The mean over sites of the squared difference between the two fields, after each step. `start` names the start.
pub async fn squared_distances(sample: Sample<'_>, start: Key, iterations: usize) -> Result<Vec<f64>> {
    let n = sample.n();
    let normals = start.normals(2 * n);
    let mut runs = Vec::new();
    for nudge in [0.0, NUDGE] {
        let point = FixedPoint::find(sample.model).await?;
        let q = point.sites.classes.at_sites(&point.q);
        let fields: Vec<f64> = (0..n).map(|i| q[i].abs().sqrt() * normals[i] + nudge * normals[n + i]).collect();
        let mut run = Amp::new(sample, Onsager::Expected, 0.0, iterations).await?.recursion;
        run.start_from(point, &fields);
        runs.push(run);
    }
    let mut distances = Vec::new();
    for _ in 0..iterations {
        for run in &mut runs {
            run.advance().await;
        }
        let difference = |i: usize| f64::from(runs[0].x[i] - runs[1].x[i]);
        distances.push(sum(n, |i| difference(i) * difference(i)) / n as f64);
    }
    Ok(distances)
}
