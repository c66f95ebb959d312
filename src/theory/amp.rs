//! Approximate message passing, as in Theorem 5 (equation 4):
//! x^0 = 0, x^1 = W Tanh(0), x^(l+1) = W Tanh(x^l) - (t S 1 - q^(l+1)) * Tanh(x^(l-1)).

use wide::f32x8;

use super::settling::Settling;
use super::state_evolution::StateEvolution;
use crate::Result;
use crate::model::Model;
use crate::model::couplings::{Couplings, Disorder};
use crate::numeric::kernels::elementary::{tanh, total};
use crate::numeric::kernels::{padded, vectors, vectors_mut};
use crate::numeric::means::MeanTable;
use crate::numeric::pace::breathe;

/// A change in q smaller than this fraction is lost when the Onsager term is rounded to f32.
const RESOLUTION: f64 = 3e-8;

/// What multiplies Tanh(x^(l-1)).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Onsager {
    /// t S 1 - q^(l+1), from state evolution.
    Expected,
    /// The sum over j of W_ij^2 (1 - Tanh(x_j^l)^2).
    Sampled,
    Off,
}

/// The iteration, one step at a time, in f32.
pub struct Amp<'a> {
    pub evolution: StateEvolution<'a>,
    pub settling: Settling,
    /// `steps[l]` is the mean of (x^(l+1) - x^l)^2.
    pub steps: Vec<f64>,
    couplings: Couplings<'a>,
    /// x^l, x^(l-1) and x^(l-2).
    x: [Vec<f32>; 3],
    /// Tanh(x^l) and Tanh(x^(l-1)).
    m: [Vec<f32>; 2],
    onsager: Vec<f32>,
    is_expected: bool,
    /// W squared, for the sampled Onsager term.
    squares: Option<Couplings<'a>>,
    damping: f32,
    /// Steps are multiplied by this before they are squared, so that huge couplings cannot overflow f32.
    unit: f32,
    /// The local fields of given couplings, which join x from the first step; or none.
    local_fields: Vec<f32>,
}

impl<'a> Amp<'a> {
    /// Starts at l = 0, prepared for `iterations` steps. `table` is for the model's h.
    pub async fn new(model: &'a Model, table: &'a MeanTable, disorder: Disorder, iterations: usize) -> Result<Self> {
        let couplings = Couplings::sample(model, disorder).await?;
        let zeros = || vec![0.0; padded(model.n())];
        // The ends of a band are felt one half-width further in at each step.
        let classes = model.profile().classes(iterations + 1);
        Ok(Self {
            evolution: StateEvolution::new(classes, model.t(), table, RESOLUTION),
            settling: Settling::new(model.n(), iterations),
            steps: Vec::new(),
            couplings,
            x: [zeros(), zeros(), zeros()],
            // With Tanh(x^(-1)) = 0, the first step is like any other.
            m: [vec![libm::tanh(model.h()) as f32; padded(model.n())], zeros()],
            onsager: zeros(),
            is_expected: true,
            squares: None,
            damping: 0.0,
            unit: if model.profile().assumptions().row_sum > 1e12 { 1e-10 } else { 1.0 },
            local_fields: model.local_fields().iter().map(|&field| field as f32).collect(),
        })
    }

    /// Departs from the paper: another Onsager term, and a share of the old x kept at each step.
    pub fn with(mut self, onsager: Onsager, damping: f64) -> Result<Self> {
        self.settling.damping = damping as f32;
        let squares = if onsager == Onsager::Sampled { Some(self.couplings.squared()?) } else { None };
        Ok(Self { is_expected: onsager == Onsager::Expected, squares, damping: damping as f32, ..self })
    }

    /// x^l.
    pub fn fields(&self) -> &[f32] {
        &self.x[0][..self.evolution.classes.n]
    }

    /// Tanh(x^l), the estimate of the magnetisations.
    pub fn magnetisations(&self) -> &[f32] {
        &self.m[0][..self.evolution.classes.n]
    }

    /// Goes from l to l + 1.
    pub async fn advance(&mut self) {
        if let Some(squares) = &mut self.squares {
            let slopes: Vec<f32> = self.m[0].iter().map(|m| 1.0 - m * m).collect();
            squares.multiply(&slopes, &mut self.onsager).await;
        } else if self.is_expected && self.evolution.advance().await {
            let StateEvolution { classes, t, q, .. } = &self.evolution;
            classes.spread(|a| (t * classes.row_sums[a] - q[a]) as f32, &mut self.onsager);
        }
        self.x.rotate_right(1);
        let ([x, last, _], [m, earlier]) = (&mut self.x, &mut self.m);
        self.couplings.multiply(m, x).await;
        x.iter_mut().zip(&self.local_fields).for_each(|(x, field)| *x += field);

        let (h, n) = (self.evolution.table.h() as f32, self.evolution.classes.n);
        let mut squares = 0.0;
        for start in (0..x.len()).step_by(1024) {
            let sites = start..x.len().min(start + 1024);
            squares += correct(
                &mut x[sites.clone()],
                &mut earlier[sites.clone()],
                &last[sites.clone()],
                &self.onsager[sites],
                [h, self.damping, self.unit],
            );
        }
        self.m.swap(0, 1);
        self.steps.push(squares / n as f64);
        self.settling.record(self.steps.len(), &self.x);
        breathe(3 * n).await;
    }
}

/// Takes the Onsager term from `x`, overwrites `m` with Tanh(x), and returns the sum of squared steps.
#[inline(never)]
fn correct(x: &mut [f32], m: &mut [f32], last: &[f32], onsager: &[f32], [h, damping, unit]: [f32; 3]) -> f64 {
    let mut squares = f32x8::ZERO;
    for ((x, m), (last, onsager)) in
        vectors_mut(x).iter_mut().zip(vectors_mut(m)).zip(vectors(last).iter().zip(vectors(onsager)))
    {
        let field = f32x8::from_array(*x) - f32x8::from_array(*onsager) * f32x8::from_array(*m);
        let last = f32x8::from_array(*last);
        let field = if damping > 0.0 { field + (last - field) * damping } else { field };
        let step = (field - last) * unit;
        squares += step * step;
        (*x, *m) = (field.to_array(), tanh(field + h).to_array());
    }
    total(squares) / f64::from(unit * unit)
}
