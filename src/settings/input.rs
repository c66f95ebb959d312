//! A value as the caller gave it, before any check.

use std::fmt::{self, Debug, Display};
use std::rc::Rc;

use crate::error::{Result, refuse, typed};
use crate::model::profile::Column;

/// JSON's values, with NaN and infinities kept, and with long lists of numbers left unread.
#[derive(Clone)]
pub enum Input {
    Flag(bool),
    Number(f64),
    Text(String),
    Column(Rc<dyn Column>),
    List(Vec<Input>),
    Object(Vec<(String, Input)>),
    /// Something that no parameter takes, by its description, such as "null".
    Other(&'static str),
}

/// A user's text, cut to a length that suits a message.
pub fn shortened(text: &str) -> String {
    text.char_indices().nth(40).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

impl Input {
    pub fn get(&self, field: &str) -> Option<&Self> {
        let Self::Object(fields) = self else { return None };
        fields.iter().find(|(name, _)| name == field).map(|(_, value)| value)
    }

    pub fn fields(&self, name: &str) -> Result<&[(String, Self)]> {
        let Self::Object(fields) = self else { refuse!(name, "is {self}; give an object") };
        Ok(fields)
    }

    pub fn column(&self, name: &str) -> Result<Rc<dyn Column>> {
        match self {
            Self::Column(column) => Ok(column.clone()),
            Self::List(items) => {
                let number = |(k, item): (usize, &Self)| match item {
                    Self::Number(number) => Ok(*number),
                    _ => refuse!(name, "has {item} at position {k}; give numbers only"),
                };
                Ok(Rc::new(items.iter().enumerate().map(number).collect::<Result<Vec<f64>>>()?))
            }
            _ => refuse!(name, "is {self}; give a list of numbers"),
        }
    }
}

impl Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Number(number) => out.write_str(&typed(*number)),
            Self::Text(text) => write!(out, "\"{}\"", shortened(text)),
            Self::Column(_) => out.write_str("a list of numbers"),
            Self::List(_) => out.write_str("a list"),
            Self::Object(_) => out.write_str("an object"),
            Self::Other(description) => out.write_str(description),
        }
    }
}

impl Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}
