//! The declaration of one parameter, and how a caller's value is checked against it.

use std::marker::PhantomData;

use super::attributes::spelling;
use super::controls::{Choice, Slider};
use super::{Form, Input};
use crate::error::{Result, refuse};
use crate::model::column::Column;
use crate::model::fields::ExtraFields;
use crate::record::Word;

/// A parameter whose checked value is a `T`.
pub struct Parameter<T>(Declaration, PhantomData<T>);

/// A [`Parameter`] without its type.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub kind: Kind,
    /// Short, and may hold `$maths$`. A parameter without one has no control.
    pub label: &'static str,
    pub help: &'static str,
    /// Whether the API must be given it. Attributes still fall back on its default.
    pub is_required: bool,
    /// Whether it plays a part, as the other parameters stand.
    pub is_used: bool,
    /// Whether its control is one of the few that are always in sight.
    pub is_main: bool,
    /// The attributes that mean something else once a reader changes this one, and so return to their defaults.
    pub resets: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Number),
    Seed(Number),
    /// A position in a sequence that can be played. Left out, it is the end.
    Frame(Number),
    /// The first is the default.
    Choice(fn() -> Vec<Choice>),
    /// One or more of them.
    Choices(fn() -> Vec<Choice>),
    Profile(fn() -> Vec<Choice>),
    /// With its default.
    Flag(Option<bool>),
    Text(&'static str),
    List,
    Table,
    /// A list, or a formula in x.
    Fields,
    /// Something that rides along with a matrix.
    Unchecked,
    /// Of several types, which its reader tells apart. It holds their union in TypeScript.
    Mixed(&'static str),
}

#[derive(Clone, Copy)]
pub struct Number {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
    pub default: Option<f64>,
    /// It may cover less than can be typed.
    pub slider: Option<Slider>,
    /// The largest value that fits the other parameters. It caps the slider and the default.
    pub ceiling: f64,
}

/// A checked value.
#[derive(Clone)]
pub enum Value {
    Absent,
    Number(f64),
    Choice(usize),
    Choices(Vec<usize>),
    Flag(bool),
    Text(String),
    List(Column),
    Table(Vec<Column>),
    Fields(ExtraFields),
    Unchecked(Input),
}

const fn range(low: f64, high: f64, is_whole: bool) -> Number {
    Number { low, high, is_whole, default: None, slider: None, ceiling: f64::INFINITY }
}

pub const fn real(low: f64, high: f64) -> Parameter<f64> {
    Parameter::of(Kind::Number(range(low, high, false)))
}

pub const fn whole(low: usize, high: usize) -> Parameter<usize> {
    Parameter::of(Kind::Number(range(low as f64, high as f64, true)))
}

/// With the range and slider of another parameter.
pub const fn like(number: Number) -> Parameter<f64> {
    Parameter::of(Kind::Number(number))
}

pub const fn seed() -> Parameter<u32> {
    Parameter::of(Kind::Seed(range(0.0, u32::MAX as f64, true))).or(1.0)
}

/// One of the frames from 1 to `last`.
pub const fn frame(last: usize) -> Parameter<Option<usize>> {
    Parameter::of(Kind::Frame(range(1.0, u32::MAX as f64, true))).slider(1.0, last as f64, 1.0)
}

pub const fn choice<W: Word>() -> Parameter<W> {
    Parameter::of(Kind::Choice(|| {
        W::ALL.iter().map(|word| Choice { value: word.name(), label: word.label(), help: "" }).collect()
    }))
}

/// A position in a list of choices that is not an enum.
#[derive(Clone, Copy)]
pub struct Chosen(pub usize);

pub const fn one_of(choices: fn() -> Vec<Choice>) -> Parameter<Chosen> {
    Parameter::of(Kind::Choice(choices))
}

pub const fn some_of(choices: fn() -> Vec<Choice>) -> Parameter<Vec<Chosen>> {
    Parameter::of(Kind::Choices(choices))
}

pub const fn list() -> Parameter<Column> {
    Parameter::of(Kind::List)
}

pub const fn flag(default: bool) -> Parameter<bool> {
    Parameter::of(Kind::Flag(Some(default)))
}

pub const fn text(default: &'static str) -> Parameter<String> {
    Parameter::of(Kind::Text(default))
}

pub const fn mixed(typescript: &'static str) -> Parameter<Option<Input>> {
    Parameter::of(Kind::Mixed(typescript))
}

impl<T> Parameter<T> {
    pub(super) const fn of(kind: Kind) -> Self {
        Self(
            Declaration { kind, label: "", help: "", is_required: false, is_used: true, is_main: false, resets: &[] },
            PhantomData,
        )
    }

    const fn number(&mut self) -> &mut Number {
        match &mut self.0.kind {
            Kind::Number(number) | Kind::Seed(number) | Kind::Frame(number) => number,
            _ => panic!("only a number has a range"),
        }
    }

    pub const fn or(mut self, default: f64) -> Self {
        self.number().default = Some(default);
        self
    }

    pub const fn slider(mut self, min: f64, max: f64, step: f64) -> Self {
        self.number().slider = Some(Slider { min, max, step });
        self
    }

    pub const fn log_slider(self, min: f64, max: f64) -> Self {
        self.slider(min, max, 0.0)
    }

    pub const fn fitting(mut self, ceiling: f64) -> Self {
        self.number().ceiling = ceiling.max(1.0);
        self
    }

    /// Left out, it is `None`, and the view chooses.
    pub const fn optional(mut self) -> Parameter<Option<T>> {
        if let Kind::Flag(default) = &mut self.0.kind {
            *default = None;
        }
        Parameter(self.0, PhantomData)
    }

    pub const fn label(self, label: &'static str) -> Self {
        Self(Declaration { label, ..self.0 }, PhantomData)
    }

    /// For a parameter that several structs share. Otherwise the field's comment is its help.
    pub const fn help(self, help: &'static str) -> Self {
        Self(Declaration { help, ..self.0 }, PhantomData)
    }

    pub const fn required_if(self, is_required: bool) -> Self {
        Self(Declaration { is_required, ..self.0 }, PhantomData)
    }

    pub const fn required(self) -> Self {
        self.required_if(true)
    }

    pub const fn used_if(self, is_used: bool) -> Self {
        Self(Declaration { is_used, ..self.0 }, PhantomData)
    }

    pub const fn main_if(self, is_main: bool) -> Self {
        Self(Declaration { is_main, ..self.0 }, PhantomData)
    }

    pub const fn main(self) -> Self {
        self.main_if(true)
    }

    pub const fn resetting(self, resets: &'static [&'static str]) -> Self {
        Self(Declaration { resets, ..self.0 }, PhantomData)
    }
}

