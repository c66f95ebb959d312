//! Results as files that `scipy.io.mmread` and `pandas.read_csv` read with no options.

use std::fmt::Write;

use crate::Result;
use crate::error::Typed;
use crate::model::limits::{MOST_FILE_ROWS, check_pairs};
use crate::model::matrix::Matrix;
use crate::numeric::pace::yield_if_due;

/// Refuses a matrix whose file would pass about 256 MB.
pub fn check_file_rows(pairs: u64) -> Result<()> {
    check_pairs("n", pairs, MOST_FILE_ROWS, "a file that large is better made from the API's arrays")
}

/// Matrix Market's coordinate form, which counts from 1 and stores the lower triangle.
pub async fn matrix_market(matrix: &Matrix, comment: &str) -> String {
    let (n, count) = (matrix.n, matrix.values.len());
    let mut text = format!("%%MatrixMarket matrix coordinate real symmetric\n% {comment}\n{n} {n} {count}\n");
    for (i, j, value) in matrix.entries() {
        let _ = writeln!(text, "{} {} {}", j + 1, i + 1, Typed(value));
        yield_if_due(100).await;
    }
    text
}

/// A row for each site, with a column for each list and then for each of the `constants`. Names and
/// constants are our own words, which need no quoting.
pub async fn site_table(lists: &[(&str, &[f64])], constants: &[(&str, &str)]) -> String {
    let mut text = String::from("site");
    for name in lists.iter().map(|list| list.0).chain(constants.iter().map(|constant| constant.0)) {
        let _ = write!(text, ",{name}");
    }
    for site in 0..lists[0].1.len() {
        let _ = write!(text, "\n{site}");
        for (_, values) in lists {
            let _ = write!(text, ",{}", Typed(values[site]));
        }
        constants.iter().for_each(|(_, value)| text.extend([",", value]));
        yield_if_due(200).await;
    }
    text + "\n"
}
