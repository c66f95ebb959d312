//! The AMP recursion, for any activation f and any Onsager coefficient b:
//! x^0 = 0, x^1 = W f(0), x^(l+1) = W f(x^l) - b * f(x^(l-1)).

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::model::Model;
use crate::numeric::kernels::padded;
use crate::numeric::kernels::sparse::Stored;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::theory::state_evolution::StateEvolution;

/// A change in q smaller than this fraction is lost when the Onsager term is rounded to f32.
const RESOLUTION: f64 = 3e-8;

/// The coefficient b.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Onsager {
    /// t S 1 - q^(l+1), from the state evolution of Tanh (equation 4).
    Expected,
    /// The sum over j of W_ij^2 f'(x_j^l) (equation 16).
    Sampled,
    Off,
}

/// A product and an activation, on vectors of length [`padded`]`(n)`.
#[expect(async_fn_in_trait, reason = "no future here crosses a thread")]
pub trait Medium {
    type Number: Stored + Pod;
    /// As many numbers as the activation takes at once.
    type Lanes: Pod + Add<Output = Self::Lanes> + Sub<Output = Self::Lanes> + Mul<Output = Self::Lanes>;

    /// f(0).
    fn start(&self) -> f64;

    fn activate(&self, x: Self::Lanes) -> Self::Lanes;

    /// out = W m.
    async fn multiply(&mut self, m: &[Self::Number], out: &mut [Self::Number]);

    /// Writes the [`Onsager::Sampled`] coefficients at x, where m = f(x).
    async fn onsager_coefficients(&mut self, x: &[Self::Number], m: &[Self::Number], out: &mut [Self::Number]);
}

pub struct Recursion<'a, M: Medium> {
    pub medium: M,
    pub evolution: StateEvolution<'a>,
    pub onsager: Onsager,
    /// The share of the old x that each step keeps. The paper has none.
    pub damping: f64,
    /// x^l, x^(l-1) and x^(l-2).
    pub x: [Vec<M::Number>; 3],
    /// f(x^l) and f(x^(l-1)).
    pub m: [Vec<M::Number>; 2],
    coefficients: Vec<M::Number>,
    /// Steps are multiplied by this before they are squared, so that huge couplings cannot overflow f32.
    unit: f64,
    /// The local fields of given couplings, which join x from the first step; or none.
    local_fields: Vec<f64>,
}

impl<'a, M: Medium> Recursion<'a, M> {
    /// Starts at l = 0, prepared for `iterations` steps. `table` is for the model's h.
    pub fn new(medium: M, onsager: Onsager, model: &'a Model, table: &'a MeanTable, iterations: usize) -> Self {
        let filled = |value: f64| vec![M::Number::rounded(value); padded(model.n())];
        // The ends of a band are felt one half-width further in at each step.
        let classes = model.profile().classes(iterations + 1);
        Self {
            evolution: StateEvolution::new(classes, model.t(), table, RESOLUTION),
            onsager,
            damping: 0.0,
            x: [filled(0.0), filled(0.0), filled(0.0)],
            // With f(x^(-1)) = 0, the first step is like any other.
            m: [filled(medium.start()), filled(0.0)],
            coefficients: filled(0.0),
            unit: if model.profile().assumptions().row_sum > 1e12 { 1e-10 } else { 1.0 },
            local_fields: model.local_fields(),
            medium,
        }
    }

    /// x^l.
    pub fn fields(&self) -> &[M::Number] {
        &self.x[0][..self.evolution.classes.n]
    }

    /// Goes from l to l + 1, and returns the mean of (x^(l+1) - x^l)^2.
    pub async fn advance(&mut self) -> f64 {
        if self.onsager == Onsager::Sampled {
            self.medium.onsager_coefficients(&self.x[0], &self.m[0], &mut self.coefficients).await;
        } else if self.onsager == Onsager::Expected && self.evolution.advance().await {
            let StateEvolution { classes, t, q, .. } = &self.evolution;
            classes.spread(|a| Stored::rounded(t * classes.row_sums[a] - q[a]), &mut self.coefficients);
        }
        self.x.rotate_right(1);
        self.medium.multiply(&self.m[0], &mut self.x[0]).await;
        for (x, field) in self.x[0].iter_mut().zip(&self.local_fields) {
            *x = Stored::rounded((*x).into() + field);
        }
        let (n, length) = (self.evolution.classes.n, self.x[0].len());
        let squares: f64 = (0..length).step_by(1024).map(|start| self.correct(start..length.min(start + 1024))).sum();
        self.m.swap(0, 1);
        yield_if_due(3 * n).await;
        squares / n as f64
    }

    /// Takes the Onsager term from x, overwrites f(x^(l-1)) with f(x), and returns the sum of squared steps.
    #[inline(never)]
    fn correct(&mut self, sites: std::ops::Range<usize>) -> f64 {
        let [damping, unit] = [self.damping, self.unit].map(|value| {
            let mut lanes = M::Lanes::zeroed();
            cast_slice_mut(bytes_of_mut(&mut lanes)).fill(M::Number::rounded(value));
            lanes
        });
        let ([x, last, _], width, is_damped) = (&mut self.x, size_of::<M::Lanes>(), self.damping > 0.0);
        let [x, m] = [x, &mut self.m[1]].map(|all| cast_slice_mut(&mut all[sites.clone()]).chunks_exact_mut(width));
        let [last, b] = [last, &self.coefficients].map(|all| cast_slice(&all[sites.clone()]).chunks_exact(width));
        let (load, mut squares) = (pod_read_unaligned::<M::Lanes>, M::Lanes::zeroed());
        for ((x, m), (last, b)) in x.zip(m).zip(last.zip(b)) {
            let (field, last) = (load(x) - load(b) * load(m), load(last));
            let field = if is_damped { field + (last - field) * damping } else { field };
            let step = (field - last) * unit;
            squares = squares + step * step;
            x.copy_from_slice(bytes_of(&field));
            m.copy_from_slice(bytes_of(&self.medium.activate(field)));
        }
        let lanes: &[M::Number] = cast_slice(bytes_of(&squares));
        lanes.iter().map(|&lane| lane.into()).sum::<f64>() / (self.unit * self.unit)
    }
}
