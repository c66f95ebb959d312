//! A value as the caller gave it, before any check.

use std::fmt::{self, Display};
use std::rc::Rc;

use crate::error::{Result, quoted, refuse, typed};
use crate::model::column::Column;

/// JSON's values, with NaN and infinities kept, and with long lists left unread.
#[derive(Clone)]
pub enum Input {
    Flag(bool),
    Number(f64),
    Text(String),
    Column(Column),
    Texts(Rc<dyn Fn() -> Vec<String>>),
    List(Vec<Input>),
    Object(Vec<(String, Input)>),
    /// Something that no parameter takes, by its description, such as "null".
    Other(String),
}

impl Input {
    pub fn get(&self, field: &str) -> Option<&Self> {
        let Self::Object(fields) = self else { return None };
        fields.iter().find(|(name, _)| name == field).map(|(_, value)| value)
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        match self {
            Self::Column(column) => Ok(column.clone()),
            Self::List(items) => {
                let number = |(k, item): (usize, &Self)| match item {
                    Self::Number(number) => Ok(*number),
                    _ => refuse!(name, "has {item} at position {k}; give numbers only"),
                };
                Ok(Column::new(items.iter().enumerate().map(number).collect::<Result<Vec<f64>>>()?))
            }
            _ => refuse!(name, "is {self}; give a list of numbers"),
        }
    }

    /// The texts of a list that holds nothing else.
    pub fn texts(&self) -> Option<Vec<String>> {
        let text = |item: &Self| if let Self::Text(text) = item { Some(text.clone()) } else { None };
        match self {
            Self::Texts(read) => Some(read()),
            Self::List(items) => items.iter().map(text).collect(),
            _ => None,
        }
    }
}

impl Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Number(number) => out.write_str(&typed(*number)),
            Self::Text(text) => out.write_str(&quoted(text)),
            Self::Column(_) => out.write_str("a list of numbers"),
            Self::Texts(_) => out.write_str("a list of texts"),
            Self::List(_) => out.write_str("a list"),
            Self::Object(_) => out.write_str("an object"),
            Self::Other(description) => out.write_str(description),
        }
    }
}
