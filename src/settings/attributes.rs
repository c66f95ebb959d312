//! Parameters as flat text, as in `<glass-lab profile="band" half-width="64" t="0.6">`.
//!
//! Names are spelt with hyphens. A profile's fields stand beside the other parameters, so its own
//! seed is called `graph-seed`. Lists are separated by spaces or commas, and rows by semicolons.

use super::profiles::{self, KINDS};
use super::{Input, Kind, Parameter};
use crate::error::{Error, Result, refuse, typed};

/// The most numbers in a list that is written as an attribute.
const LONGEST_LIST: usize = 1024;

/// Names with their values. If a name repeats, the last one counts.
pub type Attributes<'a> = [(&'a str, &'a str)];

pub fn find<'a>(attributes: &Attributes<'a>, name: &str) -> Option<&'a str> {
    attributes.iter().rev().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.trim())
}

/// The attribute for a parameter, or with `in_profile` for a profile's field.
pub fn spelling(name: &str, in_profile: bool) -> String {
    if in_profile && name == "seed" {
        return "graph-seed".into();
    }
    let hyphenated = |c: char| c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]);
    name.chars().flat_map(hyphenated).collect()
}

/// The same error, naming the attribute instead of the API's field.
pub fn respell(error: Error) -> Error {
    let field = match error.field.strip_prefix("profile.").or(error.field.strip_prefix("couplings.")) {
        Some("kind") => "profile".into(),
        Some(field) => spelling(field, true),
        None => spelling(&error.field, false),
    };
    Error { field, detail: error.detail.replace("halfWidth", "half-width") }
}

/// Text that is not of its kind stays text, for [`super::Settings::read`] to refuse.
fn parse(kind: Kind, text: &str) -> Input {
    let number = |text: &str| text.parse().map_or_else(|_| Input::Text(text.into()), Input::Number);
    let list = |text: &str| {
        Input::List(text.split([' ', ',', '\n', '\t']).filter(|item| !item.is_empty()).map(number).collect())
    };
    match kind {
        Kind::Number(_) | Kind::Seed | Kind::Frame(_) => number(text),
        Kind::Flag(_) if ["", "true", "false"].contains(&text) => Input::Flag(text != "false"),
        Kind::List => list(text),
        Kind::Table => Input::List(text.split(';').filter(|row| !row.trim().is_empty()).map(list).collect()),
        _ => Input::Text(text.into()),
    }
}

/// A list or table as an attribute, if it is short enough for a link.
pub fn list_text(list: &Input) -> Option<String> {
    let text = match list {
        Input::List(rows) if rows.first().is_some_and(|row| !matches!(row, Input::Number(_))) => {
            let rows = (rows.len() <= LONGEST_LIST.isqrt()).then_some(rows)?;
            rows.iter().map(list_text).collect::<Option<Vec<String>>>()?.join("; ")
        }
        _ => {
            let column = list.column("").ok().filter(|column| column.count() <= LONGEST_LIST)?;
            column.numbers().into_iter().map(typed).collect::<Vec<String>>().join(" ")
        }
    };
    Some(text)
}

/// The parameters of a view or the fields of a profile, with the attributes that set them.
pub struct Group<'a> {
    pub parameters: &'static [Parameter],
    pub attributes: Vec<(&'a str, &'a str)>,
    /// The view's own defaults, which come before those of the parameters.
    defaults: Vec<(&'a str, &'a str)>,
    pub in_profile: bool,
}

impl<'a> Group<'a> {
    /// A named profile starts from its kind's defaults; otherwise the attributes adjust the view's `default`.
    pub fn of_profile(default: &Attributes<'a>, attributes: &Attributes<'a>) -> (&'a str, Self) {
        let (name, defaults) = match find(attributes, "profile") {
            Some(name) => (name, Vec::new()),
            None => (find(default, "profile").unwrap_or_default(), default.to_vec()),
        };
        let parameters = profiles::kind(name).map_or(&[][..], |kind| kind.fields);
        (name, Self { parameters, attributes: attributes.to_vec(), defaults, in_profile: true })
    }

    pub fn of_view(parameters: &'static [Parameter], attributes: &Attributes<'a>) -> Self {
        Self { parameters, attributes: attributes.to_vec(), defaults: Vec::new(), in_profile: false }
    }