impl Kind {
    pub fn number(self) -> Option<Number> {
        if let Self::Number(number) | Self::Seed(number) | Self::Frame(number) = self { Some(number) } else { None }
    }

    pub fn choices(self) -> Vec<Choice> {
        if let Self::Choice(choices) | Self::Choices(choices) | Self::Profile(choices) = self {
            choices()
        } else {
            Vec::new()
        }
    }

    /// What a valid value is, to follow "give".
    pub(super) fn expected(self) -> String {
        match self {
            Self::Number(number) | Self::Seed(number) | Self::Frame(number) => {
                format!(
                    "a {}number from {} to {}",
                    if number.is_whole { "whole " } else { "" },
                    number.low,
                    number.high
                )
            }
            Self::Choice(choices) | Self::Choices(choices) => {
                let names: Vec<&str> = choices().iter().map(|choice| choice.value).collect();
                format!("one {}of {}", if let Self::Choices(_) = self { "or more " } else { "" }, names.join(", "))
            }
            Self::Profile(_) => "an object such as { kind: \"sk\", n: 100 }".into(),
            Self::Flag(_) => "true or false".into(),
            Self::Text(example) => format!("text, such as {example}"),
            Self::List | Self::Unchecked => "a list of numbers".into(),
            Self::Mixed(types) => types.into(),
            Self::Table => "a list of rows of numbers".into(),
            Self::Fields => "a list of numbers, or a formula in x".into(),
        }
    }

    pub(super) fn default(self) -> Value {
        match self {
            Self::Choice(_) => Value::Choice(0),
            Self::Choices(_) => Value::Choices(vec![0]),
            Self::Flag(flag) => flag.map_or(Value::Absent, Value::Flag),
            Self::Text(text) => Value::Text(text.into()),
            _ => self.number().and_then(|number| number.default).map_or(Value::Absent, Value::Number),
        }
    }

