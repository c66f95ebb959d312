//! Whether an iteration has come to rest, is on its way there, or is getting nowhere.
//!
//! It is judged on the last two thirds of the run, in two ways. The mean squared step, which is what a plot
//! shows, tells of the whole. But at finite K a small patch can lock into a two-cycle while the rest settles,
//! even in the proven regime, so each site is watched too.

use wide::f32x8;

use crate::numeric::kernels::{padded, vectors, vectors_mut};
use crate::numeric::sums::{largest, sum};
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

pub struct Settling {
    n: usize,
    iterations: usize,
    damping: f64,
    /// The mean of (x^(l+1) - x^l)^2 for each step so far.
    squared_steps: Vec<f64>,
    /// x as the last third began, and then the mean square of its distance from the last x.
    x_before_last_third: Vec<f32>,
    squared_progress: f64,
    /// Each site's largest step in the middle third and in the last.
    middle_steps: Vec<f32>,
    late_steps: Vec<f32>,
    /// The largest |x^l - x^(l-2)| in the last third, which is small in a two-cycle.
    late_returns: Vec<f32>,
    /// The larger of the last two steps.
    final_steps: Vec<f32>,
    /// The same, relative to |x_i| or, if that is larger, to the lesser of 1 and the largest |x_j|.
    movement: Vec<f32>,
}

impl Settling {
    pub fn new(n: usize, iterations: usize, damping: f64) -> Self {
        let zeros = || vec![0.0; padded(n)];
        Self {
            n,
            iterations,
            damping,
            squared_steps: Vec::new(),
            x_before_last_third: zeros(),
            squared_progress: 0.0,
            middle_steps: zeros(),
            late_steps: zeros(),
            late_returns: zeros(),
            final_steps: zeros(),
            movement: Vec::new(),
        }
    }

    fn third(&self) -> usize {
        self.iterations / 3
    }

    /// Takes the mean squared step to x^l, and then x^l, x^(l-1) and x^(l-2).
    pub fn record(&mut self, squared_step: f64, x: &[f32], last_x: &[f32], earlier_x: &[f32]) {
        self.squared_steps.push(squared_step);
        let to_go = self.iterations - self.squared_steps.len();
        if to_go < self.third() {
            raise(&mut self.late_steps, x, last_x);
            raise(&mut self.late_returns, x, earlier_x);
        } else if to_go < 2 * self.third() {
            raise(&mut self.middle_steps, x, last_x);
        }
        if to_go == self.third() {
            self.x_before_last_third.copy_from_slice(x);
        }
        if to_go == 0 {
            raise(&mut self.final_steps, x, last_x);
            raise(&mut self.final_steps, last_x, earlier_x);
            self.finish(&x[..self.n]);
        }
    }

    fn finish(&mut self, x: &[f32]) {
        let progress = |i: usize| f64::from(x[i] - self.x_before_last_third[i]);
        self.squared_progress = sum(self.n, |i| progress(i) * progress(i)) / self.n as f64;
        // Weak fields are judged on their own scale, and a damped step by the full one that it is a share of.
        let unit = (largest(x.iter().map(|x| x.abs().into())) as f32).clamp(f32::MIN_POSITIVE, 1.0);
        let share = 1.0 - self.damping as f32;
        let relative = |(step, x): (&f32, &f32)| step / share / if x.abs() > unit { x.abs() } else { unit };
        self.movement = self.final_steps.iter().zip(x).map(relative).collect();
    }

    pub fn squared_steps(&self) -> &[f64] {
        &self.squared_steps
    }

    /// How much each site still moves at the end.
    pub fn movement(&self) -> &[f32] {
        &self.movement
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

    /// Whether a site alternates between two values. Its step is then steady, so the least decline shows.
    fn is_locked(&self, i: usize) -> bool {
        let late = self.late_steps[i];
        self.movement[i] > ROUNDING
            && self.late_returns[i] <= 0.2 * late
            && self.final_steps[i] >= 0.995 * late
            && late >= self.shrinking() as f32 * self.middle_steps[i]
    }

    /// The sites that keep moving, if the run is oscillating.
    pub fn oscillating(&self) -> Vec<usize> {
        if self.full_steps() < SHORTEST_THIRD {
            return Vec::new();
        }
        let is_wandering = self.is_wandering();
        if !is_wandering && !(0..self.n).any(|i| self.is_locked(i)) {
            return Vec::new();
        }
        // An irregular step varies by chance, so only a clear fall shows that a site is settling.
        let keeps_moving = |i: usize| self.movement[i] > AT_REST && self.late_steps[i] >= 0.25 * self.middle_steps[i];
        (0..self.n).filter(|&i| keeps_moving(i) || self.is_locked(i)).collect()
    }

    pub fn status(&self) -> Status {
        if !self.oscillating().is_empty() {
            Status::Oscillating
        } else if self.iterations > 0 && self.movement.iter().all(|&step| step <= AT_REST) {
            Status::Settled
        } else {
            Status::Running
        }
    }
}

/// Raises each of `tops` to |a - b| if that is larger.
fn raise(tops: &mut [f32], a: &[f32], b: &[f32]) {
    for (top, (a, b)) in vectors_mut(tops).iter_mut().zip(vectors(a).iter().zip(vectors(b))) {
        *top = f32x8::from_array(*top).fast_max((f32x8::from_array(*a) - f32x8::from_array(*b)).abs()).to_array();
    }
}
