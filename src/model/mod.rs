//! What a model is: a variance profile S, the coupling t and the fields, and the samples drawn from them.

pub mod assumptions;
pub mod classes;
pub mod column;
pub mod cost;
pub mod couplings;
pub mod expression;
pub mod fields;
pub mod limits;
pub mod line;
pub mod matrix;
pub mod neighbours;
pub mod picture;
pub mod profile;
mod recipe;
mod sample;
pub mod signal;
pub mod stretch;
mod tiling;

pub use recipe::ModelRecipe;
pub use sample::{Disorder, Sample};

use crate::Result;
use crate::numeric::random::Law;
use fields::Fields;
use limits::{LARGEST_H, LARGEST_T, check_range};
use profile::Profile;
use signal::Signal;

/// The ensemble: couplings W_ij of variance t s_ij, Gaussian unless said otherwise, and a field on each site.
/// A model that exists is valid.
#[derive(Clone)]
pub struct Model {
    profile: Profile,
    t: f64,
    law: Law,
    signal: Signal,
    /// The part of the fields that does not grow with t.
    external_fields: Fields,
    fields: Fields,
}

impl Model {
    pub fn new(profile: Profile, t: f64, h: f64) -> Result<Self> {
        check_range("t", t, 0.0, LARGEST_T)?;
        check_range("h", h, -LARGEST_H, LARGEST_H)?;
        let even = Fields::Even(h);
        let model = Self {
            profile,
            t,
            law: Law::Gaussian,
            signal: Signal::default(),
            external_fields: even.clone(),
            fields: even,
        };
        Ok(model.assembled())
    }

    /// The local fields that came with given couplings grow with them.
    fn assembled(self) -> Self {
        Self { fields: self.external_fields.plus(self.t.sqrt(), self.profile.local_fields()), ..self }
    }

    /// The same model with a mean in its couplings, a hidden pattern or a hint.
    ///
    /// ```
    /// use glasslab::model::signal::Signal;
    /// use glasslab::{Model, Profile, finish, solve};
    ///
    /// // On Nishimori's line, where the mean is t, the magnetisation equals the overlap.
    /// let signal = Signal { mean: 2.0, planted: true, hint: 0.01 };
    /// let model = Model::new(Profile::sk(1000)?, 2.0, 0.0)?.with_signal(signal)?;
    /// let (_, summary) = finish(solve(&model))?;
    /// assert!((summary.magnetisation[0] - summary.overlap).abs() < 1e-9);
    /// # Ok::<(), glasslab::Error>(())
    /// ```
    pub fn with_signal(self, signal: Signal) -> Result<Self> {
        signal.check(self.profile.is_given())?;
        Ok(Self { signal, ..self })
    }

    /// The same variances under another law. Given couplings stay as they are.
    pub fn with_law(self, law: Law) -> Self {
        Self { law, ..self }
    }

    /// The same model with `extra[i]` added to the field on site i.
    pub fn with_fields(self, extra: &[f64]) -> Result<Self> {
        fields::check_extra(self.n(), extra)?;
        Ok(Self { external_fields: self.external_fields.plus(1.0, extra), ..self }.assembled())
    }

    /// The same model at another coupling.
    pub fn at(&self, t: f64) -> Result<Self> {
        check_range("t", t, 0.0, LARGEST_T)?;
        Ok(Self { t, ..self.clone() }.assembled())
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

    pub fn signal(&self) -> Signal {
        self.signal
    }

    /// Whether turning every spin over leaves each sample as it is, so that every magnetisation is 0.
    pub fn has_no_field(&self) -> bool {
        self.fields.are_zero() && self.signal.hint == 0.0
    }

    /// All that acts on each site from outside, by whichever route it came. A sample adds its hints.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }
}
