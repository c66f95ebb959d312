//! The search for a stationary point of P with a given number of steps.
//!
//! Where S has a negative eigenvalue, that point is a saddle in Q, so P cannot simply be minimised. But it is a
//! minimum in x once Q solves its own equations. So Newton's method settles Q at a fixed x, and x then moves within
//! a trust region, taking Q along. P falls at every such move, which keeps levels from merging.

use nalgebra::{DMatrix, DVector};

use super::functional::{Equations, Groups, Reading, Trial};
use super::site::masses;
use super::staircase::{Staircase, table};
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::{dot, largest};

const MOST_TRIALS: usize = 150;
/// After a move of x, Q has this many trials to settle or to lower P, before the move is taken back.
const MOST_CORRECTIONS: usize = 6;
/// Sizes of a move, as the fraction by which it changes a gap or a mass.
const LARGEST_MOVE: f64 = 0.5;
const SETTLED: f64 = 0.05;
/// P is stationary and Newton's error is quadratic, so a last move of this size leaves ten digits of the gain.
const FINAL_MOVE: f64 = 3e-3;
/// The noise in P, as its grids shift.
const ROUNDING: f64 = 2e-13;

/// A stationary point.
pub struct Rung {
    pub staircase: Staircase,
    pub reading: Reading,
}

/// `None` if the search is lost.
pub async fn descend(groups: &Groups, mut staircase: Staircase) -> Option<Rung> {
    let mut best: Option<Foothold> = None;
    let mut radius = LARGEST_MOVE;
    let mut corrections = 0;
    for _ in 0..MOST_TRIALS {
        let trial = groups.at(staircase).await;
        let equations = trial.equations();
        let correction = Correction::new(&trial.staircase, &equations).await?;
        let is_promising =
            |best: &Foothold| corrections < MOST_CORRECTIONS || trial.reading().free_energy < best.value + best.doubt();
        if !correction.is_small && best.as_ref().is_none_or(is_promising) {
            corrections += 1;
            staircase = trial.staircase.moved(correction.of_gaps(), &[]);
            continue;
        }
        corrections = 0;
        let here = correction.is_small.then(|| Foothold::new(trial, &equations, correction));
        match here.filter(|here| best.as_ref().is_none_or(|best| here.is_as_low_as(best))) {
            Some(here) => {
                best = Some(here);
                radius = (2.0 * radius).min(LARGEST_MOVE);
            }
            None => radius /= 3.0,
        }
        let best = best.as_ref()?;
        let step = best.step_within(radius)?;
        staircase = best.staircase.moved(&step.of_gaps, &step.of_x);
        if step.is_final {
            return Some(Rung { reading: groups.at(staircase.clone()).await.reading(), staircase });
        }
    }
    None
}

/// Newton's move of the gaps at a fixed x, and how it depends on x.
struct Correction {
    /// The first column is the move itself. Column r is its derivative in x_r.
    moves: DMatrix<f64>,
    is_small: bool,
}

impl Correction {
    /// A move that is too long, or that heads for an unstable root, is damped towards the plain iteration.
    async fn new(staircase: &Staircase, equations: &Equations) -> Option<Self> {
        let count = staircase.gaps.len();
        let Equations { residual, jacobian } = equations;
        let source = |i: usize, r: usize| if r == 0 { residual[i] } else { jacobian[(i, count + r - 1)] };
        let mut damping = 0.0;
        for _ in 0..40 {
            let entry = |i: usize, j: usize| if i == j { damping - jacobian[(i, j)] } else { -jacobian[(i, j)] };
            let factors = table(count, count, &entry).lu();
            yield_if_due(count * count * count / 3).await;
            let mut moves = table(count, staircase.x.len(), &source);
            if !factors.solve_mut(&mut moves) || !moves.as_slice().iter().all(|change| change.is_finite()) {
                return None;
            }
            let size = staircase.size_of_move(&moves.as_slice()[..count]);
            if size <= LARGEST_MOVE && factors.determinant() > 0.0 {
                // A gap that had closed takes some trials to open again, and is too small to count until then.
                let is_opening = moves.as_slice()[..count].iter().any(|&change| change > 2.0);
                return Some(Self { moves, is_small: damping == 0.0 && size <= SETTLED && !is_opening });
            }
            damping = (3.0 * damping).max(staircase.size_of_move(&residual[..count])).max(1e-9);
        }
        None
    }

    fn of_gaps(&self) -> &[f64] {
        &self.moves.as_slice()[..self.moves.nrows()]
    }
}

