//! The solution of q = t S g(q) (Lemma 1, equation 2).
//!
//! Lemma 1's own iteration crawls near the transition, and from 0 it stops at the wrong root when
//! h is tiny. Newton's method from above finds the largest root in a few steps.

use crate::error::{Result, refuse};
use crate::model::classes::{Arrangement, Classes};
use crate::model::profile::Profile;

use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::{at_least, at_most, dot, largest};

/// The residual, in units of [`scale`], at which q is accepted.
const TOLERANCE: f64 = 2e-12;
const MOST_STEPS: usize = 400;
/// Half-widths from the ends of an open band before its sites merge, at the first attempt.
const DEPTH: usize = 16;

/// q at one (t, h), with one value for each class of sites.
pub struct FixedPoint<'a> {
    pub classes: Classes<'a>,
    pub table: &'a MeanTable,
    pub t: f64,
    pub q: Vec<f64>,
}

impl<'a> FixedPoint<'a> {
    pub async fn find(profile: &'a Profile, t: f64, table: &'a MeanTable) -> Result<Self> {
        let mut depth = DEPTH;
        loop {
            let point = Self::on(profile.classes(depth), t, table).await?;
            if point.middle_is_flat() {
                return Ok(point);
            }
            depth *= 2;
        }
    }

    pub async fn on(mut classes: Classes<'a>, t: f64, table: &'a MeanTable) -> Result<Self> {
        // No g(q_i) exceeds what it would be if every row had the largest sum. As g falls at most
        // once and then rises, its largest value up to that point is at one end.
        let strongest = t * largest(classes.row_sums.iter().copied());
        let top = if table.h() == 0.0 && strongest <= 1.0 {
            0.0
        } else {
            newton(&mut Classes::stochastic(1), strongest, table, 1.0).await?[0]
        };
        let q = newton(&mut classes, t, table, table.g(0.0).max(table.g(top))).await?;
        Ok(Self { classes, table, t, q })
    }

    /// Tells apart the sites of an open band to at least `depth` half-widths from its ends.
    pub fn deepen(&mut self, profile: &'a Profile, depth: usize) {
        if self.classes.arrangement == Arrangement::Mirrored {
            let deeper = profile.classes(depth);
            if deeper.count() > self.q.len() {
                self.q.resize(deeper.count(), self.q[self.q.len() - 1]);
                self.classes = deeper;
            }
        }
    }

    /// Whether merging the middle of an open band changed nothing: q has levelled off before it.
    fn middle_is_flat(&self) -> bool {
        let last = self.q.len() - 1;
        self.classes.arrangement != Arrangement::Mirrored
            || self.classes.sizes[last] <= 2.0
            || (self.q[last * 3 / 4] - self.q[last]).abs() <= (1e-3 * self.q[last]).min(2e-11)
    }
}

/// What an error in q_i is measured against. It is relative for small q, because at the transition
/// the residual is only about 2 q^2, and nearly absolute for large q.
fn scale(q: f64) -> f64 {
    at_most(q + 1e-12, 1.0 + q / 64.0)
}

/// Starts from q = t S 1 `g_bound`, where `g_bound` is at least every g(q_i) at the root.
async fn newton(classes: &mut Classes<'_>, t: f64, table: &MeanTable, g_bound: f64) -> Result<Vec<f64>> {
    let count = classes.count();
    let mut q: Vec<f64> = classes.row_sums.iter().map(|sum| t * sum * g_bound).collect();
    let (mut g, mut residual) = (vec![0.0; count], vec![0.0; count]);
    let (mut last_error, mut last_move) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..MOST_STEPS {
        g.iter_mut().zip(&q).for_each(|(g, &q)| *g = table.g(q));
        classes.multiply(t, &g, &mut residual);
        residual.iter_mut().zip(&q).for_each(|(image, q)| *image -= q);
        yield_if_due(classes.cost + 20 * count).await;
        let error = largest(residual.iter().zip(&q).map(|(r, &q)| r.abs() / scale(q)));
        // Rounding in a very long row can keep the residual just above the tolerance.
        let is_stalled = error >= last_error && last_move <= 100.0 * TOLERANCE;
        if error <= TOLERANCE || is_stalled {
            return Ok(q);
        }

        // Solving more exactly than Newton's own quadratic error would be wasted.
        let target = (error * (0.05 * error).clamp(1e-6, 0.02)).max(TOLERANCE / 2.0);
        let is_small = |a: usize, change: f64| change * (q[a] + 1e-12) <= t * target * (g[a] + 1e-14) * scale(q[a]);
        let slopes: Vec<f64> = q.iter().map(|&q| at_least(t * table.slope(q), 0.0)).collect();
        let step = newton_step(classes, &slopes, &residual, is_small).await;
        last_error = error;
        last_move = largest(step.iter().zip(&q).map(|(step, &q)| step.abs() / scale(q)));
        for ((q, step), sum) in q.iter_mut().zip(step).zip(&classes.row_sums) {
            *q = at_most(at_least(*q + step, *q / 100.0), t * sum);
        }
    }
    refuse!("t", "is {t}, where the fixed point did not settle in {MOST_STEPS} steps; change t or h slightly");
}

/// Solves (I - S B) step = residual, where B = t g' wherever that is positive, by conjugate gradients: the
/// matrix is symmetric once each class is weighted by its size and by B. They stop when `is_small` holds at
/// every class for the change in t g that the remaining error would make.
async fn newton_step(
    classes: &mut Classes<'_>,
    slopes: &[f64],
    residual: &[f64],
    is_small: impl Fn(usize, f64) -> bool,
) -> Vec<f64> {
    let count = classes.count();
    let (mut step, mut rest, mut direction) = (residual.to_vec(), residual.to_vec(), residual.to_vec());
    let (mut pushed, mut image): (Vec<f64>, _) =
        (residual.iter().zip(slopes).map(|(r, b)| r * b).collect(), vec![0.0; count]);
    // Far from the transition, rounding in a product is not amplified, and the next residual mends it.
    let is_tame = largest(slopes.iter().zip(&classes.row_sums).map(|(b, sum)| b * sum)) < 0.9;
    let mut norm = dot([&classes.sizes, &pushed, residual]);
    for _ in 0..4 * count + 20 {
        if (0..count).all(|a| is_small(a, slopes[a] * rest[a].abs())) {
            break;
        }
        classes.rough_product.as_mut().filter(|_| is_tame).unwrap_or(&mut classes.product)(&pushed, &mut image);
        image.iter_mut().zip(&direction).for_each(|(image, direction)| *image = direction - *image);
        let curvature = dot([&classes.sizes, &pushed, &image]);
        if curvature <= 0.0 {
            break;
        }
        let length = norm / curvature;
        // `step` is the iterate plus what is left of the residual, which is a little better than the iterate.
        step.iter_mut()
            .zip(direction.iter().zip(&image))
            .for_each(|(step, (direction, image))| *step += length * (direction - image));
        rest.iter_mut().zip(&image).for_each(|(rest, image)| *rest -= length * image);
        let last_norm = std::mem::replace(&mut norm, dot([&classes.sizes, slopes, &rest, &rest]));
        let kept = norm / last_norm;
        for ((direction, pushed), (rest, b)) in direction.iter_mut().zip(&mut pushed).zip(rest.iter().zip(slopes)) {
            *direction = rest + kept * *direction;
            *pushed = *direction * b;
        }
        yield_if_due(classes.cost + 5 * count).await;
    }
    step
}