    pub fn given(&self, name: &str) -> Option<&'a str> {
        find(&self.attributes, &spelling(name, self.in_profile))
    }

    /// Whether a parameter plays a part: blocks have either a preset or a table.
    pub fn uses(&self, parameter: &Parameter) -> bool {
        let is_table_by_default =
            find(&self.defaults, "sizes").is_some() && self.given("preset").or(self.given("n")).is_none();
        let has_table = is_table_by_default || self.given("sizes").or(self.given("variances")).is_some();
        match parameter.name {
            "preset" | "n" if self.in_profile => !has_table || self.given(parameter.name).is_some(),
            "sizes" | "variances" if self.in_profile => has_table,
            _ => true,
        }
    }

    /// The largest value of a number that fits the others, if it depends on them.
    pub fn ceiling(&self, parameter: &Parameter) -> Option<f64> {
        let value = |name: &str| {
            let other = self.parameters.iter().find(|other| other.name == name).expect("a declared parameter");
            match parse(other.kind, &self.text(other).unwrap_or_default()) {
                Input::Number(number) => number,
                Input::Flag(flag) => f64::from(flag),
                _ => f64::NAN,
            }
        };
        let ceiling = match parameter.kind {
            Kind::Frame(last) => value(last),
            kind => kind.number()?.fits?(&value),
        };
        (!ceiling.is_nan()).then_some(ceiling.max(1.0))
    }

    /// The attribute as given, or else the default, if there is one.
    pub fn text(&self, parameter: &Parameter) -> Option<String> {
        let of_view = find(&self.defaults, &spelling(parameter.name, self.in_profile));
        let default = || match parameter.kind {
            Kind::Choice(options) => Some(of_view.unwrap_or(options[0].0).into()),
            Kind::List | Kind::Table => of_view.map(String::from),
            Kind::Text(text) => Some(of_view.unwrap_or(text).into()),
            Kind::Flag(flag) => Some(of_view.map_or(flag.to_string(), String::from)),
            kind => {
                let of_option = parameter
                    .or_for
                    .filter(|(choice, option, _)| self.given(choice) == Some(option))
                    .map(|special| special.2);
                let number: f64 =
                    of_view.and_then(|text| text.parse().ok()).or(of_option).or(kind.number()?.default)?;
                Some(number.min(self.ceiling(parameter).unwrap_or(number)).to_string())
            }
        };
        self.given(parameter.name).map(String::from).or_else(default)
    }

    fn fields(&self) -> Vec<(String, Input)> {
        let plain = self
            .parameters
            .iter()
            .filter(|parameter| self.uses(parameter) && !matches!(parameter.kind, Kind::Profile(_)));
        plain
            .filter_map(|parameter| Some((parameter.name.into(), parse(parameter.kind, &self.text(parameter)?))))
            .collect()
    }
}

/// The `profile` object that the attributes describe.
pub fn profile<'a>(default: &Attributes<'a>, attributes: &Attributes<'a>) -> Input {
    let (name, group) = Group::of_profile(default, attributes);
    Input::Object([vec![("kind".into(), Input::Text(name.into()))], group.fields()].concat())
}

pub fn default_profile(parameters: &[Parameter]) -> Option<&'static Attributes<'static>> {
    parameters
        .iter()
        .find_map(|parameter| if let Kind::Profile(default) = parameter.kind { Some(default) } else { None })
}

/// Every attribute that some kind of profile has.
pub fn of_any_profile() -> impl Iterator<Item = String> {
    KINDS.iter().flat_map(|kind| kind.fields).map(|field| spelling(field.name, true)).chain(["file".into()])
}

/// The API's object for the attributes of a view with these parameters.
pub fn to_input(parameters: &'static [Parameter], attributes: &Attributes) -> Result<Input> {
    let own = Group::of_view(parameters, attributes);
    let mut known: Vec<String> = parameters.iter().map(|parameter| spelling(parameter.name, false)).collect();
    let mut fields = own.fields();
    if let Some(default) = default_profile(parameters) {
        let (name, group) = Group::of_profile(default, attributes);
        fields.push(("profile".into(), profile(default, attributes)));
        // The page supplies a large matrix by the name of its file.
        known.push("file".into());
        // One model's attributes serve every view, even one that draws no sample.
        known.extend((!known.iter().any(|name| name == "seed")).then(|| "seed".into()));
        match profiles::kind(name) {
            Some(_) => known.extend(group.parameters.iter().map(|field| spelling(field.name, true))),
            // The unknown kind is the error to report.
            None => known.extend(of_any_profile()),
        }
    }
    if let Some((unknown, _)) = attributes.iter().find(|(name, _)| !known.iter().any(|known| known == name)) {
        refuse!(&super::input::shortened(unknown), "is not a parameter here; use {}", known.join(", "));
    }
    Ok(Input::Object(fields))
}
