//! One draw of the couplings W_ij = sqrt(t s_ij) z_ij. The variates z depend on the seed, the law and the pair
//! alone, so moving t, h or the profile never redraws the disorder.

use std::ops::Range;

use serde::Serialize;

use super::Model;
use super::matrix::Matrix;
use super::profile::{Entries, deviation};
use crate::Result;
use crate::numeric::kernels::variates;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};

/// Entries sampled between two pauses.
const CHUNK: usize = 1 << 14;

/// Names a draw: sample number `number` of a seed. The API's calls use number 0.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Disorder {
    pub seed: u32,
    pub number: u64,
}

impl Disorder {
    pub fn new(seed: u32, number: u64) -> Self {
        Self { seed, number }
    }

    /// One of up to 256 further draws that go with this one, and with no other.
    pub fn companion(self, which: u8) -> Self {
        Self { number: self.number | (u64::from(which) + 1) << 54, ..self }
    }

    /// This draw's own stream for a purpose.
    pub fn key(self, purpose: Purpose) -> Key {
        Key::new(self.seed, purpose, self.number as u32, (self.number >> 32) as u32)
    }
}

/// A model with its disorder drawn. Nothing is stored: each engine asks for W in the form that suits it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub model: &'a Model,
    pub disorder: Disorder,
}

impl Sample<'_> {
    pub fn n(&self) -> usize {
        self.model.n()
    }

    /// The field on each site.
    pub fn fields(&self) -> Vec<f64> {
        self.model.fields().at_sites(self.n())
    }

    /// W as a list of pairs: exactly the values that every engine uses.
    pub async fn matrix(self) -> Result<Matrix> {
        let profile = self.model.profile();
        profile.size().check_storable()?;
        let mut matrix = Matrix::with_room(self.n(), profile.pairs())?;
        let mut keep = |batch: &Matrix| {
            batch.entries().filter(|&(_, _, w)| w != 0.0).for_each(|(i, j, w)| matrix.push(i, j, w));
        };
        self.visit_all(&mut keep).await?;
        Ok(matrix)
    }

    /// Visits all of W's upper half, in batches.
    pub async fn visit_all(self, visit: &mut dyn FnMut(&Matrix)) -> Result<()> {
        self.visit(0..self.n(), 0..self.n(), visit).await
    }

    /// Visits, in batches, the W_ij with i in `rows`, j in `cols` and j > i.
    pub async fn visit(self, rows: Range<usize>, cols: Range<usize>, visit: &mut dyn FnMut(&Matrix)) -> Result<()> {
        let entries = self.model.profile().entries().await?;
        let given = match entries {
            Entries::Listed(graph) => graph.given.as_ref().map(|given| (graph, given)),
            Entries::Structured(_) => None,
        };
        let mut batch = Matrix::default();
        for i in rows.clone() {
            match given {
                Some((graph, given)) => graph.append_row(given, i, cols.clone(), &mut batch),
                None => entries.append_row(i, cols.clone(), &mut batch),
            }
            if batch.values.len() >= CHUNK || i + 1 == rows.end {
                match given {
                    Some(_) => batch.values.iter_mut().for_each(|value| *value *= self.model.t().sqrt()),
                    None => self.draw(&mut batch),
                }
                visit(&batch);
                yield_if_due(10 * batch.values.len()).await;
                batch.clear();
            }
        }
        Ok(())
    }

    /// Turns variances into their couplings.
    fn draw(self, matrix: &mut Matrix) {
        let mut z = vec![0.0; matrix.values.len()];
        variates::at_pairs(self.disorder.key(Purpose::Couplings), self.model.law(), &matrix.rows, &matrix.cols, &mut z);
        for (value, z) in matrix.values.iter_mut().zip(z) {
            *value = f64::from(deviation(self.model.t(), *value) * z);
        }
    }
}
