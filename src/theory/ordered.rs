//! The fixed point of a model with a signal: q = t S Q and pull = mean S M together. It is not in the paper.
//!
//! Plain iteration crawls near every transition, and Newton's method alone may land on a solution that iteration
//! runs away from. So the solver takes implicit steps along the iteration's own flow. They lengthen into Newton's
//! steps as the residual falls, and shorten whenever one would run against the flow.

use super::fixed_point::FixedPoint;
use super::mean_field::MeanField;
use super::stability::{FEW_CLASSES, TOLERANCE};
use crate::error::{Result, refuse};
use crate::model::Model;
use crate::model::classes::Classes;
use crate::model::line::RoughInverse;
use crate::numeric::gaussian::Means;
use crate::numeric::krylov;
use crate::numeric::lanczos::Operator;
use crate::numeric::sums::{dot, largest};

const MOST_STEPS: usize = 600;
/// A step this short ends the search, once it is Newton's.
const LAST_STEP: f64 = 1e-11;
/// Pulls further apart than this belong to different solutions.
const DISTINCT: f64 = 1e-4;

/// Of the solutions that a few starts lead to, the one of largest F.
pub async fn best(model: &Model, depth: usize) -> Result<FixedPoint<'_>> {
    if model.has_no_field()
        && let Some(point) = without_order(model, depth).await?
    {
        return Ok(point);
    }
    let mut found = Vec::new();
    for &start in starts(model) {
        let sites = MeanField::with_signal(model, depth).await?;
        let spread = sites.classes.row_sums.iter().map(|sum| start * sum).collect();
        let Some(point) = settle(sites, spread, MOST_STEPS).await else {
            let mean = model.signal().mean;
            refuse!(
                "mean",
                "is {mean}, where the fixed point did not settle in {MOST_STEPS} steps; change it slightly"
            );
        };
        found.push(point);
    }
    if !matches!(&found[..], [one, other] if are_distinct(one, other)) {
        return Ok(found.swap_remove(0));
    }
    if !model.signal().planted {
        found.extend(following_fields(MeanField::with_signal(model, depth).await?).await);
    }
    let mut best: Option<(f64, FixedPoint)> = None;
    for point in found {
        let free_energy = point.free_energy().await;
        if best.as_ref().is_none_or(|(top, _)| free_energy > top + 1e-13) {
            best = Some((free_energy, point));
        }
    }
    Ok(FixedPoint { has_rivals: true, ..best.expect("there is a start").1 })
}

fn are_distinct(one: &FixedPoint, other: &FixedPoint) -> bool {
    let pulls = one.sites.fields.pulls().iter().zip(other.sites.fields.pulls());
    largest(pulls.map(|(a, b)| (a - b).abs())) > DISTINCT
}

/// Starts each site along the sum of its neighbours' fields, so that loosely tied parts can point different ways. The
/// walls between them may creep for long, so a large model gets few steps.
async fn following_fields(mut sites: MeanField<'_>) -> Option<FixedPoint<'_>> {
    let count = sites.classes.count();
    let fields: Vec<f64> = (0..count).map(|class| sites.fields.h(class)).collect();
    let mut spread = vec![0.0; count];
    sites.classes.multiply(1.0, &fields, &mut spread);
    let signs: Vec<f64> = spread.iter().map(|field| field.signum()).collect();
    sites.classes.multiply(1.0, &signs, &mut spread);
    settle(sites, spread, (1_000_000 / count).clamp(10, MOST_STEPS)).await
}

/// The values of M to start from. Where all fields pull one way, so does the best solution.
fn starts(model: &Model) -> &'static [f64] {
    let signal = model.signal();
    let sites = if model.fields().even().is_some() { 1 } else { model.n() };
    let fields = || (0..sites).map(|site| model.fields().at(site));
    let has = |sign: f64| {
        fields().any(|h| sign * (signal.hint + h) > 0.0 || (signal.planted && sign * (signal.hint - h) > 0.0))
    };
    let is_weak = signal.mean * model.profile().assumptions().row_sum < 0.5;
    match (has(1.0), has(-1.0)) {
        (_, false) => &[1.0],
        (false, true) => &[-1.0],
        _ if is_weak => &[0.0],
        // The pattern and its opposite differ only by the hint.
        _ if signal.planted => &[1.0, 0.0],
        _ => &[1.0, -1.0],
    }
}

