//! Bytes to a matrix and back. `docs/files.md` states the rules.

mod edges;
mod entries;
mod layout;
mod lines;
mod market;
mod npy;
mod table;
mod write;

pub use write::{check_file_rows, guarded, record_file};

use crate::error::{Answer, Error, Result, refuse, typed};
use crate::model::limits::LARGEST_FILE;
use crate::model::matrix::Matrix;
use crate::numeric::pace::Progress;
use crate::record::words;
use layout::Layout;
use lines::Lines;

words! {
    #[derive(Default)]
    pub enum Format {
        #[default]
        Auto = "auto",
        Edges = "edges",
        Table = "table",
    }
}

/// Answers to the questions that a file can leave open. An error about one is named after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Takes the mean of an asymmetric matrix and its transpose.
    pub symmetrise: bool,
    pub format: Format,
    /// Whether the first line of an edge list is a header.
    pub header: Option<bool>,
    pub decimal_comma: bool,
    /// Accepts names that look alike as different sites.
    pub distinct_names: bool,
    /// Refuses a negative entry, and reports that the diagonal is dropped.
    pub as_variances: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Read {
    /// With its signs, in order of rows and then columns.
    pub matrix: Matrix,
    pub diagonal: Vec<f64>,
    /// One for each site, or none.
    pub labels: Vec<String>,
    /// What was read, and by which rule.
    pub notes: Vec<String>,
}

pub fn check_file_size(bytes: usize) -> Result<()> {
    if bytes > LARGEST_FILE {
        refuse!(
            "the file",
            "has {} MB, past the limit of {} MB; use fewer digits or a smaller matrix",
            bytes >> 20,
            LARGEST_FILE >> 20
        );
    }
    Ok(())
}

/// Recognises the format by its content.
pub async fn read_matrix(bytes: &[u8], options: Options, progress: Progress<'_>) -> Result<Read> {
    check_file_size(bytes.len())?;
    let entries = if bytes.starts_with(npy::MAGIC) {
        npy::read(bytes, progress).await?
    } else {
        let lines = Lines::of(bytes, progress)?;
        if market::has_banner(&lines) {
            market::read(lines).await?
        } else {
            let layout = Layout::of(lines, options)?;
            match layout.format(options)? {
                Format::Edges => edges::read(layout, options).await?,
                _ => table::read(layout).await?,
            }
        }
    };
    let mut read = entries.symmetric(options.symmetrise).await?;

    let on_diagonal = read.diagonal.iter().filter(|&&value| value != 0.0).count();
    if on_diagonal > 0 {
        let fate =
            if options.as_variances { "dropped: a spin is not coupled to itself" } else { "kept apart from the pairs" };
        read.notes.push(format!("The diagonal is not 0 at {on_diagonal} sites. It is {fate}."));
    }
    if let Some((i, j, value)) = read.matrix.entries().find(|entry| options.as_variances && entry.2 < 0.0) {
        let pair = entries::pair_name(&read.labels, i, j);
        const ANSWERS: &[Answer] = &[Answer::flag("Load as couplings", false)];
        let detail = format!(
            "cannot hold: the entry {pair} is {}, and a variance is never negative; load the file as couplings",
            typed(value)
        );
        return Err(Error::new("asVariances", detail).with_answers(ANSWERS));
    }
    Ok(read)
}
