//! The one error type: which field was wrong, why, and what to do about it.

use serde::Serialize;

/// A refusal. It reads as a sentence that starts with the field's name. The other parts repeat what the
/// sentence says as data, so that nothing has to parse it.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("{field} {detail}")]
pub struct Error {
    pub field: String,
    /// The offending value and the remedy.
    #[serde(skip)]
    pub detail: String,
    /// The line of a file, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The character of a formula, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<u32>,
    /// If the error is a question, what is unclear, in words that name no option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Box<str>>,
    /// If the error is a question, the ways to settle it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
}

/// One way to settle a question: set the option that the error names to `value`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// In plain words, for a button.
    pub label: String,
    pub value: AnswerValue,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AnswerValue {
    Flag(bool),
    Word(String),
}

impl From<bool> for AnswerValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for AnswerValue {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl Answer {
    pub fn new(label: &str, value: impl Into<AnswerValue>) -> Self {
        Self { label: label.into(), value: value.into() }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(field: &str, detail: impl Into<String>) -> Self {
        Self {
            field: field.to_owned(),
            detail: detail.into(),
            line: None,
            position: None,
            question: None,
            answers: Vec::new(),
        }
    }

    /// Something that the input leaves open, and that `option` settles.
    pub fn question(option: &str, question: String, answers: Vec<Answer>) -> Self {
        let spelt = |Answer { label, value }: &Answer| match value {
            AnswerValue::Flag(flag) => format!("{flag} ({label})"),
            AnswerValue::Word(word) => format!("{} ({label})", quoted(word)),
        };
        let choices = answers.iter().map(spelt).collect::<Vec<String>>().join(" or ");
        let detail = format!("is needed: {question}; set it to {choices}");
        Self { question: Some(question.into()), answers, ..Self::new(option, detail) }
    }

    /// A fault on a line of a file.
    pub fn on_line(line: usize, detail: impl Into<String>) -> Self {
        Self::new(&format!("line {line}"), detail).at_line(line)
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line as u32), ..self }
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

/// A user's text, cut to a length that suits a message.
pub(crate) fn shortened(text: &str) -> String {
    text.char_indices().nth(40).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// The same, in quotation marks.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}
