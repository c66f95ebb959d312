//! What a model is: a variance profile S, the parameters t and h, and the couplings W drawn from them.

pub mod assumptions;
pub mod classes;
pub mod couplings;
pub mod limits;
pub mod matrix;
pub mod neighbours;
pub mod picture;
pub mod profile;
mod tiling;

use crate::{Law, Result};
use limits::{LARGEST_H, LARGEST_T, check_range};
use profile::Profile;

/// Couplings W_ij of variance t s_ij, Gaussian unless said otherwise, in the field h. A model that exists is valid.
#[derive(Clone)]
pub struct Model {
    profile: Profile,
    t: f64,
    h: f64,
    law: Law,
}

impl Model {
    pub fn new(profile: Profile, t: f64, h: f64) -> Result<Self> {
        check_range("t", t, 0.0, LARGEST_T)?;
        check_range("h", h, -LARGEST_H, LARGEST_H)?;
        Ok(Self { profile, t, h, law: Law::Gaussian })
    }

    /// The same variances under another law. Given couplings stay as they are.
    pub fn with_law(self, law: Law) -> Self {
        Self { law, ..self }
    }

    pub fn law(&self) -> Law {
        self.law
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The fields that came with given couplings, which grow with them; or none.
    pub fn local_fields(&self) -> Vec<f64> {
        self.profile.local_fields().iter().map(|field| self.t.sqrt() * field).collect()
    }

    pub fn n(&self) -> usize {
        self.profile.n()
    }

    pub fn t(&self) -> f64 {
        self.t
    }

    pub fn h(&self) -> f64 {
        self.h
    }
}
