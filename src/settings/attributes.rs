//! Parameters as flat text, as in `<glass-lab profile="band" half-width="64" t="0.6">`.
//!
//! Names are spelt with hyphens. A profile's fields stand beside the other parameters, so its own
//! seed is called `graph-seed`, and a sweep's values `at`. Lists are separated by spaces or commas, and rows by semicolons.

use super::parameter::Value;
use super::{Input, Kind};
use crate::error::{Error, typed};
use crate::model::column::Column;
use crate::model::fields::ExtraFields;

/// The most numbers in a list that is written as an attribute.
pub const LONGEST_LIST: usize = 1024;

/// Names with their values, in the order in which they were first set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    /// From the form that links use, as in `t=0.6&h=0.5`.
    pub fn parse(text: &str) -> Self {
        form_urlencoded::parse(text.as_bytes()).collect()
    }

    pub fn of_numbers<const N: usize>(numbers: [(&str, f64); N]) -> Self {
        // Adding 0 turns -0 into 0.
        numbers.into_iter().map(|(name, number)| (name, typed(number + 0.0))).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|&(known, _)| known == name).map(|(_, value)| value.trim())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// Where both have a name, the value from `later` counts.
    pub fn merged(mut self, later: &Self) -> Self {
        later.iter().for_each(|(name, value)| self.set(name, value));
        self
    }
}

impl<Name: AsRef<str>, Text: AsRef<str>> FromIterator<(Name, Text)> for Attributes {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Text)>>(pairs: Pairs) -> Self {
        let mut attributes = Self::default();
        pairs.into_iter().for_each(|(name, value)| attributes.set(name.as_ref(), value.as_ref()));
        attributes
    }
}

/// The attribute for a parameter, or with `in_profile` for a profile's field.
pub fn spelling(name: &str, in_profile: bool) -> String {
    if in_profile && name == "seed" {
        return "graph-seed".into();
    }
    if !in_profile && name == "values" {
        return "at".into();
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
    Error {
        field,
        detail: error.detail.replace("halfWidth", "half-width").replace("localFields", "local-fields"),
        ..error
    }
}

pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '\n', '\t']).filter(|item| !item.is_empty())
}

/// Fields are a list if they are several numbers and nothing else, and otherwise a formula.
fn is_list(text: &str) -> bool {
    items(text).count() > 1 && items(text).all(|item| item.parse::<f64>().is_ok())
}

/// Text that is not of its kind stays text, to be refused as any other input would be.
pub(super) fn parse(kind: Kind, text: &str) -> Input {
    let number = |text: &str| text.parse().map_or_else(|_| Input::Text(text.into()), Input::Number);
    let list = |text: &str| Input::List(items(text).map(number).collect());
    match kind {
        // People group the digits of a large count, and so do the figures.
        Kind::Number(_) | Kind::Seed(_) | Kind::Frame(_) => match is_grouped(text) {
            true => number(&text.replace(char::is_whitespace, "")),
            false => number(text),
        },
        Kind::Flag(_) if ["", "true", "false"].contains(&text) => Input::Flag(text != "false"),
        Kind::List => list(text),
        Kind::Choices(_) if !text.is_empty() => Input::List(items(text).map(|item| Input::Text(item.into())).collect()),
        Kind::Fields if is_list(text) => list(text),
        Kind::Table => Input::List(text.split(';').filter(|row| !row.trim().is_empty()).map(list).collect()),
        _ => Input::Text(text.into()),
    }
}

/// As "1 000 000" is.
fn is_grouped(text: &str) -> bool {
    text.split_whitespace().skip(1).all(|group| group.len() == 3)
}

pub(super) enum Spelt {
    Text(String),
    Absent,
    /// It has no place in a link.
    TooLong,
}

pub(super) fn spell(kind: Kind, value: &Value) -> Spelt {
    let text = match (value, kind) {
        (Value::Number(number), _) => Some(typed(*number)),
        (Value::Choice(index), Kind::Choice(choices)) => Some(choices()[*index].value.into()),
        (Value::Choices(indices), Kind::Choices(choices)) => {
            Some(indices.iter().map(|&index| choices()[index].value).collect::<Vec<&str>>().join(" "))
        }
        (Value::Flag(flag), _) => Some(flag.to_string()),
        (Value::Fields(ExtraFields::Formula(text)), _) if is_list(text) => Some(format!("({text})")),
        (Value::Text(text) | Value::Fields(ExtraFields::Formula(text)) | Value::Unchecked(Input::Text(text)), _) => {
            Some(text.clone())
        }
        (Value::List(list) | Value::Fields(ExtraFields::List(list)), _) => spell_list(list),
        (Value::Table(rows), _) if rows.len() > LONGEST_LIST.isqrt() => None,
        (Value::Table(rows), _) => {
            rows.iter().map(spell_list).collect::<Option<Vec<String>>>().map(|rows| rows.join("; "))
        }
        _ => return Spelt::Absent,
    };
    text.map_or(Spelt::TooLong, Spelt::Text)
}

fn spell_list(list: &Column) -> Option<String> {
    (list.count() <= LONGEST_LIST).then(|| spell_numbers(&list.numbers()))
}

pub fn spell_numbers(numbers: &[f64]) -> String {
    numbers.iter().map(|&number| typed(number)).collect::<Vec<String>>().join(" ")
}
