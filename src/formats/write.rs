//! Results as files that `scipy.io.mmread` and `pandas.read_csv` read with no options.

use std::fmt::Write;

use crate::Result;
use crate::error::Typed;
use crate::model::limits::{MOST_FILE_ROWS, check_pairs};
use crate::numeric::pace::yield_if_due;
use crate::record::{Datum, Record};

/// Refuses a matrix whose file would pass about 256 MB.
pub fn check_file_rows(pairs: u64) -> Result<()> {
    check_pairs("n", pairs, MOST_FILE_ROWS, "a file that large is better made from the API's arrays")
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.into() }
}

/// Matrix Market, with the comment, for a matrix; otherwise CSV with a row for each site.
pub async fn record_file(record: &Record, comment: &str, site_names: Option<&[String]>) -> Result<String> {
    let [n, rows, cols, values] = ["n", "rows", "cols", "values"].map(|name| record.get(name));
    let (
        Some(Datum::Number(n)),
        Some(Datum::SiteNumbers(rows)),
        Some(Datum::SiteNumbers(cols)),
        Some(Datum::Numbers(values)),
    ) = (n, rows, cols, values)
    else {
        return Ok(site_table(record, site_names).await);
    };
    check_file_rows(values.len() as u64)?;
    // The coordinate form counts from 1 and stores the lower triangle.
    let mut text = format!("%%MatrixMarket matrix coordinate real symmetric\n% {comment}\n{n} {n} {}\n", values.len());
    for ((i, j), &value) in rows.iter().zip(cols).zip(values) {
        let _ = writeln!(text, "{} {} {}", j + 1, i + 1, Typed(value));
        yield_if_due(100).await;
    }
    Ok(text)
}

/// A column for each list over the sites, and for each verdict, so that no row is copied without it.
async fn site_table(record: &Record, site_names: Option<&[String]>) -> String {
    let is_column = |datum: &Datum| matches!(datum, Datum::Sites(_) | Datum::Word(_) | Datum::Flag(_));
    let columns: Vec<&(String, Datum)> = record.0.iter().filter(|(_, datum)| is_column(datum)).collect();
    let n =
        columns.iter().find_map(|(_, datum)| if let Datum::Sites(values) = datum { Some(values.len()) } else { None });
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = columns.iter().map(|(name, _)| name.as_str());
    let mut written = writer.write_record(["site"].into_iter().chain(header).chain(site_names.map(|_| "name")));
    for site in 0..n.unwrap_or(0) {
        let cells = columns.iter().map(|(_, datum)| match datum {
            Datum::Sites(values) => Typed(values[site]).to_string(),
            Datum::Word(word) => word.to_string(),
            _ => (*datum == Datum::Flag(true)).to_string(),
        });
        let name = site_names.map(|names| guarded(&names[site]));
        written = written.and(writer.write_record([site.to_string()].into_iter().chain(cells).chain(name)));
        yield_if_due(300).await;
    }
    assert!(written.is_ok(), "rows of equal length can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
