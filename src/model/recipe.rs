//! A model described but not yet built: cheap to check, to compare and to hand to a worker.

use serde::Serialize;

use super::Model;
use super::cost::Size;
use super::fields::ExtraFields;
use super::profile::{Profile, Recipe};
use super::signal::Signal;
use crate::Result;
use crate::numeric::random::Law;

#[derive(Clone, Serialize)]
pub struct ModelRecipe {
    pub profile: Recipe,
    pub t: f64,
    pub h: f64,
    pub law: Law,
    pub fields: Option<ExtraFields>,
    pub signal: Signal,
}

impl ModelRecipe {
    /// The paper's setting: Gaussian couplings and one h.
    pub fn plain(profile: Recipe, t: f64, h: f64) -> Self {
        Self { profile, t, h, law: Law::Gaussian, fields: None, signal: Signal::default() }
    }

    pub fn n(&self) -> usize {
        self.profile.n()
    }

    pub fn size(&self) -> Size {
        let size = self.profile.size();
        // With a signal, each class of sites needs a quadrature of its own, as with fields.
        let is_uneven = self.signal.is_felt() && !size.is_structured && !size.has_alike_sites;
        Size { has_site_fields: self.fields.is_some() || self.profile.has_local_fields() || is_uneven, ..size }
    }

    pub fn check_signal(&self) -> Result<()> {
        self.signal.check(self.profile.is_given())
    }

    /// The theory stores no couplings, but fields that differ make it draw a regular graph.
    pub fn check_solvable(&self) -> Result<()> {
        let size = self.size();
        if size.has_site_fields && !size.is_structured { self.profile.check_storable() } else { Ok(()) }
    }

    pub async fn build(&self) -> Result<Model> {
        self.on_at(self.profile.build().await?, self.t, self.h)
    }

    /// [`Self::build`], with the profile that this thread built last if it is the same.
    pub async fn shared(&self) -> Result<Model> {
        self.on_at(self.profile.shared().await?, self.t, self.h)
    }

    /// The model on its profile, once that is built, at any t and h.
    pub fn on_at(&self, profile: Profile, t: f64, h: f64) -> Result<Model> {
        let model = Model::new(profile, t, h)?.with_law(self.law).with_signal(self.signal)?;
        match &self.fields {
            Some(extra) => model.with_fields(&extra.at_sites(self.n())?),
            None => Ok(model),
        }
    }
}
