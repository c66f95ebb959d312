//! The AMP recursion, for any activation f and any Onsager coefficient b:
//! x^0 = 0, x^1 = W f(0), x^(l+1) = W f(x^l) - b * f(x^(l-1)).

use std::ops::{Add, Mul, Range, Sub};

use wide::f32x8;

use crate::Result;
use crate::model::Model;
use crate::model::stretch::BLOCK;
use crate::numeric::kernels::padded;
use crate::numeric::kernels::sparse::Stored;
use crate::numeric::pace::yield_if_due;
use crate::theory::fixed_point::FixedPoint;
use crate::theory::mean_field::MeanField;
use crate::theory::state_evolution::StateEvolution;

/// A change in q smaller than this fraction is lost when the Onsager term is rounded to f32.
const RESOLUTION: f64 = 3e-8;

/// The coefficient b.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Onsager {
    /// t S 1 - q^(l+1), from the state evolution of Tanh (equation 4).
    Expected,
    /// From the iterate: the sum over j of W_ij^2 f'(x_j^l) (equation 16), or the same with the mean of W_ij^2.
    Sampled,
    Off,
}

/// The values at a few consecutive sites, which are handled at once.
pub trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    type Number: Stored;
    const COUNT: usize;

    fn splat(value: f64) -> Self;
    fn load(numbers: &[Self::Number]) -> Self;
    fn numbers(&self) -> &[Self::Number];
}

impl Lanes for f64 {
    type Number = Self;
    const COUNT: usize = 1;

    fn splat(value: f64) -> Self {
        value
    }

    fn load(numbers: &[f64]) -> Self {
        numbers[0]
    }

    fn numbers(&self) -> &[f64] {
        std::slice::from_ref(self)
    }
}

impl Lanes for f32x8 {
    type Number = f32;
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self::splat(value as f32)
    }

    #[inline(always)]
    fn load(numbers: &[f32]) -> Self {
        Self::from_array(numbers.try_into().expect("eight numbers"))
    }

    #[inline(always)]
    fn numbers(&self) -> &[f32] {
        self.as_array()
    }
}

type Number<M> = <<M as Medium>::Lanes as Lanes>::Number;

/// A product and an activation, on vectors of length [`padded`]`(n)`.
#[expect(async_fn_in_trait, reason = "no future here crosses a thread")]
pub trait Medium: Sized {
    type Lanes: Lanes;

    /// m = f(x), on the block of sites that begins at `first`.
    fn activate(&self, first: usize, x: &[Number<Self>], m: &mut [Number<Self>]);

    /// out = W m.
    async fn multiply(&mut self, m: &[Number<Self>], out: &mut [Number<Self>]);

    /// Writes the [`Onsager::Sampled`] coefficients at x, where m = f(x).
    async fn onsager_coefficients(&mut self, x: &[Number<Self>], m: &[Number<Self>], out: &mut [Number<Self>]);
}

pub struct Recursion<'a, M: Medium> {
    medium: M,
    pub evolution: StateEvolution<'a>,
    onsager: Onsager,
    /// The share of the old x that each step keeps. The paper has none.
    damping: f64,
    /// x^l, x^(l-1) and x^(l-2).
    pub x: Vec<Number<M>>,
    pub last_x: Vec<Number<M>>,
    pub earlier_x: Vec<Number<M>>,
    /// f(x^l) and f(x^(l-1)).
    pub m: Vec<Number<M>>,
    last_m: Vec<Number<M>>,
    coefficients: Vec<Number<M>>,
    /// The sites over which steps are averaged, in whole blocks.
    pub watched: Range<usize>,
    /// Steps are multiplied by this before they are squared, so that huge couplings cannot overflow f32.
    step_scale: f64,
}

