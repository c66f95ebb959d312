//! One draw of the couplings W_ij = sqrt(t s_ij) z_ij. The variates z depend on the seed, the law and the pair
//! alone, so moving t, h or the profile never redraws the disorder.

use std::ops::Range;

use serde::Serialize;

use super::Model;
use super::fields::Fields;
use super::matrix::Matrix;
use super::profile::{Entries, deviation};
use crate::Result;
use crate::numeric::kernels::{LANES, variates};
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

/// The couplings' mean, `mean` s_ij x_i x_j. It joins W as that is drawn, and takes no room of its own.
pub(super) struct Pattern {
    pub mean: f64,
    /// x, and then enough zeros for a vector to be read from any site.
    pub signs: Vec<f32>,
}

impl Pattern {
    /// It is the square of a deviation, which a structured profile can give sixteen at a time.
    pub fn at(&self, i: usize, j: usize, variance: f64) -> f32 {
        let root = deviation(self.mean, variance);
        root * root * self.signs[i] * self.signs[j]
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

    /// The pattern x: a sign for each site.
    pub fn signs(&self) -> Vec<f64> {
        match self.model.signal().planted {
            true => self.disorder.key(Purpose::Signs).normals(self.n()).iter().map(|z| z.signum()).collect(),
            false => vec![1.0; self.n()],
        }
    }

    /// The fields that give away a little of x.
    pub fn hints(&self) -> Vec<f64> {
        let hint = self.model.signal().hint;
        let noise = self.disorder.key(Purpose::Hints).normals(self.n());
        self.signs().iter().zip(noise).map(|(x, xi)| hint * x + hint.sqrt() * xi + 0.0).collect()
    }

    /// The model's fields with this sample's hints.
    pub fn whole_fields(&self) -> Fields {
        let hints = if self.model.signal().hint > 0.0 { self.hints() } else { Vec::new() };
        self.model.fields().plus(1.0, &hints)
    }

    /// The field on each site.
    pub fn fields(&self) -> Vec<f64> {
        self.whole_fields().at_sites(self.n())
    }

    /// What the couplings' mean needs, if they have one.
    pub(super) fn pattern(&self) -> Option<Pattern> {
        let mean = self.model.signal().mean;
        let padding = [0.0; 2 * LANES];
        (mean > 0.0)
            .then(|| Pattern { mean, signs: self.signs().into_iter().map(|x| x as f32).chain(padding).collect() })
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
        let pattern = self.pattern();
        let mut batch = Matrix::default();
        for i in rows.clone() {
            match given {
                Some((graph, given)) => graph.append_row(given, i, cols.clone(), &mut batch),
                None => entries.append_row(i, cols.clone(), &mut batch),
            }
            if batch.values.len() >= CHUNK || i + 1 == rows.end {
                match given {
                    Some(_) => batch.values.iter_mut().for_each(|value| *value *= self.model.t().sqrt()),
                    None => self.draw(&mut batch, pattern.as_ref()),
                }
                visit(&batch);
                yield_if_due(10 * batch.values.len()).await;
                batch.clear();
            }
        }
        Ok(())
    }

    /// Turns variances into their couplings.
    fn draw(self, matrix: &mut Matrix, pattern: Option<&Pattern>) {
        let mut z = vec![0.0; matrix.values.len()];
        variates::at_pairs(self.disorder.key(Purpose::Couplings), self.model.law(), &matrix.rows, &matrix.cols, &mut z);
        for (k, (value, z)) in matrix.values.iter_mut().zip(z).enumerate() {
            let noise = deviation(self.model.t(), *value) * z;
            let with_mean =
                |pattern: &Pattern| noise + pattern.at(matrix.rows[k] as usize, matrix.cols[k] as usize, *value);
            *value = pattern.map_or(noise, with_mean).into();
        }
    }
}
