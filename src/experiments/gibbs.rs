//! One exact Gibbs measure, with spins removed or held, as the cavity method needs it.

use crate::model::matrix::Matrix;
use crate::truth::exact::{Exact, Plan, Want};

/// A field that no coupling can overcome.
const HOLDING_FIELD: f64 = 1e5;

pub struct Gibbs<'a> {
    pub plan: &'a Plan,
    /// The coupled pairs, with their variances.
    pub pairs: &'a Matrix,
    /// By the plan's slots.
    pub couplings: Vec<f64>,
    pub fields: Vec<f64>,
}

impl Gibbs<'_> {
    pub async fn solve(&self, want: Want) -> Exact {
        self.plan.solve(&self.couplings, &self.fields, want, &|_| ()).await
    }

    /// The paper's m_(A): the magnetisations once the spins of A are taken out, with 0 at those.
    pub async fn without(&self, is_removed: &dyn Fn(usize) -> bool) -> Vec<f64> {
        let mut couplings = self.couplings.clone();
        for (i, j, _) in self.pairs.entries().filter(|&(i, j, _)| is_removed(i) || is_removed(j)) {
            couplings[self.plan.slot(i, j)] = 0.0;
        }
        let mut m = Self { couplings, fields: self.fields.clone(), ..*self }.solve(Want::Magnetisations).await.m;
        (0..m.len()).filter(|&i| is_removed(i)).for_each(|i| m[i] = 0.0);
        m
    }

    /// The covariances of spin i with every spin, given the magnetisations `m`. By identity (6), they
    /// follow from how the others respond when spin i is held up.
    pub async fn covariances(&self, i: usize, m: &[f64]) -> Vec<f64> {
        let mut held = Self { couplings: self.couplings.clone(), fields: self.fields.clone(), ..*self };
        held.fields[i] = HOLDING_FIELD;
        let mut row = held.solve(Want::Magnetisations).await.m;
        row.iter_mut().zip(m).for_each(|(if_up, mean)| *if_up = (1.0 + m[i]) * (*if_up - mean));
        row
    }
}