/// P to second order in x, with Q following x.
struct Foothold {
    staircase: Staircase,
    correction: Correction,
    value: f64,
    /// The part of `value` that is only foreseen, as Q has not quite settled.
    foreseen: f64,
    gradient: Vec<f64>,
    hessian: DMatrix<f64>,
}

struct Step {
    of_gaps: Vec<f64>,
    of_x: Vec<f64>,
    is_final: bool,
}

impl Foothold {
    fn new(trial: Trial, Equations { residual, jacobian }: &Equations, correction: Correction) -> Self {
        let count = trial.staircase.gaps.len();
        let steps = trial.staircase.steps();
        let through_gaps = |r: usize, column: usize| -> f64 {
            (0..count).map(|i| jacobian[(count + r, i)] * correction.moves[(i, column)]).sum()
        };
        let foreseen = trial.change_along(correction.of_gaps()) / 2.0;
        Self {
            value: trial.reading().free_energy + foreseen,
            foreseen,
            gradient: (0..steps).map(|r| residual[count + r] + through_gaps(r, 0)).collect(),
            hessian: table(steps, steps, &|r, s| jacobian[(count + r, count + s)] + through_gaps(r, s + 1)),
            staircase: trial.staircase,
            correction,
        }
    }

    fn is_as_low_as(&self, other: &Self) -> bool {
        self.value - self.doubt() <= other.value + other.doubt()
    }

    /// How far `value` may be off.
    fn doubt(&self) -> f64 {
        0.3 * self.foreseen.abs() + ROUNDING
    }

    /// Levenberg and Marquardt's step: the squared relative changes of the masses are penalised until it fits.
    fn step_within(&self, radius: f64) -> Option<Step> {
        let masses = masses(&self.staircase.x);
        let steps = self.gradient.len();
        let stiffness = |r: usize| 1.0 / (masses[r] * masses[r]);
        let metric = |r: usize, s: usize| match r.abs_diff(s) {
            0 => stiffness(r) + stiffness(r + 1),
            1 => -stiffness(r.max(s)),
            _ => 0.0,
        };
        let least_penalty = 0.02 * largest((0..steps).map(|r| self.gradient[r].abs() * masses[r].min(masses[r + 1])));
        let mut penalty = 0.0;
        for _ in 0..200 {
            let matrix = table(steps, steps, &|r, s| self.hessian[(r, s)] + penalty * metric(r, s));
            if let Some(factors) = matrix.cholesky() {
                let downhill = DVector::from_fn(steps, |r, _| -self.gradient[r]);
                let of_x = factors.solve(&downhill).as_slice().to_vec();
                let following = self.following(&of_x);
                let size = size_of_shift(&masses, &of_x).max(self.staircase.size_of_move(&following));
                if size <= radius {
                    return Some(self.step(of_x, following, if penalty == 0.0 { size } else { f64::INFINITY }));
                }
            }
            penalty = (1.6 * penalty).max(least_penalty).max(f64::MIN_POSITIVE);
        }
        None
    }

    /// The move of the gaps that keeps them settled as x moves.
    fn following(&self, of_x: &[f64]) -> Vec<f64> {
        let moves = &self.correction.moves;
        (0..moves.nrows()).map(|i| (0..of_x.len()).map(|r| moves[(i, r + 1)] * of_x[r]).sum()).collect()
    }

    /// `distance` is the size of the move to the minimum.
    fn step(&self, of_x: Vec<f64>, following: Vec<f64>, distance: f64) -> Step {
        let own = self.correction.of_gaps();
        let is_near = distance.max(self.staircase.size_of_move(own)) <= FINAL_MOVE;
        let is_flat = dot([&self.gradient, &of_x]).abs().max(self.foreseen.abs()) <= ROUNDING;
        if is_flat && !is_near {
            // A long move along a flat valley could only lose.
            return Step { of_gaps: own.to_vec(), of_x: Vec::new(), is_final: true };
        }
        let of_gaps = following.iter().zip(own).map(|(following, own)| following + own).collect();
        Step { of_gaps, of_x, is_final: is_near }
    }
}

/// The largest fraction by which a move of x changes a mass. Growth is safe, so it counts for less.
fn size_of_shift(masses: &[f64], of_x: &[f64]) -> f64 {
    let shift = |r: usize| if r == 0 || r > of_x.len() { 0.0 } else { of_x[r - 1] };
    let growths = (0..masses.len()).map(|r| (shift(r + 1) - shift(r)) / masses[r]);
    largest(growths.map(|growth| (growth / 4.0).max(-growth)))
}
