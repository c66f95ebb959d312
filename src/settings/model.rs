//! The parameters of a model, which calls and views share.

use super::{Form, Kind, Parameter, Readable, choice, flag, profiles, real, seed};
use crate::model::ModelRecipe;
use crate::model::fields::ExtraFields;
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::model::profile::Recipe;
use crate::model::signal::{LARGEST_HINT, LARGEST_MEAN, Signal};
use crate::numeric::random::Law;

pub const T: Parameter<f64> = real(0.0, LARGEST_T)
    .or(0.6)
    .slider(0.0, 4.0, 0.01)
    .main()
    .label("coupling $t$")
    .help("The strength of the couplings: W_ij has variance t s_ij. For physicists, t = 1/T^2.");

pub const H: Parameter<f64> = real(-LARGEST_H, LARGEST_H)
    .or(0.5)
    .slider(0.0, 2.0, 0.01)
    .main()
    .label("field $h$")
    .help("The external field on every spin. For physicists, h = H/T.");

pub const LAW: Parameter<Law> = choice()
    .label("law of $W$")
    .help("The distribution of each coupling, at the same variance. The paper's proofs need the Gaussian (Remark 1).");

pub const SEED: Parameter<u32> =
    seed().label("seed").help("Names the random sample. A seed always gives the same one.");

const FIELDS: Parameter<Option<ExtraFields>> = Parameter::of(Kind::Fields)
    .label("extra fields")
    .help("Added to h, site by site: a list of numbers, or a formula in the position x, which runs from 0 to 1.");

pub const MEAN: Parameter<f64> = real(0.0, LARGEST_MEAN)
    .or(0.0)
    .slider(0.0, 4.0, 0.01)
    .label("mean of $W$")
    .help("Each coupling gains this times its s_ij as its mean, which favours a magnet or the hidden pattern.");

const PLANTED: Parameter<bool> = flag(false)
    .label("hide a pattern")
    .help("The mean favours a pattern of random signs, drawn from the seed, in place of all spins up.");

pub const HINT: Parameter<f64> = real(0.0, LARGEST_HINT)
    .or(0.0)
    .slider(0.0, 1.0, 0.01)
    .label("hint")
    .help("Each spin also gets a noisy look at its own sign in the pattern, of this strength, as a field.");

/// The coupling, the field and the law, for a view that makes its own profiles.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub t: f64,
    pub h: f64,
    pub law: Law,
}

impl Conditions {
    pub fn read(form: &mut Form) -> Self {
        Self::read_as(form, T, H)
    }

    fn read_as(form: &mut Form, t: Parameter<f64>, h: Parameter<f64>) -> Self {
        Self { t: t.read(form, "t", ""), h: h.read(form, "h", ""), law: LAW.read(form, "law", "") }
    }

    pub fn on(self, profile: Recipe) -> ModelRecipe {
        ModelRecipe { law: self.law, ..ModelRecipe::plain(profile, self.t, self.h) }
    }
}

/// A view's whole model. Its profile starts from `default`, which is spelt as in a link.
pub fn with_profile(default: &'static str) -> impl FnOnce(&mut Form) -> ModelRecipe {
    with_defaults(default, T, H)
}

/// The same, for a view that opens at a t and an h of its own.
pub fn with_defaults(
    profile: &'static str,
    t: Parameter<f64>,
    h: Parameter<f64>,
) -> impl FnOnce(&mut Form) -> ModelRecipe {
    move |form| {
        let profile = profiles::read(form, Some(profile));
        let mut model = Conditions::read_as(form, t, h).on(profile);
        read_fields(form, &mut model);
        model
    }
}

/// The same model, with `mean`, `planted` and `hint`. A view that does not read them refuses them.
pub fn with_signal(read: impl FnOnce(&mut Form) -> ModelRecipe) -> impl FnOnce(&mut Form) -> ModelRecipe {
    move |form| {
        let model = read(form);
        let model = ModelRecipe { signal: read_signal(form), ..model };
        model.check_signal().unwrap_or_else(|error| form.refuse(error));
        model
    }
}

pub fn read_signal(form: &mut Form) -> Signal {
    let signal = Signal {
        mean: MEAN.read(form, "mean", ""),
        planted: PLANTED.read(form, "planted", ""),
        hint: HINT.read(form, "hint", ""),
    };
    // A link that names no signal has none, for good.
    if signal == Signal::default() {
        ["mean", "planted", "hint"].into_iter().for_each(|attribute| form.leave_out_of_links(attribute));
    }
    signal
}

/// How much of a model a call depends on, and so must be given.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Needs {
    Profile,
    Couplings,
    Fields,
}

/// A call's model. Its `fields` are among the options.
pub fn of_call(form: &mut Form, needs: Needs) -> ModelRecipe {
    let without_signal = |form: &mut Form| {
        let profile = profiles::read(form, None);
        Conditions::read_as(form, T.required_if(needs >= Needs::Couplings), H.required_if(needs >= Needs::Fields))
            .on(profile)
    };
    with_signal(without_signal)(form)
}

pub fn read_fields(form: &mut Form, model: &mut ModelRecipe) {
    model.fields = FIELDS.read(form, "fields", "");
    if let Some(Err(error)) = model.fields.as_ref().map(|fields| fields.check(model.n())) {
        form.refuse(error);
    }
}
