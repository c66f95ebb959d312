//! Parameters described for a page to build controls from, or for a program to list.

use serde::{Serialize, Serializer};

use super::attributes::spelling;
use super::{Declaration, Kind};
use crate::figure::text::{Span, spans};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ControlKind {
    Number,
    Seed,
    Frame,
    Choice,
    Choices,
    Flag,
    Text,
    List,
    Table,
    Profile,
}

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    pub value: &'static str,
    /// It may hold `$maths$`, which a menu shows as plain text.
    #[serde(serialize_with = "as_plain_text")]
    pub label: &'static str,
    pub help: &'static str,
}

fn as_plain_text<S: Serializer>(markup: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&markup.replace(['$', '_'], ""))
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Slider {
    pub min: f64,
    pub max: f64,
    /// 0 for a logarithmic slider.
    pub step: f64,
}

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Control {
    /// The name in the API.
    pub name: String,
    pub attribute: String,
    /// Whether it is a field of the profile.
    pub in_profile: bool,
    /// Whether it plays no part, as the other parameters stand.
    pub is_idle: bool,
    pub is_main: bool,
    /// Whether it shows T, H or J in place of its attribute.
    pub is_physical: bool,
    pub kind: ControlKind,
    /// Empty if it is not for a reader to set.
    pub label: Vec<Span>,
    pub help: &'static str,
    /// The attribute's text, or the default's. Empty where the view chooses.
    pub value: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub whole: bool,
    pub slider: Option<Slider>,
    pub choices: Vec<Choice>,
    /// The attributes to take away when a reader changes this one.
    pub resets: Vec<&'static str>,
    #[serde(skip)]
    pub declaration: Declaration,
}

impl Control {
    pub(super) fn new(name: String, in_profile: bool, declaration: Declaration, value: &str) -> Self {
        let number = declaration.kind.number();
        let fitted = |slider: Slider, ceiling: f64| Slider { max: slider.max.min(ceiling).max(slider.min), ..slider };
        Self {
            attribute: spelling(&name, in_profile),
            name,
            in_profile,
            is_idle: !declaration.is_used,
            is_main: declaration.is_main,
            is_physical: false,
            kind: match declaration.kind {
                Kind::Number(_) => ControlKind::Number,
                Kind::Seed(_) => ControlKind::Seed,
                Kind::Frame(_) => ControlKind::Frame,
                Kind::Choice(_) => ControlKind::Choice,
                Kind::Choices(_) => ControlKind::Choices,
                Kind::Profile(_) => ControlKind::Profile,
                Kind::Flag(_) => ControlKind::Flag,
                Kind::Text(_) | Kind::Fields | Kind::Unchecked | Kind::Mixed(_) => ControlKind::Text,
                Kind::List => ControlKind::List,
                Kind::Table => ControlKind::Table,
            },
            label: spans(declaration.label),
            help: declaration.help,
            value: value.into(),
            min: number.map(|number| number.low),
            max: number.map(|number| number.high),
            whole: number.is_some_and(|number| number.is_whole),
            slider: number.and_then(|number| Some(fitted(number.slider?, number.ceiling))),
            choices: declaration.kind.choices(),
            resets: declaration.resets.to_vec(),
            declaration,
        }
    }
}