/// Without any field, M = 0 is a solution. It is the right one until a small M grows under iteration, and that
/// test stays sharp at the transition, where the residual is lost in rounding.
async fn without_order(model: &Model, depth: usize) -> Result<Option<FixedPoint<'_>>> {
    let mut point = FixedPoint::on(MeanField::of(model, depth).await?).await?;
    let mean = model.signal().mean;
    let finest = if point.q.len() <= FEW_CLASSES { 1e-14 } else { TOLERANCE };
    for tolerance in [0.02, TOLERANCE, finest] {
        let growth = point.gain(model.profile(), &|means| mean * (1.0 - means.g), tolerance).await;
        if growth > 1.0 + 1e-14 {
            return Ok(None);
        }
        if growth + tolerance <= 1.0 + 2e-14 {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

/// (1 + brake) I less the slope of one iteration, on the pulls followed by the variances.
struct Implicit<'a, 'b> {
    classes: &'b mut Classes<'a>,
    means: &'b [Means],
    mean: f64,
    t: f64,
    brake: f64,
    changes: Vec<f64>,
    /// Along a line, for the pulls alone and for the variances alone. The product applies them first.
    inverses: [Option<RoughInverse>; 2],
}

impl Implicit<'_, '_> {
    async fn solve(&mut self, brake: f64, residual: &[f64], accuracy: f64) -> Option<Vec<f64>> {
        self.brake = brake;
        let inverse = |slope: &dyn Fn(&Means) -> f64| {
            let slopes: Vec<f64> = self.means.iter().map(|means| slope(means).max(0.0) / (1.0 + brake)).collect();
            RoughInverse::new(self.classes, &slopes)
        };
        if self.classes.line.is_some() {
            self.inverses = [inverse(&|means| self.mean * (1.0 - means.g)), inverse(&|means| self.t * means.slope)];
        }
        krylov::solve(self, residual, accuracy, 300).await.map(|solution| self.preconditioned(&solution))
    }

    fn preconditioned(&self, x: &[f64]) -> Vec<f64> {
        let mut y = x.to_vec();
        let halves = x.chunks(self.means.len()).zip(y.chunks_mut(self.means.len()));
        for (inverse, (x, y)) in self.inverses.iter().zip(halves) {
            inverse.iter().for_each(|inverse| inverse.apply(x, y));
        }
        y
    }
}

impl Operator for Implicit<'_, '_> {
    fn multiply(&mut self, x: &[f64], image: &mut [f64]) {
        let step = self.preconditioned(x);
        let (pulls, q) = step.split_at(self.means.len());
        let (pulls_image, q_image) = image.split_at_mut(self.means.len());
        for (a, means) in self.means.iter().enumerate() {
            self.changes[a] = (1.0 - means.g) * pulls[a] - means.bend * q[a];
        }
        self.classes.multiply(self.mean, &self.changes, pulls_image);
        for (a, means) in self.means.iter().enumerate() {
            self.changes[a] = 2.0 * means.bend * pulls[a] + means.slope * q[a];
        }
        self.classes.multiply(self.t, &self.changes, q_image);
        image.iter_mut().zip(step).for_each(|(image, step)| *image = (1.0 + self.brake) * step - *image);
    }

    fn cost(&self) -> usize {
        2 * self.classes.cost + 6 * self.means.len()
    }
}

/// Follows the iteration from S M = `spread` and Q = 1.
async fn settle(mut sites: MeanField<'_>, spread: Vec<f64>, most_steps: usize) -> Option<FixedPoint<'_>> {
    let t = sites.t;
    let count = sites.classes.count();
    let MeanField { classes, fields, .. } = &mut sites;
    let (mean, pulls) = fields.pulls_mut().expect("the model has a signal");
    *pulls = spread.iter().map(|spread| mean * spread).collect();
    let mut q: Vec<f64> = classes.row_sums.iter().map(|sum| t * sum).collect();
    let scale = (t.max(mean) * largest(classes.row_sums.iter().copied())).max(1.0);
    let mut means = Vec::with_capacity(count);
    let mut residual = vec![0.0; 2 * count];
    // How much more than the residual holds a step back.
    let mut caution = 1.0f64;
    let mut last_error = f64::INFINITY;
    for _ in 0..most_steps {
        means.clear();
        fields.visit_means(&q, |_, own| means.push(own)).await;
        let (of_pulls, of_q) = residual.split_at_mut(count);
        classes.multiply(mean, &means.iter().map(|own| own.spin).collect::<Vec<f64>>(), of_pulls);
        classes.multiply(t, &means.iter().map(|own| own.g).collect::<Vec<f64>>(), of_q);
        residual.iter_mut().zip(fields.pulls().iter().chain(&q)).for_each(|(image, now)| *image -= now);
        let error = largest(residual.iter().map(|r| r.abs())) / scale;
        // Rounding keeps the residual from falling further.
        if error == 0.0 || (error < 1e-14 && error >= last_error) {
            return Some(FixedPoint { sites, q, has_rivals: false });
        }
        last_error = error;

        let mut matrix =
            Implicit { classes, means: &means, mean, t, brake: 0.0, changes: vec![0.0; count], inverses: [None, None] };
        let step = loop {
            let accuracy = error.sqrt().clamp(1e-4, 0.05);
            match matrix.solve(caution * error, &residual, accuracy).await {
                Some(step) if dot([&step, &residual]) > 0.0 => break step,
                _ if matrix.brake > 100.0 * scale => break residual.clone(),
                _ => caution *= 8.0,
            }
        };
        let is_newton = matrix.brake < 1e-8;
        caution = (caution / 4.0).max(0.25);

        let (_, pulls) = fields.pulls_mut().expect("the model has a signal");
        for (a, &sum) in classes.row_sums.iter().enumerate() {
            // A step that overshoots 0 would fall towards the opposite solution, so only the iteration may cross it.
            let crosses = pulls[a] * (pulls[a] + step[a]) < 0.0 && pulls[a] * (pulls[a] + residual[a]) > 0.0;
            pulls[a] = if crosses { pulls[a] / 16.0 } else { (pulls[a] + step[a]).clamp(-mean * sum, mean * sum) };
            q[a] = (q[a] + step[count + a]).max(q[a] / 100.0).min(t * sum);
        }
        if is_newton && largest(step.iter().map(|step| step.abs())) <= LAST_STEP * scale {
            return Some(FixedPoint { sites, q, has_rivals: false });
        }
    }
    None
}
