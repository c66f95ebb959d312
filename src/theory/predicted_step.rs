//! The squared step of AMP that state evolution predicts, which is not in the paper:
//! d^1 = q^1 and d^(l+1) = t S E (Tanh X^l - Tanh X^(l-1))^2, where X^l and X^(l-1) are jointly
//! Gaussian with variances q^l and q^(l-1), and E (X^l - X^(l-1))^2 = d^l.
//!
//! It is drawn on a log scale and samples follow it only roughly, so it is computed to about 1%.

use rustc_hash::FxHashMap;
use wide::f32x8;

use super::mean_field::MeanField;
use super::state_evolution::StateEvolution;
use crate::numeric::kernels::elementary::{exp, total};
use crate::numeric::pace::yield_if_due;

/// Standard deviations that each quadrature covers.
const REACH: f64 = 4.8;

#[derive(Default)]
pub struct PredictedStep {
    /// d^l, by class.
    d: Vec<f64>,
    /// Classes whose fields and three variances agree to about 1% share one quadrature.
    gains: FxHashMap<[u64; 4], f64>,
}

impl PredictedStep {
    /// Call once at each l = 1, 2, ... Returns the mean of d^l over sites, and prepares d^(l+1).
    pub async fn advance(&mut self, evolution: &mut StateEvolution<'_>) -> f64 {
        if self.d.is_empty() {
            self.d = evolution.q.clone();
        }
        let MeanField { classes, t, fields } = &mut evolution.sites;
        let mean = classes.mean(|a| self.d[a]);
        let mut changes = Vec::with_capacity(self.d.len());
        for (a, &d) in self.d.iter().enumerate() {
            let q = evolution.q[a];
            let previous = evolution.previous[a];
            let h = fields.h(a).abs();
            // Below this the gain no longer depends on d.
            let resolved = d.max(1e-4);
            let key = [q, previous, resolved, h].map(|x| (x + 0.05).to_bits() >> 46);
            let known = self.gains.len();
            let gain = *self.gains.entry(key).or_insert_with(|| squared_change(q, previous, resolved, h) / resolved);
            changes.push(gain * d.max(0.0));
            if self.gains.len() > known {
                yield_if_due(2000).await;
            }
        }
        classes.multiply(*t, &changes, &mut self.d);
        yield_if_due(classes.cost + 20 * changes.len()).await;
        mean
    }
}

/// E (Tanh X - Tanh Y)^2 for variances `of_x`, `of_y` and `of_gap` of X, Y and their gap X - Y.
/// The outer sum runs over the gap, the inner one over the midpoint given the gap.
pub fn squared_change(of_x: f64, of_y: f64, of_gap: f64, h: f64) -> f64 {
    let (deviation, covariance) = (of_gap.sqrt(), (of_x - of_y) / 2.0);
    let spread = ((of_x + of_y) / 2.0 - of_gap / 4.0 - covariance * covariance / of_gap).max(1e-8).sqrt();
    let step = (0.6 / deviation).clamp(0.075, 1.2);
    let half = (REACH / step).ceil() as i32;
    let at_node = |xi: f64| {
        libm::exp(-xi * xi / 2.0) * over_midpoint(deviation * xi.abs(), h + covariance / deviation * xi, spread)
    };
    (-half..half).map(|k| at_node((f64::from(k) + 0.5) * step)).sum::<f64>() * step / std::f64::consts::TAU
}

/// sqrt(2 pi) E (tanh(M + gap/2) - tanh(M - gap/2))^2 for M ~ N(centre, spread^2), in a form free of cancellation.
fn over_midpoint(gap: f64, centre: f64, spread: f64) -> f64 {
    let window = gap / 2.0 + 6.0;
    let (low, high) = ((-window - centre) / spread, (window - centre) / spread);
    // Far outside the window the change is negligible, unless that is all there is: then it
    // comes from the Gaussian's tail.
    let (low, high) =
        if spread < 1.0 { (-REACH - 3.0 * spread, REACH + 3.0 * spread) } else { (low.max(-REACH), high.min(REACH)) };
    if low >= high {
        return 0.0;
    }
    let vectors = ((high - low) / (0.6 / spread).min(1.2) / 8.0).ceil().min(16.0);
    let step = (high - low) / (8.0 * vectors);
    let lost = -libm::expm1(-2.0 * gap);
    let lanes = f32x8::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
    let mut sum = f32x8::ZERO;
    for vector in 0..vectors as u32 {
        let xi = (lanes + 8.0 * vector as f32) * step as f32 + low as f32;
        let twice = (xi * spread as f32 + centre as f32) * 2.0;
        let denominator = exp(twice - gap as f32) + exp(-twice - gap as f32) + (2.0 - lost) as f32;
        sum += exp(xi * xi * -0.5) / denominator / denominator;
    }
    4.0 * lost * lost * total(sum) * step
}
