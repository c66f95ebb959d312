//! The one error type: which field was wrong, why, and what to do about it.

/// A refusal. It reads as a sentence that starts with the field's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field} {detail}")]
pub struct Error {
    pub field: String,
    /// The offending value and the remedy.
    pub detail: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(field: &str, detail: impl Into<String>) -> Self {
        Self { field: field.to_owned(), detail: detail.into() }
    }

    /// The same error, for a field nested in `parent`.
    pub fn within(self, parent: &str) -> Self {
        Self { field: format!("{parent}.{}", self.field), ..self }
    }
}

/// Returns an [`Error`] for a field, with a formatted detail.
macro_rules! refuse {
    ($field:expr, $($detail:tt)+) => {
        return Err($crate::Error::new($field, format!($($detail)+)))
    };
}
pub(crate) use refuse;

/// A number as a user would type it in JavaScript. It reads back as exactly the same number.
pub(crate) struct Typed(pub f64);

impl std::fmt::Display for Typed {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            f64::INFINITY => out.write_str("Infinity"),
            f64::NEG_INFINITY => out.write_str("-Infinity"),
            value if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) => write!(out, "{value:e}"),
            value => write!(out, "{value}"),
        }
    }
}

pub(crate) fn typed(value: f64) -> String {
    Typed(value).to_string()
}
