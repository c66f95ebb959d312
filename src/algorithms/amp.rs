//! Approximate message passing, as in Theorem 5 (equation 4): the [`Recursion`] with f = Tanh, in f32 lanes.

use wide::f32x8;

use super::local_onsager::LocalOnsager;
use super::recursion::{Medium, Onsager, Recursion};
use super::settling::Settling;
use crate::Result;
use crate::model::Sample;
use crate::model::couplings::Couplings;
use crate::model::fields::Fields;
use crate::model::stretch::{BLOCK, Stretch};
use crate::numeric::kernels::elementary::tanh_of_sums;
use crate::numeric::kernels::{padded, vectors, vectors_mut};

enum Source<'a> {
    Squares(Couplings<'a>),
    Variances(LocalOnsager<'a>),
}

pub struct Fast<'a> {
    couplings: Couplings<'a>,
    /// What the Onsager term comes from, if not from state evolution.
    source: Option<Source<'a>>,
    /// The external fields, eight sites at a time. For an even h, one block stands for all.
    fields: Vec<f32x8>,
}

impl Medium for Fast<'_> {
    type Lanes = f32x8;

    fn activate(&self, first: usize, x: &[f32], m: &mut [f32]) {
        tanh_of_sums(vectors(x), &self.fields[first / 8 % self.fields.len()..], vectors_mut(m));
    }

    async fn multiply(&mut self, m: &[f32], out: &mut [f32]) {
        self.couplings.multiply(m, out).await;
    }

    async fn onsager_coefficients(&mut self, _: &[f32], m: &[f32], out: &mut [f32]) {
        match self.source.as_mut().expect("a sampled Onsager term has its source") {
            Source::Squares(squares) => {
                squares.multiply(&m.iter().map(|m| 1.0 - m * m).collect::<Vec<f32>>(), out).await
            }
            Source::Variances(variances) => variances.write(m, out).await,
        }
    }
}

fn in_lanes(fields: &Fields) -> Vec<f32x8> {
    match fields {
        Fields::Even(h) => vec![f32x8::splat(*h as f32); BLOCK / 8],
        Fields::Uneven(fields) => {
            let mut lanes = vec![f32x8::ZERO; padded(fields.len()) / 8];
            let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut lanes);
            numbers.iter_mut().zip(&**fields).for_each(|(lane, &h)| *lane = h as f32);
            lanes
        }
    }
}

/// The iteration, one step at a time, watched for whether it settles.
pub struct Amp<'a> {
    pub recursion: Recursion<'a, Fast<'a>>,
    pub settling: Settling,
}

impl<'a> Amp<'a> {
    /// Starts at l = 0, prepared for `iterations` steps. Theorem 5 has the expected Onsager term and no damping.
    pub async fn new(sample: Sample<'a>, onsager: Onsager, damping: f64, iterations: usize) -> Result<Self> {
        Self::on(sample, &Stretch::whole(sample.n()), onsager, damping, iterations).await
    }

    /// The same on a sample of a stretch's model. Its results are for the stretch's own sites.
    pub async fn on(
        sample: Sample<'a>,
        stretch: &Stretch,
        onsager: Onsager,
        damping: f64,
        iterations: usize,
    ) -> Result<Self> {
        let couplings = Couplings::of_stretch(sample, stretch.cut).await?;
        let source = match onsager {
            Onsager::Sampled => Some(Source::Squares(couplings.squared()?)),
            Onsager::Expected if sample.model.signal().is_felt() => {
                Some(Source::Variances(LocalOnsager::new(sample.model).await?))
            }
            _ => None,
        };
        let onsager = if source.is_some() { Onsager::Sampled } else { onsager };
        let medium = Fast { couplings, source, fields: in_lanes(&sample.whole_fields()) };
        let mut recursion = Recursion::new(medium, onsager, damping, sample.model, iterations).await?;
        recursion.watched = stretch.own.clone();
        Ok(Self { recursion, settling: Settling::new(stretch.own.len(), iterations, damping) })
    }

    /// Tanh(x^l), the estimate of the magnetisations.
    pub fn magnetisations(&self) -> Vec<f64> {
        self.m().iter().map(|&m| m.into()).collect()
    }

    /// [`Self::magnetisations`], as they are stored.
    pub fn m(&self) -> &[f32] {
        &self.recursion.m[self.recursion.watched.clone()]
    }

    /// Goes from l to l + 1, and returns the mean of (x^(l+1) - x^l)^2.
    pub async fn advance(&mut self) -> f64 {
        let squared_step = self.recursion.advance().await;
        let Recursion { x, last_x, earlier_x, watched, .. } = &self.recursion;
        let [x, last_x, earlier_x] = [x, last_x, earlier_x].map(|x| &x[watched.start..][..padded(watched.len())]);
        self.settling.record(squared_step, x, last_x, earlier_x);
        squared_step
    }
}
