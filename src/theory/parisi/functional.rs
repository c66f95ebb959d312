//! Parisi's functional P for a few groups of sites, and the equations that make it stationary.
//!
//! P = mean Phi + log 2 + (t/4) <1 - Q^k, 1 - Q^k> - (t/4) sum_r x_r (<Q^r, Q^r> - <Q^(r-1), Q^(r-1)>).
//!
//! Two merged levels are stationary too, so the equation for each gap is divided by that gap.

use std::f64::consts::LN_2;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::site::{Site, masses};
use super::staircase::{LEAST_GAP, Staircase, table};
use crate::model::classes::Classes;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::sum;
use crate::theory::mean_field::{ClassFields, MeanField};

/// A model with few kinds of site.
#[derive(Clone, Debug)]
pub struct Groups {
    /// Each group's share of the sites.
    pub shares: Vec<f64>,
    /// Column a holds the mean of t S over the rows of group a, summed over the columns of each group.
    pub coupling: DMatrix<f64>,
    pub h: f64,
}

/// What P says of a model, per site.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub free_energy: f64,
    pub entropy: f64,
}

impl Reading {
    pub fn plus(self, factor: f64, other: Self) -> Self {
        Self {
            free_energy: self.free_energy + factor * other.free_energy,
            entropy: self.entropy + factor * other.entropy,
        }
    }
}

/// The functional at one staircase.
pub struct Trial<'a> {
    groups: &'a Groups,
    pub staircase: Staircase,
    /// Q.
    overlaps: DMatrix<f64>,
    /// q = t S Q.
    variances: DMatrix<f64>,
    sites: Vec<Site>,
}

/// One for each gap and then one for each x_r, linearised in the variables of [`Staircase::moved`].
pub struct Equations {
    pub residual: Vec<f64>,
    pub jacobian: DMatrix<f64>,
}

impl Groups {
    pub fn count(&self) -> usize {
        self.shares.len()
    }

    /// t S times each row.
    pub fn times(&self, rows: &DMatrix<f64>) -> DMatrix<f64> {
        let entry = |r: usize, a: usize| sum(self.count(), |b| self.coupling[(b, a)] * rows[(r, b)]);
        table(rows.nrows(), self.count(), &entry)
    }

    pub fn mean(&self, of_group: &dyn Fn(usize) -> f64) -> f64 {
        sum(self.count(), |a| self.shares[a] * of_group(a))
    }

    /// The same model, as Lemma 1's solver takes it.
    pub fn mean_field(&self) -> MeanField<'_> {
        let product = |v: &[f64], out: &mut [f64]| {
            out.copy_from_slice(self.times(&table(1, v.len(), &|_, a| v[a])).as_slice());
        };
        let of_groups = Classes::of_sites(self.count(), 2 * self.count() * self.count(), Box::new(product));
        let classes = Classes { n: 1, sizes: self.shares.clone(), spreads_rounding: false, ..of_groups };
        MeanField { classes, t: 1.0, fields: ClassFields::Even(MeanTable::shared(self.h)) }
    }

    pub async fn at(&self, staircase: Staircase) -> Trial<'_> {
        let overlaps = staircase.overlaps();
        let variance_gaps = self.times(&staircase.gaps);
        let levels = staircase.x.len();
        let mut sites = Vec::with_capacity(self.count());
        for a in 0..self.count() {
            sites.push(Site::new(self.h, &variance_gaps.as_slice()[a * levels..][..levels], &staircase.x));
            yield_if_due(sites[a].nanoseconds).await;
        }
        Trial { groups: self, variances: self.times(&overlaps), staircase, overlaps, sites }
    }
}