    /// A choice that names a parameter may be spelt as its attribute.
    fn position(self, text: &str) -> Option<usize> {
        self.choices().iter().position(|choice| choice.value == text || spelling(choice.value, false) == text)
    }

    /// Errors name `name`.
    pub(super) fn check(self, name: &str, given: &Input) -> Result<Value> {
        let is_in_range = |value: f64| {
            self.number().is_some_and(|Number { low, high, is_whole, .. }| {
                (low..=high).contains(&value) && (!is_whole || value.fract() == 0.0)
            })
        };
        let value = match (self, given) {
            (Self::Unchecked | Self::Mixed(_), _) => Some(Value::Unchecked(given.clone())),
            // Adding 0 turns -0 into 0.
            (_, &Input::Number(value)) => is_in_range(value).then_some(Value::Number(value + 0.0)),
            (Self::Choice(_), Input::Text(text)) => self.position(text).map(Value::Choice),
            (Self::Choices(_), Input::Text(text)) => self.position(text).map(|only| Value::Choices(vec![only])),
            (Self::Choices(_), Input::List(items)) if !items.is_empty() => {
                let mut positions = Vec::new();
                for item in items {
                    let Value::Choices(own) = self.check(name, item)? else { unreachable!("as its kind is") };
                    own.into_iter().for_each(|each| positions.extend((!positions.contains(&each)).then_some(each)));
                }
                Some(Value::Choices(positions))
            }
            (Self::Flag(_), &Input::Flag(flag)) => Some(Value::Flag(flag)),
            (Self::Text(_), Input::Text(text)) => Some(Value::Text(text.clone())),
            (Self::List, _) => Some(Value::List(given.column(name)?)),
            (Self::Table, Input::List(rows)) => {
                Some(Value::Table(rows.iter().map(|row| row.column(name)).collect::<Result<_>>()?))
            }
            (Self::Fields, Input::Text(text)) if text.trim().is_empty() => Some(Value::Absent),
            (Self::Fields, Input::Text(text)) => Some(Value::Fields(ExtraFields::Formula(text.clone()))),
            (Self::Fields, Input::List(_) | Input::Column(_)) => {
                Some(Value::Fields(ExtraFields::List(given.column(name)?)))
            }
            _ => None,
        };
        let Some(value) = value else { refuse!(name, "is {given}; give {}", self.expected()) };
        Ok(value)
    }
}

/// What a field of a `parameters!` struct is read by: one parameter, or a function that reads several.
pub trait Readable<T> {
    /// `field` is the name in Rust.
    fn read(self, form: &mut Form, field: &str, help: &'static str) -> T;
}

impl<T: FromValue> Readable<T> for Parameter<T> {
    fn read(self, form: &mut Form, field: &str, help: &'static str) -> T {
        T::from_value(form.value(field, help, self.0))
    }
}

impl<T, Group: FnOnce(&mut Form) -> T> Readable<T> for Group {
    fn read(self, form: &mut Form, _: &str, _: &'static str) -> T {
        self(form)
    }
}

/// A value of another kind stands in for one that was refused, and reads as something harmless.
pub trait FromValue {
    fn from_value(value: Value) -> Self;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr, else $harmless:expr;)+) => {$(
        impl FromValue for $type {
            fn from_value(value: Value) -> Self {
                if let $pattern = value { $result } else { $harmless }
            }
        }
    )+};
}

from_value! {
    f64: Value::Number(number) => number, else 1.0;
    usize: Value::Number(number) => number as usize, else 1;
    u32: Value::Number(number) => number as u32, else 1;
    bool: Value::Flag(flag) => flag, else false;
    String: Value::Text(text) => text, else String::new();
    Chosen: Value::Choice(index) => Chosen(index), else Chosen(0);
    Vec<Chosen>: Value::Choices(indices) => indices.into_iter().map(Chosen).collect(), else vec![Chosen(0)];
    Column: Value::List(list) => list, else Column::new(Vec::new());
    Vec<Column>: Value::Table(rows) => rows, else Vec::new();
    ExtraFields: Value::Fields(fields) => fields, else ExtraFields::Formula("0".into());
    Input: Value::Unchecked(input) => input, else Input::List(Vec::new());
}

impl<W: Word> FromValue for W {
    fn from_value(value: Value) -> Self {
        W::ALL[if let Value::Choice(index) = value { index } else { 0 }]
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Self {
        (!matches!(value, Value::Absent)).then(|| T::from_value(value))
    }
}
