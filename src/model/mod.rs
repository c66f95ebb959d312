//! What a model is: a variance profile S, the coupling t and the fields, and the samples drawn from them.

pub mod assumptions;
pub mod classes;
pub mod column;
pub mod cost;
pub mod couplings;
pub mod expression;
pub mod fields;
pub mod limits;
pub mod matrix;
pub mod neighbours;
pub mod picture;
pub mod profile;
mod recipe;
mod sample;
mod tiling;

pub use recipe::ModelRecipe;
pub use sample::{Disorder, Sample};

use crate::Result;
use crate::numeric::random::Law;
use fields::Fields;
use limits::{LARGEST_H, LARGEST_T, check_range};
use profile::Profile;

/// The ensemble: couplings W_ij of variance t s_ij, Gaussian unless said otherwise, and a field on each site.
/// A model that exists is valid.
#[derive(Clone)]
pub struct Model {
    profile: Profile,
    t: f64,
    law: Law,
    /// The part of the fields that does not grow with t.
    external_fields: Fields,
    fields: Fields,
}

impl Model {
    pub fn new(profile: Profile, t: f64, h: f64) -> Result<Self> {
        check_range("t", t, 0.0, LARGEST_T)?;
        check_range("h", h, -LARGEST_H, LARGEST_H)?;
        Ok(Self::assemble(profile, t, Law::Gaussian, Fields::Even(h)))
    }

    /// The local fields that came with given couplings grow with them.
    fn assemble(profile: Profile, t: f64, law: Law, external_fields: Fields) -> Self {
        let fields = external_fields.plus(t.sqrt(), profile.local_fields());
        Self { profile, t, law, external_fields, fields }
    }

    /// The same variances under another law. Given couplings stay as they are.
    pub fn with_law(self, law: Law) -> Self {
        Self { law, ..self }
    }

    /// The same model with `extra[i]` added to the field on site i.
    pub fn with_fields(self, extra: &[f64]) -> Result<Self> {
        fields::check_extra(self.n(), extra)?;
        Ok(Self::assemble(self.profile, self.t, self.law, self.external_fields.plus(1.0, extra)))
    }

    /// The same model at another coupling.
    pub fn at(&self, t: f64) -> Result<Self> {
        check_range("t", t, 0.0, LARGEST_T)?;
        Ok(Self::assemble(self.profile.clone(), t, self.law, self.external_fields.clone()))
    }

    pub fn sample(&self, disorder: Disorder) -> Sample<'_> {
        Sample { model: self, disorder }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn n(&self) -> usize {
        self.profile.n()
    }

    pub fn t(&self) -> f64 {
        self.t
    }

    pub fn law(&self) -> Law {
        self.law
    }

    /// All that acts on each site from outside, by whichever route it came.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }
}
