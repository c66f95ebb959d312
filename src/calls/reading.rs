//! `readMatrix`: the one call that takes bytes instead of a model.

use crate::Result;
use crate::formats::{self, Format, Read, read_matrix};
use crate::model::matrix::Matrix;
use crate::numeric::pace::Progress;
use crate::record::{IntoRecord, Record, record};
use crate::settings::{Form, Input, Parameters, Source, choice, flag, parameters};

parameters! {
    pub struct Options {
        /// Takes the mean of an asymmetric matrix and its transpose.
        symmetrise: bool = flag(false),
        format: Format = choice(),
        /// Whether an edge list's first line is a header.
        header: Option<bool> = flag(false).optional(),
        /// Reads 1,234 as a decimal.
        decimal_comma: bool = flag(false),
        /// Accepts names that differ only in case, a final full stop or the coding of an accent as different sites.
        distinct_names: bool = flag(false),
        /// Refuses a negative entry.
        as_variances: bool = flag(false),
    }
}

record! {
    pub struct Output {
        pub n: usize,
        /// Each is below its column.
        pub rows: Vec<u32>,
        pub cols: Vec<u32>,
        /// With their signs, and never scaled.
        pub values: Vec<f64>,
        pub diagonal: Vec<f64>,
        /// One for each site, or none.
        pub labels: Vec<String>,
        /// What was read, and by which rule.
        pub notes: Vec<String>,
    }
}

impl Options {
    pub fn check(options: &Input) -> Result<Self> {
        let mut form = Form::new("the options of readMatrix", Source::Object(options));
        let options = Self::read(&mut form);
        form.finish().map(|_| options)
    }

    pub async fn answer(self, bytes: &[u8], progress: Progress<'_>) -> Result<Record> {
        let Self { symmetrise, format, header, decimal_comma, distinct_names, as_variances } = self;
        let options = formats::Options { symmetrise, format, header, decimal_comma, distinct_names, as_variances };
        let Read { matrix, diagonal, labels, notes } = read_matrix(bytes, options, progress).await?;
        let Matrix { n, rows, cols, values } = matrix;
        Ok(Output { n, rows, cols, values, diagonal, labels, notes }.into_record())
    }
}
