//! Whether an iteration has come to rest, judged site by site.
//!
//! At finite K, a small patch can lock into a two-cycle while the rest settles, even in the proven
//! regime. A mean over sites would hide it.

use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::numeric::kernels::{padded, vectors, vectors_mut};

/// A site is at rest when its last steps, relative to the size of the fields, are below this.
pub const AT_REST: f32 = 1e-4;
/// Steps up to this size can be rounding alone.
const ROUNDING: f32 = 1e-5;
/// With fewer steps in a window, a trend cannot be told from chance.
const SHORTEST_WINDOW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// Every site is at rest.
    Settled,
    /// Some sites move, but their steps are shrinking, or the run is too short to tell.
    Running,
    /// Some sites move, and their steps have stopped shrinking.
    Oscillating,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Settled => "settled",
            Self::Running => "running",
            Self::Oscillating => "oscillating",
        }
    }
}

/// Each site's largest step in the last third of a run and in the third before it.
pub struct Settling {
    n: usize,
    iterations: usize,
    pub damping: f32,
    earlier: Vec<f32>,
    recent: Vec<f32>,
    /// The largest |x^l - x^(l-2)| in the last third, which is small in a two-cycle.
    returns: Vec<f32>,
    /// The larger of the last two steps.
    last: Vec<f32>,
    /// The same, relative to |x_i| or, if that is larger, to the lesser of 1 and the largest |x_j|.
    movement: Vec<f32>,
}

impl Settling {
    pub fn new(n: usize, iterations: usize) -> Self {
        let zeros = || vec![0.0; padded(n)];
        Self {
            n,
            iterations,
            damping: 0.0,
            earlier: zeros(),
            recent: zeros(),
            returns: zeros(),
            last: zeros(),
            movement: Vec::new(),
        }
    }

    fn window(&self) -> usize {
        self.iterations / 3
    }

    /// Takes x^l, x^(l-1) and x^(l-2) after step `l`.
    pub fn record(&mut self, l: usize, [x, last, before]: &[Vec<f32>; 3]) {
        let to_go = self.iterations - l;
        if to_go < self.window() {
            raise(&mut self.recent, x, last);
            raise(&mut self.returns, x, before);
        } else if to_go < 2 * self.window() {
            raise(&mut self.earlier, x, last);
        }
        if to_go == 0 {
            raise(&mut self.last, x, last);
            raise(&mut self.last, last, before);
            // Weak fields are judged on their own scale, and a damped step by the full one that it is a share of.
            let unit =
                (crate::numeric::sums::largest(x.iter().map(|x| x.abs().into())) as f32).clamp(f32::MIN_POSITIVE, 1.0);
            let relative =
                |(step, x): (&f32, &f32)| step / (1.0 - self.damping) / if x.abs() > unit { x.abs() } else { unit };
            self.movement = self.last[..self.n].iter().zip(x).map(relative).collect();
        }
    }

    /// How much each site still moves at the end.
    pub fn movement(&self) -> &[f32] {
        &self.movement
    }

    /// The sites whose steps have stopped shrinking.
    pub fn oscillating(&self) -> impl Iterator<Item = usize> {
        let top = |steps: &[f32]| (0..self.n).fold(0, |top, i| if steps[i] > steps[top] { i } else { top });
        // A site that alternates between two values has a steady step, so the least decline shows.
        let alternates = |i: usize| self.returns[i] <= 0.2 * self.recent[i];
        let is_locked = move |i: usize| alternates(i) && self.last[i] >= 0.995 * self.recent[i];
        // Irregular steps must fall by 2% a step, or by a fifth in all. A few sites fail that by
        // chance, so it counts only if the worst step of all fails too.
        let kept = libm::powf(0.98, self.window() as f32).max(0.8);
        let worst = top(&self.recent);
        let is_irregular = !alternates(worst) && self.recent[worst] >= kept * self.earlier[top(&self.earlier)];
        let judged = if self.window() < SHORTEST_WINDOW { 0 } else { self.n };
        (0..judged).filter(move |&i| {
            self.movement[i] > ROUNDING && self.recent[i] >= kept * self.earlier[i] && (is_irregular || is_locked(i))
        })
    }

    pub fn status(&self) -> Status {
        if self.oscillating().next().is_some() {
            Status::Oscillating
        } else if self.iterations > 0 && self.movement().iter().all(|&step| step <= AT_REST) {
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