impl Trial<'_> {
    /// P, and the entropy P - 2t dP/dt - h dP/dh that it has if it is stationary.
    pub fn reading(&self) -> Reading {
        let Self { groups, staircase, .. } = self;
        let k = staircase.steps();
        let row_sum = |a: usize| sum(groups.count(), |b| groups.coupling[(b, a)]);
        let top = groups.mean(&|a| (1.0 - self.overlaps[(k, a)]) * (row_sum(a) - self.variances[(k, a)]));
        let steps = sum(k, |r| staircase.x[r + 1] * self.rise_of_square(r + 1));
        let free_energy = LN_2 + groups.mean(&|a| self.sites[a].value) + (top - steps) / 4.0;
        let top_square = groups.mean(&|a| self.overlaps[(k, a)] * self.variances[(k, a)]);
        let of_couplings = (groups.mean(&row_sum) - top_square + steps) / 2.0;
        let of_field = groups.h.abs() * groups.mean(&|a| self.sites[a].spin);
        Reading { free_energy, entropy: free_energy - of_couplings - of_field }
    }

    /// t <Q^r, Q^r> - t <Q^(r-1), Q^(r-1)>.
    fn rise_of_square(&self, r: usize) -> f64 {
        self.groups.mean(&|a| self.staircase.gaps[(r, a)] * (self.variances[(r, a)] + self.variances[(r - 1, a)]))
    }

    /// The derivative of P in x_r.
    fn slope(&self, r: usize) -> f64 {
        self.groups.mean(&|a| self.sites[a].slopes[r]) - self.rise_of_square(r) / 4.0
    }

    /// The gap that the walk gives back.
    pub fn image(&self, r: usize, a: usize) -> f64 {
        let overlaps = &self.sites[a].overlaps;
        (overlaps[r] - if r == 0 { 0.0 } else { overlaps[r - 1] }).max(0.0) + LEAST_GAP
    }

    pub fn equations(&self) -> Equations {
        let size = self.staircase.gaps.len() + self.staircase.steps();
        let mut equations = Equations { residual: vec![0.0; size], jacobian: DMatrix::zeros(size, size) };
        for a in 0..self.groups.count() {
            (0..self.staircase.x.len()).for_each(|r| self.gap_equation(r, a, &mut equations));
        }
        (1..self.staircase.x.len()).for_each(|r| self.exponent_equation(r, &mut equations));
        equations
    }

    /// log(image / gap) = 0.
    fn gap_equation(&self, r: usize, a: usize, equations: &mut Equations) {
        let gaps = &self.staircase.gaps;
        let site = &self.sites[a];
        let row = a * gaps.nrows() + r;
        let image = self.image(r, a);
        let change = |of: &dyn Fn(usize) -> f64| (of(r) - if r == 0 { 0.0 } else { of(r - 1) }) / image;
        equations.residual[row] = libm::log(image / gaps[(r, a)]);
        self.add_by_variances(row, a, &|s| change(&|r| site.overlap_by_q(r, s)), equations);
        self.add_by_exponents(row, &|s| change(&|r| site.overlap_by_x(r, s)), equations);
        equations.jacobian[(row, row)] -= 1.0;
    }

    /// dP/dx_r = 0.
    fn exponent_equation(&self, r: usize, equations: &mut Equations) {
        let groups = self.groups;
        let row = self.staircase.gaps.len() + r - 1;
        equations.residual[row] = self.slope(r);
        self.add_by_exponents(row, &|s| groups.mean(&|a| self.sites[a].slope_by_x(r, s)), equations);
        for a in 0..groups.count() {
            let by_q = |s: usize| {
                let sign = f64::from(s == r) - f64::from(s + 1 == r);
                groups.shares[a] * (self.sites[a].slope_by_q(r, s) - sign * self.overlaps[(s, a)] / 2.0)
            };
            self.add_by_variances(row, a, &by_q, equations);
        }
    }

    /// The change in P, to first order, when each gap grows by the fraction in `change`.
    pub fn change_along(&self, change: &[f64]) -> f64 {
        let Staircase { x, gaps } = &self.staircase;
        let moves = table(x.len(), gaps.ncols(), &|r, a| gaps[(r, a)] * change[a * x.len() + r]);
        let moves = self.groups.times(&moves);
        let masses = masses(x);
        self.groups.mean(&|a| {
            let excess = |r: usize| self.overlaps[(r, a)] - self.sites[a].overlaps[r];
            sum(x.len(), |r| masses[r] * excess(r) * sum(r + 1, |s| moves[(s, a)])) / 2.0
        })
    }

    /// Adds to a row of the Jacobian what comes through group a's q^s, given the derivative in each.
    fn add_by_variances(&self, row: usize, a: usize, by_q: &dyn Fn(usize) -> f64, equations: &mut Equations) {
        let gaps = &self.staircase.gaps;
        // A gap raises its own level and all those above.
        let mut by_gap = 0.0;
        for s in (0..gaps.nrows()).rev() {
            by_gap += by_q(s);
            for b in 0..gaps.ncols() {
                equations.jacobian[(row, b * gaps.nrows() + s)] += by_gap * self.groups.coupling[(b, a)] * gaps[(s, b)];
            }
        }
    }

    /// The same for what comes through the x_s.
    fn add_by_exponents(&self, row: usize, by_x: &dyn Fn(usize) -> f64, equations: &mut Equations) {
        let Staircase { x, gaps } = &self.staircase;
        (1..x.len()).for_each(|s| equations.jacobian[(row, gaps.len() + s - 1)] += by_x(s));
    }
}