impl<'a, M: Medium> Recursion<'a, M> {
    /// Starts at l = 0, prepared for `iterations` steps.
    pub async fn new(medium: M, onsager: Onsager, damping: f64, model: &'a Model, iterations: usize) -> Result<Self> {
        let zeros = || vec![Number::<M>::rounded(0.0); padded(model.n())];
        // The ends of a band are felt one half-width further in at each step.
        let sites = MeanField::of(model, iterations + 1).await?;
        let mut recursion = Self {
            medium,
            evolution: StateEvolution::new(sites, RESOLUTION),
            onsager,
            damping,
            x: zeros(),
            last_x: zeros(),
            earlier_x: zeros(),
            m: zeros(),
            // With f(x^(-1)) = 0, the first step is like any other.
            last_m: zeros(),
            coefficients: zeros(),
            watched: 0..model.n(),
            step_scale: if model.profile().assumptions().row_sum > 1e12 { 1e-10 } else { 1.0 },
        };
        recursion.activate_start();
        Ok(recursion)
    }

    fn activate_start(&mut self) {
        for (block, (x, m)) in self.x.chunks(BLOCK).zip(self.m.chunks_mut(BLOCK)).enumerate() {
            self.medium.activate(block * BLOCK, x, m);
        }
    }

    /// Before the first step, puts fields of the fixed point's variance in place of x^0 = 0. They must not depend on W.
    pub fn start_from(&mut self, point: FixedPoint<'a>, fields: &[f64]) {
        self.evolution = StateEvolution::at(point, RESOLUTION);
        self.x.iter_mut().zip(fields).for_each(|(x, &field)| *x = Stored::rounded(field));
        self.activate_start();
    }

    pub fn n(&self) -> usize {
        self.evolution.sites.classes.n
    }

    /// x^l, without its padding.
    pub fn fields(&self) -> &[Number<M>] {
        &self.x[..self.n()]
    }

    /// Goes from l to l + 1, and returns the mean of (x^(l+1) - x^l)^2.
    pub async fn advance(&mut self) -> f64 {
        if self.onsager == Onsager::Sampled {
            self.medium.onsager_coefficients(&self.x, &self.m, &mut self.coefficients).await;
        } else if self.onsager == Onsager::Expected && self.evolution.advance().await {
            let MeanField { classes, t, .. } = &self.evolution.sites;
            let by_class = classes.row_sums.iter().zip(&self.evolution.q);
            let by_class: Vec<Number<M>> = by_class.map(|(sum, q)| Stored::rounded(t * sum - q)).collect();
            classes.spread(|a| by_class[a], &mut self.coefficients);
        }
        std::mem::swap(&mut self.earlier_x, &mut self.last_x);
        std::mem::swap(&mut self.last_x, &mut self.x);
        self.medium.multiply(&self.m, &mut self.x).await;
        let length = self.x.len();
        let mut squares = 0.0;
        for start in (0..length).step_by(BLOCK) {
            let of_block = self.correct(start..length.min(start + BLOCK));
            if self.watched.contains(&start) {
                squares += of_block;
            }
        }
        std::mem::swap(&mut self.m, &mut self.last_m);
        yield_if_due(3 * length).await;
        squares / self.watched.len() as f64
    }

    /// Takes the Onsager term from x, overwrites f(x^(l-1)) with f(x), and returns the sum of squared steps.
    #[inline(never)]
    fn correct(&mut self, sites: Range<usize>) -> f64 {
        let count = M::Lanes::COUNT;
        let damping = M::Lanes::splat(self.damping);
        let is_damped = self.damping > 0.0;
        let step_scale = M::Lanes::splat(self.step_scale);
        let x = self.x[sites.clone()].chunks_exact_mut(count);
        let m = self.last_m[sites.clone()].chunks_exact(count).map(M::Lanes::load);
        let last_x = self.last_x[sites.clone()].chunks_exact(count).map(M::Lanes::load);
        let coefficients = self.coefficients[sites.clone()].chunks_exact(count).map(M::Lanes::load);
        let mut squares = M::Lanes::splat(0.0);
        for ((x, m), (last_x, b)) in x.zip(m).zip(last_x.zip(coefficients)) {
            let update = M::Lanes::load(x) - b * m;
            let field = if is_damped { update + (last_x - update) * damping } else { update };
            let step = (field - last_x) * step_scale;
            squares = squares + step * step;
            x.copy_from_slice(field.numbers());
        }
        self.medium.activate(sites.start, &self.x[sites.clone()], &mut self.last_m[sites]);
        squares.numbers().iter().map(|&lane| lane.into()).sum::<f64>() / (self.step_scale * self.step_scale)
    }
}
