//! Whether an iteration has come to rest, is on its way there, or is getting nowhere.
//!
//! It is judged on the last two thirds of the run, in two ways. The mean squared step, which is what a plot
//! shows, tells of the whole. But at finite K a small patch can lock into a two-cycle while the rest settles,
//! even in the proven regime, so each site is watched too.

use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::numeric::kernels::{padded, vectors, vectors_mut};
use crate::numeric::sums::sum;
use crate::record::words;

/// A site is at rest when its last steps, relative to the size of the fields, are below this.
pub const AT_REST: f32 = 1e-4;
/// Steps up to this size can be rounding alone.
const ROUNDING: f32 = 1e-5;
/// With fewer full steps in a third of the run, a trend cannot be told from chance.
const SHORTEST_THIRD: f64 = 4.0;

words! {
    pub enum Status {
        /// Every site is at rest.
        Settled = "settled",
        /// Some sites move, but their steps are shrinking or lead one way, or the run is too short to tell.
        Running = "running",
        /// Some sites go to and fro, and their steps have stopped shrinking.
        Oscillating = "oscillating",
    }
}

/// Full steps at the end of a run, or 0 for those that are small beside their own site's |x|. They have yet to be set
/// against the size of all the fields.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Steps<T> {
    /// Of a site that is not at rest.
    moving: T,
    /// Of such a site, if its steps show no clear fall. An irregular step varies by chance.
    restless: T,
    /// Of a site that alternates between two values. Its step is then steady, so the least decline shows.
    locked: T,
}

/// All that the verdict needs to know of some sites.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    n: usize,
    iterations: usize,
    damping: f64,
    /// The mean of (x^(l+1) - x^l)^2 for each step so far.
    pub squared_steps: Vec<f64>,
    /// The mean square of the change in x over the last third.
    squared_progress: f64,
    largest_field: f32,
    largest: Steps<f32>,
}

impl Summary {
    /// Of the sites of both, in one run.
    pub fn join(self, other: Self) -> Self {
        let n = self.n + other.n;
        let mean = |(own, others): (&f64, &f64)| (own * self.n as f64 + others * other.n as f64) / n as f64;
        Self {
            n,
            squared_steps: self.squared_steps.iter().zip(&other.squared_steps).map(mean).collect(),
            squared_progress: mean((&self.squared_progress, &other.squared_progress)),
            largest_field: self.largest_field.max(other.largest_field),
            largest: Steps {
                moving: self.largest.moving.max(other.largest.moving),
                restless: self.largest.restless.max(other.largest.restless),
                locked: self.largest.locked.max(other.largest.locked),
            },
            ..self
        }
    }

    fn third(&self) -> usize {
        self.iterations / 3
    }

    /// A damped step is judged by the full one that it is this share of.
    fn share(&self) -> f32 {
        1.0 - self.damping as f32
    }

    /// Weak fields are judged on their own scale.
    fn unit(&self) -> f32 {
        self.largest_field.clamp(f32::MIN_POSITIVE, 1.0)
    }

    /// A third of the run, in steps of full length.
    fn full_steps(&self) -> f64 {
        self.third() as f64 * (1.0 - self.damping)
    }

    /// Steps that are shrinking keep less than this of their size over a third: they fall by 1% a step, or by a
    /// tenth in all.
    fn shrinking(&self) -> f64 {
        libm::pow(0.99, self.full_steps()).max(0.9)
    }

    /// Whether the mean step has stopped shrinking, while the steps mostly undo each other.
    fn is_wandering(&self) -> bool {
        let (before, late) = self.squared_steps.split_at(self.iterations - self.third());
        let path = |squared_steps: &[f64]| squared_steps.iter().map(|square| square.sqrt()).sum::<f64>();
        let middle = &before[before.len() - self.third()..];
        path(late) >= self.shrinking() * path(middle) && self.squared_progress.sqrt() < 0.5 * path(late)
    }

    fn is_restless(&self, step: f32) -> bool {
        step / self.unit() > AT_REST
    }

    fn is_locked(&self, step: f32) -> bool {
        step / self.unit() > ROUNDING
    }

    pub fn status(&self) -> Status {
        let Steps { moving, restless, locked } = self.largest;
        let is_long = self.full_steps() >= SHORTEST_THIRD;
        if is_long && (self.is_locked(locked) || self.is_restless(restless) && self.is_wandering()) {
            Status::Oscillating
        } else if self.iterations > 0 && !self.is_restless(moving) {
            Status::Settled
        } else {
            Status::Running
        }
    }
}

pub struct Settling {
    pub summary: Summary,
    /// x as the last third began, and at the end x itself.
    kept_x: Vec<f32>,
    /// Each site's largest step in the middle third and in the last.
    middle_steps: Vec<f32>,
    late_steps: Vec<f32>,
    /// The largest |x^l - x^(l-2)| in the last third, which is small in a two-cycle.
    late_returns: Vec<f32>,
    /// The larger of the last two steps.
    final_steps: Vec<f32>,
}

