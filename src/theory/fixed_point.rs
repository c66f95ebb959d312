//! The solution of q = t S g(q) (Lemma 1, equation 2).
//!
//! Lemma 1's own iteration crawls near the transition, and from 0 it stops at the wrong root when
//! h is tiny. Newton's method from above finds the largest root in a few steps.

use super::mean_field::MeanField;
use super::ordered;
use super::response::respond;
use crate::error::{Result, refuse};
use crate::model::Model;
use crate::model::classes::Arrangement;
use crate::model::profile::Profile;
use crate::numeric::gaussian::Means;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::{at_least, at_most, largest};

/// The relative residual at which q is accepted.
const TOLERANCE: f64 = 2e-12;
const ROUGH_TOLERANCE: f64 = 1e-6;
const MOST_STEPS: usize = 400;
/// Half-widths from the ends of an open band before its sites merge, at the first attempt.
const DEPTH: usize = 16;

/// q for one model, with one value for each class of sites.
pub struct FixedPoint<'a> {
    pub sites: MeanField<'a>,
    pub q: Vec<f64>,
    /// With a mean, there can be several solutions. This is then the one of largest F among those found.
    pub has_rivals: bool,
}

impl<'a> FixedPoint<'a> {
    pub async fn find(model: &'a Model) -> Result<Self> {
        let mut depth = DEPTH;
        loop {
            let point = match model.signal().is_felt() {
                true => Box::pin(ordered::best(model, depth)).await?,
                false => Self::on(MeanField::of(model, depth).await?).await?,
            };
            if point.middle_is_flat() {
                return Ok(point);
            }
            depth *= 2;
        }
    }

    /// [`Self::find`], but only to about six digits where every site has its own q, which takes half the time.
    pub async fn find_roughly(model: &'a Model) -> Result<Self> {
        let has_few_classes = model.profile().size().has_alike_sites && model.fields().even().is_some();
        match has_few_classes || model.signal().is_felt() {
            true => Self::find(model).await,
            false => Self::within(MeanField::of(model, DEPTH).await?, ROUGH_TOLERANCE).await,
        }
    }

    /// Corollary 3: the fixed point of any profile whose rows sum to 1, where q = t g(q). Its free
    /// energy is also Corollary 4's limit for a long open band.
    pub async fn doubly_stochastic(t: f64, h: f64) -> Result<Self> {
        Self::on(MeanField::doubly_stochastic(t, h)).await
    }

    pub async fn on(sites: MeanField<'a>) -> Result<Self> {
        Self::within(sites, TOLERANCE).await
    }

    async fn within(mut sites: MeanField<'a>, tolerance: f64) -> Result<Self> {
        let g_bound = bound_on_g(&sites).await?;
        let q = newton(&mut sites, g_bound, tolerance).await?;
        Ok(Self { sites, q, has_rivals: false })
    }

    /// One of the Gaussian means, for every class.
    pub async fn by_class(&self, choose: impl Fn(Means) -> f64) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.q.len());
        self.sites.fields.visit_means(&self.q, |_, means| values.push(choose(means))).await;
        values
    }

    /// Tells apart the sites of an open band to at least `depth` half-widths from its ends.
    pub fn deepen(&mut self, profile: &'a Profile, depth: usize) {
        if self.sites.classes.arrangement == Arrangement::Mirrored {
            let deeper = profile.classes(depth);
            if deeper.count() > self.q.len() {
                self.q.resize(deeper.count(), self.q[self.q.len() - 1]);
                if let Some((_, pulls)) = self.sites.fields.pulls_mut() {
                    pulls.resize(deeper.count(), pulls[pulls.len() - 1]);
                }
                self.sites.classes = deeper;
            }
        }
    }

    /// Whether merging the middle of an open band changed nothing: q has levelled off before it.
    fn middle_is_flat(&self) -> bool {
        let last = self.q.len() - 1;
        let is_flat = |values: &[f64]| {
            values.is_empty() || (values[last * 3 / 4] - values[last]).abs() <= (1e-3 * values[last].abs()).min(2e-11)
        };
        self.sites.classes.arrangement != Arrangement::Mirrored
            || self.sites.classes.sizes[last] <= 2.0
            || (is_flat(&self.q) && is_flat(self.sites.fields.pulls()))
    }
}

/// A number that no g(q_i) exceeds at the root.
async fn bound_on_g(sites: &MeanField<'_>) -> Result<f64> {
    let Some(h) = sites.fields.even() else { return Ok(1.0) };
    // No q_i exceeds what it would be if every row had the largest sum. As g falls at most once
    // and then rises, its largest value up to that point is at one end.
    let strongest = sites.t * largest(sites.classes.row_sums.iter().copied());
    if h == 0.0 && strongest <= 1.0 {
        return Ok(0.0);
    }
    let top = newton(&mut MeanField::doubly_stochastic(strongest, h), 1.0, TOLERANCE).await?[0];
    Ok(sites.fields.means(0, 0.0).g.max(sites.fields.means(0, top).g))
}

/// Starts from q = t S 1 `g_bound`.
async fn newton(sites: &mut MeanField<'_>, g_bound: f64, tolerance: f64) -> Result<Vec<f64>> {
    let MeanField { classes, t, fields } = sites;
    let t = *t;
    let mut q: Vec<f64> = classes.row_sums.iter().map(|sum| t * sum * g_bound).collect();
    let mut g = vec![0.0; q.len()];
    let mut slopes = vec![0.0; q.len()];
    let mut residual = vec![0.0; q.len()];
    let mut last_error = f64::INFINITY;
    let mut last_move = f64::INFINITY;
    for _ in 0..MOST_STEPS {
        let keep = |a: usize, means: Means| {
            g[a] = means.g;
            slopes[a] = at_least(t * means.slope, 0.0);
        };
        fields.visit_means(&q, keep).await;
        classes.multiply(t, &g, &mut residual);
        residual.iter_mut().zip(&q).for_each(|(image, q)| *image -= q);
        yield_if_due(classes.cost).await;

        // An error in q_i counts relative to q_i while that is small, because at the transition the residual
        // is only about 2 q^2, and nearly absolutely once it is large.
        let floor = 1e-12 + if classes.spreads_rounding { 1e-2 * largest(q.iter().copied()) } else { 0.0 };
        let scale = |q: f64| at_most(q + floor, 1.0 + at_least(q, floor) / 64.0);
        let error = largest(residual.iter().zip(&q).map(|(r, &q)| r.abs() / scale(q)));
        // Rounding in a very long row can keep the residual just above the tolerance.
        let is_stalled = error >= last_error && last_move <= 100.0 * TOLERANCE;
        if error <= tolerance || is_stalled {
            return Ok(q);
        }

        // Solving more exactly than Newton's own quadratic error would be wasted.
        let target = (error * (0.05 * error).clamp(1e-6, 0.02)).max(tolerance / 2.0);
        let is_small =
            |a: usize, change: f64| change * (q[a] + floor) <= t * target * (g[a] + floor / 100.0) * scale(q[a]);
        let step = respond(classes, &slopes, &residual, is_small).await;
        last_error = error;
        last_move = largest(step.iter().zip(&q).map(|(step, &q)| step.abs() / scale(q)));
        for ((q, step), sum) in q.iter_mut().zip(step).zip(&classes.row_sums) {
            *q = at_most(at_least(*q + step, *q / 100.0), t * sum);
        }
    }
    refuse!("t", "is {t}, where the fixed point did not settle in {MOST_STEPS} steps; change t or h slightly");
}
