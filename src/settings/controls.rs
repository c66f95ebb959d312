//! Parameters described for a page to build controls from, or for a program to list.

use serde::Serialize;

use super::attributes::{Attributes, Group, default_profile, spelling};
use super::profiles::KINDS;
use super::{Kind, Parameter};
use crate::figure::text::{Span, spans};

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ControlKind {
    Number,
    Seed,
    Frame,
    Choice,
    Flag,
    Text,
    List,
    Table,
    Profile,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    pub value: &'static str,
    pub label: &'static str,
    pub help: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Slider {
    pub min: f64,
    pub max: f64,
    /// 0 for a logarithmic slider.
    pub step: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Control {
    /// The name in the API.
    pub name: &'static str,
    pub attribute: String,
    /// Whether it is a field of the profile.
    pub in_profile: bool,
    /// Whether it plays no part, as the other parameters stand.
    pub is_idle: bool,
    pub kind: ControlKind,
    pub label: Vec<Span>,
    pub help: &'static str,
    /// The attribute's text, or the default's. Empty where the view chooses.
    pub value: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub whole: bool,
    pub slider: Option<Slider>,
    pub choices: Vec<Choice>,
}

/// The controls for `parameters`, with the current profile's fields after the profile. It never
/// fails, so a reader can always mend a bad value.
pub fn controls(parameters: &'static [Parameter], attributes: &Attributes) -> Vec<Control> {
    let own = Group::of_view(parameters, attributes);
    let mut controls = Vec::new();
    for parameter in parameters {
        controls.push(control(&own, parameter));
        if let Some(default) = default_profile(std::slice::from_ref(parameter)) {
            let (name, fields) = Group::of_profile(default, attributes);
            controls.last_mut().expect("just pushed").value = name.into();
            controls.extend(
                fields
                    .parameters
                    .iter()
                    .filter(|field| fields.uses(field) && !field.label.is_empty())
                    .map(|field| control(&fields, field)),
            );
        }
    }
    controls
}

fn control(group: &Group, parameter: &Parameter) -> Control {
    let (number, ceiling) = (parameter.kind.number(), group.ceiling(parameter));
    let mut slider = number.and_then(|number| number.slider);
    let mut choices = Vec::new();
    let kind = match parameter.kind {
        Kind::Number(_) => ControlKind::Number,
        Kind::Seed => ControlKind::Seed,
        Kind::Frame(_) => {
            slider = Some((1.0, f64::INFINITY, 1.0));
            ControlKind::Frame
        }
        Kind::Choice(options) => {
            choices.extend(options.iter().map(|&(value, label)| Choice { value, label, help: "" }));
            ControlKind::Choice
        }
        Kind::Flag(_) => ControlKind::Flag,
        Kind::Text(_) | Kind::Ignored => ControlKind::Text,
        Kind::List => ControlKind::List,
        Kind::Table => ControlKind::Table,
        Kind::Profile(_) => {
            let offered = KINDS.iter().filter(|kind| !kind.icon.is_empty());
            choices.extend(offered.map(|kind| Choice { value: kind.name, label: kind.label, help: kind.help }));
            ControlKind::Profile
        }
    };
    Control {
        name: parameter.name,
        attribute: spelling(parameter.name, group.in_profile),
        in_profile: group.in_profile,
        is_idle: parameter.only_for.is_some_and(|(name, values)| {
            group
                .parameters
                .iter()
                .any(|other| other.name == name && !values.contains(&group.text(other).unwrap_or_default().as_str()))
        }),
        kind,
        label: spans(parameter.label),
        help: parameter.help,
        value: group.text(parameter).unwrap_or_default(),
        min: number.map(|number| number.low),
        max: number.map(|number| number.high),
        whole: number.is_some_and(|number| number.whole),
        slider: slider.map(|(min, max, step)| Slider { min, max: max.min(ceiling.unwrap_or(max)).max(min), step }),
        choices,
    }
}