impl Settling {
    pub fn new(n: usize, iterations: usize, damping: f64) -> Self {
        let zeros = || vec![0.0; padded(n)];
        Self {
            summary: Summary { n, iterations, damping, ..Summary::default() },
            kept_x: zeros(),
            middle_steps: zeros(),
            late_steps: zeros(),
            late_returns: zeros(),
            final_steps: zeros(),
        }
    }

    /// Takes the mean squared step to x^l, and then x^l, x^(l-1) and x^(l-2).
    pub fn record(&mut self, squared_step: f64, x: &[f32], last_x: &[f32], earlier_x: &[f32]) {
        self.summary.squared_steps.push(squared_step);
        let to_go = self.summary.iterations - self.summary.squared_steps.len();
        let third = self.summary.third();
        if to_go < third {
            raise(&mut self.late_steps, x, last_x);
            raise(&mut self.late_returns, x, earlier_x);
        } else if to_go < 2 * third {
            raise(&mut self.middle_steps, x, last_x);
        }
        if to_go == third {
            self.kept_x.copy_from_slice(x);
        }
        if to_go == 0 {
            raise(&mut self.final_steps, x, last_x);
            raise(&mut self.final_steps, last_x, earlier_x);
            self.finish(x);
        }
    }

    fn finish(&mut self, x: &[f32]) {
        let n = self.summary.n;
        let squares = sum(n, |i| {
            let progress = f64::from(x[i] - self.kept_x[i]);
            progress * progress
        });
        self.summary.squared_progress = squares / n as f64;
        self.kept_x.copy_from_slice(x);

        let mut field = f32x8::ZERO;
        let mut tops = Steps::<f32x8>::default();
        self.visit(&mut |_, size, steps| {
            field = field.fast_max(size);
            tops.moving = tops.moving.fast_max(steps.moving);
            tops.restless = tops.restless.fast_max(steps.restless);
            tops.locked = tops.locked.fast_max(steps.locked);
        });
        let top = |lanes: f32x8| lanes.to_array().into_iter().fold(0.0, f32::max);
        self.summary.largest_field = top(field);
        self.summary.largest =
            Steps { moving: top(tops.moving), restless: top(tops.restless), locked: top(tops.locked) };
    }

    /// Shows each eight sites: the first of them, their |x| and their steps.
    fn visit(&self, visit: &mut dyn FnMut(usize, f32x8, Steps<f32x8>)) {
        let shrinking = self.summary.shrinking() as f32;
        for group in 0..self.summary.n.div_ceil(8) {
            let size = f32x8::from_array(vectors(&self.kept_x)[group]).abs();
            let middle = f32x8::from_array(vectors(&self.middle_steps)[group]);
            let late = f32x8::from_array(vectors(&self.late_steps)[group]);
            let returns = f32x8::from_array(vectors(&self.late_returns)[group]);
            let last = f32x8::from_array(vectors(&self.final_steps)[group]);
            let step = last / self.summary.share();
            let moving = step & step.simd_gt(size * AT_REST);
            let restless = moving & late.simd_ge(middle * 0.25);
            let is_steady = last.simd_ge(late * 0.995) & late.simd_ge(middle * shrinking);
            let locked = step & step.simd_gt(size * ROUNDING) & returns.simd_le(late * 0.2) & is_steady;
            visit(8 * group, size, Steps { moving, restless, locked });
        }
    }

    pub fn squared_steps(&self) -> &[f64] {
        &self.summary.squared_steps
    }

    /// How much a site still moves at the end, relative to its |x| or, if that is larger, to the lesser of 1 and the
    /// largest |x|.
    pub fn movement(&self, site: usize) -> f32 {
        self.final_steps[site] / self.summary.share() / self.kept_x[site].abs().max(self.summary.unit())
    }

    /// The sites that keep moving, if the run is oscillating.
    pub fn oscillating(&self) -> Vec<usize> {
        let mut sites = Vec::new();
        if self.status() == Status::Oscillating {
            self.visit(&mut |first, _, Steps { restless, locked, .. }| {
                for (lane, (&restless, &locked)) in restless.as_array().iter().zip(locked.as_array()).enumerate() {
                    if self.summary.is_restless(restless) || self.summary.is_locked(locked) {
                        sites.push(first + lane);
                    }
                }
            });
        }
        sites
    }

    pub fn status(&self) -> Status {
        self.summary.status()
    }
}

/// Raises each of `tops` to |a - b| if that is larger.
fn raise(tops: &mut [f32], a: &[f32], b: &[f32]) {
    for (top, (a, b)) in vectors_mut(tops).iter_mut().zip(vectors(a).iter().zip(vectors(b))) {
        *top = f32x8::from_array(*top).fast_max((f32x8::from_array(*a) - f32x8::from_array(*b)).abs()).to_array();
    }
}
