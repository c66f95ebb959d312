//! Answers to the questions that a file can leave open. An error about one is named after it.

use crate::error::{Error, Result, quoted};
use crate::record::words;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub symmetrise: Option<Symmetrise>,
    pub format: Shape,
    /// Whether the first line of an edge list is a header.
    pub header: Option<bool>,
    /// Two sites, and perhaps a weight.
    pub columns: Option<Vec<ColumnName>>,
    pub two_cells: Option<TwoCells>,
    /// Whether a line such as `#ann bo 1` is a comment.
    pub comments: Option<bool>,
    /// Which array of a .npz file holds the matrix.
    pub array: Option<String>,
    pub decimal_comma: bool,
    /// Accepts names that look alike as different sites.
    pub distinct_names: bool,
    /// Refuses a negative entry, and reports that the diagonal is dropped.
    pub as_variances: bool,
}

/// How an entry and its mirror become one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetrise {
    Mean,
    Sum,
}

words! {
    /// What plain text or an array holds.
    #[derive(Default)]
    pub enum Shape {
        #[default]
        Auto = "auto",
        Edges = "edges",
        Table = "table",
    }
}

/// What a line of two cells is, among lines of three.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TwoCells {
    Field,
    Edge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ColumnName {
    /// Counted from 1.
    Position(usize),
    Header(String),
}

impl ColumnName {
    pub(super) fn matches(&self, position: usize, header: &str) -> bool {
        match self {
            Self::Position(wanted) => *wanted == position + 1,
            Self::Header(wanted) => wanted == header,
        }
    }

    /// Its place, from 0, among columns with these headers.
    pub(super) fn find(&self, headers: &[&str]) -> Result<usize> {
        (0..headers.len()).find(|&k| self.matches(k, headers[k])).ok_or_else(|| {
            let name = match self {
                Self::Position(position) => position.to_string(),
                Self::Header(header) => quoted(header),
            };
            Error::new("the file", format!("has no column {name}; choose among its {} columns", headers.len()))
        })
    }
}
