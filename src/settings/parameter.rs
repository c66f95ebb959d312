//! The definition of one parameter, and those that most views share.

use super::{Input, Value, attributes, profiles};
use crate::error::{Result, refuse};
use crate::model::limits::{LARGEST_H, LARGEST_T};

#[derive(Clone, Copy)]
pub struct Parameter {
    /// As in the API. Attributes and links spell it with hyphens.
    pub name: &'static str,
    /// Short, and may hold `$maths$`.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// If it plays a part for only some values of another parameter: that name and those values.
    pub only_for: Option<(&'static str, &'static [&'static str])>,
    /// If one option of a choice gives this number another default: the choice, the option and that default.
    pub or_for: Option<(&'static str, &'static str, f64)>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Number),
    Seed,
    /// A position in a sequence that can be played, up to the named parameter. Left out, it is the end.
    Frame(&'static str),
    /// Each option's name and label. The first is the default.
    Choice(&'static [(&'static str, &'static str)]),
    Flag(bool),
    /// With its default.
    Text(&'static str),
    /// Something that rides along with a matrix, for the page.
    Ignored,
    List,
    Table,
    /// With its default, as attributes.
    Profile(&'static [(&'static str, &'static str)]),
}

/// Gives the current value of another parameter.
pub type Lookup<'a> = &'a dyn Fn(&str) -> f64;

#[derive(Clone, Copy)]
pub struct Number {
    pub low: f64,
    pub high: f64,
    pub whole: bool,
    /// `None` leaves the choice to the view.
    pub default: Option<f64>,
    /// The ends and step of the slider, which may cover less than can be typed. A step of 0 makes it logarithmic.
    pub slider: Option<(f64, f64, f64)>,
    /// The largest value that fits the other parameters. It caps the slider and the default.
    pub fits: Option<fn(Lookup) -> f64>,
}

impl Number {
    pub const fn real(low: f64, high: f64) -> Self {
        Self { low, high, whole: false, default: None, slider: None, fits: None }
    }

    pub const fn whole(low: usize, high: usize) -> Self {
        Self { whole: true, ..Self::real(low as f64, high as f64) }
    }

    pub const fn or(self, default: f64) -> Self {
        Self { default: Some(default), ..self }
    }

    pub const fn slider(self, low: f64, high: f64, step: f64) -> Self {
        Self { slider: Some((low, high, step)), ..self }
    }

    pub const fn log_slider(self, low: f64, high: f64) -> Self {
        self.slider(low, high, 0.0)
    }

    pub const fn fitting(self, fits: fn(Lookup) -> f64) -> Self {
        Self { fits: Some(fits), ..self }
    }

    pub const fn named(self, name: &'static str, label: &'static str, help: &'static str) -> Parameter {
        Kind::Number(self).named(name, label, help)
    }
}

impl Kind {
    pub const fn named(self, name: &'static str, label: &'static str, help: &'static str) -> Parameter {
        Parameter { name, label, help, kind: self, only_for: None, or_for: None }
    }

    /// The range and default of the kinds that are numbers.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Seed => Some(Number::whole(0, u32::MAX as usize).or(1.0)),
            Self::Frame(_) => Some(Number::whole(1, u32::MAX as usize)),
            _ => None,
        }
    }
}

pub const T: Parameter = Number::real(0.0, LARGEST_T).or(0.6).slider(0.0, 4.0, 0.01).named(
    "t",
    "coupling $t$",
    "The strength of the couplings: W_ij has variance t s_ij. For physicists, t = 1/T^2.",
);

pub const H: Parameter = Number::real(-LARGEST_H, LARGEST_H).or(0.5).slider(0.0, 2.0, 0.01).named(
    "h",
    "field $h$",
    "The external field on every spin. For physicists, h = H/T.",
);

/// In the order of [`crate::Law::ALL`].
pub const LAWS: [(&str, &str); 4] =
    [("gaussian", "Gaussian"), ("rademacher", "Rademacher (±)"), ("uniform", "uniform"), ("laplace", "Laplace")];

pub const LAW: Parameter = Kind::Choice(&LAWS).named(
    "law",
    "law of $W$",
    "The distribution of each coupling, at the same variance. The paper's proofs need the Gaussian (Remark 1).",
);

pub const SEED: Parameter =
    Kind::Seed.named("seed", "seed", "Names the random sample. A seed always gives the same one.");

impl Parameter {
    pub const fn only_for(self, other: &'static str, values: &'static [&'static str]) -> Self {
        Self { only_for: Some((other, values)), ..self }
    }

    pub const fn or_for(self, choice: &'static str, option: &'static str, default: f64) -> Self {
        Self { or_for: Some((choice, option, default)), ..self }
    }

    /// What a valid value is, to follow "give".
    pub(super) fn expected(&self) -> String {
        if let Some(Number { low, high, whole, .. }) = self.kind.number() {
            return format!("a {}number from {low} to {high}", if whole { "whole " } else { "" });
        }
        match self.kind {
            Kind::Choice(options) => {
                format!("one of {}", options.iter().map(|option| option.0).collect::<Vec<_>>().join(", "))
            }
            Kind::Flag(_) => "true or false".into(),
            Kind::Text(example) => format!("text, such as {example}"),
            Kind::List => "a list of numbers".into(),
            Kind::Table => "a list of rows of numbers".into(),
            _ => "an object such as { kind: \"sk\", n: 100 }".into(),
        }
    }

    pub(super) fn read(&self, given: Option<&Input>) -> Result<Value> {
        let value = match (self.kind.number(), self.kind, given) {
            (Some(number), _, None) => Some(Value::Number(number.default)),
            (Some(number), _, Some(&Input::Number(value))) => {
                let is_valid = (number.low..=number.high).contains(&value) && (!number.whole || value.fract() == 0.0);
                // Adding 0 turns -0 into 0.
                is_valid.then_some(Value::Number(Some(value + 0.0)))
            }
            (_, Kind::Choice(_), None) => Some(Value::Choice(0)),
            (_, Kind::Choice(options), Some(Input::Text(text))) => {
                options.iter().position(|option| option.0 == text).map(Value::Choice)
            }
            (_, Kind::Flag(flag), None) | (_, Kind::Flag(_), Some(&Input::Flag(flag))) => Some(Value::Flag(flag)),
            (_, Kind::Text(text), None) => Some(Value::Text(text.into())),
            (_, Kind::Text(_) | Kind::Ignored, Some(Input::Text(text))) => Some(Value::Text(text.clone())),
            (_, Kind::Ignored, _) => Some(Value::Raw(None)),
            (_, Kind::List | Kind::Table, _) => Some(Value::Raw(given.cloned())),
            (_, Kind::Profile(default), None) => return self.read(Some(&attributes::profile(default, &[]))),
            (_, Kind::Profile(_), Some(profile @ Input::Object(_))) => {
                Some(profiles::read(profile).map(|(recipe, pairs)| Value::Recipe(recipe, pairs))?)
            }
            _ => None,
        };
        match (value, given) {
            (Some(value), _) => Ok(value),
            (None, given) => {
                refuse!(self.name, "is {}; give {}", given.unwrap_or(&Input::Other("missing")), self.expected())
            }
        }
    }
}
